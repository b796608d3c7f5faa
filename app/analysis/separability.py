"""Whether a hyperplane can separate two classes, with the evidence either way.

Only a few points ever matter, so each problem is solved on a small working set, to which the points that the answer
still fails are added until there are none.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import numpy as np
from scipy.optimize import linprog, nnls

from app.engine.arrays import Flags, Floats, Indices
from app.engine.network import with_ones

# A gap this small beside the spread of the points is taken for touching.
_TOUCHING = 1e-9
_DWARFING = 1e3
_WORKING_ROWS = 60
_MANY_COLUMNS = 30
_HUGE_BIAS_INPUT = 1e3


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
    for centre, spread in _measures(x):
        direction, shares = _decide((x - centre) / spread, positive, deadline)
        if direction is not None:
            break
    else:
        return Overlap(np.asarray(np.average(x[positive], axis=0, weights=shares[positive])))
    centred = x - centre
    # Columns of wildly different sizes can defeat the search for the widest; the programme's own answer still holds.
    with np.errstate(all="ignore"):
        above, below = centred[positive] / spread.max(), centred[~positive] / spread.max()
        own = direction * (spread[direction != 0].min() / spread).clip(max=1)
        candidates = [_centre_between(w, centred, positive) for w in (own, _widest_direction(above, below, deadline))]
    weights, bias, margin = max(candidates, key=lambda candidate: candidate[2])
    return Separator(weights + 0.0, float(bias - weights @ centre), max(margin, 0.0))


def _measures(x: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each column's centre and spread: of all the points, then of the typical ones if a far point dwarfs them."""
    spread = np.ptp(x, axis=0)
    spread[spread == 0] = 1
    yield (x.max(axis=0) + x.min(axis=0)) / 2, spread
    centre = np.median(x, axis=0)
    typical = np.array([np.median(away[away > 0]) if away.any() else 1.0 for away in np.abs(x - centre).T])
    # A difference in the last digits is rounding, not a distance.
    typical = np.maximum(typical, 1e-6 * np.abs(centre))
    if (spread > _DWARFING * typical).any():
        yield centre, np.maximum(typical, 1e-100 * spread)


def guarantee(x: Floats, positive: Flags, deadline: float) -> Guarantee | None:
    """For separable points. None if the margin is too thin for floats to find, or there is no time to find it."""
    signed = with_ones(x) * np.where(positive, 1, -1)[:, None]
    radius = float(np.linalg.norm(signed, axis=1).max())
    signed /= radius
    with np.errstate(all="ignore"), suppress(TimeoutError):
        weights = _shortest_for(signed, deadline)
        smallest = (signed @ weights).min()
        ideal = weights / smallest
        if smallest > 0 and ideal @ ideal < np.inf:
            return Guarantee(ideal, radius)
    return None


def _decide(x: Floats, positive: Flags, deadline: float) -> tuple[Floats | None, Floats]:
    """A separating w, or else None and the rows' shares under which the two classes have the same weighted mean."""
    columns = x.shape[1]
    # Shrinking a whole row leaves it on the same side of every hyperplane.
    shrink = 1 / np.abs(x).max(axis=1, initial=1)
    signed = with_ones(x) * np.where(positive, shrink, -shrink)[:, None]
    batch = max(_WORKING_ROWS, columns + 1)
    guess = x[positive].mean(axis=0) - x[~positive].mean(axis=0)
    rough = signed[:, :-1] @ guess
    # The worst of each class alone could often be separated back to front, so the best of each is there too.
    ends = [
        rows[_lowest(sign * rough[rows], count)]
        for rows in map(np.flatnonzero, (positive, ~positive))
        for sign, count in ((1, batch), (-1, 1))
    ]
    working = np.unique(np.concatenate(ends))
    while True:
        _seconds_until(deadline)
        weights, working_shares = _nearest_to_zero(signed[working]) or _linear_programme(signed[working], deadline)
        shares = np.zeros(len(x))
        if weights is None:
            shares[working] = working_shares
            return None, shares * shrink
        margins = signed @ weights
        if margins.min() > 0:
            return weights[:columns], shares
        working = np.union1d(working, _lowest(margins, batch))


def _linear_programme(signed: Floats, deadline: float) -> tuple[Floats | None, Floats]:
    """Maximise t such that ±(w·x + b) ≥ t and |w| ≤ 1. If t is not above 0, the dual solution gives the shares."""
    rows, columns = signed.shape
    result = linprog(
        c=[0.0] * columns + [-1.0],
        A_ub=with_ones(-signed),
        b_ub=np.zeros(rows),
        bounds=[(-1, 1)] * (columns - 1) + [(None, None)] * 2,
        options={
            "time_limit": _seconds_until(deadline),
            "presolve": False,
            "primal_feasibility_tolerance": 1e-10,
            "dual_feasibility_tolerance": 1e-10,
        },
    )
    if result.x is None or not result.success:
        raise TimeoutError
    return result.x[:-1] if result.x[-1] > _TOUCHING else None, np.maximum(-result["ineqlin"]["marginals"], 0)


def _nearest_to_zero(signed: Floats) -> tuple[Floats | None, Floats] | None:
    """The same answer, many times sooner, or None if it is too close to call this way.

    Either some mixture of the signed rows is 0, or the mixture nearest to 0 is a separator.
    """
    shares = _shares(signed)
    if shares is None:
        return None
    nearest = shares @ signed
    if np.abs(nearest).max() <= _TOUCHING / 100:
        return None, shares
    return (nearest, shares) if (signed @ nearest).min() > _TOUCHING**1.5 else None


def _shares(rows: Floats) -> Floats | None:
    """In proportion, the mixture of the rows that is nearest to 0."""
    columns = rows.shape[1]
    try:
        return nnls(with_ones(rows).T, np.eye(1, columns + 1, columns)[0], maxiter=50 * len(rows))[0]
    except RuntimeError:
        return None


def _widest_direction(above: Floats, below: Floats, deadline: float) -> Floats:
    """The shortest w with w·(p − n) ≥ 1 for every positive p and negative n. Pairs make the bias drop out."""
    columns = above.shape[1]
    if columns > _MANY_COLUMNS:
        # There pairs take too many rounds. A bias whose input is huge costs next to nothing, which is nearly as exact.
        signed = np.concatenate([with_ones(above), -with_ones(below)])
        signed[:, -1] *= _HUGE_BIAS_INPUT
        return _shortest_for(signed, deadline)[:-1]

    def tightest_pairs(w: Floats) -> Floats:
        count = min(columns + 1, len(above), len(below))
        low, high = above[_lowest(above @ w, count)], below[_lowest(-(below @ w), count)]
        return np.concatenate([low - high[0], low[0] - high[1:]])

    return _shortest(tightest_pairs, columns, deadline)


def _shortest_for(rows: Floats, deadline: float) -> Floats:
    return _shortest(lambda w: rows[_lowest(rows @ w, rows.shape[1])], rows.shape[1], deadline)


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
        if (shares := _shares(rows)) is None:
            return weights
        active = rows[shares > 0]
        longer = np.linalg.lstsq(active, np.ones(len(active)))[0]
        # Each round lengthens w, unless rounding has taken over.
        if not length < longer @ longer < np.inf:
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
