"""How noisy some points are, whatever model is fitted to them, and whether they hold anything but noise."""

from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from app.data.dataset import Dataset
from app.data.features import Features
from app.engine.arrays import Floats
from app.runs.planning import Plan

# Fewer neighbours than this say nothing about noise. More than this say little more.
FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 20, 500
_FEWEST_IN_A_SAMPLE, _FEWEST_IN_A_CLASS = 30, 5
_NEAR_ROWS, _SHUFFLES = 5, 199
_HIGHEST_DEGREE = 3


class Noise(NamedTuple):
    """What no model can be expected to get right."""

    unexplained: float = 0.0
    error: float = 0.0


def variation(y: Floats) -> float:
    """Σ(y − ȳ)². Targets that are all alike are measured against their size."""
    return float(np.square(y - y.mean(axis=0)).sum() or np.square(y).sum() or len(y))


def estimated_noise(plan: Plan) -> Noise:
    """From all the points, for those held out are as noisy. A few points with classes are taken as they are given."""
    x, y = plan.dataset.x[plan.rows], plan.task.examples.targets
    if len(y) >= FEWEST_NEIGHBOURS:
        sample = np.random.default_rng(0).permutation(len(y))[:_MOST_NEIGHBOURS]
        return _among_neighbours(x[sample], y[sample])
    return Noise() if plan.dataset.classes else _about_a_curve(x, y)


def _among_neighbours(x: Floats, y: Floats) -> Noise:
    differences = y - y[_distances(_standardised(x)).argmin(axis=1)]
    # A difference of two noisy targets holds the noise twice.
    return Noise(float(np.square(differences).sum() / 2 / variation(y)), float(differences.any(axis=1).mean()))


def _about_a_curve(x: Floats, y: Floats) -> Noise:
    """The scatter about a line, a parabola or a cubic: whichever best foretells each point from the others."""
    least_misses, scatter = np.inf, 0.0
    for degree in range(1, _HIGHEST_DEGREE + 1):
        features = Features(x.shape[1], degree=degree)
        if (freedom := len(y) - features.count - 1) < 2:
            break
        terms = np.column_stack([features(_standardised(x)), np.ones(len(y))])
        hat = terms @ np.linalg.pinv(terms)
        residuals = y - hat @ y
        # Leaving a point out divides its residual by 1 minus its leverage.
        misses = np.square(residuals / (1 - hat.diagonal()).clip(1e-6)[:, None]).sum()
        # On so few points, a higher degree often wins narrowly by chance.
        if misses < least_misses / 2:
            least_misses, scatter = misses, np.square(residuals).sum() * (len(y) - 1) / freedom
    return Noise(float(scatter / variation(y)))


def is_a_sample(dataset: Dataset) -> bool:
    """Whether some rows could speak for the others. A handful cannot, and a truth table is learned whole."""
    x = dataset.x[dataset.training_rows]
    if len(x) < max(_FEWEST_IN_A_SAMPLE, _FEWEST_IN_A_CLASS * len(dataset.classes)):
        return False
    are_bits = ((x == x.min(axis=0)) | (x == x.max(axis=0))).all()
    return not (are_bits and len(x) == 2 ** x.shape[1] == len(np.unique(x, axis=0)))


@cached(WeakKeyDictionary(), key=lambda dataset: dataset, lock=Lock())
def shows_a_pattern(dataset: Dataset) -> bool:
    """A permutation test: whether the targets go with the inputs more closely than in 99 of 100 shuffles of them."""
    generator = np.random.default_rng(0)
    rows = generator.permutation(len(dataset.x))[:_MOST_NEIGHBOURS]
    x = _standardised(dataset.x[rows])
    y = _standardised(np.eye(len(dataset.classes))[dataset.labels[rows]] if dataset.classes else dataset.targets[rows])
    neighbours = _distances(x).argsort(axis=1)[:, :_NEAR_ROWS]

    def links(y: Floats) -> list[float]:
        """With the nearest row's target, with a few near rows', with all the columns, and with the best column."""
        likeness, by_column = np.einsum("rt,rnt->n", y, y[neighbours]), np.square(x.T @ y).sum(axis=1)
        # In parity, neighbours differ more often than chance would have it, and that is a pattern too.
        return [abs(likeness[0]), abs(likeness.sum()), by_column.sum(), by_column.max()]

    by_chance = np.array([links(generator.permutation(y)) for _ in range(_SHUFFLES)])
    return bool((links(y) > np.quantile(by_chance, 0.99, axis=0)).any())


def _standardised(columns: Floats) -> Floats:
    deviation = columns.std(axis=0)
    return np.asarray((columns - columns.mean(axis=0)) / np.where(deviation > 0, deviation, 1))


def _distances(x: Floats) -> Floats:
    """‖a − b‖², but for ‖a‖², which is the same along a row. No point is its own neighbour."""
    distances: Floats = np.square(x).sum(axis=1) - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    return distances
