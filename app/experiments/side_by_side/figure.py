"""Set-ups side by side: a plane for each, and their curves together, by epochs or by evaluations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.experiments.figures import LogAxis, are_inseparable, epoch_to_replay, standings_now, up_to_now
from app.experiments.study import Study
from app.plots.axes import Axis
from app.plots.chart import Chart
from app.plots.small_plane import CARD, SmallPlane, small_plane
from app.runs.planning import Plan
from app.runs.view import View
from app.training.lockstep import Standing
from app.training.progress import Progress

CURVES = ("epoch", "evaluations", "train_loss", "train_error", "validation_loss")
_MOST_ON_A_LINEAR_AXIS = 100
_SHORT = {"epoch": "epoch", "evaluations": "evals"}


class Variant(NamedTuple):
    title: str
    plan: Plan
    picture: SmallPlane
    standing: Standing
    status: str
    updates: int
    all_right_at: int | None  # By the clock, the first milestone with no training point wrong.
    replay: int


class SideBySideFigure(NamedTuple):
    variants: list[Variant]
    loss: Chart
    error: Chart | None
    validation: Chart | None
    share_points_and_seed: bool
    losses_differ: bool  # Whether their losses are different functions, and so cannot be compared.
    is_inseparable: bool


def _status_of(member: Progress, is_diverging: bool) -> str:
    if member.status != "running":
        return member.status
    return "diverging" if is_diverging else "settled" if member.is_settled else "running"


def figure_of(study: Study, titles: Sequence[str], view: View) -> SideBySideFigure:
    lockstep, now = study.lockstep, standings_now(study.lockstep)
    clock = "epoch" if lockstep.clock == "epoch" else "evaluations"
    times, losses, errors = (up_to_now(lockstep, now, name) for name in (clock, "train_loss", "train_error"))
    time = Axis(
        0,
        max(lockstep.marks[-1], times.max()),
        _SHORT[clock],
        log=lockstep.marks[-1] > _MOST_ON_A_LINEAR_AXIS,
        whole=True,
    )
    loss = Chart(time, LogAxis.around(losses), f"Training loss by {clock}")
    error = None
    if study.plans[0].dataset.classes:
        error = Chart(time, Axis.from_zero(errors.max(), as_percent=True), f"Training error by {clock}")
    validation, held_out = None, up_to_now(lockstep, now, "validation_loss")
    if clock == "epoch" and not np.isnan(held_out).any():
        validation = Chart(time, LogAxis.around(held_out), "Validation loss by epoch")
    variants, diverging = [], study.diverging(now)
    for index, (plan, member) in enumerate(zip(study.plans, lockstep.members, strict=True)):
        for chart, values in ((loss, losses), (error, errors), (validation, held_out)):
            if chart:
                chart.add_line(f"variant-{index}", times[index], values[index])
                chart.add_dot(f"variant-{index}", times[index, -1], values[index, -1])
        all_right = times[index, errors[index] == 0]
        variants.append(
            Variant(
                titles[index],
                plan,
                small_plane(plan, member.kept, view.axes, CARD),
                now[index],
                _status_of(member, diverging[index]),
                member.updates,
                int(all_right[0]) if len(all_right) else None,
                epoch_to_replay(member),
            )
        )
    differ = len({(plan.network.loss, plan.network.output == "step", plan.network.off) for plan in study.plans}) > 1
    alike = len({(plan.settings.seed, plan.dataset.x.tobytes()) for plan in study.plans}) == 1
    return SideBySideFigure(variants, loss, error, validation, alike, differ, are_inseparable(study.plans))
