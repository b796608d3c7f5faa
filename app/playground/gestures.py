"""Pointing at the plane. The page sends only spots in the picture; what they mean is worked out here."""

from itertools import count
from math import floor, log10
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app.base.errors import Refusal
from app.base.limits import MAX_MAGNITUDE
from app.engine.arrays import Floats
from app.plots.hyperplanes import Line
from app.plots.paths import SIDE
from app.plots.plane import Plane
from app.plots.window import Projection
from app.runs.commands import (
    AddPoint,
    ChangePoint,
    Command,
    Entered,
    Look,
    PointChange,
    points_in,
    set_params,
)
from app.runs.configuring import SOURCE_FIELDS
from app.runs.handwork import chosen_share, hand_set_weights, holds_out_the_next, set_by_hand
from app.runs.points import sorted_classes
from app.runs.refitting import refitted
from app.runs.run import Run
from app.runs.setup import Whole

Coordinate = Annotated[float, Field(ge=0, le=SIDE)]
Spot = tuple[Coordinate, Coordinate]

# The page sends the spot at which a point was drawn, in whole units of the picture.
_REACH = 1.5


def _plane(run: Run) -> Plane:
    if run.head.view.space is not None:
        raise Refusal("view.space", "This is a hidden layer's view. Go back to the inputs to edit points.")
    run.head.view = run.head.view.fitted(run.plan)
    return Plane(run.moment, run.head.view)


class AtAPoint(Command):
    """A point is found by its place, since the rows may have been renumbered after the picture was drawn."""

    at: Spot
    row: Whole | None = Field(None, description="As it was drawn. This decides between points in one place.")

    def row_at(self, run: Run, spot: Spot) -> int | None:
        window, dataset = _plane(run).window, run.plan.dataset
        spots = window.to_picture(window.places(dataset.x, dataset.targets))
        # One that the page has only just put there lies wherever that click was rounded to.
        x, height = window.clicked(spot)
        rounded = window.to_picture(window.places(x[None], np.array([[height]])))[0]
        for drawn, wanted in ((spots.clip(0, SIDE), spot), (spots, rounded)):
            near = np.flatnonzero(np.hypot(*(drawn - wanted).T) <= _REACH)
            if len(near):
                row = run.head.dragged_row if run.head.dragged_row in near else self.row
                return int(near[-1] if row is None else near[np.abs(near - row).argmin()])
        return None


class PlacePoint(Command):
    do: Literal["place"] = "place"
    at: Spot
    label: int = Field(0, ge=0, description="A position among the classes. For real targets: 0 low, 1 high.")

    def apply(self, run: Run) -> None:
        window, dataset = _plane(run).window, run.plan.dataset
        x, height = window.clicked(self.at)
        label = min(self.label, max(len(dataset.classes) - 1, 0))
        held_out = holds_out_the_next(run, label)
        if dataset.classes:
            AddPoint(x=x.tolist(), y=dataset.classes[label], validation=held_out).apply(run)
            return
        targets = [
            float(f"{end:.3g}")
            for end in dataset.extent[min(self.label, 1), len(x) :].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        ]
        targets = [height, *targets[1:]] if window.shows_targets else targets
        AddPoint(x=x.tolist(), targets=targets, validation=held_out).apply(run)


class MovePoint(AtAPoint):
    do: Literal["move"] = "move"
    start: Spot | None = Field(None, alias="from", description="Where the point is now. Left out, its row decides.")

    def apply(self, run: Run) -> None:
        window, dataset = _plane(run).window, run.plan.dataset
        row = self.row_at(run, self.start) if self.start else self.row
        if row is None or row >= len(dataset.x):
            raise Refusal("row", "That point has since been moved or erased.")
        clicked, height = window.clicked(self.at)
        x = window.moved(dataset.x[row], clicked)
        targets = [height, *dataset.targets[row, 1:].tolist()] if window.shows_targets else None
        ChangePoint(row=row, change=PointChange(x=x.tolist(), targets=targets)).apply(run)
        run.head.dragged_row = row


class Erase(AtAPoint):
    do: Literal["erase"] = "erase"

    def apply(self, run: Run) -> None:
        if (row := self.row_at(run, self.at)) is not None:
            settings, old = run.plan.settings, run.plan.dataset
            run.edit(settings, refitted(old, old.keeping(np.arange(len(old.x)) != row), settings.data))


class Relabel(AtAPoint):
    """Give a point the next class."""

    do: Literal["relabel"] = "relabel"

    def apply(self, run: Run) -> None:
        dataset = run.plan.dataset
        if dataset.classes and (row := self.row_at(run, self.at)) is not None:
            label = dataset.classes[(dataset.labels[row] + 1) % len(dataset.classes)]
            ChangePoint(row=row, change=PointChange(y=label)).apply(run)


class NewClass(Command):
    do: Literal["new_class"] = "new_class"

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


class Clear(Command):
    """Erase every point. What is then put on the plane is the user's own data, and no built-in set."""

    do: Literal["clear"] = "clear"

    def replaces(self, entered: Entered) -> object:
        return points_in(entered.plan)

    def apply(self, run: Run) -> None:
        data = dict.fromkeys(SOURCE_FIELDS) | {"validation": chosen_share(run)}
        run.restart(run.plan.settings.merged({"data": data}), run.plan.dataset.keeping(np.arange(0)))


class UseHandSetWeights(Command):
    do: Literal["hand_set"] = "hand_set"

    def replaces(self, entered: Entered) -> object:
        return entered.weights

    def apply(self, run: Run) -> None:
        if (weights := hand_set_weights(run)) is None:
            raise Refusal("layers", "The weights that you set do not fit this network.")
        set_params(run, weights)


class AimArrow(Command):
    """The weight arrow's tip was dragged. The line turns about the arrow's tail."""

    can_void_a_task = True

    do: Literal["aim"] = "aim"
    at: Spot
    tail: Spot
    scale: float = Field(gt=1e-200, lt=1e200)

    def replaces(self, entered: Entered) -> object:
        return entered.weights

    def apply(self, run: Run) -> None:
        plane = _plane(run)
        pivot, tip = plane.window.from_picture(self.tail), plane.window.from_picture(self.at)
        weights = (tip - pivot) / self.scale * [1, len(plane.window.columns) > 1]
        if weights.any():
            _put_line(run, plane, _to_a_hundredth_of(weights, float(np.abs(weights).max())), pivot)
            Look(changes={"pivot": pivot.tolist(), "arrow_scale": self.scale}).apply(run)


class SlideLine(Command):
    """The line was dragged. Only the bias changes."""

    can_void_a_task = True

    do: Literal["slide"] = "slide"
    at: Spot

    def replaces(self, entered: Entered) -> object:
        return entered.weights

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
    set_by_hand(run, params)


def _to_a_hundredth_of(values: Floats, size: float) -> Floats:
    """Short numbers, since they will be used by hand."""
    return np.round(values, 2 - floor(log10(max(size, 1e-200))))
