"""What the losses show: whether a run diverges, overfits or underfits. Every threshold for those words is here.

Losses are measured against the loss of one fixed answer, so the targets' units make no difference.
"""

from functools import cached_property

import numpy as np

from app.runs.assessment.curves import LossCurves
from app.runs.assessment.findings import (
    Diverging,
    NoPattern,
    OneClassPredicted,
    Overfitting,
    Turn,
    Underfitting,
    Unsteady,
    Verdict,
)
from app.runs.assessment.fit import Fit, Standard, fit_of
from app.runs.moment import Moment
from app.runs.planning import Plan

_BLOWN_UP = 10
# On fewer points, a perceptron passes through one class for all as a matter of course.
_FEWEST_FOR_A_PERCEPTRON = 20


def is_diverging(plan: Plan, status: str, first_loss: float, loss: float) -> bool:
    """A loss can be astronomical for thousands of epochs before the weights overflow and the status says so."""
    has_grown = loss > _BLOWN_UP * first_loss and loss > _BLOWN_UP * Standard(plan).constant_loss
    return _can_overshoot(plan) and (status == "diverged" or bool(has_grown))


def _can_overshoot(plan: Plan) -> bool:
    return plan.recipe.follows_batches and plan.recipe.rule != "perceptron"


def one_class_predicted(moment: Moment) -> OneClassPredicted | None:
    """Only after an epoch of training: before that it is how most runs begin."""
    plan, dataset = moment.plan, moment.plan.dataset
    is_young = moment.progress.epoch <= moment.origin.first_whole_epoch
    is_small = plan.recipe.rule == "perceptron" and plan.task.examples.training_count < _FEWEST_FOR_A_PERCEPTRON
    if not dataset.classes or is_young or is_small or (moment.predicted != moment.predicted[0]).any():
        return None
    said = int(moment.predicted[0])
    counts = np.bincount(dataset.labels[dataset.training_rows], minlength=len(dataset.classes))
    if np.count_nonzero(counts) < 2:
        return None
    return OneClassPredicted(dataset.classes[said], is_majority=int((counts >= counts[said]).sum()) == 1)


class Learning:
    """Each finding is worked out when first asked for, and is None unless it holds."""

    def __init__(self, moment: Moment) -> None:
        self._moment, self._plan = moment, moment.plan
        self.standard = Standard(moment.plan)

    @cached_property
    def curves(self) -> LossCurves:
        return LossCurves(self._moment)

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self._plan, self._moment.progress.kept)

    @property
    def verdict(self) -> Verdict:
        """The first finding that holds."""
        if self.diverging:
            return "diverging"
        if not self.curves.age:
            return "untrained"
        if self.overfitting:
            return "overfitting"
        if self.unsteady:
            return "unsteady"
        return "underfitting" if self.underfitting else "no_pattern" if self.no_pattern else "sound"

    @cached_property
    def diverging(self) -> Diverging | None:
        """Cheap enough for every frame."""
        if not _can_overshoot(self._plan):
            return None
        curves, loss = self.curves, float(self._moment.scores[0][0])
        first = curves.training[0] if curves.age else np.inf
        if not is_diverging(self._plan, self._moment.progress.status, first, loss):
            return None
        return Diverging(loss, is_growing=bool(curves.training.argmax() == len(curves.training) - 1))

    @cached_property
    def overfitting(self) -> Overfitting | None:
        if not (self._can_be_judged and self._plan.task.examples.validation_count):
            return None
        loss, held_out, constant = self.fit.loss, self.fit.validation_loss, self.standard.constant_loss
        # A perceptron's loss jumps with each update, and counts a silent unit even where the right class wins.
        is_perceptron = self._plan.recipe.rule == "perceptron"
        if is_perceptron and self.fit.validation_error <= self.fit.error:
            return None
        turn = None if is_perceptron else self._turn()
        has_a_gap = held_out > max(2 * loss, loss + 0.3 * constant) and loss < 0.5 * constant
        if not (turn or has_a_gap):
            return None
        lowest = turn.validation_loss if turn else np.inf
        has_climbed = self._held_out_lately > lowest + max(0.4 * lowest, 0.2 * constant)
        is_mild = not (has_climbed or (has_a_gap and held_out > max(5 * loss, 0.5 * constant)))
        # A model that misses a plain pattern also drifts on the points held out. That is not its trouble.
        if (is_mild or loss > 0.7 * constant) and self.standard.is_far_from(self.fit):
            return None
        return Overfitting(loss, held_out, turn, is_mild)

    @property
    def _held_out_lately(self) -> float:
        return min(self.fit.validation_loss, self.curves.lately(self.curves.validation))

    def _turn(self) -> Turn | None:
        """A jagged curve is often above its own lowest point, so the rise and the fall have to last."""
        curves, lowest = self.curves, int(self.curves.validation.argmin())
        turn = Turn(int(curves.epochs[lowest]), float(curves.training[lowest]), float(curves.validation[lowest]))
        loss, held_out = max(self.fit.loss, curves.lately(curves.training)), self._held_out_lately
        rise = held_out - turn.validation_loss
        has_risen = rise > max(0.1 * turn.validation_loss, 0.05 * self.standard.constant_loss)
        return turn if has_risen and self.has_learned and loss < min(0.95 * turn.loss, held_out) else None

    @cached_property
    def unsteady(self) -> Unsteady | None:
        if not self._can_be_judged or self._plan.recipe.rule == "perceptron":
            return None
        loss, lowest = self.fit.loss, float(self.curves.training.min())
        is_above = loss - lowest > max(0.4 * lowest, 0.05 * self.standard.constant_loss)
        return Unsteady(loss, lowest) if is_above and self.curves.swing > 0.05 else None

    @cached_property
    def underfitting(self) -> Underfitting | None:
        if not self._can_be_judged or self.overfitting or self.no_pattern:
            return None
        if (self._fits_poorly and not self._may_be_noise) or one_class_predicted(self._moment):
            return Underfitting(self.fit.loss, self.standard.constant_loss)
        return None

    @cached_property
    def no_pattern(self) -> NoPattern | None:
        """Not for a model that does better than chance allows: it has found a pattern."""
        standard, fit = self.standard, self.fit
        if not self._can_be_judged or self.overfitting or not (self._fits_poorly or fit.unexplained > 0.7):
            return None
        if standard.is_beaten_on_held_out(fit) or standard.is_beyond_chance(fit):
            return None
        return NoPattern(fit.loss, standard.constant_loss) if self._may_be_noise or standard.looks_random else None

    @property
    def has_learned(self) -> bool:
        """Whether it clearly beats one fixed answer on the training points."""
        return self.fit.loss < 0.95 * self.standard.constant_loss

    @property
    def _can_be_judged(self) -> bool:
        return self.curves.age > 0 and not self.diverging

    @cached_property
    def _fits_poorly(self) -> bool:
        if self._plan.recipe.rule == "perceptron":
            return self.fit.error > 0
        return not (self.standard.is_met_by(self.fit) and self.has_learned)

    @property
    def _may_be_noise(self) -> bool:
        """Neighbours alone excuse neither a model that has learned nothing nor a perceptron."""
        is_constant = self.fit.loss > 0.99 * self.standard.constant_loss
        return not is_constant and self._plan.recipe.rule != "perceptron" and self.standard.neighbours_disagree
