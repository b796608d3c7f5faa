from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.svm import SVC

from app.analysis.separability import Overlap, Separator, guarantee, separate

NO_HURRY = 1e12


def is_separable_on_a_grid(points, positive):
    """In whole numbers. If any direction separates, the one from hull to hull does: along or across two points."""
    directions = [d for (a, b), (c, e) in combinations(points, 2) for d in ((a - c, b - e), (b - e, c - a))]
    for u, v in directions:
        above, below = (
            [u * a + v * b for (a, b), p in zip(points, positive, strict=True) if p == side] for side in (1, 0)
        )
        if min(above) > max(below) or min(below) > max(above):
            return True
    return False


def assert_is_proof(finding, x, positive):
    if isinstance(finding, Separator):
        distances = (x @ finding.weights + finding.bias) * np.where(positive, 1, -1)
        assert np.linalg.norm(finding.weights) == pytest.approx(1)
        assert distances.min() == pytest.approx(finding.margin, rel=1e-5, abs=0)
        assert finding.margin > 0
        return
    spread = np.where(np.ptp(x, axis=0), np.ptp(x, axis=0), np.abs(x).max(axis=0) + 1e-300)
    for side in (x[positive], x[~positive]):
        around = np.vstack([((side - finding.witness) / spread).T, np.ones(len(side))])
        assert nnls(around, np.eye(len(around))[-1])[1] < 1e-6


grid_rows = st.lists(
    st.tuples(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), st.booleans()), min_size=2, max_size=7
)
PLACINGS = [((1, 1), 0), ((0.1, 0.1), 0.7), ((1e-9, 1e-9), 0), ((1e8, 1e-8), 0), ((1e90, 1e90), 0), ((1, 0.1), 1e6)]


@settings(max_examples=250)
@given(grid_rows, st.sampled_from(PLACINGS))
def test_agrees_with_exact_geometry_on_repeated_collinear_and_badly_scaled_points(rows, placing):
    points, positive = [point for point, _ in rows], np.array([side for _, side in rows])
    assume(0 < positive.sum() < len(rows))
    x = np.array(points) * np.array(placing[0], dtype=float) + placing[1]
    finding = separate(x, positive, NO_HURRY)
    assert isinstance(finding, Separator) == is_separable_on_a_grid(points, positive)
    assert_is_proof(finding, x, positive)


@pytest.mark.parametrize(("rows", "columns"), [(2, 1), (40, 2), (300, 5), (30, 60), (200, 400), (3000, 3)])
def test_the_margin_is_a_hard_margin_svms(rows, columns):
    x = np.random.default_rng(rows).normal(size=(rows, columns))
    positive = x[:, 0] > np.median(x[:, 0])
    x[positive, 0] += 0.2
    finding, svm = separate(x, positive, NO_HURRY), SVC(kernel="linear", C=1e8, tol=1e-8).fit(x, positive)
    assert_is_proof(finding, x, positive)
    assert finding.margin == pytest.approx(1 / np.linalg.norm(svm.coef_), rel=1e-4)


@pytest.mark.parametrize("columns", [2, 20, 70])
def test_one_stray_among_thousands_is_found(columns):
    x = np.random.default_rng(0).normal(size=(5000, columns))
    positive = x.sum(axis=1) > 0
    assert isinstance(separate(x, positive, NO_HURRY), Separator)
    x[np.flatnonzero(~positive)[-1]] = x[positive].mean(axis=0)
    finding = separate(x, positive, NO_HURRY)
    assert isinstance(finding, Overlap)
    assert_is_proof(finding, x, positive)


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-8])
def test_a_very_thin_gap_is_still_a_gap(gap):
    x, positive = np.array([[0, 0], [1, 1], [0.5, 0.5 + gap], [0, 1]]), np.array([False, False, True, True])
    assert separate(x, positive, NO_HURRY).margin == pytest.approx(gap / 8**0.5, rel=1e-5)


@pytest.mark.parametrize("far", [1e6, 1e10, 1e14])
def test_one_far_point_does_not_hide_a_plain_gap(far):
    x, positive = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [far, far]]), np.array([0, 0, 0, 1, 1]) == 1
    finding = separate(x, positive, NO_HURRY)
    assert isinstance(finding, Separator)
    assert finding.margin == pytest.approx(8**-0.5, rel=1e-5)


def test_one_far_point_does_not_spoil_the_witness():
    x, positive = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [1e12, 1e12]]), np.array([0, 1, 1, 0, 0]) == 1
    assert separate(x, positive, NO_HURRY).witness == pytest.approx([0.5, 0.5])


def test_the_bound_by_hand():
    """The signed rows are (−1, −1) and (3, 1): R² = 10, and w = (1, −2) meets both with 1, so 1/γ² = 5."""
    promise = guarantee(np.array([[1.0], [3.0]]), np.array([False, True]), NO_HURRY)
    assert promise.most_updates(np.zeros(2), 1) == pytest.approx(50)


def test_gives_up_at_the_deadline():
    with pytest.raises(TimeoutError):
        separate(np.eye(2), np.array([False, True]), deadline=0)
