"""A part, written as its difference from another. An edit changes one row of a table that may have 100,000.

A patch is a list of byte ranges. Those in the other part are given by position, and the rest are spelt out.
This format is stored, so it cannot change without a migration.
"""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import prod

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
_NEW = -1  # In place of a position.
_BLOCK = 64 * 1024


def between(old: bytes, new: bytes, most_bytes: int) -> bytes | None:
    """Both come from `packing.pack`. Each array keeps the two ends that it shares with the old one most like it."""
    ranges: list[tuple[int, int]] = []
    spelt: list[Bytes] = []
    olds = _sections(old)
    for _, section in _sections(new):
        head, tail, start, like = max(
            ((*_shared_ends(like, section), start, like) for start, like in olds), key=lambda found: sum(found[:2])
        )
        spelt.append(section[head : len(section) - tail])
        ranges += [(start, head), (_NEW, len(spelt[-1])), (start + len(like) - tail, tail)]
    if sum(map(len, spelt)) > most_bytes:
        return None
    header = json.dumps([(start, length) for start, length in ranges if length]).encode()
    return zlib.compress(b"".join([header, b"\n", *(middle.tobytes() for middle in spelt)]), 1)


def applied(content: bytes, patches: Iterable[bytes]) -> bytes:
    """It works on views and joins them once, so that a long chain does not copy a large table at every link."""
    views = [memoryview(content)]
    for patch in patches:
        header, _, rest = zlib.decompress(patch).partition(b"\n")
        olds, views, spelt = views, [], memoryview(rest)
        starts = [0, *accumulate(map(len, olds))]
        for start, length in json.loads(header):
            if start == _NEW:
                views.append(spelt[:length])
                spelt = spelt[length:]
            else:
                first, last = bisect_right(starts, start) - 1, bisect_right(starts, start + length - 1) - 1
                some = olds[first : last + 1]
                some[-1] = some[-1][: start + length - starts[last]]
                some[0] = some[0][start - starts[first] :]
                views += some
    return b"".join(views)


def _sections(content: bytes) -> list[tuple[int, Bytes]]:
    """The header and each array, with where it starts."""
    header = content[: content.index(b"\n") + 1]
    sizes = (np.dtype(dtype).itemsize * prod(shape) for _, dtype, shape in json.loads(header)[1])
    everything = np.frombuffer(content, np.uint8)
    return [(start, everything[start:end]) for start, end in pairwise(accumulate([0, len(header), *sizes]))]


def _shared_ends(one: Bytes, other: Bytes) -> tuple[int, int]:
    head = _shared_start(one, other)
    return head, _shared_start(one[head:][::-1], other[head:][::-1])


def _shared_start(one: Bytes, other: Bytes) -> int:
    length = min(len(one), len(other))
    for start in range(0, length, _BLOCK):
        block = slice(start, min(start + _BLOCK, length))
        if (differs := one[block] != other[block]).any():
            return start + int(differs.argmax())
    return length
