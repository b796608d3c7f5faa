"""Graphs that explain descent: an activation and its slope, the error over one weight, and the bowl over two."""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from app.base.numerals import show
from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis
from app.plots.chart import Chart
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
    return Graph(chart, readings)


def response_graph(moment: Moment) -> Graph | None:
    """A classifier's output along its one input, with each point at the height of its target."""
    plan, dataset = moment.plan, moment.plan.dataset
    if dataset.x.shape[1] != 1 or len(dataset.classes) != 2 or not 0 < len(dataset.x) <= _MOST_ROWS:
        return None
    window = Window.onto(dataset, (0, 1))
    across = window.axes[0]
    x = np.linspace(across.low, across.high, _SAMPLES)
    chart = Chart(across, Axis(plan.network.off - 0.1, 1.1), "The output against the input, with the points")
    chart.add_line("train function", x, moment.answers_to(plan.inputs_for(x[:, None]))[1][-1])
    for place, label in zip(dataset.x[:, 0], dataset.labels, strict=True):
        chart.add_dot(f"class-{label}", place, 1 if label else plan.network.off)
    return Graph(chart, [(f"class-{index}", f"class {name}", np.nan) for index, name in enumerate(dataset.classes)])


def _is_one_small_unit(moment: Moment) -> bool:
    return moment.plan.network.shapes == [(1, 2)] and 0 < moment.plan.task.examples.training_count <= _MOST_ROWS


def _errors(moment: Moment, stack: Floats) -> Floats:
    """The training rows' summed loss, under each row of weights."""
    examples = moment.plan.task.examples
    with np.errstate(all="ignore"):
        return np.asarray(Scorer(moment.plan.network, stack, examples)()[0][..., 0] * examples.training_count)


def slice_graph(moment: Moment) -> Graph | None:
    if not _is_one_small_unit(moment):
        return None
    w, b = moment.progress.params
    reach = max(3.0, float(np.ceil(abs(w))))
    across = np.linspace(-reach, reach, _SAMPLES)
    *errors, error = _errors(moment, np.stack([np.append(across, w), np.full(_SAMPLES + 1, b)], axis=1))
    chart = Chart(Axis(-reach, reach, "weight w", most_ticks=7), Axis.from_zero(max(errors)), "The error against w")
    chart.add_line("train function", across, np.array(errors))
    chart.add_dot("validation", w, error)
    return Graph(chart, [("validation", "E", error)])


def prior_graph(moment: Moment) -> Graph | None:
    """The prior that the L2 penalty stands for, the likelihood at the present bias, and their product."""
    plan = moment.plan
    if not _is_one_small_unit(moment) or plan.network.loss != "cross_entropy" or plan.recipe.l1:
        return None
    w, b = moment.progress.params
    reach = 4 * max(1.0, float(np.ceil(abs(w) / 3.6)))
    across = np.linspace(-reach, reach, _SAMPLES - 1)
    strength = plan.recipe.l2 / plan.task.share(plan.task.examples.training_count)
    places = np.append(across, w)
    prior, likelihood = -strength / 2 * places**2, -_errors(moment, np.stack([places, np.full(_SAMPLES, b)], axis=1))
    chart = Chart(
        Axis(-reach, reach, "weight w", most_ticks=9),
        Axis(0, 1.1, most_ticks=3),
        "The prior, the likelihood and their product against w, each scaled so that its highest point is 1",
    )
    curves = {"prior": prior, "likelihood": likelihood, "product": prior + likelihood}
    for kind, logarithms in curves.items():
        heights = np.exp(logarithms - logarithms.max())
        chart.add_line(kind, across, heights[:-1])
    chart.add_dot("product", w, heights[-1])
    names = {
        "prior": "prior" if strength else "flat prior",
        "likelihood": "likelihood",
        "product": "prior × likelihood",
    }
    if not strength:
        example = float(f"{(3 / reach) ** 2:.1g}")
        chart.add_line("other-prior", across, np.exp(-example / 2 * across**2))
        names["other-prior"] = f"the prior if λ were {show(example * plan.task.share(len(plan.dataset.training_rows)))}"
    return Graph(chart, [(kind, name, np.nan) for kind, name in names.items()])


class Bowl(NamedTuple):
    across: Axis
    up: Axis
    rings: list[str]  # Closed contours, the outermost first.
    path: str
    stops: str
    here: list[float]
    bottom: list[float]
    error: float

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
    )


def _path_to(moment: Moment) -> Floats:
    """The first steps since the last edit, and then the present."""
    last = min(moment.progress.step, moment.origin.step + _BOWL_STEPS - 1)
    stops = [past.after.params for past in replay(moment.plan.task, moment.origin, Goal("step", last))]
    return np.array([moment.origin.params, *stops, moment.progress.params])
