"""Randomness without a generator: every draw is a hash of (seed, purpose, turn, position).

Nothing has to be carried from one step to the next, so a run can be replayed from any checkpoint,
and a seed means the same under every version of numpy.
"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from app.base.normal_quantiles import normal_quantiles
from app.engine.arrays import Floats, Indices

Seeds = int | Sequence[int]
Turns = int | range

# The constants of the SplitMix64 mixing function.
_STRIDE = np.array(0x9E3779B97F4A7C15, dtype=np.uint64)
_ROUNDS = [
    (np.array(shift, dtype=np.uint64), np.array(factor, dtype=np.uint64))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
]


def _key(seed: int, purpose: str, turn: int) -> int:
    return int.from_bytes(hashlib.blake2b(f"{seed}/{purpose}/{turn}".encode(), digest_size=8).digest())


@lru_cache(maxsize=8)
def _positions(count: int) -> NDArray[np.uint64]:
    return np.arange(count, dtype=np.uint64) * _STRIDE


def _keys(seeds: Seeds, purpose: str, turn: Turns) -> object:
    if isinstance(turn, range):
        return [[key] if isinstance(key := _keys(seeds, purpose, one), int) else key for one in turn]
    return _key(seeds, purpose, turn) if isinstance(seeds, int) else [[_key(seed, purpose, turn)] for seed in seeds]


def _hashes(seeds: Seeds, purpose: str, turn: Turns, count: int, first: int = 0) -> NDArray[np.uint64]:
    """Shape (count,) for one seed, and (seeds, count) for several. Several turns add an axis in front."""
    mixed = _positions(count) + np.array(_keys(seeds, purpose, turn), dtype=np.uint64)
    if first:
        mixed += np.array([first], dtype=np.uint64) * _STRIDE
    for shift, factor in _ROUNDS:
        mixed ^= mixed >> shift
        mixed *= factor
    return mixed


def uniform(seeds: Seeds, purpose: str, count: int, turn: Turns = 0, first: int = 0) -> Floats:
    """Numbers strictly between 0 and 1. With `first`, they are a later stretch of the same sequence."""
    return ((_hashes(seeds, purpose, turn, count, first) >> np.uint64(12)) + 0.5) / 2.0**52


def normal(seeds: Seeds, purpose: str, count: int, turn: Turns = 0) -> Floats:
    return normal_quantiles(uniform(seeds, purpose, count, turn))


def permutation(seeds: Seeds, purpose: str, count: int, turn: Turns = 0) -> Indices:
    return _hashes(seeds, purpose, turn, count).argsort()
