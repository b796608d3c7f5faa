"""Trying cures, on a budget.

The budget is counted in estimated seconds, not by the clock, so a busy machine gives the same answer as an idle one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from app.deadlines import has_passed
from app.diagnosis.cures import Cure, cured
from app.diagnosis.symptoms import Symptoms
from app.errors import Refusal
from app.runs.assessment.fit import Fit, fit_of
from app.runs.planning import Plan, passes_in_an_epoch, work_for_a_row
from app.runs.time_budget import hindrance
from app.training.lockstep import Lockstep, milestones
from app.training.loop import Goal, Trainer

_SECONDS_IN_ALL, _SECONDS_FOR_ONE, _SECONDS_IN_A_HURRY = 3.0, 0.6, 0.1
_SECONDS_FOR_A_LAYER, _SECONDS_FOR_AN_EPOCH, _MULTIPLICATIONS_A_SECOND = 6e-6, 2.5e-5, 1e10
_FEWEST_EPOCHS, _FEWEST_STEPS = 100, 1500
_PATIENCE, _STILL_FALLING = 3, 0.92
# A cure that works is followed this many times as far, to see that it lasts.
_TO_BE_SURE = 2.5
# While it still has mistakes, it is followed for at least this long.
_SECONDS_TO_FINISH = 0.05


class Grade(IntEnum):
    FAILS = 0
    HELPS = 1
    CURES_LATE = 2  # In more epochs than the run has had.
    CURES = 3


class Trial(NamedTuple):
    """Where a cure had got to, from the start."""

    cure: Cure
    plan: Plan
    epoch: int
    fit: Fit
    grade: Grade


def epoch_seconds(plan: Plan, stacked: int = 1) -> float:
    """Roughly, on a laptop. A stack shares numpy's cost per call, and not the arithmetic."""
    rows, recipe, network = plan.task.examples.training_count, plan.recipe, plan.network
    passes, calls = passes_in_an_epoch(recipe, network), _SECONDS_FOR_A_LAYER * len(network.shapes)
    arithmetic = stacked * passes * rows * work_for_a_row(network) / _MULTIPLICATIONS_A_SECOND
    if recipe.rule == "perceptron":
        return _SECONDS_FOR_AN_EPOCH + rows * calls / 6 + arithmetic
    if not recipe.follows_batches:
        return stacked * (10 * _SECONDS_FOR_AN_EPOCH + 4 * calls) + arithmetic
    step = (calls + 2 * _SECONDS_FOR_A_LAYER * (recipe.optimizer == "adam")) * (5 if recipe.dropout else 1)
    return _SECONDS_FOR_AN_EPOCH + -(-rows // plan.task.batch_size) * step * min(stacked, 2) + arithmetic


class Trials:
    """A cure gets as many epochs as the run has had, if the budget allows."""

    def __init__(self, symptoms: Symptoms, deadline: float) -> None:
        self._symptoms, self._deadline, self._seconds_left = symptoms, deadline, _SECONDS_IN_ALL
        self._age = symptoms.progress.epoch
        self._made: dict[str, Trial | None] = {}
        self.epochs = max(self._age, _FEWEST_EPOCHS * (3 if symptoms.trouble == "diverging" else 1))

    @property
    def count(self) -> int:
        return sum(trial is not None for trial in self._made.values())

    @property
    def ran_out_of_time(self) -> bool:
        return has_passed(self._deadline)

    def hurry(self) -> None:
        """An answer has been found, so little more time is worth spending."""
        self._seconds_left = min(self._seconds_left, _SECONDS_IN_A_HURRY)

    def _affordable(self, plan: Plan, wanted: int, stacked: int = 1) -> int:
        seconds = 0 if has_passed(self._deadline) else min(_SECONDS_FOR_ONE, self._seconds_left)
        return max(0, min(wanted, int(seconds / epoch_seconds(plan, stacked))))

    def left_alone(self) -> Fit | None:
        """The run itself some way on, or as soon as it is out of trouble. None if that is out of reach."""
        symptoms = self._symptoms
        plan, progress, fit = symptoms.plan, symptoms.progress.copy(), None
        task = replace(plan.task, recipe=replace(plan.recipe, stop_epoch=None))
        if progress.epoch == plan.recipe.stop_epoch:
            progress.status = "running"
        if progress.status != "running" or progress.is_settled:
            return symptoms.fit
        trainer, first = Trainer(task, progress, keeps_history=False), progress.epoch
        # A run whose loss is still falling gets more time to show where it is going.
        wanted = max(symptoms.age, _FEWEST_EPOCHS)
        for mark in milestones(self._affordable(plan, _PATIENCE * wanted), 4 * _PATIENCE, 1)[1:]:
            trainer.advance(Goal("epoch", first + mark), self._deadline)
            fit = fit_of(plan, progress.params)
            if self.is_recovery(fit) or (mark >= wanted and not fit.loss < _STILL_FALLING * symptoms.fit.loss):
                break
        self._seconds_left -= (progress.epoch - first) * epoch_seconds(plan)
        return fit

    def is_recovery(self, fit: Fit) -> bool:
        symptoms = self._symptoms
        if symptoms.recipe.rule == "perceptron":
            return fit.error == 0
        loss = min(symptoms.fit.loss, symptoms.standard.constant_loss)
        return fit.loss < 0.6 * loss or (symptoms.standard.is_met_by(fit) and fit.loss < loss)

    def best_of(self, cures: Sequence[Cure], *, is_a_long_shot: bool = False) -> Trial | None:
        """Cures that differ only in their starts train as one stack. None if they cannot be tried.

        A long shot is given up once it has had time to get as far as the run, and has got no further.
        """
        name = repr([cure.changes for cure in cures])
        if name not in self._made:
            self._made[name] = None
            with suppress(Refusal):
                self._made[name] = self._try(cures, is_a_long_shot)
        return self._made[name]

    def _try(self, cures: Sequence[Cure], is_a_long_shot: bool) -> Trial | None:
        plans = [cured(self._symptoms.plan, cure.changes) for cure in cures]
        last = 0 if hindrance(plans[0]) else self._affordable(plans[0], self.epochs, len(plans))
        # Overfitting comes late, so a cure for it proves nothing until it has stopped, or gone as far as the run.
        goes_all_the_way = self._symptoms.trouble == "overfitting"
        if not last or (goes_all_the_way and last < self._age and not plans[0].recipe.patience):
            return None
        seconds, standings = epoch_seconds(plans[0], len(plans)), list[Trial]()
        for trial in self._follow(cures, plans, self._age if goes_all_the_way else last, last):
            # Kept are those since it was last anything but cured.
            standings = (
                [*standings, trial] if standings and standings[-1].grade == trial.grade == Grade.CURES else [trial]
            )
            has_lasted = trial.epoch >= _TO_BE_SURE * standings[0].epoch
            is_finishing = trial.fit.error > 0 and trial.epoch * seconds < _SECONDS_TO_FINISH
            is_over = (has_lasted and not is_finishing) or (is_a_long_shot and self._is_hopeless(trial))
            if is_over and not goes_all_the_way:
                break
        if not standings:
            return None
        self._seconds_left -= standings[-1].epoch * seconds
        shown = next((one for one in standings if one.fit.error == 0 and not goes_all_the_way), standings[-1])
        is_late = shown.grade == Grade.CURES and self._had_its_chance and standings[0].epoch > self._age
        return shown._replace(grade=Grade.CURES_LATE) if is_late else shown

    def _is_hopeless(self, trial: Trial) -> bool:
        symptoms, task = self._symptoms, trial.plan.task
        steps = trial.epoch * -(-task.examples.training_count // task.batch_size)
        has_had_time = steps >= _FEWEST_STEPS and trial.epoch >= min(3 * symptoms.levelled_off, self.epochs / 2)
        return has_had_time and trial.fit.unexplained > 0.8 * min(symptoms.fit.unexplained, 1)

    def _follow(self, cures: Sequence[Cure], plans: list[Plan], wanted: int, most: int) -> Iterator[Trial]:
        """At each milestone, the one with the lowest loss."""
        marks = milestones(min(wanted, most), 8, 0.4)
        lockstep = Lockstep([plan.task for plan in plans], [plan.starting_params() for plan in plans], marks)
        for mark in marks[1:]:
            lockstep.advance(self._deadline, until=mark)
            if not lockstep.passed or (marks[lockstep.passed - 1] < mark):
                return
            losses = np.nan_to_num(lockstep.curve("train_loss")[:, -1], nan=np.inf)
            best = int(losses.argmin())
            member, plan = lockstep.members[best], plans[best]
            fit = fit_of(plan, member.params)
            is_unfinished = plan.recipe.patience and member.status == "running" and most < wanted
            grade = Grade.FAILS if member.status == "diverged" or is_unfinished else self._grade(plan, fit)
            yield Trial(cures[best], plan, member.epoch, fit, grade)
            if lockstep.has_ended:
                return

    @property
    def _had_its_chance(self) -> bool:
        """Whether the run chose its own length, so that a cure which needs longer is second best."""
        return self._symptoms.progress.status == "running" and self._age >= 30

    def _grade(self, plan: Plan, fit: Fit) -> Grade:
        before, standard = self._symptoms.fit, self._symptoms.standard
        if self._symptoms.trouble == "overfitting":
            share = fit.validation_loss / before.validation_loss if fit.loss < 0.9 * standard.constant_loss else 1
            return Grade.CURES if share < 0.58 else Grade.HELPS if share < 0.8 else Grade.FAILS
        if plan.recipe.rule == "perceptron":
            return Grade.CURES if not fit.error else Grade.HELPS if fit.error < 0.4 * before.error else Grade.FAILS
        network = self._symptoms.network
        is_same_loss = (plan.network.loss, plan.network.output) == (network.loss, network.output)
        # Learning the noise by heart is no cure.
        if is_same_loss and fit.validation_loss > before.validation_loss:
            return Grade.FAILS
        is_good = standard.is_met_by(fit)
        if is_good and fit.loss < 0.5 * before.loss and fit.unexplained < before.unexplained:
            return Grade.CURES
        share = fit.unexplained / min(before.unexplained, 1) if before.unexplained else 1
        return Grade.HELPS if share < (0.8 if is_good else 0.55) else Grade.FAILS
