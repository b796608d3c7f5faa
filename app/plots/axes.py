"""An axis: where values fall along it, and its ticks."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import NamedTuple, Self

import numpy as np

from app.engine.arrays import Floats
from app.numerals import show


class Tick(NamedTuple):
    at: float  # Percent of the way along.
    label: str


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    log: bool = False  # Spaces ln(1 + value) evenly, so that epoch 0 has a place.
    most_ticks: int = 5
    as_percent: bool = False
    whole: bool = False

    @classmethod
    def from_zero(cls, largest: float, title: str = "", most_ticks: int = 4, as_percent: bool = False) -> Self:
        """Up to the round number next above `largest`."""
        largest = min(largest, 1e300) if largest > 1e-300 else 1
        step = round_step(largest / most_ticks)
        return cls(0, ceil(largest / step - 1e-9) * step, title, most_ticks=most_ticks, as_percent=as_percent)

    def share(self, values: Floats) -> Floats:
        """0 at `low` and 1 at `high`."""
        if self.log:
            return np.asarray((np.log1p(values) - np.log1p(self.low)) / (np.log1p(self.high) - np.log1p(self.low)))
        return (values - self.low) / (self.high - self.low)

    @cached_property
    def ticks(self) -> list[Tick]:
        if not self.high > self.low:
            return []
        if self.log:
            decades = floor(log10(max(self.high, 1)))
            stride = max(1, ceil(decades / self.most_ticks))
            values = [0.0, *(10.0**power for power in range(stride, decades + 1, stride))]
            digits = 4
        else:
            step = max(round_step((self.high - self.low) / self.most_ticks), self.whole)
            values = [i * step for i in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]
            digits = min(15, max(4, 2 + ceil(log10(max(abs(self.low), abs(self.high)) / step))))
        places = self.share(np.array(values)).tolist()
        return [Tick(round(100 * at, 2), self._label(value, digits)) for at, value in zip(places, values, strict=True)]

    def _label(self, value: float, digits: int) -> str:
        if self.as_percent:
            return f"{show(100 * value)}%"
        if self.whole and value >= 1000:
            return f"{show(value / 1e6)}M" if value >= 1e6 else f"{show(value / 1e3)}k"
        return show(value, digits)
