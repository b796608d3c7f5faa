"""The many-starts figure: a small plane for each, and all their curves. For a perceptron, all its lines at once."""

from typing import NamedTuple

import numpy as np

from app.analysis.separability import Separator
from app.engine.activations import exact_sum
from app.engine.arrays import Flags
from app.experiments.figures import LogAxis, are_inseparable, epoch_to_replay, standings_now, up_to_now
from app.experiments.study import Study
from app.plots.axes import Axis, round_step
from app.plots.chart import Chart
from app.plots.field import is_linear
from app.plots.hyperplanes import Line, margin_band
from app.plots.small_plane import CARD, TILE, SmallPlane, small_plane, window_of
from app.runs.separability import evidence_for
from app.runs.view import View
from app.training.lockstep import Standing

CURVES = ("train_loss", "train_error")
# Where no start is without a mistake, those within this factor of the lowest loss have done as well as any.
AS_GOOD = 1.25
# A loss that has stayed within this factor over the last milestones has all but stopped.
_STILL, _LAST_MILESTONES = 1.03, 10


class StartTile(NamedTuple):
    seed: int
    picture: SmallPlane
    standing: Standing
    is_good: bool
    has_diverged: bool
    is_stuck: bool  # Behind the others, and no longer gaining.
    replay: int


class Separators(NamedTuple):
    """Every start's line on one plane, over the widest margin."""

    points: SmallPlane
    lines: list[str]
    band: str
    widest: str
    margin: float
    margins: list[float]  # Of the lines that separate.


class StartsFigure(NamedTuple):
    tiles: list[StartTile]
    points: SmallPlane
    all_curves: Chart
    measure: str
    separators: Separators | None
    some_are_perfect: bool
    has_classes: bool
    is_perceptron: bool
    is_inseparable: bool


def figure_of(study: Study, view: View) -> StartsFigure:
    lockstep, first, now = study.lockstep, study.plans[0], standings_now(study.lockstep)
    all_losses = up_to_now(lockstep, now, "train_loss")
    losses, recent = all_losses[:, -1], all_losses[:, -_LAST_MILESTONES:]
    diverged = np.array(study.diverging(now))
    perfect = np.array([one.train_error == 0 for one in now]) & ~diverged
    good = perfect if perfect.any() else ~diverged & (losses <= AS_GOOD * losses.min(where=~diverged, initial=np.inf))
    stuck = ~good & ~diverged & (recent.max(axis=1) <= _STILL * recent.min(axis=1))
    tiles = [
        StartTile(
            plan.settings.seed,
            # The first plan draws them all: they differ only by seed, and its grid is remembered.
            small_plane(first, member.kept, view.axes, TILE, with_points=False),
            standing,
            bool(good[index]),
            bool(diverged[index]),
            bool(stuck[index]),
            epoch_to_replay(member),
        )
        for index, (plan, member, standing) in enumerate(zip(study.plans, lockstep.members, now, strict=True))
    ]
    by_error = first.network.output == "step" and bool(first.dataset.classes)
    values = up_to_now(lockstep, now, "train_error") if by_error else all_losses
    epochs = np.minimum([*lockstep.marks[: lockstep.passed], lockstep.position], lockstep.position)
    # The axis grows by round steps, so that the first epochs are not a sliver at its edge.
    last = lockstep.position if lockstep.is_done else min(lockstep.marks[-1], round_step(max(lockstep.position, 10)))
    time = Axis(0, max(last, 1), "epoch", whole=True)
    measure = "Training error" if by_error else "Training loss"
    upright = Axis.from_zero(values.max(), as_percent=True) if by_error else LogAxis.around(values)
    all_curves = Chart(time, upright, f"{measure} of every start, by epoch")
    for row, is_good in zip(values, good, strict=True):
        all_curves.add_line("strand ahead" if is_good else "strand stuck", epochs, row)
    return StartsFigure(
        tiles,
        small_plane(first, np.zeros(first.network.size), view.axes, TILE)._replace(fit=""),
        all_curves,
        measure,
        _separators(study, view, perfect),
        bool(perfect.any()),
        bool(first.dataset.classes),
        first.recipe.rule == "perceptron",
        are_inseparable([first]),
    )


def _separators(study: Study, view: View, separates: Flags) -> Separators | None:
    plan = study.plans[0]
    window = window_of(plan, view.axes)
    evidence = evidence_for(plan) if is_linear(plan) and not window.is_slice else None
    if plan.recipe.rule != "perceptron" or not evidence or not isinstance(found := evidence.finding, Separator):
        return None
    examples, units = plan.task.examples, np.array([member.kept for member in study.lockstep.members])
    if plan.network.outputs == 2:
        # Two units that compete have the boundary of their difference.
        units = np.diff(plan.network.layers(units)[0], axis=1)[:, 0]
    # A point that lies on a line by hand should give a margin of 0, and not of rounding error.
    z = exact_sum(units, examples.training_inputs.T)
    gaps = zip(np.abs(z).min(axis=1), np.linalg.norm(units[:, :-1], axis=1), separates, strict=True)
    margins = [float(gap / length) for gap, length, is_right in gaps if is_right and length]
    widest = Line(window, *window.weights_on_plane(np.append(found.weights, found.bias)))
    lines = [Line(window, *window.weights_on_plane(unit)).path for unit in units]
    points = small_plane(plan, np.zeros(plan.network.size), view.axes, CARD)
    return Separators(points, lines, margin_band(widest, found.margin), widest.path, found.margin, margins)
