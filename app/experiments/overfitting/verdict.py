"""What a training and a validation curve show. A cure is judged against the same training without it."""

from typing import Literal, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.experiments.study import has_blown_up
from app.runs.planning import Plan
from app.training.lockstep import Standing

Fit = Literal["diverged", "underfit", "overfit", "wide_gap", "unsteady", "sound"]
Effect = Literal["too_strong", "too_weak", "cured", "needless", "harmful"]

# Two losses differ once one is this many times the other. The rest are shares of a constant answer's loss.
_NOTICEABLY = 1.05
_NEGLIGIBLE, _HARDLY_LEARNED, _WIDE_GAP = 0.01, 0.7, 0.3
_MORE_MISTAKES = 0.05
_RECENT_MILESTONES = 8


class Course(NamedTuple):
    """One training: where it stands, where its validation loss was lowest, and its curves."""

    now: Standing
    best: Standing
    status: str
    train_losses: Floats
    validation_losses: Floats


def constant_loss(plan: Plan) -> float:
    """Of the best model that ignores its inputs: the one that always answers with the mean target."""
    network, y = plan.network, plan.task.examples.training_targets.T
    a = y.mean(axis=1, keepdims=True)
    chance = a.clip(1e-12, 1 - 1e-12)
    z = np.log(chance if network.output == "softmax" else chance / (1 - chance))
    return float(example_losses(network.loss, network.output, z, a, y).mean())


def _exceeds(loss: float, other: float, constant: float) -> bool:
    return loss > _NOTICEABLY * other and loss - other > _NEGLIGIBLE * constant


def fit_of(course: Course, constant: float) -> Fit:
    now, best = course.now, course.best
    if has_blown_up(course.status, course.train_losses[0], now.train_loss):
        return "diverged"
    if now.train_loss > _HARDLY_LEARNED * constant > 0:
        return (
            "unsteady"
            if _exceeds(_HARDLY_LEARNED * now.train_loss, course.train_losses.min(), constant)
            else "underfit"
        )
    if _exceeds(now.validation_loss, best.validation_loss, constant):
        # A jagged curve is often above its own lowest point, so the rise has to last.
        lasts = _exceeds(course.validation_losses[-_RECENT_MILESTONES:].min(), best.validation_loss, constant)
        if lasts and best.train_loss > _NOTICEABLY * now.train_loss < now.validation_loss:
            return "overfit"
    if now.validation_loss - now.train_loss > _WIDE_GAP * constant:
        return "wide_gap"
    return "unsteady" if _exceeds(now.validation_loss, _NOTICEABLY**4 * best.validation_loss, constant) else "sound"


def effect_of(cured: Course, plain: Course, constant: float) -> Effect | None:
    """None if the two curves allow no verdict on the cure."""
    fit, plain_fit, now = fit_of(cured, constant), fit_of(plain, constant), cured.now
    if "diverged" in (fit, plain_fit) or plain_fit == "underfit":
        return None
    makes_more_mistakes = (
        now.train_error > plain.best.train_error + _MORE_MISTAKES
        and now.validation_error > plain.best.validation_error + _MORE_MISTAKES
    )
    if fit == "underfit" or (makes_more_mistakes and fit != "unsteady"):
        return "too_strong"
    if _exceeds(now.validation_loss, plain.now.validation_loss, constant):
        return "harmful"
    if plain_fit not in ("overfit", "wide_gap"):
        return "needless" if plain_fit == "sound" and fit == "sound" else None
    is_lower = _exceeds(plain.now.validation_loss, now.validation_loss, constant)
    still_overfits = fit == "overfit" and now.validation_loss > _NOTICEABLY**4 * plain.best.validation_loss
    return "cured" if is_lower and not still_overfits and fit != "wide_gap" else "too_weak"
