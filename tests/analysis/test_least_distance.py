"""The solver, and the two questions that it answers, beside scipy's."""

import numpy as np
import pytest
from scipy.optimize import linprog, nnls

from app.analysis.fixed_bias import is_separable_with
from app.analysis.least_distance import LeastDistance
from app.analysis.separability import Separator, separate

NO_HURRY = float("inf")


def is_feasible(rows, demands, bounds=(None, None)):
    return linprog(np.zeros(rows.shape[1]), -rows, -demands, bounds=bounds).success


def grid_points(random):
    """Whole numbers about a hyperplane, with many on it, where the answer turns on exact ties."""
    columns = random.integers(1, 6)
    x = random.integers(-2, 3, (random.integers(4, 20), columns))
    z = x @ random.integers(-2, 3, columns) + random.integers(-1, 2)
    positive = np.where(z == 0, random.random(len(x)) > random.choice([0, 0.5, 1]), z > 0)
    positive[0] ^= positive.all() or not positive.any()
    return x, positive


@pytest.mark.parametrize(("count", "columns"), [(1, 1), (30, 2), (40, 25), (25, 40), (300, 60)])
@pytest.mark.parametrize("pieces", [1, 3])
def test_the_fit_is_scipys_however_the_rows_arrive(count, columns, pieces):
    rows = np.random.default_rng(count).normal(0.4, size=(count, columns + 1))
    rows[:, 0], target = np.abs(rows[:, 0]), np.eye(columns + 1)[-1]
    fit = LeastDistance(columns, NO_HURRY)
    for piece in range(1, pieces + 1):
        fit.meet(rows[: count * piece // pieces + 1], np.arange(count))
    shares = nnls(rows.T, target)[0]
    assert np.bincount(*fit.mixture, minlength=count) == pytest.approx(shares, abs=1e-9)
    assert fit.direction == pytest.approx((shares @ rows)[:-1], abs=1e-12)


def test_separability_is_a_linear_programmes():
    random, answers = np.random.default_rng(0), []
    for _ in range(150):
        x, positive = grid_points(random)
        signed = np.column_stack([x, np.ones(len(x))]) * np.where(positive, 1, -1)[:, None]
        answers.append(is_feasible(signed, np.ones(len(x))))
        placed = x * 0.1 + 0.7
        assert isinstance(separate(placed, positive, NO_HURRY), Separator) == answers[-1]
    assert 0.05 < np.mean(answers) < 0.95


@pytest.mark.parametrize("far", [1e8, 1e10, 1e12])
def test_a_far_point_in_many_columns_does_not_hide_a_gap(far):
    random = np.random.default_rng(1)
    for _ in range(30):
        x, w = random.integers(-2, 3, (20, 5)).astype(float), random.choice([-1, 1], 5)
        x[0] *= far
        assert isinstance(separate(x, x @ w > 0, NO_HURRY), Separator)


@pytest.mark.parametrize("tie", ["fires", "silent", "mistake"])
def test_separability_with_a_fixed_bias_is_a_linear_programmes(tie):
    random, answers = np.random.default_rng(2), []
    for _ in range(80):
        (x, positive), bias = grid_points(random), random.integers(-1, 2)
        signed = np.column_stack([x, np.full(len(x), bias)]) * np.where(positive, 1, -1)[:, None]
        must_clear = {"fires": ~positive, "silent": positive, "mistake": positive | True}[tie]
        answers.append(is_feasible(signed, 1.0 * must_clear, [(None, None)] * x.shape[1] + [(1, None)]))
        assert is_separable_with(bias, x * 0.1, positive, tie, NO_HURRY) == answers[-1]
    assert 0.05 < np.mean(answers) < 0.95
