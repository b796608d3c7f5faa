"""Other learners fitted to a run's points: a tree, a polynomial, and other networks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from app.analysis import tree
from app.base.errors import Refusal
from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.experiments.cross_validation.study import CrossValidation
from app.experiments.starts.study import many_starts
from app.plots.axes import Axis
from app.runs.planning import Plan

_MOST_ROWS = 300
_FULL_DEPTH = 60
_HIGHEST_DEGREE = 30


@dataclass(frozen=True)
class RivalFit:
    curve: Callable[[Floats], Floats]
    size: int  # Leaves, or coefficients.
    train_loss: float  # The mean of ½(y − ŷ)², as a network's is.
    validation_loss: float


class Rival(NamedTuple):
    fit: RivalFit
    part: str  # What it has `fit.size` of.
    axes: tuple[Axis, Axis | None]
    curve: str
    training: str
    held_out: str


def can_fit(dataset: Dataset) -> bool:
    is_a_curve = not dataset.classes and dataset.x.shape[1] == dataset.targets.shape[1] == 1
    return is_a_curve and len(dataset.x) <= _MOST_ROWS and 0 < len(dataset.validation_rows) < len(dataset.x)


def _training(dataset: Dataset) -> tuple[Floats, Floats]:
    if not can_fit(dataset):
        raise Refusal("data", f"This needs one input, one real target, some rows held out, and {_MOST_ROWS} at most.")
    return dataset.x[dataset.training_rows, 0], dataset.targets[dataset.training_rows, 0]


def _scored(dataset: Dataset, curve: Callable[[Floats], Floats], size: int) -> RivalFit:
    losses = np.square(dataset.targets[:, 0] - curve(dataset.x[:, 0])) / 2
    return RivalFit(curve, size, float(losses[~dataset.held_out].mean()), float(losses[dataset.held_out].mean()))


@lru_cache(maxsize=64)
def _grown(dataset: Dataset, depth: int) -> tree.Tree:
    return tree.grow(*_training(dataset), depth)


def tree_of_depth(dataset: Dataset, depth: float) -> RivalFit:
    grown = _grown(dataset, int(min(max(depth, 0), _FULL_DEPTH)))
    return _scored(dataset, grown, len(grown.leaves))


def pruned_tree(dataset: Dataset, price: float) -> RivalFit:
    pruned = tree.prune(_grown(dataset, _FULL_DEPTH), price)
    return _scored(dataset, pruned, len(pruned.leaves))


def polynomial(dataset: Dataset, degree: float) -> RivalFit:
    """Least squares. Chebyshev terms span the same polynomials as powers do, without losing digits."""
    x, y = _training(dataset)
    order, reach = int(min(max(degree, 0), _HIGHEST_DEGREE)), np.abs(dataset.x).max() or 1.0
    coefficients = np.linalg.lstsq(chebyshev.chebvander(x / reach, order), y)[0]
    return _scored(dataset, lambda at: chebyshev.chebvander(at / reach, order) @ coefficients, order + 1)


@lru_cache(maxsize=32)
def solving_starts(plan: Plan, count: int, epochs: int) -> int:
    study = many_starts(plan, count, epochs)
    study.lockstep.advance(float("inf"))
    return sum(standing.train_error == 0 for standing in study.standings)


@lru_cache(maxsize=32)
def fold_losses(plan: Plan, hidden: tuple[int, ...], folds: int, epochs: int) -> list[float]:
    candidates = [{"model": {"hidden": list(hidden)}}]
    study = CrossValidation.of(plan.settings, plan.dataset, candidates, folds, epochs, refit=False).study
    study.lockstep.advance(float("inf"))
    return [standing.validation_loss for standing in study.standings]
