"""The training curves: loss, error and ‖w‖ against epochs."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from app.base.numerals import percent, show
from app.engine.arrays import Floats
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.runs.moment import Moment
from app.runs.view import View
from app.training.history import column
from app.training.scores import weight_norm

_EXPLOSION = 1e4
_NAMES = {"train": "train", "validation": "validation", "norm": ""}


class Curve(NamedTuple):
    title: str
    chart: Chart


class Best(NamedTuple):
    epoch: int
    loss: float


@dataclass(frozen=True)
class Curves:
    curves: list[Curve]
    best: Best | None  # The lowest validation loss, once the run has gone past it.


def curves_of(moment: Moment, view: View, records: Floats) -> Curves:
    """`records` may reach past the present, after going back. That future is drawn faintly."""
    plan, progress, (loss, error) = moment.plan, moment.progress, moment.scores
    now = progress.epoch + min(progress.cursor / max(plan.task.examples.training_count, 1), 0.999)
    epochs = column(records, "epoch")
    time = Axis(0, max(4.0, float(np.ceil(now)), epochs[-1]), "epoch", view.log_time, most_ticks=4, whole=True)
    past = int(epochs.searchsorted(now, side="right"))
    groups = ["train", "validation"][: 1 + bool(plan.task.examples.validation_count)]

    def curve(title: str, lines: dict[str, tuple[str, float]]) -> Curve:
        every = [np.append(column(records, name), value) for name, value in lines.values()]
        chart = Chart(time, _height(title, every, view), f"{title} by epoch")
        for (kind, (_, value)), values in zip(lines.items(), every, strict=True):
            if past < len(epochs):
                chart.add_line(f"{kind} future", epochs[past - 1 :], values[past - 1 : -1])
            chart.add_line(kind, np.append(epochs[:past], now), np.append(values[:past], value))
            chart.add_dot(kind, now, value)
        words = percent if title == "Error" else partial(show, digits=3)
        chart.label_ends(
            {kind: (_NAMES[kind], words(value)) for kind, (_, value) in lines.items() if not np.isnan(value)}
        )
        return Curve(title, chart)

    curves, best = [], _best(records)
    if view.curve != "error":
        curves.append(curve("Loss", {group: (f"{group}_loss", loss[i]) for i, group in enumerate(groups)}))
        if best:
            curves[0].chart.add_dot("best", *best)
    if view.curve != "loss" and plan.dataset.classes:
        curves.append(curve("Error", {group: (f"{group}_error", error[i]) for i, group in enumerate(groups)}))
    if view.norm:
        curves.append(curve("‖w‖", {"norm": ("weight_norm", float(weight_norm(plan.network, progress.kept)))}))
    return Curves(curves, best)


def _height(title: str, lines: list[Floats], view: View) -> Axis:
    values = np.concatenate(lines)
    largest = np.fmax.reduce(values, initial=0)
    # A diverging run multiplies its loss each epoch, which only a log axis shows.
    explodes = largest > _EXPLOSION * np.fmax.reduce([line[0] for line in lines], initial=1)
    if explodes or (view.log_loss and title == "Loss"):
        return Axis.logarithmic(values)
    return Axis.from_zero(largest, as_percent=title == "Error")


def _best(records: Floats) -> Best | None:
    losses = column(records, "validation_loss")
    if np.isnan(losses[-1]):
        return None
    lowest = int(np.nanargmin(losses))
    return Best(int(records[lowest, 0]), float(losses[lowest])) if losses[-1] > losses[lowest] else None
