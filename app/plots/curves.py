"""The training curves: loss, error and ‖w‖ against epochs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.numerals import percent, show
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.runs.moment import Moment
from app.runs.view import View
from app.training.history import column
from app.training.scores import weight_norm

_EXPLOSION = 1e4


class Reading(NamedTuple):
    kind: str
    name: str
    value: str


class Curve(NamedTuple):
    title: str
    chart: Chart
    readings: list[Reading]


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
        as_percent = title == "Error"
        largest = max(
            np.fmax.reduce(column(records, name), initial=np.fmax(value, 0)) for name, value in lines.values()
        )
        first = max(np.fmax(column(records, name)[0], 1) for name, _ in lines.values())
        # A diverging run multiplies its loss each epoch, which only a log axis shows.
        explodes = largest > _EXPLOSION * first
        height = (
            Axis(0, largest, log=True, most_ticks=3)
            if explodes
            else Axis.from_zero(largest, most_ticks=3, as_percent=as_percent)
        )
        chart = Chart(time, height, f"{title} by epoch")
        readings = []
        for kind, (name, value) in lines.items():
            values = column(records, name)
            if past < len(epochs):
                chart.add_line(f"{kind} future", epochs[past - 1 :], values[past - 1 :])
            chart.add_line(kind, np.append(epochs[:past], now), np.append(values[:past], value))
            chart.add_dot(kind, now, value)
            readings.append(
                Reading(kind, kind, "–" if np.isnan(value) else percent(value) if as_percent else show(value, 3))
            )
        return Curve(title, chart, readings)

    curves, best = [], _best(records)
    if view.curve != "error":
        curves.append(curve("Loss", {group: (f"{group}_loss", loss[i]) for i, group in enumerate(groups)}))
        if best:
            curves[0].chart.add_dot("best", *best)
    if view.curve != "loss" and plan.dataset.classes:
        curves.append(curve("Error", {group: (f"{group}_error", error[i]) for i, group in enumerate(groups)}))
    if view.norm:
        curves.append(curve("‖w‖", {"norm": ("weight_norm", float(weight_norm(plan.network, progress.params)))}))
    return Curves(curves, best)


def _best(records: Floats) -> Best | None:
    losses = column(records, "validation_loss")
    if np.isnan(losses[-1]):
        return None
    lowest = int(np.nanargmin(losses))
    return Best(int(records[lowest, 0]), float(losses[lowest])) if losses[-1] > losses[lowest] else None
