"""The points on the plane."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from app.base import randomness
from app.data.dataset import Dataset
from app.engine.arrays import Floats, Indices
from app.plots import paths
from app.plots.chart import Series

MOST_DRAWN = 2000
TARGET_SHADES = 9


@dataclass(frozen=True, eq=False)
class Scatter:
    rows: Indices
    spots: Floats
    radius: float
    groups: list[Series]

    @property
    def handles(self) -> list[list[int]]:
        """[row, x, y] for each point, so that the page can tell which one is under the pointer."""
        spots = np.clip(np.nan_to_num(self.spots), -paths.SIDE, 2 * paths.SIDE)
        return np.column_stack([self.rows, np.rint(spots)]).astype(int).tolist()  # type: ignore[no-any-return]


@lru_cache(maxsize=8)
def drawn_rows(count: int) -> Indices:
    """Every row, or a fixed sample of them that always holds the newest."""
    if count <= MOST_DRAWN:
        return np.arange(count)
    newest = MOST_DRAWN // 20
    older = randomness.uniform(0, "drawn", count - newest).argpartition(MOST_DRAWN - newest)[: MOST_DRAWN - newest]
    return np.concatenate([np.sort(older), np.arange(count - newest, count)])


def thinned(rows: Indices, most: int) -> Indices:
    """Roughly that many, for a miniature. The stride is odd, because classes often take turns down the rows."""
    return rows[:: len(rows) // most | 1]


def radius_for(count: int) -> float:
    return next(radius for most, radius in ((8, 18), (60, 12), (250, 9), (700, 7), (np.inf, 5)) if count <= most)


def kinds_of(dataset: Dataset, rows: Indices) -> NDArray[np.str_]:
    """Each row's CSS class: by its class, or by the size of its target where the height does not show that."""
    if dataset.classes:
        return np.strings.add("class-", dataset.labels[rows].astype(str))
    if len(dataset.columns) == 1:
        return np.full(len(rows), "measured")
    low, high = dataset.extent[:, len(dataset.columns)]
    share = np.clip((dataset.targets[rows, 0] - low) / (high - low or 1), 0, 1)
    return np.strings.add("target-", np.rint(share * (TARGET_SHADES - 1)).astype(int).astype(str))


def scatter_of(dataset: Dataset, rows: Indices, spots: Floats, radius: float | None = None) -> Scatter:
    """One path for each class, and another for its validation points, which are hollow."""
    radius = radius or radius_for(len(rows))
    kinds, groups = kinds_of(dataset, rows), []
    for held_out in (True, False):
        for kind in np.unique(kinds).tolist():
            label = int(kind.removeprefix("class-")) if dataset.classes else paths.CIRCLE
            shape = paths.marker(label, radius * (0.85 if held_out else 1))
            if path := paths.stamps(spots[(kinds == kind) & (dataset.held_out[rows] == held_out)], shape):
                groups.append(Series(kind + " held-out" * held_out, path))
    return Scatter(rows, spots, radius, groups)
