"""Finding a perceptron's next mistake with array operations, instead of visiting the examples one at a time.

A margin is y·z with y as ±1, so it is negative on a mistake. This only finds suspects: whatever is too close to 0 to
call is left to the rule itself.
"""

import numpy as np

from app.engine.activations import NEGLIGIBLE
from app.engine.arrays import Floats, Indices
from app.training.scores import largest_sizes

_CELLS_IN_A_LOOK, _FEWEST_ROWS, _MOST_ROWS = 2048, 16, 96


class Lookahead:
    """Watches `counted`, the (units, columns) weights in units of 1/`scale`, as the rule adds `steps` to them."""

    def __init__(self, x: Floats, signs: Floats, counted: Floats, scale: Floats, steps: Floats) -> None:
        self._counted, self._units = counted, len(counted)
        # With one unit the signs go into the rows once and for all.
        alone = self._units == 1
        self._weights = counted[0] if alone else counted.T
        self._unarranged = (x / scale * signs, signs, steps * signs) if alone else (x / scale, signs, steps)
        # No row's terms add up to more than counted·reach, and no step adds more than `growth` to that.
        self._reach = 2 * NEGLIGIBLE * largest_sizes(x) / scale
        self._growth = float(largest_sizes(steps) @ self._reach)
        self._doubt = np.zeros(())
        self._look = min(_MOST_ROWS, max(_FEWEST_ROWS, _CELLS_IN_A_LOOK // counted.size))

    def arrange(self, order: Indices | slice) -> None:
        """For one unit, `corrections` then holds the ±η·x of each position."""
        self._rows, self._signs, self.corrections = (values[order] for values in self._unarranged)

    def allow_for(self, steps: int) -> None:
        """Decide what is too close to call, until that many more steps have been added."""
        self._within = max(np.abs(self._counted).dot(self._reach).tolist()) + steps * self._growth
        self._doubt[()] = self._within

    def plain_mistakes(self) -> Indices | None:
        """For one unit, every position that is wrong, or None if any is too close to call."""
        margins = self._rows.dot(self._weights)
        [suspects] = (margins <= self._doubt).nonzero()
        return suspects if np.count_nonzero(margins < -self._within) == len(suspects) else None

    def next_suspect(self, start: int, stop: int) -> tuple[int, bool]:
        """The first position that is wrong or too close to call (else `stop`), and whether it is plainly wrong."""
        look, units = self._look, self._units
        while start < stop:
            end = start + look if start + look < stop else stop
            margins = self._rows[start:end].dot(self._weights)
            if units > 1:
                margins = self._margins_of_units(margins, self._signs[start:end])
            first = (margins <= self._doubt).tobytes().find(True)
            if first >= 0:
                return start + first // units, margins.item(first) < -self._within
            start, look = end, look * 4 if look < 4096 else look
        return stop, False

    def _margins_of_units(self, z: Floats, signs: Floats) -> Floats:
        z *= signs
        return z


class ArgmaxLookahead(Lookahead):
    """Where units compete, a margin is the true class's lead over another unit."""

    def _margins_of_units(self, z: Floats, signs: Floats) -> Floats:
        is_true_class = signs > 0
        # Halved, because both scores are in doubt.
        return np.where(is_true_class, np.inf, (z[is_true_class][:, None] - z) / 2)
