"""The numbers that a class gave, in bins that every round shares."""

from collections.abc import Sequence
from itertools import pairwise
from math import floor, inf
from typing import NamedTuple

import numpy as np

from app.base.numerals import show, shows_exactly
from app.classroom.poll.rounds import Tally
from app.plots.axes import round_step

MOST_BINS = 8
_STRAYS = 0.05  # The share at each end that may be left outside the bins, so that one wild answer flattens nothing.


class Bin(NamedTuple):
    """From `low` up to, but not including, `high`. If they are equal, it is that one number."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value < self.high or self.low == value

    @property
    def lines(self) -> tuple[str, ...]:
        """Its label."""
        if self.low == self.high:
            return (in_full(self.low),)
        if self.low == -inf:
            return "below", in_full(self.high)
        return in_full(self.low), "or more" if self.high == inf else f"to {in_full(self.high)}"


def in_full(value: float) -> str:
    """Two answers that differ must not look alike, but a third need not fill the screen."""
    return show(value, next((digits for digits in range(4, 10) if shows_exactly(value, digits)), 4))


def bins_for(tallies: Sequence[Tally]) -> list[Bin]:
    """A few different numbers each get their own. More get bins of one round width, with the strays at the ends."""
    values = sorted(answer.value or 0.0 for tally in tallies for answer in tally.elements())
    distinct = sorted(set(values))
    if len(distinct) <= MOST_BINS:
        return [Bin(value, value) for value in distinct]
    spared = max(1, int(_STRAYS * len(values)))
    low, high = values[spared], values[-1 - spared]
    # Only what is far from the rest is a stray.
    reach = (high - low) / 2 or float(np.median(np.abs(np.array(distinct) - low)))
    near = [value for value in distinct if low - reach <= value <= high + reach]
    width = round_step(max((near[-1] - near[0]) / (MOST_BINS - 1), 1e-9 * max(abs(low), abs(high)), 1e-200))
    if all(value.is_integer() for value in near):
        width = max(width, 1)
    first, last = (floor(value / width + 1e-6) for value in (near[0], near[-1]))
    # Rounded, since 3 × 0.1 is more than the 0.3 that a student typed.
    edges = [float(f"{step * width:.12g}") for step in range(first, last + 2)]
    edges = [-inf] * (values[0] < edges[0]) + edges + [inf] * (values[-1] >= edges[-1])
    return [Bin(*pair) for pair in pairwise(edges)]
