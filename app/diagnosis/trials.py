"""Trying cures, on a budget.

The budget is counted in estimated seconds, not by the clock, so a busy machine gives the same answer as an idle one.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.diagnosis.cures import Cure, cured
from app.diagnosis.grades import Aim, Grade, grade_of
from app.diagnosis.symptoms import Symptoms
from app.diagnosis.unseen import Unseen, cross_validated
from app.runs.assessment.fit import Fit, fit_of
from app.runs.assessment.learning import is_diverging, one_class_predicted
from app.runs.assessment.noise import is_a_sample
from app.runs.planning import Plan, passes_in_an_epoch, work_for_a_row
from app.runs.time_budget import hindrance
from app.training.lockstep import Lockstep, milestones
from app.training.loop import Goal, Trainer

_SECONDS_IN_ALL, _SECONDS_FOR_ONE, _SECONDS_IN_A_HURRY = 3.0, 0.6, 0.1
# On points that look random, a search only makes sure that no pattern was missed.
_SECONDS_ON_NOISE = 0.3
_SECONDS_FOR_A_LAYER, _SECONDS_FOR_AN_EPOCH, _MULTIPLICATIONS_A_SECOND = 6e-6, 2.5e-5, 1e10
_FEWEST_EPOCHS, _FEWEST_STEPS = 100, 1500
_PATIENCE, _STILL_FALLING = 3, 0.92
# A cure that works is followed this many times as far, to see that it lasts.
_TO_BE_SURE = 2.5
# While it still has mistakes, it is followed for at least this long.
_SECONDS_TO_FINISH = 0.05


class Trial(NamedTuple):
    """Where a cure had got to, from the start."""

    cure: Cure
    plan: Plan
    epoch: int
    fit: Fit
    grade: Grade
    unseen: Unseen | None = None  # Where it might have learned by heart, how it did on rows held out from it.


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
        self._symptoms, self._deadline = symptoms, deadline
        is_noise = symptoms.learning.no_pattern and symptoms.standard.looks_random
        self._seconds_left = _SECONDS_ON_NOISE if is_noise else _SECONDS_IN_ALL
        self._age = symptoms.progress.epoch
        self._made: dict[str, Trial | None] = {}
        self.epochs = max(self._age, _FEWEST_EPOCHS * (3 if symptoms.trouble == "diverging" else 1))
        self.found_one_too_slow = False

    @property
    def count(self) -> int:
        return sum(trial is not None for trial in self._made.values())

    @property
    def learned_by_heart(self) -> bool:
        """Whether some change fitted the training rows, and failed on rows that were held out from it."""
        return any(trial and trial.unseen and not trial.grade for trial in self._made.values())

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
        wanted = max(symptoms.curves.age, _FEWEST_EPOCHS)
        for mark in milestones(self._affordable(plan, _PATIENCE * wanted), 4 * _PATIENCE, 1)[1:]:
            trainer.advance(Goal("epoch", first + mark), self._deadline)
            fit = fit_of(plan, progress.kept)
            if self.is_recovery(fit) or (mark >= wanted and not fit.loss < _STILL_FALLING * symptoms.fit.loss):
                break
        self._seconds_left -= (progress.epoch - first) * epoch_seconds(plan)
        return fit

    def is_recovery(self, fit: Fit) -> bool:
        symptoms = self._symptoms
        if symptoms.recipe.rule == "perceptron":
            return fit.error == 0
        # With a rare class the loss can fall a long way, and every point still get the same answer.
        if one_class_predicted(symptoms.moment) and not fit.error < symptoms.fit.error:
            return False
        loss = min(symptoms.fit.loss, symptoms.standard.constant_loss)
        # On noise alone, any fit is as good as the noise allows.
        is_good = symptoms.standard.is_met_by(fit) and not symptoms.standard.looks_random
        return fit.loss < 0.6 * loss or (is_good and fit.loss < loss)

    def best_of(self, cures: Sequence[Cure], aim: Aim = "fit", *, is_a_long_shot: bool = False) -> Trial | None:
        """Cures that differ only in their starts train as one stack. None if they cannot be tried.

        A long shot is given up once it has had time to get as far as the run, and has got no further. On a sample
        whose neighbours disagree, every cure is one.
        """
        is_a_long_shot |= self._symptoms.standard.neighbours_disagree and is_a_sample(self._symptoms.plan.dataset)
        name = repr([aim, *(cure.changes for cure in cures)])
        if name not in self._made:
            self._made[name] = None
            with suppress(Refusal):
                trial = self._try(cures, aim, is_a_long_shot and aim == "fit")
                self._made[name] = self._on_unseen_rows(trial) if trial and trial.grade and aim == "fit" else trial
        return self._made[name]

    def steadiest(self, lower_rates: Iterable[Cure]) -> Trial | None:
        """Down the rates until one holds, and on while the loss gains by it. A rate can hold by killing every unit."""
        best = None
        for cure in lower_rates:
            # A rate that fails does so at once, so the budget need not end this search.
            self._seconds_left = max(self._seconds_left, _SECONDS_IN_A_HURRY, epoch_seconds(self._symptoms.plan))
            trial = self.best_of([cure], "steadiness")
            if not trial or (best and not (trial.grade and trial.fit.loss < 0.9 * best.fit.loss)):
                break
            best = trial if trial.grade else None
        return best

    def _try(self, cures: Sequence[Cure], aim: Aim, is_a_long_shot: bool) -> Trial | None:
        plans = [cured(self._symptoms.plan, cure.changes) for cure in cures]
        if hindrance(plans[0]):
            return None
        last = max(
            self._affordable(plans[0], self.epochs, len(plans)), aim == "steadiness" and not self.ran_out_of_time
        )
        # Overfitting comes late, so a cure for it proves nothing until it has stopped, or gone as far as the run.
        if not last or (aim == "held_out" and last < self._age and not plans[0].recipe.patience):
            self.found_one_too_slow = True
            return None
        goes_all_the_way = aim != "fit"
        keeps_pace = aim == "held_out" or (aim == "fair_split" and self._had_its_chance)
        seconds, standings = epoch_seconds(plans[0], len(plans)), list[Trial]()
        for trial in self._follow(cures, plans, aim, self._age if keeps_pace else last, last):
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

    def _on_unseen_rows(self, trial: Trial) -> Trial | None:
        """More capacity fits the training rows better whatever they hold, and on pure noise so does faster training."""
        symptoms, network = self._symptoms, trial.plan.network
        was_linear = set(symptoms.network.activations[:-1]) == {"identity"}
        adds_capacity = network.size > symptoms.network.size or (was_linear and network != symptoms.network)
        if not (symptoms.standard.looks_random or (adds_capacity and is_a_sample(symptoms.plan.dataset))):
            return trial
        if not (unseen := cross_validated(trial.plan, trial.epoch, self._deadline)):
            return None
        self._seconds_left -= trial.epoch * epoch_seconds(trial.plan, 2)
        grade = trial.grade if unseen.beats(symptoms.fit.unexplained, symptoms.fit.error) else Grade.FAILS
        return trial._replace(grade=grade, unseen=unseen)

    def _is_hopeless(self, trial: Trial) -> bool:
        symptoms, task = self._symptoms, trial.plan.task
        steps = trial.epoch * -(-task.examples.training_count // task.batch_size)
        has_had_time = steps >= _FEWEST_STEPS and trial.epoch >= min(3 * symptoms.levelled_off, self.epochs / 2)
        return has_had_time and trial.fit.unexplained > 0.8 * min(symptoms.fit.unexplained, 1)

    def _follow(self, cures: Sequence[Cure], plans: list[Plan], aim: Aim, wanted: int, most: int) -> Iterator[Trial]:
        """At each milestone, the one with the lowest loss."""
        marks = milestones(min(wanted, most), 8, 0.4)
        starts = [plan.starting_params() for plan in plans]
        lockstep, start = Lockstep([plan.task for plan in plans], starts, marks), fit_of(plans[0], starts[0])
        for mark in marks[1:]:
            lockstep.advance(self._deadline, until=mark)
            if not lockstep.passed or (marks[lockstep.passed - 1] < mark):
                return
            losses = np.nan_to_num(lockstep.curve("train_loss")[:, -1], nan=np.inf)
            best = int(losses.argmin())
            member, plan = lockstep.members[best], plans[best]
            fit = fit_of(plan, member.kept)
            is_unfinished = plan.recipe.patience and member.status == "running" and most < wanted
            has_failed = is_diverging(plan, member.status, start.loss, fit.loss)
            grade = Grade.FAILS if has_failed or is_unfinished else grade_of(self._symptoms, aim, plan, fit, start)
            yield Trial(cures[best], plan, member.epoch, fit, grade)
            if lockstep.has_ended or (has_failed and aim == "steadiness"):
                return

    @property
    def _had_its_chance(self) -> bool:
        """Whether the run chose its own length, so that a cure which needs longer is second best."""
        return self._symptoms.progress.status == "running" and self._age >= 30
