from collections import Counter

import pytest

from app.main import FEATURES


@pytest.mark.parametrize("kind", ["panels", "words"])
def test_no_two_features_bring_the_same_name(kind):
    names = Counter(name for feature in FEATURES for name in getattr(feature, kind))
    assert names
    assert [name for name, count in names.items() if count > 1] == []
