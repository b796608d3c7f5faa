"""Graphs that explain descent: an activation and its slope, the error over one weight, and the bowl over two."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from app.base.numerals import show
from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.plots.formulas import plain, vector
from app.plots.window import Square, Window
from app.runs.moment import Moment
from app.training.loop import Goal
from app.training.replay import replay
from app.training.scores import Scorer

_MOST_ROWS = 200
_SAMPLES = 160
_BOWL_GRID, _BOWL_RINGS, _BOWL_STEPS = 45, 9, 120


class Graph(NamedTuple):
    chart: Chart
    readings: list[tuple[str, str, float]]  # The kind of line, its name, and its present value.
    heights_at: Callable[[Floats], dict[str, Floats]]  # Of each line by its name, for a screen reader.
    dots: list[str]  # The same reader is told these.


def activation_graph(moment: Moment) -> Graph | None:
    """Of the first layer. If that is the output, it has a dot for each of a few rows."""
    plan, network = moment.plan, moment.plan.network
    name, f = network.activations[0], network.activation(0)
    if name == "softmax":
        return None

    def both(z: Floats) -> tuple[Floats, Floats]:
        return f.function(z), f.slope(f.function(z))

    reach = f.reach
    z = np.sort(np.append(np.linspace(-reach, reach, _SAMPLES - 4), [-1e-9, 1e-9]))
    low, high = np.clip(f.range, f.function(z).min() - 0.1, reach) + np.array([-0.15, 0.15])
    chart = Chart(Axis(-reach, reach, "net input z", most_ticks=8), Axis(low, high), f"The {f.title} and its slope")
    rows = plan.dataset.x[: 0 if network.hidden else 8]
    here = moment.answers_to(plan.inputs_for(rows))[0][0] if len(rows) else np.empty(0)
    lines = [("train function", f.title), ("validation slope", "slope")][: 1 if name == "step" else 2]
    readings = []
    for (kind, title), curve, dots in zip(lines, both(z), both(here), strict=False):
        chart.add_line(kind, z, curve)
        for row in np.flatnonzero(np.abs(here) <= reach):
            chart.add_dot(kind, here[row], dots[row])
        readings.append((kind, title, dots[0] if len(here) == 1 else np.nan))
    titles = [title for _, title in lines]
    marked = [
        f"A dot marks z = {show(z, 3)}, where a = {show(a, 3)}."
        for z, a in zip(here, both(here)[0], strict=True)
        if abs(z) <= reach
    ]
    return Graph(chart, readings, lambda z: dict(zip(titles, both(z), strict=False)), marked)


def response_graph(moment: Moment) -> Graph | None:
    """A classifier's output along its one input, with each point at the height of its target."""
    plan, dataset = moment.plan, moment.plan.dataset
    if dataset.x.shape[1] != 1 or len(dataset.classes) != 2 or not 0 < len(dataset.x) <= _MOST_ROWS:
        return None
    window = Window.onto(dataset, (0, 1))
    across = window.axes[0]
    x = np.linspace(across.low, across.high, _SAMPLES)
    chart = Chart(across, Axis(plan.network.off - 0.1, 1.1), "The output against the input, with the points")

    def outputs(x: Floats) -> dict[str, Floats]:
        return {"output": moment.answers_to(plan.inputs_for(x[:, None]))[1][-1]}

    chart.add_line("train function", x, outputs(x)["output"])
    for place, label in zip(dataset.x[:, 0], dataset.labels, strict=True):
        chart.add_dot(f"class-{label}", place, 1 if label else plan.network.off)
    readings = [(f"class-{index}", f"class {name}", np.nan) for index, name in enumerate(dataset.classes)]
    marked = [
        f"Class {name} is at {plain(vector(np.sort(dataset.x[dataset.labels == index, 0])))}."
        for index, name in enumerate(dataset.classes)
        if index in dataset.labels
    ]
    return Graph(chart, readings, outputs, marked)


def _is_one_small_unit(moment: Moment) -> bool:
    return moment.plan.network.shapes == [(1, 2)] and 0 < moment.plan.task.examples.training_count <= _MOST_ROWS


def _errors(moment: Moment, stack: Floats) -> Floats:
    """The training rows' summed loss, under each row of weights."""
    examples = moment.plan.task.examples
    with np.errstate(all="ignore"):
        return np.asarray(Scorer(moment.plan.network, stack, examples)()[0][..., 0] * examples.training_count)


def _errors_along_w(moment: Moment, w: Floats) -> Floats:
    return _errors(moment, np.stack([w, np.full(len(w), moment.progress.params[1])], axis=1))


def slice_graph(moment: Moment) -> Graph | None:
    if not _is_one_small_unit(moment):
        return None
    w = moment.progress.params[0]
    reach = max(3.0, float(np.ceil(abs(w))))
    across = np.linspace(-reach, reach, _SAMPLES)
    *errors, error = _errors_along_w(moment, np.append(across, w))
    chart = Chart(Axis(-reach, reach, "weight w", most_ticks=7), Axis.from_zero(max(errors)), "The error against w")
    chart.add_line("train function", across, np.array(errors))
    chart.add_dot("validation", w, error)
    marked = [f"A dot marks w = {show(w, 3)}."]
    return Graph(chart, [("validation", "E", error)], lambda w: {"E": _errors_along_w(moment, w)}, marked)


def prior_graph(moment: Moment) -> Graph | None:
    """The prior that the L2 penalty stands for, the likelihood at the present bias, and their product."""
    plan = moment.plan
    if not _is_one_small_unit(moment) or plan.network.loss != "cross_entropy" or plan.recipe.l1:
        return None
    w, share = moment.progress.params[0], plan.task.share(plan.task.examples.training_count)
    reach, strength = 4 * max(1.0, float(np.ceil(abs(w) / 3.6))), plan.recipe.l2 / share
    across = np.append(np.linspace(-reach, reach, _SAMPLES - 1), w)
    names = {
        "prior": "prior" if strength else "flat prior",
        "likelihood": "likelihood",
        "product": "prior × likelihood",
    }
    # A flat prior is no bell, so one that would be is drawn beside it.
    example = float(f"{share * (3 / reach) ** 2:.1g}")
    names |= {} if strength else {"other-prior": f"the prior if λ were {show(example)}"}

    def logarithms(w: Floats) -> Floats:
        prior, likelihood = -strength / 2 * w**2, -_errors_along_w(moment, w)
        return np.array([prior, likelihood, prior + likelihood, -example / share / 2 * w**2])

    drawn = logarithms(across)
    peaks = drawn.max(axis=1, keepdims=True)
    chart = Chart(
        Axis(-reach, reach, "weight w", most_ticks=9),
        Axis(0, 1.1, most_ticks=3),
        "The prior, the likelihood and their product against w, each scaled so that its highest point is 1",
    )
    for kind, heights in zip(names, np.exp(drawn - peaks), strict=False):
        chart.add_line(kind, across[:-1], heights[:-1])
        if kind == "product":
            chart.add_dot(kind, w, heights[-1])
    return Graph(
        chart,
        [(kind, name, np.nan) for kind, name in names.items()],
        lambda w: dict(zip(names.values(), np.exp(logarithms(w) - peaks), strict=False)),
        [f"A dot marks w = {show(w, 3)}."],
    )


class Bowl(NamedTuple):
    across: Axis
    up: Axis
    rings: list[str]  # Closed contours, the outermost first.
    path: str
    stops: str
    here: list[float]
    bottom: list[float]
    error: float
    lowest: Floats  # The bottom's w and b.

    @property
    def is_off_the_map(self) -> bool:
        return not all(0 <= value <= paths.SIDE for value in self.here)


def bowl_of(moment: Moment) -> Bowl | None:
    plan, examples = moment.plan, moment.plan.task.examples
    if not _is_one_small_unit(moment) or plan.network.output != "identity" or plan.obstacle:
        return None
    bottom = np.linalg.lstsq(examples.training_inputs, examples.training_targets[:, 0])[0]
    reach = 1.35 * max(float(np.abs(plan.starting_params() - bottom).max()), 1.0, 1e-6 * float(np.abs(bottom).max()))
    square = Square(bottom - reach, np.full(2, 2 * reach))
    heights = _errors(moment, square.grid(_BOWL_GRID)).reshape(_BOWL_GRID, _BOWL_GRID)
    lowest, error = _errors(moment, np.array([bottom, moment.progress.params]))
    # Evenly spaced rings, since the error grows as the square of the distance.
    levels = lowest + (heights.max() - lowest) * np.linspace(0.9, 0.06, _BOWL_RINGS) ** 2
    sides = np.linspace(0, paths.SIDE, _BOWL_GRID)
    contours = contour_generator(sides, sides, heights, fill_type="OuterOffset")
    insides = [contours.filled(-np.inf, level)[0] for level in levels if np.isfinite(level)]
    path = square.to_picture(_path_to(moment))
    low, high = square.low, square.low + square.span
    return Bowl(
        Axis(low[0], high[0], "w", most_ticks=8),
        Axis(low[1], high[1], "b", most_ticks=8),
        [paths.lines((np.asarray(piece) for piece in inside), closed=True) for inside in insides],
        paths.line(path),
        paths.stamps(path),
        path[-1].clip(-paths.SIDE, 2 * paths.SIDE).tolist(),
        square.to_picture(bottom).tolist(),
        float(error),
        bottom,
    )


def _path_to(moment: Moment) -> Floats:
    """The first steps since the last edit, and then the present."""
    last = min(moment.progress.step, moment.origin.step + _BOWL_STEPS - 1)
    stops = [past.after.params for past in replay(moment.plan.task, moment.origin, Goal("step", last))]
    return np.array([moment.origin.params, *stops, moment.progress.params])
