import zlib
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.base.packing import pack
from app.storage import patches

# Few values, so that unrelated stretches often look alike.
ARRAYS = st.lists(st.integers(0, 2), max_size=12).map(lambda values: np.array(values, dtype=np.uint8))
CONTENTS = st.dictionaries(st.sampled_from("abc"), ARRAYS | st.text(max_size=3)).map(pack)


@given(st.lists(CONTENTS, min_size=2, max_size=6))
def test_a_chain_of_patches_gives_the_last_content(versions):
    chain = [patches.between(old, new, most_bytes=1000) for old, new in pairwise(versions)]
    assert patches.applied(versions[0], chain) == versions[-1]


def test_the_stored_format():
    assert patches.applied(b"abcdef", [zlib.compress(b"[[4, 2], [-1, 3], [0, 1]]\nX\nY")]) == b"efX\nYa"


def test_a_patch_holds_only_the_row_that_changed_or_is_not_made():
    table = np.random.default_rng(0).normal(size=(20_000, 5))
    old = pack({"x": table, "y": table[:, 0]})
    shorter = np.delete(table, 12_345, axis=0)
    assert len(patches.between(old, pack({"x": shorter, "y": shorter[:, 0]}), 1000)) < 150
    assert patches.between(old, pack({"x": table + 1}), 1000) is None
