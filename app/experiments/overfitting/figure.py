"""The overfitting figure: both losses and ‖w‖ on one time axis, and the model at its best beside the model now."""

from typing import NamedTuple

import numpy as np

from app.experiments.figures import LogAxis, epoch_to_replay, standings_now, up_to_now
from app.experiments.overfitting.effect import Effect, effect_of
from app.experiments.overfitting.study import assessed
from app.experiments.study import Study
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.plots.small_plane import CARD, SmallPlane, small_plane
from app.runs.assessment.learning import Learning
from app.runs.planning import Plan
from app.runs.view import View
from app.training.lockstep import Standing
from app.training.progress import Progress
from app.training.scores import Scorer, weight_norm

CURVES = ("epoch", "train_loss", "validation_loss", "weight_norm")
CURES = {"l1": "L1", "l2": "L2", "dropout": "dropout"}
# Below this share of a linear axis, the turn of the validation loss could not be seen.
_VISIBLE = 0.04


class OverfittingFigure(NamedTuple):
    losses: Chart
    norm: Chart
    best: Standing
    best_picture: SmallPlane
    now: Standing
    now_picture: SmallPlane
    replay: int
    status: str
    learning: Learning
    cures: list[tuple[str, float]]
    stops_early: bool
    plain: Learning | None  # The same training with no cure.
    effect: Effect | None


def cures_in(plan: Plan) -> list[tuple[str, float]]:
    return [(title, strength) for name, title in CURES.items() if (strength := getattr(plan.recipe, name))]


def _best_of(plan: Plan, member: Progress) -> Standing:
    assert member.best_params is not None
    loss, error = Scorer(plan.network, member.best_params, plan.task.examples)()
    size = float(weight_norm(plan.network, member.best_params))
    return Standing(member.best_epoch, member.best_epoch, loss[0], loss[1], error[0], error[1], size, 0)


def figure_of(study: Study, view: View, log_time: bool) -> OverfittingFigure:
    lockstep, plan, member = study.lockstep, study.plans[0], study.lockstep.members[0]
    assert member.best_params is not None
    standings = standings_now(lockstep)
    all_epochs, all_train, all_validation, all_norms = (up_to_now(lockstep, standings, name) for name in CURVES)
    learning, plain = assessed(study, 0), assessed(study, 1) if len(study.plans) > 1 else None
    now, best = standings[0], _best_of(plan, member)
    epochs, train, validation, norms = all_epochs[0], all_train[0], all_validation[0], all_norms[0]
    # Early stopping has put the best weights back, but the curves show what happened before that.
    shown = slice(int(epochs.searchsorted(member.epoch)) if member.status == "stopped_early" else None)
    last = lockstep.marks[-1] if member.status == "running" or plain else max(member.epoch, 1)
    time = Axis(0, last, "epoch", log_time, whole=True)
    highest = max(train.max(), validation.max())
    if plain:
        highest = max(highest, min(all_validation[1].max(), 2 * highest))
    is_buried = best.validation_loss < _VISIBLE * highest
    upright = LogAxis.around(np.stack([train, validation])) if is_buried else Axis.from_zero(highest)
    losses = Chart(time, upright, "Training and validation loss by epoch")
    norm = Chart(time, Axis.from_zero(norms.max(), most_ticks=2), "The size of the weights by epoch")
    if plain:
        # It is drawn as far as the chart reaches.
        is_off = (all_validation[1] > upright.high) | (all_epochs[1] > last)
        inside = slice(int(is_off.argmax()) if is_off.any() else None)
        losses.add_line("uncured", all_epochs[1, inside], all_validation[1][inside])
    losses.add_line("train", epochs[shown], train[shown])
    norm.add_line("norm", epochs[shown], norms[shown])
    # The best epoch may lie between milestones. As the end of both halves of the curve, no thinning can lose it.
    epochs, validation = epochs[shown], validation[shown]
    before, after = epochs < best.epoch, epochs > best.epoch
    losses.add_line(
        "validation", np.append(epochs[before], best.epoch), np.append(validation[before], best.validation_loss)
    )
    losses.add_line(
        "validation", np.append(best.epoch, epochs[after]), np.append(best.validation_loss, validation[after])
    )
    for chart in (losses, norm):
        chart.add_line("since", np.full(2, best.epoch), np.array([0, chart.y.high]))
    losses.add_dot("best", best.epoch, best.validation_loss)
    norm.add_dot("best", best.epoch, best.weight_norm)
    return OverfittingFigure(
        losses,
        norm,
        best,
        small_plane(plan, member.best_params, view.axes, CARD),
        now,
        small_plane(plan, member.kept, view.axes, CARD),
        epoch_to_replay(member),
        member.status,
        learning,
        cures_in(plan),
        bool(plan.settings.training.patience),
        plain,
        effect_of(learning, plain) if plain else None,
    )
