"""Whether a cure learns something that holds for other rows. A large model can fit any labels by heart."""

from dataclasses import replace
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Indices
from app.runs.planning import Plan
from app.training.fast.backprop import Model
from app.training.lockstep import Lockstep
from app.training.scores import classes_of, mistakes
from app.training.task import Task

_FOLDS, _ROWS_TO_SCORE = 5, 100


class Unseen(NamedTuple):
    """A model's scores on training rows that it was trained without."""

    rows: int
    unexplained: float  # 1 − R², as in a `Fit`.
    error: float  # NaN for real targets, like the next.
    majority_error: float  # That of always answering the commonest class.

    def beats(self, unexplained: float, error: float) -> bool:
        """Whether it does clearly better than a fit with these scores, and than one answer for every row."""
        error = min(self.majority_error, error)
        luck = 2 * sqrt(error * (1 - error) / self.rows)
        return self.unexplained < 0.9 * min(unexplained, 1) or self.error < error - luck


def cross_validated(plan: Plan, epochs: int, deadline: float) -> Unseen | None:
    """Five folds, or only as many as it takes to score 100 rows. None if time runs out."""
    network, examples = plan.network, plan.task.examples
    size = examples.training_count // _FOLDS
    order = np.random.default_rng(0).permutation(examples.training_count)
    folds = order[: size * min(_FOLDS, ceil(_ROWS_TO_SCORE / size))].reshape(-1, size)
    tasks = [_without(plan.task, fold) for fold in folds]
    lockstep = Lockstep(tasks, [plan.starting_params() for _ in folds], [0, epochs])
    lockstep.advance(deadline)
    if not lockstep.is_done:
        return None
    y, everyone = examples.targets[folds.ravel()], examples.training_targets
    with np.errstate(all="ignore"):
        answers = [
            Model(network, member.kept).forward(examples.inputs[fold].T)
            for member, fold in zip(lockstep.members, folds, strict=True)
        ]
        z, a = (np.concatenate(parts, axis=1) for parts in zip(*answers, strict=True))
        misses = np.square(y - (a.T.clip(network.off, 1) if examples.are_classes else a.T)).sum()
        unexplained = float(misses / np.square(y - everyone.mean(axis=0)).sum())
    if not examples.are_classes:
        return Unseen(len(y), unexplained, np.nan, np.nan)
    classes, commonest = classes_of(network, y), np.bincount(classes_of(network, everyone)).argmax()
    return Unseen(
        len(y), unexplained, float(mistakes(network, z, classes).mean()), float(np.mean(classes != commonest))
    )


def _without(task: Task, fold: Indices) -> Task:
    """The other rows keep their order. Nothing is left for patience to watch."""
    examples = task.examples
    rows = np.delete(np.arange(examples.training_count), fold)
    rest = replace(examples, inputs=examples.inputs[rows], targets=examples.targets[rows], training_count=len(rows))
    return replace(task, examples=rest, recipe=replace(task.recipe, patience=None))
