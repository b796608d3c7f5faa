"""The one training loop, for a model or a stack of them: learn, close each epoch, and decide when to stop."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from app.base import offload
from app.base.deadlines import NEVER, has_passed
from app.engine.arrays import Floats
from app.training.descent import Descent
from app.training.fast.perceptron import PerceptronRule
from app.training.full_batch.lbfgs import Lbfgs
from app.training.full_batch.newton import Newton
from app.training.full_batch.searches import Annealing, Genetic, HillClimbing
from app.training.history import Record, fingerprint, is_recorded
from app.training.progress import Counter, Learner, Progress
from app.training.scores import Scorer, weight_norm
from app.training.task import Recipe, Task

UNLIMITED = 2**62
_LEARNERS: dict[str, Callable[[Task, Progress], Learner]] = {
    "sgd": Descent,
    "adam": Descent,
    "newton": Newton,
    "lbfgs": Lbfgs,
    "hill_climbing": HillClimbing,
    "annealing": Annealing,
    "genetic": Genetic,
}


class Goal(NamedTuple):
    """The first position at which a counter has reached a value."""

    counter: Counter
    value: int
    # An averaged perceptron runs on with no mistake left to wait for. So a clean pass after this step meets it too.
    or_clean_after: int = UNLIMITED

    def is_met(self, progress: Progress) -> bool:
        return progress.count(self.counter) >= self.value or (
            progress.step > self.or_clean_after and progress.kept_params is not None and progress.ends_a_clean_pass
        )

    def remaining(self, counter: Counter, progress: Progress) -> int:
        return self.value - progress.count(counter) if counter == self.counter else UNLIMITED


def make_learner(task: Task, progress: Progress) -> Learner:
    if task.recipe.rule == "perceptron":
        return PerceptronRule(task, progress)
    return _LEARNERS[task.recipe.optimizer](task, progress)


def record_of(task: Task, progress: Progress) -> Record:
    """The history's row for the last finished epoch."""
    with np.errstate(all="ignore"):
        return _record(task, progress, Scorer(task.network, progress.epoch_params, task.examples)())


def _record(task: Task, progress: Progress, scores: tuple[Floats, Floats]) -> Record:
    params, (loss, error) = progress.epoch_params, scores
    mark = fingerprint(progress.params) if task.recipe.rule == "perceptron" else 0.0
    norm = float(weight_norm(task.network, params))
    return Record(progress.epoch, progress.updates_last_epoch, loss[0], loss[1], error[0], error[1], norm, mark)


def stop_if_asked(recipe: Recipe, progress: Progress, losses: Floats | None) -> None:
    """At an epoch's end. `losses` are for training and validation, and are needed if the recipe watches them."""
    if losses is not None and recipe.stop_loss is not None and losses[0] <= recipe.stop_loss:
        progress.status = "stopped_early"
    elif losses is not None and recipe.patience and progress.best_loss is not None and progress.best_params is not None:
        if losses[1] < progress.best_loss:
            _remember_best(progress, losses[1])
        elif progress.epoch - progress.best_epoch >= recipe.patience:
            progress.status = "stopped_early"
            progress.kept[...] = progress.best_params
            progress.last_rows = None
    if progress.epoch == recipe.stop_epoch:
        progress.status = "stopped_early"


def _remember_best(progress: Progress, loss: float) -> None:
    progress.best_epoch, progress.best_loss, progress.best_params = progress.epoch, float(loss), progress.kept.copy()


class Trainer:
    """Moves `progress` forward in place, and collects the history's new rows in `records`.

    `seen` holds the fingerprints of the epochs recorded since the last edit.
    """

    def __init__(
        self, task: Task, progress: Progress, seen: Iterable[float] = (), *, keeps_history: bool = True
    ) -> None:
        self.progress = progress
        self.records: list[Record] = []
        self._task = task
        self._keeps_history = keeps_history
        self.seen = set(seen)
        if task.recipe.rule == "perceptron" and not progress.step:
            self.seen.add(fingerprint(progress.params))
        with np.errstate(all="ignore"):
            self._learner = make_learner(task, progress)
            self.score = Scorer(task.network, progress.kept, task.examples)
            if task.recipe.patience and progress.best_loss is None:
                _remember_best(progress, self.score()[0][1])

    def advance(self, goal: Goal, deadline: float = NEVER, last_step: int = UNLIMITED) -> None:
        """Train until the goal, an ending, `last_step` or the deadline. Even a past deadline allows some work."""
        progress = self.progress
        # Overflow is how divergence looks from inside; the learner deals with it.
        with np.errstate(all="ignore"):
            while progress.status == "running" and not goal.is_met(progress) and progress.step < last_step:
                steps = min(goal.remaining("step", progress), last_step - progress.step)
                if self._learner.learn(steps, goal.remaining("updates", progress)):
                    self._close_epoch()
                offload.restart_if_slow()
                if has_passed(deadline):
                    break

    def _close_epoch(self) -> None:
        progress, recipe = self.progress, self._task.recipe
        reached_the_end = progress.cursor >= self._task.examples.training_count
        progress.epoch += 1
        progress.evaluations += self._passes_in_the_epoch(reached_the_end)
        progress.updates_last_epoch, progress.updates_this_epoch, progress.cursor = progress.updates_this_epoch, 0, 0
        progress.epoch_params = progress.kept.copy()
        recorded = is_recorded(progress.epoch)
        keeps = recorded and self._keeps_history
        scores = self.score() if keeps or recipe.watches_loss else None
        if keeps and scores:
            self.records.append(_record(self._task, progress, scores))
        stop_if_asked(recipe, progress, scores[0] if scores else None)
        # An average goes on moving after the working weights have settled or begun to repeat.
        if recipe.rule == "perceptron" and recipe.keep != "average":
            self._judge_perceptron(reached_the_end, recorded)

    def _passes_in_the_epoch(self, reached_the_end: bool) -> int:
        """Full-batch optimizers count their own. The mistake orders go over the rows again after every update."""
        progress, recipe = self.progress, self._task.recipe
        if recipe.order == "random_mistake":
            return progress.updates_this_epoch + reached_the_end
        if recipe.order == "first_mistake":
            return max(1, -(-progress.step // self._task.examples.training_count) - progress.evaluations)
        return int(recipe.follows_batches)

    def _judge_perceptron(self, reached_the_end: bool, recorded: bool) -> None:
        progress, order = self.progress, self._task.recipe.order
        if progress.status != "running" and progress.best_params is not None:
            return
        # The mistake orders reach the end of the rows only when no mistake is left.
        clean = reached_the_end if order.endswith("mistake") else progress.updates_last_epoch == 0
        if clean and progress.epoch > progress.first_whole_epoch:
            progress.status = "converged"
        elif order != "random_mistake" and not self._task.shuffles and progress.epoch >= progress.first_whole_epoch:
            mark = self.records[-1].fingerprint if recorded and self._keeps_history else fingerprint(progress.params)
            if mark in self.seen:
                progress.status = "cycling"
            elif recorded:
                self.seen.add(mark)
