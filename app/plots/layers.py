"""A look inside the layers: the size of each one's gradient over time, and the spread of its activations now."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.base.numerals import show
from app.engine.activations import ACTIVATIONS
from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis, Tick
from app.plots.chart import Chart
from app.runs.gradient_history import gradient_history
from app.runs.layer_states import LayerState, layer_states
from app.runs.run import Run

_REPLAY_SECONDS = 0.3
_BARS = 21  # Odd, so that 0 is in the middle of one.
_SHADES = 9


class Spread(NamedTuple):
    bars: str  # A histogram of every unit's activation on every sampled point.
    low: str
    high: str
    deviation: float  # How much the average unit's activation varies from point to point.


class LayerRow(NamedTuple):
    name: str
    kind: str  # Its line's CSS classes.
    activation: str
    gradient_size: float
    spread: Spread | None  # None once the numbers have overflowed.
    dead: int
    saturated: int


class Layers(NamedTuple):
    chart: Chart
    rows: list[LayerRow]


def layers_of(run: Run, log_time: bool) -> Layers | None:
    """None for a run that has no gradient."""
    plan, network = run.plan, run.plan.network
    if "step" in network.activations or not plan.task.examples.training_count:
        return None
    samples = gradient_history(run, _REPLAY_SECONDS)
    epochs, sizes = np.array([one.epoch for one in samples]), np.array([one.sizes for one in samples])
    sizes[~np.isfinite(sizes)] = np.nan
    time = Axis(0, max(4.0, float(np.ceil(epochs[-1]))), "epoch", log_time, most_ticks=3, whole=True)
    chart = Chart(time, _height(sizes), "Each layer's gradient size by epoch")
    rows, depth = [], len(network.hidden)
    for index, state in enumerate(layer_states(plan.task, run.progress.params)):
        is_hidden = index < depth
        kind = f"layer shade-{index * (_SHADES - 2) // max(depth - 1, 1) if is_hidden else _SHADES - 1}"
        chart.add_line(kind, epochs, sizes[:, index])
        chart.add_dot(kind, epochs[-1], sizes[-1, index])
        name, title = f"layer {index + 1}" if is_hidden else "output", ACTIVATIONS[state.activation].title
        stuck = int(state.dead.sum()), int(state.saturated.sum()) * is_hidden
        rows.append(LayerRow(name, kind, title, state.gradient_size, _spread(state), *stuck))
    return Layers(chart, rows)


class _DownToZero(Axis):
    """Powers of ten have no 0, so the floor stands for it."""

    @cached_property
    def ticks(self) -> list[Tick]:
        return [*(tick for tick in super().ticks if tick.at > 15), Tick(0, "0")]


def _height(sizes: Floats) -> Axis:
    axis = Axis.logarithmic(sizes, most_ticks=3)
    return _DownToZero(axis.low / 10, axis.high, most_ticks=3, by_powers=True) if (sizes == 0).any() else axis


def _spread(state: LayerState) -> Spread | None:
    reach = float(np.abs(state.a).max())
    if not reach < 1e150:
        return None
    # An activation with no bounds is drawn out to the furthest value, and at least to 1, so that small looks small.
    reach = Axis.from_zero(max(reach, 1), most_ticks=2).high
    low, high = np.clip(ACTIVATIONS[state.activation].range, -reach, reach)
    counts = np.histogram(state.a.clip(low, high), _BARS, (low, high))[0]
    # Measured from the first point, so that equal activations give 0 and not round-off.
    deviation = float((state.a - state.a[:, :1]).std(axis=1).mean())
    return Spread(_bars(counts / counts.max()), show(low, 2), show(high, 2), deviation)


def _bars(heights: Floats) -> str:
    across = np.linspace(0, 1, len(heights) + 1).repeat(2)
    return paths.line(paths.SIDE * np.stack([across, 1 - np.pad(heights.repeat(2), 1)], axis=1), closed=True)
