"""How far a cure's trial has improved on the run."""

from enum import IntEnum
from typing import Literal

from app.diagnosis.symptoms import Symptoms
from app.runs.assessment.fit import Fit
from app.runs.planning import Plan

# What a cure is for: the training points, those held out, other rows to hold out, or a loss that does not run away.
Aim = Literal["fit", "held_out", "fair_split", "steadiness"]


class Grade(IntEnum):
    FAILS = 0
    HELPS = 1
    CURES_LATE = 2  # In more epochs than the run has had.
    CURES = 3


def grade_of(s: Symptoms, aim: Aim, plan: Plan, fit: Fit, start: Fit) -> Grade:
    """`plan` is the cure's, which has gone from `start` to `fit`."""
    if aim == "fit":
        return _of_the_fit(s, plan, fit)
    if aim == "steadiness":
        return Grade.HELPS if fit.loss <= start.loss else Grade.FAILS
    has_learned = fit.loss < 0.9 * s.standard.constant_loss or aim == "fair_split"
    share = fit.validation_loss / s.fit.validation_loss if has_learned and s.fit.validation_loss else 1
    return Grade.CURES if share < 0.58 else Grade.HELPS if share < 0.8 else Grade.FAILS


def has_other_units(s: Symptoms, plan: Plan) -> bool:
    """Then its losses cannot be compared with the run's."""
    return plan.settings.data.target_scale != s.plan.settings.data.target_scale


def _of_the_fit(s: Symptoms, plan: Plan, fit: Fit) -> Grade:
    before = s.fit
    if plan.recipe.rule == "perceptron":
        return Grade.CURES if not fit.error else Grade.HELPS if fit.error < 0.4 * before.error else Grade.FAILS
    is_rescaled = has_other_units(s, plan)
    is_same_loss = (plan.network.loss, plan.network.output) == (s.network.loss, s.network.output) and not is_rescaled
    # Learning the noise by heart is no cure. A class that was never trained on gets worse with any learning.
    if is_same_loss and fit.validation_loss > before.validation_loss and not _has_an_untrained_class(plan):
        return Grade.FAILS
    is_good = s.standard.is_met_by(fit)
    has_halved = fit.unexplained < 0.5 * before.unexplained if is_rescaled else fit.loss < 0.5 * before.loss
    if is_good and has_halved and fit.unexplained < before.unexplained:
        return Grade.CURES
    # A run that is in no trouble is told only of a clear gain.
    if not s.trouble:
        return Grade.FAILS
    share = fit.unexplained / min(before.unexplained, 1) if before.unexplained else 1
    return Grade.HELPS if share < (0.8 if is_good else 0.55) else Grade.FAILS


def _has_an_untrained_class(plan: Plan) -> bool:
    dataset = plan.dataset
    return bool(dataset.classes) and len({*dataset.labels[dataset.training_rows]}) < len({*dataset.labels})
