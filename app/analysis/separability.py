"""Whether a hyperplane can separate two classes, with the evidence either way.

Only a few points ever matter, so each problem is solved on a small working set, to which the points that the answer
still fails are added until there are none.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from app.analysis.least_distance import LeastDistance, lowest
from app.engine.arrays import Flags, Floats
from app.engine.network import with_ones

# A gap this small beside the spread of the points is taken for touching.
_TOUCHING = 1e-9
_DWARFING = 1e3
_WORKING_ROWS = 60
_MOST_ROUNDS = 500  # Only round-off could need more.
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
    """Raises TimeoutError at the deadline, or if round-off leaves neither answer proved."""
    for centre, spread in _measures(x):
        direction, shares = _decide((x - centre) / spread, positive, deadline)
        if direction is not None:
            break
    else:
        if not shares.any():
            raise TimeoutError
        return Overlap(np.asarray(np.average(x[positive], axis=0, weights=shares[positive])))
    centred = x - centre
    # Columns of wildly different sizes can defeat the search for the widest; the first answer still holds.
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
        rows[lowest(sign * rough[rows], count)]
        for rows in map(np.flatnonzero, (positive, ~positive))
        for sign, count in ((1, batch), (-1, 1))
    ]
    working = np.unique(np.concatenate(ends))
    fit = LeastDistance(columns + 1, deadline)
    while True:
        has_moved = fit.meet(with_ones(signed[working]), working)
        weights = fit.direction
        margins = signed @ weights
        if margins.min() > _TOUCHING * np.abs(weights[:columns]).max(initial=0):
            return weights[:columns], np.zeros(len(x))
        if not has_moved or np.abs(weights).max() <= _TOUCHING / 100:
            return None, _proved_shares(signed, fit) * shrink
        working = lowest(margins, 2 * batch)


def _proved_shares(signed: Floats, fit: LeastDistance) -> Floats:
    """The mixture of the signed rows that is 0, or no shares at all if round-off has spoilt it."""
    shares = np.bincount(*fit.mixture, minlength=len(signed)).astype(float)
    return shares if np.abs(shares @ signed).max() < 2 * _TOUCHING * shares.sum() else 0 * shares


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
        low, high = above[lowest(above @ w, count)], below[lowest(-(below @ w), count)]
        return np.concatenate([low - high[0], low[0] - high[1:]])

    return _shortest(tightest_pairs, columns, deadline)


def _shortest_for(rows: Floats, deadline: float) -> Floats:
    return _shortest(lambda w: rows[lowest(rows @ w, max(_WORKING_ROWS, 2 * rows.shape[1]))], rows.shape[1], deadline)


def _shortest(tightest: Callable[[Floats], Floats], columns: int, deadline: float) -> Floats:
    """Along the shortest w with g·w ≥ 1 for every row g, given the rows that are tightest for any w."""
    fit = LeastDistance(columns, deadline)
    for _ in range(_MOST_ROUNDS):
        if not fit.meet(with_ones(tightest(fit.direction))):
            break
    return fit.direction


def _centre_between(direction: Floats, x: Floats, positive: Flags) -> tuple[Floats, float, float]:
    if not direction.any():
        return direction, 0.0, -np.inf
    direction = direction / np.abs(direction).max()
    weights = direction / np.linalg.norm(direction)
    heights = x @ weights
    low, high = float(heights[positive].min()), float(heights[~positive].max())
    return weights, -(low + high) / 2, (low - high) / 2
