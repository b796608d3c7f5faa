"""Seeded, stratified choices of rows."""

import numpy as np

from app.base import randomness
from app.data.dataset import Dataset
from app.engine.arrays import Flags, Indices


def shuffled_by_class(dataset: Dataset, seed: int, purpose: str) -> list[Indices]:
    """Each class's rows in a seeded order. Real targets count as one class."""
    order = randomness.permutation(seed, purpose, len(dataset.x))
    if not dataset.classes:
        return [order]
    return [order[dataset.labels[order] == label] for label in range(len(dataset.classes))]


def count_held_out(share: float, rows: int, classes: int) -> int:
    """`share` of the rows, to the nearest row. Each of the classes that have rows keeps one for training."""
    return min(max(int(share * rows + 0.5), int(share > 0)), rows - classes)


def hold_out(dataset: Dataset, share: float, seed: int, purpose: str = "validation") -> Flags:
    """Mark that many rows, divided among the classes by largest remainder."""
    if not share:
        return np.zeros(len(dataset.x), dtype=bool)
    groups = shuffled_by_class(dataset, seed, purpose)
    sizes = np.array([len(group) for group in groups])
    most = np.maximum(sizes - 1, 0)
    counts = np.minimum((share * sizes + 1e-9).astype(int), most)
    wanted = count_held_out(share, int(sizes.sum()), int(np.count_nonzero(sizes)))
    while counts.sum() < wanted:
        counts[np.where(counts < most, share * sizes - counts, -np.inf).argmax()] += 1
    held_out = np.zeros(len(dataset.x), dtype=bool)
    for group, count in zip(groups, counts, strict=True):
        held_out[group[:count]] = True
    return held_out
