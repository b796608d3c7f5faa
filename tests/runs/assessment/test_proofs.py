"""The findings that take special set-ups, each against its definition, on every gate and on a few drawn tables."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression

from app.runs.assessment import findings as found
from tests.runs.making import CORNERS, findings, trained


def drawn(seed):
    """Classes that a line separates, with one point far out on its own side."""
    x = np.random.default_rng(seed).normal(size=(8, 2)).round(1)
    x[:2, 0] = -1, 25
    return x, (x[:, 0] > 0).astype(int)


TABLES = [(np.array(CORNERS), np.array(y)) for y in list(product([0, 1], repeat=4))[1:8]] + [*map(drawn, range(5))]


def sweep(kind, epochs, **setup):
    """For each table: the finding or None, the points, their classes, and the run now and five epochs on."""
    for x, y in TABLES:
        now, later = (trained(n, data={"x": x.tolist(), "y": y.tolist()}, **setup) for n in (epochs, epochs + 5))
        yield findings(now).get(kind), x, y, now, later


def with_ones(x):
    return np.column_stack([x, np.ones(len(x))])


def is_separable(x, y):
    rows = with_ones(x) * (2 * y - 1)[:, None]
    return linprog(np.zeros(3), A_ub=-rows, b_ub=-np.ones(len(x)), bounds=(None, None)).success


def first_repeat(x, y):
    """The epoch that a plain perceptron ends on weights seen before, with a mistake in it."""
    w, seen = np.zeros(3), [(0, 0, 0)]
    for epoch in range(1, 61):
        errors = []
        for row, target in zip(with_ones(x), y, strict=True):
            errors.append(target - (w @ row >= 0))
            w += errors[-1] * row
        if tuple(w) in seen:
            return epoch if any(errors) else None
        seen.append(tuple(w))
    return None


def test_cycling_is_a_return_to_earlier_weights_on_points_that_no_line_separates():
    runs = list(sweep(found.Cycling, 60, training={"learning_rate": 1}))
    assert any(finding for finding, *_ in runs)
    for finding, x, y, _, _ in runs:
        assert (finding and finding.epoch) == first_repeat(x, y)
        assert bool(finding) != is_separable(x, y)


def test_pulls_cancel_exactly_where_the_gradient_at_zero_is_zero():
    runs = list(sweep(found.PullsCancel, 3, training={"rule": "logistic", "batch_size": "all"}))
    assert any(finding for finding, *_ in runs)
    for finding, x, y, _, later in runs:
        assert bool(finding) == np.allclose(with_ones(x).T @ (y - 0.5), 0) == (not later.progress.params.any())


@pytest.mark.parametrize("init", ["zeros", "xavier"])
def test_units_are_said_to_stay_equal_when_they_do(init):
    for finding, _, _, _, later in sweep(found.EqualUnits, 2, model={"hidden": [3], "init": init}):
        assert bool(finding) == (init == "zeros") == (len(np.unique(later.layers[0], axis=0)) == 1)


@pytest.mark.parametrize("activation", ["identity", ["identity", "tanh"]])
def test_a_linear_network_is_one_whose_net_input_is_a_plane(activation):
    grid = with_ones(np.array(list(product([-1, 0, 2], repeat=2))))
    for finding, _, _, now, _ in sweep(found.LinearNetwork, 1, model={"hidden": [3, 2], "activation": activation}):
        z = now.answers_to(grid.T)[0][0]
        assert bool(finding) == np.allclose(grid @ np.linalg.lstsq(grid, z)[0], z)


@pytest.mark.parametrize("l2", [0, 0.01])
def test_weights_grow_without_end_once_every_point_is_right_and_nothing_holds_them(l2):
    runs = list(sweep(found.EndlessGrowth, 40, training={"rule": "logistic", "learning_rate": 1, "l2": l2}))
    assert any(not now.wrong.any() for *_, now, _ in runs)
    for finding, _, _, now, later in runs:
        assert bool(finding) == (not now.wrong.any() and not l2)
        assert not finding or np.linalg.norm(later.progress.params) > np.linalg.norm(now.progress.params)


def test_least_squares_errs_where_scikit_learns_does():
    runs = list(sweep(found.LeastSquaresErrs, 30, training={"rule": "delta", "optimizer": "lbfgs"}))
    assert any(finding for finding, *_ in runs)
    for finding, x, y, _, _ in runs:
        wrong = int(((LinearRegression().fit(x, y).predict(x) >= 0.5) != y).sum())
        assert finding == (found.LeastSquaresErrs(wrong) if wrong and is_separable(x, y) else None)


def test_a_settled_run_is_where_the_gradient_is_zero_and_stays_there():
    runs = list(sweep(found.Settled, 40, training={"rule": "logistic", "optimizer": "lbfgs", "l2": 0.1}))
    assert any(finding for finding, *_ in runs)
    for _, x, y, now, later in (run for run in runs if run[0]):
        w = now.progress.params
        gradient = with_ones(x).T @ (1 / (1 + np.exp(-with_ones(x) @ w)) - y) / len(y) + 0.1 * w * [1, 1, 0]
        assert np.allclose(gradient, 0, atol=1e-5)
        assert (later.progress.params == w).all()
