"""Pointing at the plane. The page sends only spots in the picture; what they mean is worked out here."""

from itertools import count
from math import floor, log10
from typing import Annotated

import numpy as np
from pydantic import Field

from app.engine.arrays import Floats
from app.errors import Refusal
from app.limits import MAX_MAGNITUDE
from app.plots.hyperplanes import Line
from app.plots.paths import SIDE
from app.plots.plane import Plane
from app.plots.window import Projection
from app.runs.commands import AddPoint, ChangePoint, Command, ErasePoints, Look, PointChange, set_params
from app.runs.points import sorted_classes
from app.runs.run import Run
from app.runs.setup import Whole

Coordinate = Annotated[float, Field(ge=0, le=SIDE)]
Spot = tuple[Coordinate, Coordinate]

# How near a spot must be to count as on a point. The page has already picked the point, and sends its own spot.
_REACH = 12


def _plane(run: Run) -> Plane:
    if run.head.view.space is not None:
        raise Refusal("view.space", "This is a hidden layer's view. Go back to the inputs to edit points.")
    run.head.view = run.head.view.fitted(run.plan)
    return Plane(run.moment, run.head.view)


def _row_at(plane: Plane, spot: Spot) -> int | None:
    """Found by place, because a quick erase before this one may have renumbered the rows."""
    distances = np.hypot(*(plane.spots - spot).T)
    return int(plane.rows[distances.argmin()]) if len(distances) and distances.min() <= _REACH else None


class Place(Command):
    at: Spot
    label: int = Field(0, ge=0, description="A position among the classes. For real targets: 0 low, 1 high.")

    def apply(self, run: Run) -> None:
        window, dataset = _plane(run).window, run.plan.dataset
        x, height = window.clicked(self.at)
        if dataset.classes:
            AddPoint(x=x.tolist(), y=dataset.classes[min(self.label, len(dataset.classes) - 1)]).apply(run)
            return
        targets = [
            float(f"{end:.3g}")
            for end in dataset.extent[min(self.label, 1), len(x) :].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        ]
        AddPoint(x=x.tolist(), targets=[height, *targets[1:]] if window.shows_targets else targets).apply(run)


class Move(Command):
    row: Whole
    at: Spot

    def apply(self, run: Run) -> None:
        window, dataset = _plane(run).window, run.plan.dataset
        if self.row >= len(dataset.x):
            raise Refusal("row", "That point has been erased.")
        clicked, height = window.clicked(self.at)
        x = window.moved(dataset.x[self.row], clicked)
        targets = [height, *dataset.targets[self.row, 1:].tolist()] if window.shows_targets else None
        ChangePoint(row=self.row, change=PointChange(x=x.tolist(), targets=targets)).apply(run)


class Erase(Command):
    at: Spot

    def apply(self, run: Run) -> None:
        if (row := _row_at(_plane(run), self.at)) is not None:
            ErasePoints(row=row).apply(run)


class Relabel(Command):
    """Give a point the next class."""

    at: Spot

    def apply(self, run: Run) -> None:
        dataset = run.plan.dataset
        if dataset.classes and (row := _row_at(_plane(run), self.at)) is not None:
            label = dataset.classes[(dataset.labels[row] + 1) % len(dataset.classes)]
            ChangePoint(row=row, change=PointChange(y=label)).apply(run)


class NewClass(Command):
    def apply(self, run: Run) -> None:
        settings, dataset = run.plan.settings, run.plan.dataset
        if not dataset.classes:
            raise Refusal("data.y", "This data has real targets, not classes.")
        last = dataset.classes[-1]
        # It must sort last, so that the other classes keep their colours.
        names = (f"{last[:190]} {number}" if isinstance(last, str) else floor(last) + number - 1 for number in count(2))
        label = next(name for name in names if name not in dataset.classes)
        sorted_classes("data.y", [*dataset.classes, label])
        run.restart(settings.merged({"model": {"layers": None}}), dataset.with_class(label))


class Aim(Command):
    """The weight arrow's tip was dragged. The line turns about the arrow's tail."""

    at: Spot
    tail: Spot
    scale: float = Field(gt=1e-200, lt=1e200)

    def apply(self, run: Run) -> None:
        plane = _plane(run)
        pivot, tip = plane.window.from_picture(self.tail), plane.window.from_picture(self.at)
        weights = (tip - pivot) / self.scale * [1, len(plane.window.columns) > 1]
        if weights.any():
            _put_line(run, plane, _to_a_hundredth_of(weights, float(np.abs(weights).max())), pivot)
            Look(changes={"pivot": pivot.tolist(), "arrow_scale": self.scale}).apply(run)


class Slide(Command):
    """The line was dragged. Only the bias changes."""

    at: Spot

    def apply(self, run: Run) -> None:
        plane = _plane(run)
        _put_line(run, plane, _line(plane).weights, plane.window.from_picture(self.at))


def _line(plane: Plane) -> Line:
    if plane.line is None or isinstance(plane.window, Projection):
        raise Refusal("model", "This model's boundary is not a single line, so it cannot be dragged.")
    return plane.line


def _put_line(run: Run, plane: Plane, weights: Floats, through: Floats) -> None:
    params, columns = np.array(run.progress.params), list(plane.window.columns)
    bias = params[-1] - _line(plane).bias - weights @ through
    params[columns] = weights[: len(columns)]
    params[-1] = _to_a_hundredth_of(np.array(bias), float(np.abs(weights).max() * plane.window.span[0] / 2) or 1)
    set_params(run, params)


def _to_a_hundredth_of(values: Floats, size: float) -> Floats:
    """Short numbers, since they will be used by hand."""
    return np.round(values, 2 - floor(log10(max(size, 1e-200))))
