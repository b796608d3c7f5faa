"""Random numbers for several epochs at once. For one epoch's few, nearly all the time is the cost of numpy's calls."""

from collections.abc import Callable
from typing import Generic, TypeVar

from app.engine.arrays import Floats, Indices

Draws = TypeVar("Draws", Floats, Indices)
_MOST_NUMBERS = 8192


class DrawsAhead(Generic[Draws]):
    def __init__(self, draw: Callable[[range], Draws]) -> None:
        """`draw` gives a row for each of those epochs."""
        self._draw: Callable[[range], Draws] = draw
        self._drawn: Draws
        self._epochs, self._next_count = range(0), 1

    def at(self, epoch: int) -> Draws:
        """It draws twice as far ahead each time, so that a single step wastes nothing."""
        if epoch not in self._epochs:
            self._epochs = range(epoch, epoch + self._next_count)
            self._drawn = self._draw(self._epochs)
            if 0 < 2 * self._drawn.size <= _MOST_NUMBERS:
                self._next_count *= 2
        row: Draws = self._drawn[epoch - self._epochs.start]
        return row
