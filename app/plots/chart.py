"""A line chart, as the `chart` macro draws it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis

_MOST_POINTS = 160
_LABEL_HEIGHT = 24  # Percent of the shortest chart.


class Series(NamedTuple):
    kind: str  # Its CSS classes.
    path: str


class Dot(NamedTuple):
    kind: str
    x: float  # Percent from the left, and from the top.
    y: float


class Label(NamedTuple):
    kind: str
    x: float  # As for a dot.
    y: float
    side: str  # Whether it stands `above` that height, `below` it or `level` with it.
    name: str
    value: str


@dataclass
class Chart:
    x: Axis
    y: Axis
    description: str
    series: list[Series] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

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

    def label_ends(self, words: dict[str, tuple[str, str]]) -> None:
        """A name and a value beside the dots of one or two kinds. Two that are close stand back to back."""
        ends = sorted((dot for dot in self.dots if dot.kind in words), key=lambda dot: dot.y)
        if len(ends) == 2 and ends[1].y - ends[0].y < 1.5 * _LABEL_HEIGHT:
            room = 0.8 * _LABEL_HEIGHT
            between = round(min(max((ends[0].y + ends[1].y) / 2, room), 100 - room), 2)
            places = [(between, "above"), (between, "below")]
        else:
            places = [(min(max(dot.y, _LABEL_HEIGHT / 3), 100 - _LABEL_HEIGHT / 2), "level") for dot in ends]
        self.labels = [Label(dot.kind, dot.x, *at, *words[dot.kind]) for dot, at in zip(ends, places, strict=True)]
