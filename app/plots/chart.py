"""A line chart, as the `chart` macro draws it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis

_MOST_POINTS = 160


class Series(NamedTuple):
    kind: str  # Its CSS classes.
    path: str


class Dot(NamedTuple):
    kind: str
    x: float  # Percent from the left, and from the top.
    y: float


@dataclass
class Chart:
    x: Axis
    y: Axis
    description: str
    series: list[Series] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)

    def add_line(self, kind: str, x: Floats, y: Floats) -> None:
        """`x` must be in order. Gaps are left out, and a long line is thinned evenly along the screen."""
        known = ~np.isnan(y)
        across, y = self.x.share(x[known]), y[known]
        if len(across) > _MOST_POINTS:
            kept = across.searchsorted(np.linspace(across[0], across[-1], _MOST_POINTS))
            across, y = across[kept], y[kept]
        self.series.append(Series(kind, paths.line(paths.SIDE * np.stack([across, 1 - self.y.share(y)], axis=1))))

    def add_dot(self, kind: str, x: float, y: float) -> None:
        if not np.isnan(y):
            across, up = self.x.share(np.array(x)).item(), self.y.share(np.array(y)).item()
            self.dots.append(Dot(kind, round(100 * across, 2), round(100 * (1 - min(up, 1)), 2)))
