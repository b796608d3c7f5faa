"""Whether a hyperplane can separate two classes, with the evidence either way.

Only a few points ever matter, so each problem is solved on a small working set, to which the points that the answer
still fails are added until there are none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

import numpy as np
from scipy.optimize import linprog, nnls

from app.engine.arrays import Flags, Floats, Indices
from app.engine.network import with_ones

# A gap this small beside the spread of the points is taken for touching.
_TOUCHING = 1e-9
_WORKING_ROWS = 60


@dataclass(frozen=True, eq=False)
class Separator:
    """The widest separator, with ‖weights‖ = 1, so that w·x + b is a signed distance."""

    weights: Floats
    bias: float
    margin: float


@dataclass(frozen=True, eq=False)
class Overlap:
    witness: Floats  # A point inside both classes' convex hulls.


@dataclass(frozen=True, eq=False)
class Guarantee:
    """The perceptron convergence theorem, on inputs extended by 1: R is their radius and γ their widest margin."""

    ideal: Floats  # The best separator, scaled to length R/γ.
    radius: float

    def most_updates(self, start: Floats, rate: float) -> float:
        """Each update brings w/(ηR) nearer to `ideal` by at least 1 in squared distance. From zero that is (R/γ)²."""
        with np.errstate(over="ignore"):
            return float(np.square(self.ideal - start / (rate * self.radius)).sum())


def separate(x: Floats, positive: Flags, deadline: float) -> Separator | Overlap:
    """Raises TimeoutError at the deadline."""
    centre, spread = (x.max(axis=0) + x.min(axis=0)) / 2, np.ptp(x, axis=0)
    spread[spread == 0] = 1
    direction, shares = _linear_programme((x - centre) / spread, positive, deadline)
    if direction is None:
        return Overlap(np.asarray(np.average(x[positive], axis=0, weights=shares[positive])))
    size = spread.max()
    centred = (x - centre) / size
    # Columns of wildly different sizes can defeat the search for the widest; the programme's own answer still holds.
    candidates = [direction / (spread / size), _widest_direction(centred[positive], centred[~positive], deadline)]
    weights, bias, margin = max((_centre_between(w, centred, positive) for w in candidates), key=lambda c: c[2])
    return Separator(weights + 0.0, float(bias * size - weights @ centre), float(margin * size))


def guarantee(x: Floats, positive: Flags, deadline: float) -> Guarantee | None:
    """For separable points. None if the margin is too thin for floats to find."""
    signed = with_ones(x) * np.where(positive, 1, -1)[:, None]
    radius = float(np.linalg.norm(signed, axis=1).max())
    signed /= radius
    weights = _shortest(lambda w: signed[_lowest(signed @ w, 1 + x.shape[1])], signed.shape[1], deadline)
    smallest = (signed @ weights).min()
    return Guarantee(weights / smallest, radius) if smallest > 0 else None


def _linear_programme(x: Floats, positive: Flags, deadline: float) -> tuple[Floats | None, Floats]:
    """Maximise t such that ±(w·x + b) ≥ t and |w| ≤ 1. The classes are separable when t > 0.

    Returns w, or else None and the dual solution: shares under which the two classes have the same weighted mean.
    """
    columns = x.shape[1]
    signed = with_ones(x) * np.where(positive, 1, -1)[:, None]
    batch = max(_WORKING_ROWS, 2 * columns)
    guess = x[positive].mean(axis=0) - x[~positive].mean(axis=0)
    rough = signed[:, :-1] @ guess
    working = np.concatenate([rows[_lowest(rough[rows], batch)] for rows in map(np.flatnonzero, (positive, ~positive))])
    while True:
        result = linprog(
            c=[0.0] * (columns + 1) + [-1.0],
            A_ub=with_ones(-signed[working]),
            b_ub=np.zeros(len(working)),
            bounds=[(-1, 1)] * columns + [(None, None)] * 2,
            options={
                "time_limit": _seconds_until(deadline),
                "presolve": False,
                "primal_feasibility_tolerance": 1e-10,
                "dual_feasibility_tolerance": 1e-10,
            },
        )
        if result.x is None or not result.success:
            raise TimeoutError
        shares = np.zeros(len(x))
        if result.x[-1] <= _TOUCHING:
            shares[working] = np.maximum(-result["ineqlin"]["marginals"], 0)
            return None, shares
        margins = signed @ result.x[:-1]
        if margins.min() > 0:
            return result.x[:columns], shares
        working = np.union1d(working, _lowest(margins, batch))


def _widest_direction(above: Floats, below: Floats, deadline: float) -> Floats:
    """The shortest w with w·(p − n) ≥ 1 for every positive p and negative n. Pairs make the bias drop out."""

    def tightest_pairs(w: Floats) -> Floats:
        count = min(above.shape[1] + 1, len(above), len(below))
        low, high = above[_lowest(above @ w, count)], below[_lowest(-(below @ w), count)]
        return np.concatenate([low - high[0], low[0] - high[1:]])

    return _shortest(tightest_pairs, above.shape[1], deadline)


def _shortest(tightest: Callable[[Floats], Floats], columns: int, deadline: float) -> Floats:
    """The shortest w with g·w ≥ 1 for every row g, given the rows that are tightest for any w.

    This is least-distance programming, whose active rows a non-negative least-squares fit finds (Lawson and Hanson).
    """
    weights: Floats = np.zeros(columns)
    active: Floats = np.empty((0, columns))
    length = 0.0
    while True:
        _seconds_until(deadline)
        rows = tightest(weights)
        if (rows @ weights).min() >= 1 - _TOUCHING:
            return weights
        rows = np.concatenate([active, rows])
        try:
            shares, _ = nnls(with_ones(rows).T, np.eye(1, columns + 1, columns)[0], maxiter=50 * len(rows))
        except RuntimeError:
            return weights
        active = rows[shares > 0]
        longer = np.linalg.lstsq(active, np.ones(len(active)))[0]
        # Each round lengthens w, unless rounding has taken over.
        if not longer @ longer > length:
            return weights
        weights, length = longer, float(longer @ longer)


def _centre_between(direction: Floats, x: Floats, positive: Flags) -> tuple[Floats, float, float]:
    if not direction.any():
        return direction, 0.0, -np.inf
    direction = direction / np.abs(direction).max()
    weights = direction / np.linalg.norm(direction)
    heights = x @ weights
    low, high = float(heights[positive].min()), float(heights[~positive].max())
    return weights, -(low + high) / 2, (low - high) / 2


def _lowest(values: Floats, count: int) -> Indices:
    """The positions of the `count` lowest values, lowest first."""
    some = np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    return some[values[some].argsort()]


def _seconds_until(deadline: float) -> float:
    left = deadline - monotonic()
    if left <= 0:
        raise TimeoutError
    return left
