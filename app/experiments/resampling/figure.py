"""The figure of many data sets: their boundaries on one plane, two histograms, and both errors by number of points."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.network import forward
from app.experiments.figures import LogAxis
from app.experiments.resampling.study import Score, Source
from app.experiments.resampling.truth import truth_of
from app.plots import paths
from app.plots.axes import Axis, round_step
from app.plots.chart import Chart, Series
from app.plots.field import is_linear, regions_of
from app.plots.scatter import Scatter, radius_for, scatter_of, thinned
from app.plots.window import Window
from app.runs.planning import Plan
from app.runs.view import View

MOST_DRAWN = 40
_GRID, _MOST_POINTS, _MOST_BARS = 40, 200, 25
# A histogram's last bar takes in the rest, so that a few far values do not squash the others.
_SHOWN_SINGLY = 0.97
_FEWEST_FOR_A_TREND = 10


@dataclass
class Results:
    sizes: list[int]
    scores: Floats  # (sizes, samples, a Score), and NaN for a sample that was not drawn.
    weights: Floats  # Of the first samples of the size chosen.
    count: int = 0

    def of_size(self, points: int, shown: int) -> Floats:
        return np.asarray(self.scores[self.sizes.index(points), :shown])


class Spread(NamedTuple):
    """Models of several samples, over the points of one."""

    scatter: Scatter
    models: list[str]
    truth: str


class Histogram(NamedTuple):
    title: str
    chart: Chart
    mean: float
    is_share: bool
    last_bar_from: float | None  # If that bar holds values from beyond the axis.


class Trend(NamedTuple):
    """The mean true error at two numbers of points, and what can be said of the difference."""

    points: tuple[int, int]
    errors: tuple[float, float]
    direction: Literal["falls", "unclear", "rises"]


class Pick(NamedTuple):
    title: str
    sample: int
    score: Score


class ResamplingFigure(NamedTuple):
    points: int
    shown: int
    has_classes: bool
    is_perceptron: bool
    spreads: list[Spread]
    mean: Score | None = None  # Over those that did not diverge.
    histograms: tuple[Histogram, ...] = ()
    curve: Chart | None = None
    trend: Trend | None = None
    picks: tuple[Pick, ...] = ()
    diverged: int = 0
    one_class: int = 0
    unfinished: int = 0  # Perceptrons that still had mistakes.


def figure_of(source: Source, results: Results, shown: int, view: View) -> ResamplingFigure:
    first, points = source.plan(0), source.data.points or 0
    has_classes, is_perceptron = bool(first.dataset.classes), first.recipe.rule == "perceptron"
    table = results.of_size(points, shown)
    kept = np.flatnonzero(_column(table, "has_diverged") == 0)
    weights = {index: results.weights[index] for index in kept.tolist() if index < len(results.weights)}
    figure = ResamplingFigure(
        points, shown, has_classes, is_perceptron, _spreads(source, weights), diverged=shown - len(kept)
    )
    if not len(kept):
        return figure
    updates, train, true = (_column(table[kept], name) for name in ("updates", "train_error", "true_error"))
    word = "error" if has_classes else "loss"
    ranked = kept[np.argsort(true, kind="stable")].tolist()
    picks = {"Luckiest": ranked[0], "Typical": ranked[len(ranked) // 2], "Unluckiest": ranked[-1]}
    true_errors = _by_size(results, shown, "true_error")
    return figure._replace(
        mean=Score(*table[kept].mean(axis=0).tolist()),
        histograms=(
            # Descent makes as many updates on one sample as on another.
            _histogram("Updates", updates, whole=True)
            if is_perceptron
            else _histogram(f"Training {word}", train, has_classes),
            _histogram(f"True {word}", true, has_classes),
        ),
        curve=_learning_curve(_by_size(results, shown, "train_error"), true_errors, points, has_classes),
        trend=_trend(true_errors, points),
        picks=tuple(Pick(title, index, Score(*table[index].tolist())) for title, index in picks.items()),
        one_class=int(_column(table, "has_one_class").sum()),
        unfinished=int(np.count_nonzero(train)) * is_perceptron,
    )


def _column(table: Floats, name: str) -> Floats:
    return table[:, Score._fields.index(name)]


def _by_size(results: Results, shown: int, name: str) -> dict[int, Floats]:
    tables = {points: results.of_size(points, shown) for points in results.sizes}
    columns = {points: _column(table, name)[_column(table, "has_diverged") == 0] for points, table in tables.items()}
    return {points: values for points, values in columns.items() if len(values)}


def _spreads(source: Source, weights: dict[int, Floats]) -> list[Spread]:
    """One plane for all, unless each has a true line of its own."""
    window = Window.onto(source.fresh_plan(0).dataset, (0, 1))

    def spread(sample: int, models: list[int], magnification: float) -> Spread:
        plan = source.plan(sample)
        rows = thinned(np.arange(len(plan.dataset.x)), _MOST_POINTS)
        spots = window.to_picture(window.places(plan.dataset.x[rows], plan.dataset.targets[rows]))
        return Spread(
            scatter_of(plan.dataset, rows, spots, magnification * radius_for(len(rows))),
            [_model_on(window, source.plan(index), weights[index]) for index in models if index in weights],
            truth_of(source.data.model_copy(update={"seed": plan.settings.data.seed}), window),
        )

    if source.data.name == "random_line" and not source.keeps_its_rule:
        return [spread(sample, [sample], 2.2) for sample in range(4)]
    return [spread(0, list(weights), 1.4)]


@np.errstate(all="ignore")
def _model_on(window: Window, plan: Plan, params: Floats) -> str:
    """Its boundary, or its curve. Samples may differ in their scaling, so the window is in the data's own units."""
    if window.shows_targets:
        across = np.linspace(window.low[0], window.low[0] + window.span[0], 3 * _GRID)
        outputs = forward(plan.network, params, plan.inputs_for(window.rows_at(across[:, None])))[-1].a
        return paths.line(window.to_picture(np.stack([across, plan.dataset.in_target_units(outputs.T)[:, 0]], axis=1)))
    if not plan.dataset.classes or not params.any():
        return ""
    count = 2 if is_linear(plan) and plan.network.outputs == 1 else _GRID
    z = forward(plan.network, params, plan.inputs_for(window.rows_at(window.grid(count))))[-1].z
    return regions_of(plan.network, np.nan_to_num(z).reshape(-1, count, count)).boundary


def _histogram(title: str, values: Floats, is_share: bool = False, whole: bool = False) -> Histogram:
    reach = float(np.quantile(values, _SHOWN_SINGLY, method="higher"))
    width = max(round_step(max(reach, 0.01 if is_share else 1e-300) / _MOST_BARS), whole)
    bars = int(reach / width + 1e-9) + 1
    counts = np.bincount(np.minimum(values / width + 1e-9, bars - 1).astype(int), minlength=bars)
    across = Axis(0, max(bars, 5) * width, most_ticks=4, as_percent=is_share, whole=whole)
    tallest = Axis.from_zero(max(int(counts.max()), 2), most_ticks=2)
    chart = Chart(across, tallest, f"{title}: how many samples gave each value")
    edges = across.share(width * np.arange(bars + 1))
    for left, right, top in zip(edges, edges[1:], 1 - tallest.share(counts.astype(float)), strict=False):
        if top < 1:
            corners = np.array([[left, 1], [left, top], [right, top], [right, 1]])
            chart.series.append(Series("bar", paths.line(paths.SIDE * corners)))
    if (mean := float(values.mean())) <= across.high:
        chart.add_line("average", np.full(2, mean), np.array([0, tallest.high]))
    return Histogram(title, chart, mean, is_share, (bars - 1) * width if values.max() >= bars * width else None)


def _learning_curve(train: dict[int, Floats], true: dict[int, Floats], chosen: int, has_classes: bool) -> Chart:
    sizes = np.array(list(true), dtype=float)
    means = np.array([[values.mean() for values in errors.values()] for errors in (train, true)])
    upright = Axis.from_zero(means.max(), as_percent=True) if has_classes else LogAxis.around(means[::-1])
    across = LogAxis(min(sizes.min(), 5), max(sizes.max(), 200))
    chart = Chart(across, upright, "Training and true error by the number of points")
    chart.add_line("chosen-size", np.full(2, chosen), np.array([upright.low, upright.high]))
    for kind, row in zip(("train", "validation"), means, strict=True):
        chart.add_line(kind, sizes, row)
        for points, mean in zip(sizes, row, strict=True):
            chart.add_dot(kind, points, mean)
    return chart


def _trend(true_errors: dict[int, Floats], chosen: int) -> Trend | None:
    """From the chosen size to the largest, or up to the chosen one from a quarter of it."""
    more = max(true_errors)
    fewer = chosen if 2 * chosen <= more else max((size for size in true_errors if 4 * size <= more), default=more)
    before, after = true_errors[fewer], true_errors[more]
    if fewer == more or min(len(before), len(after)) < _FEWEST_FOR_A_TREND:
        return None
    means = float(before.mean()), float(after.mean())
    chance = 2 * np.sqrt(before.var(ddof=1) / len(before) + after.var(ddof=1) / len(after))
    if abs(means[0] - means[1]) <= max(chance, 0.1 * means[0]):
        return Trend((fewer, more), means, "unclear")
    return Trend((fewer, more), means, "falls" if means[1] < means[0] else "rises")
