"""The part of input space that the plane shows, and the way between it and the picture."""

from dataclasses import dataclass
from functools import cached_property
from math import copysign, floor, log10

import numpy as np

from app.base.limits import MAX_MAGNITUDE
from app.data.dataset import ROOM_AROUND_POINTS, Dataset
from app.data.projection import Basis
from app.engine.arrays import Floats
from app.plots.axes import Axis
from app.plots.paths import SIDE

# What the plane looks along: two columns, or two directions that mix them.
Axes = tuple[int, int] | Basis


@dataclass(frozen=True, eq=False)
class Square:
    """A view of any two coordinates."""

    low: Floats
    span: Floats

    @property
    def centre(self) -> Floats:
        return self.low + self.span / 2

    def holds(self, point: Floats, reach: float = 0.5) -> bool:
        """Whether a point is within `reach` of the span from the centre."""
        return bool((np.abs(point - self.centre) < reach * self.span).all())

    def to_picture(self, points: Floats) -> Floats:
        share = (points - self.low) / self.span
        return SIDE * np.stack([share[..., 0], 1 - share[..., 1]], axis=-1)

    def from_picture(self, spot: tuple[float, float]) -> Floats:
        return np.asarray(self.low + self.span * np.array([spot[0] / SIDE, 1 - spot[1] / SIDE]))

    def grid(self, count: int) -> Floats:
        """count² places from edge to edge, row by row from the top."""
        across, down = np.meshgrid(np.linspace(0, 1, count), np.linspace(1, 0, count))
        return self.low + self.span * np.stack([across.ravel(), down.ravel()], axis=1)


@dataclass(frozen=True, eq=False)
class Window(Square):
    """In scaled inputs, with equal scales, so that the weight arrow looks perpendicular to the boundary.

    With a single input the upright axis is the target, or for classes nothing at all.
    """

    dataset: Dataset
    columns: tuple[int, ...]

    @classmethod
    def onto(cls, dataset: Dataset, axes: Axes) -> "Window":
        if isinstance(axes, Basis):
            span = np.full(2, _visible(1.7 * axes.reach, axes.middle))
            return Projection(-span / 2, span, dataset, (0, 1), axes)
        width = len(dataset.columns)
        columns = (0,) if width == 1 else axes
        ends = dataset.scaled(dataset.extent[:, :width])[:, columns]
        centre = ends.mean(axis=0)
        span = np.full(2, _visible(float(np.ptp(ends, axis=0).max()), centre))
        if width == 1:
            centre = np.append(centre, 0 if dataset.classes else dataset.extent[:, 1].mean())
            if not dataset.classes:
                span[1] = _visible(float(np.ptp(dataset.extent[:, 1])), centre[1:])
        return cls(centre - span / 2, span, dataset, columns)

    @property
    def shows_targets(self) -> bool:
        return len(self.columns) == 1 and not self.dataset.classes

    @property
    def is_slice(self) -> bool:
        return len(self.dataset.columns) > 2

    @cached_property
    def rest(self) -> Floats:
        """Where the inputs that are off the plane are held, unscaled: at their means."""
        x = self.dataset.x
        return np.asarray(x.mean(axis=0) if len(x) and self.is_slice else np.zeros(x.shape[1]))

    def places(self, x: Floats, targets: Floats) -> Floats:
        """Where rows of the data set lie, in the window's coordinates."""
        shown = self.dataset.scaled(x)[:, self.columns]
        if len(self.columns) == 2:
            return shown
        return np.concatenate([shown, targets[:, :1] * self.shows_targets], axis=1)

    def rows_at(self, places: Floats) -> Floats:
        """The unscaled inputs at places in the window."""
        dataset, columns = self.dataset, list(self.columns)
        x = np.tile(self.rest, (len(places), 1))
        x[:, columns] = places[:, : len(columns)] * dataset.deviation[columns] + dataset.mean[columns]
        return x

    def clicked(self, spot: tuple[float, float]) -> tuple[Floats, float]:
        """The inputs and the height at a spot, rounded so that they can be used by hand."""
        place = self.from_picture(spot)
        wanted, middle = self.rows_at(np.array([place, self.centre]))
        spans = self.span[0] * self.dataset.deviation
        x = [_rounded(*numbers) for numbers in zip(wanted, middle, spans, strict=True)]
        return np.array(x), _rounded(place[1], self.centre[1], self.span[1])

    def moved(self, row: Floats, to: Floats) -> Floats:
        """A row that was dragged to where the row `to` lies. What the plane does not show of it stays."""
        return np.where(np.isin(np.arange(len(row)), self.columns), to, row)

    def weights_on_plane(self, unit: Floats) -> tuple[Floats, float]:
        """A unit's weights along the two axes, and its bias once the other inputs' share is added in."""
        resting = self.dataset.scaled(self.rest)
        resting[list(self.columns)] = 0
        along = np.zeros(2)
        along[: len(self.columns)] = unit[list(self.columns)]
        return along, float(unit[-1] + unit[:-1] @ resting)

    @cached_property
    def axes(self) -> tuple[Axis, Axis | None]:
        """Labelled in the data's own units."""
        dataset, ends = self.dataset, self.rows_at(np.array([self.low, self.low + self.span]))
        across, *up = (Axis(ends[0, i], ends[1, i], dataset.columns[i], most_ticks=9) for i in self.columns)
        if self.shows_targets:
            return across, Axis(self.low[1], self.low[1] + self.span[1], "y", most_ticks=9)
        return across, up[0] if up else None


@dataclass(frozen=True, eq=False)
class Projection(Window):
    """A window whose axes mix all the columns. The model is drawn on the plane itself, and points by their shadows."""

    basis: Basis

    def places(self, x: Floats, targets: Floats) -> Floats:
        return self.basis.places(self.dataset.scaled(x))

    def rows_at(self, places: Floats) -> Floats:
        return self.basis.middle * self.dataset.deviation + self.dataset.mean + self._steps(places)

    def _steps(self, places: Floats) -> Floats:
        return places @ (self.basis.directions * self.dataset.deviation)

    def moved(self, row: Floats, to: Floats) -> Floats:
        start, end = self.places(np.array([row, to]), np.empty(0))
        return row + self._steps(end - start)

    def weights_on_plane(self, unit: Floats) -> tuple[Floats, float]:
        return self.basis.directions @ unit[:-1], float(unit[-1] + unit[:-1] @ self.basis.middle)

    @cached_property
    def axes(self) -> tuple[Axis, Axis | None]:
        across, up = (Axis(self.low[i], -self.low[i], self.basis.titles[i], most_ticks=9) for i in (0, 1))
        return across, up


def _visible(extent: float, centre: Floats) -> float:
    """Never so narrow that floats cannot tell the edges apart."""
    return ROOM_AROUND_POINTS * max(extent or 2.0, 1e-9 * float(np.abs(centre).max()), 1e-200)


def _rounded(value: float, middle: float, span: float) -> float:
    """Never outwards past the edge, which would move the axes."""
    places = -floor(log10(max(span, 1e-200) / 100))
    rounded = round(float(value), places)
    if abs(rounded - middle) > span / 2:
        rounded = round(rounded - copysign(10.0**-places, rounded - middle), places)
    return float(np.clip(rounded, -MAX_MAGNITUDE, MAX_MAGNITUDE)) + 0.0
