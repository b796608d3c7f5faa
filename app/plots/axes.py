"""An axis: where values fall along it, and its ticks."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor, log10
from typing import NamedTuple, Self

import numpy as np

from app.base.numerals import show
from app.engine.arrays import Floats

_MOST_CHARACTERS = 36  # Of labels in a row, on a phone.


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
    by_powers: bool = False  # Spaces the powers of ten evenly. Whatever is less than `low` lies on it.

    @classmethod
    def from_zero(cls, largest: float, title: str = "", most_ticks: int = 4, as_percent: bool = False) -> Self:
        """Up to the round number next above `largest`."""
        largest = min(largest, 1e300) if largest > 1e-300 else 1
        step = round_step(largest / most_ticks)
        return cls(0, ceil(largest / step - 1e-9) * step, title, most_ticks=most_ticks, as_percent=as_percent)

    @classmethod
    def logarithmic(cls, values: Floats, most_ticks: int = 4) -> Self:
        """From the power of ten below the least value that is above 0, to the one above the largest."""
        powers = np.log10(values[values > 0].clip(1e-300, 1e300))
        high = ceil(powers.max()) if len(powers) else 0
        low = min(floor(powers.min(initial=high)), high - 1)
        return cls(10.0**low, 10.0**high, most_ticks=most_ticks, by_powers=True)

    def share(self, values: Floats) -> Floats:
        """0 at `low` and 1 at `high`."""
        if self.by_powers:
            return np.asarray((np.log10(np.maximum(values, self.low)) - log10(self.low)) / self._decades)
        if self.log:
            return np.asarray((np.log1p(values) - np.log1p(self.low)) / (np.log1p(self.high) - np.log1p(self.low)))
        return (values - self.low) / (self.high - self.low)

    @property
    def _decades(self) -> int:
        return round(log10(self.high) - log10(self.low))

    @cached_property
    def ticks(self) -> list[Tick]:
        if not self.high > self.low:
            return []
        if self.by_powers:
            top, stride = round(log10(self.high)), ceil(self._decades / self.most_ticks)
            values, digits = [10.0**power for power in range(top, top - self._decades - 1, -stride)], 4
        elif self.log:
            decades = floor(log10(max(self.high, 1)))
            stride = max(1, ceil(decades / self.most_ticks))
            values = [0.0, *(10.0**power for power in range(stride, decades + 1, stride))]
            digits = 4
        else:
            step = max(round_step((self.high - self.low) / self.most_ticks), self.whole)
            values = [i * step for i in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]
            digits = min(15, max(4, 2 + ceil(log10(max(abs(self.low), abs(self.high)) / step))))
        places = self.share(np.array(values)).tolist()
        ticks = [Tick(round(100 * at, 2), self._label(value, digits)) for at, value in zip(places, values, strict=True)]
        widest = max((len(tick.label) for tick in ticks), default=0)
        too_long = len(ticks) * (widest + 1) > _MOST_CHARACTERS and self.most_ticks > 4
        return replace(self, most_ticks=self.most_ticks // 2).ticks if too_long else ticks

    @property
    def has_long_labels(self) -> bool:
        return any(len(tick.label) > 4 for tick in self.ticks)

    def _label(self, value: float, digits: int) -> str:
        if self.as_percent:
            return f"{show(100 * value)}%"
        if self.whole and value >= 1000:
            return f"{show(value / 1e6)}M" if value >= 1e6 else f"{show(value / 1e3)}k"
        return show(value, digits)
