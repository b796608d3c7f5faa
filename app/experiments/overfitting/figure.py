"""The overfitting figure: both losses and ‖w‖ on one time axis, and the model at its best beside the model now."""

from typing import NamedTuple

import numpy as np

from app.experiments.figures import LossAxis, epoch_to_replay, standings_now, up_to_now
from app.experiments.study import Study
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.plots.small_plane import CARD, SmallPlane, small_plane
from app.runs.view import View
from app.training.lockstep import Standing
from app.training.scores import Scorer, weight_norm

CURVES = ("epoch", "train_loss", "validation_loss", "weight_norm")
# A rise of less than this share is not worth calling overfitting.
_NOTICEABLE = 0.05
# Below this share of a linear axis, the turn of the validation loss could not be seen.
_VISIBLE = 0.04


class Figure(NamedTuple):
    losses: Chart
    norm: Chart
    best: Standing
    best_picture: SmallPlane
    now: Standing
    now_picture: SmallPlane
    replay: int
    status: str
    has_overfitted: bool
    is_penalised: bool


def figure_of(study: Study, view: View, log_time: bool) -> Figure:
    lockstep, [plan], [member] = study.lockstep, study.plans, study.lockstep.members
    assert member.best_params is not None
    [now] = standings = standings_now(lockstep)
    loss, error = Scorer(plan.network, member.best_params, plan.task.examples)()
    size = float(weight_norm(plan.network, member.best_params))
    best = Standing(member.best_epoch, member.best_epoch, loss[0], loss[1], error[0], error[1], size, 0)
    epochs, train, validation, norms = (up_to_now(lockstep, standings, name)[0] for name in CURVES)
    # Early stopping has put the best weights back, but the curves show what happened before that.
    shown = slice(int(epochs.searchsorted(member.epoch)) if member.status == "stopped_early" else None)
    last = lockstep.marks[-1] if member.status == "running" else max(member.epoch, 1)
    time = Axis(0, last, "epoch", log_time, whole=True)
    highest = max(train.max(), validation.max())
    is_buried = best.validation_loss < _VISIBLE * highest
    upright = LossAxis.around(np.stack([train, validation])) if is_buried else Axis.from_zero(highest)
    losses = Chart(time, upright, "Training and validation loss by epoch")
    norm = Chart(time, Axis.from_zero(norms.max(), most_ticks=2), "The size of the weights by epoch")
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
    return Figure(
        losses,
        norm,
        best,
        small_plane(plan, member.best_params, view.axes, CARD),
        now,
        small_plane(plan, member.params, view.axes, CARD),
        epoch_to_replay(member),
        member.status,
        now.validation_loss > (1 + _NOTICEABLE) * best.validation_loss and now.train_loss < best.train_loss,
        bool(plan.recipe.l1 or plan.recipe.l2),
    )
