"""A data set: the points, which of them are held out, and the scaling in force. Edits return a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from app.base.numerals import subscript
from app.engine.arrays import Flags, Floats, Indices

Label = int | float | str

# The plane shows this much more than the points' own extent.
ROOM_AROUND_POINTS = 1.3
_A_HANDFUL, _ROOM_FOR_A_HANDFUL = 8, 0.3


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # (rows, columns), unscaled
    targets: Floats  # (rows, outputs); for classes, one column of positions in `classes`
    classes: tuple[Label, ...]  # Sorted; empty for real targets.
    columns: tuple[str, ...]
    held_out: Flags
    mean: Floats  # The model reads (x − mean) / deviation.
    deviation: Floats
    extent: Floats  # (2, columns + outputs): the lows and highs that the axes were fitted to.
    target_scaling: Floats | None = None  # (2, outputs): the model learns (target − first row) / second row.

    @classmethod
    def of(cls, x: Floats, targets: Floats, classes: Sequence[Label] = (), columns: Sequence[str] = ()) -> Self:
        """All rows for training, unscaled."""
        width = x.shape[1]
        cells = np.concatenate([x, targets], axis=1)
        return cls(
            x=x,
            targets=targets.astype(float),
            classes=tuple(classes),
            columns=tuple(columns) or symbols(width),
            held_out=np.zeros(len(x), dtype=bool),
            mean=np.zeros(width),
            deviation=np.ones(width),
            extent=_extent_of(cells),
        )

    @cached_property
    def labels(self) -> Indices:
        """Each row's position in `classes`."""
        return self.targets[:, 0].astype(np.intp)

    @cached_property
    def training_rows(self) -> Indices:
        return np.flatnonzero(~self.held_out)

    @cached_property
    def validation_rows(self) -> Indices:
        return np.flatnonzero(self.held_out)

    @property
    def is_scaled(self) -> bool:
        return bool(self.mean.any() or (self.deviation != 1).any())

    @property
    def extent_without_room(self) -> Floats:
        """The points' own lows and highs, if the axes were fitted to a handful."""
        middle: Floats = self.extent.mean(axis=0)
        return middle + (self.extent - middle) / (1 + 2 * _ROOM_FOR_A_HANDFUL)

    def is_scaled_like(self, other: Self) -> bool:
        fields = ("mean", "deviation", "target_scaling")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in fields)

    def scaled(self, x: Floats) -> Floats:
        return (x - self.mean) / self.deviation

    def standardised(self) -> Self:
        mean, deviation = _mean_and_deviation(self.x[self.training_rows])
        return replace(self, mean=mean, deviation=deviation)

    def divided_by_largest(self) -> Self:
        """All columns alike, as pixels should be. Each by its own deviation, a speck would outshine the picture."""
        return replace(self.unscaled(), deviation=np.full_like(self.deviation, np.abs(self.x).max(initial=0) or 1))

    def unscaled(self) -> Self:
        return replace(self, mean=np.zeros_like(self.mean), deviation=np.ones_like(self.deviation))

    def with_standard_targets(self) -> Self:
        return replace(self, target_scaling=_mean_and_deviation(self.targets[self.training_rows]))

    def scaled_like(self, other: Self) -> Self:
        return replace(self, mean=other.mean, deviation=other.deviation, target_scaling=other.target_scaling)

    def scaled_targets(self, targets: Floats) -> Floats:
        """Targets (rows, outputs) as the model learns them."""
        return targets if self.target_scaling is None else (targets - self.target_scaling[0]) / self.target_scaling[1]

    def in_target_units(self, outputs: Floats) -> Floats:
        """The network's outputs (..., outputs), brought back to the targets' own units."""
        return outputs if self.target_scaling is None else outputs * self.target_scaling[1] + self.target_scaling[0]

    def keeping(self, rows: Indices | Flags) -> Self:
        return replace(self, x=self.x[rows], targets=self.targets[rows], held_out=self.held_out[rows])

    def with_point(self, row: int, x: Floats, target: Floats, held_out: bool) -> Self:
        """Replace a row, or add one if `row` is the number of rows. The others' split and the scaling stay."""
        return replace(
            self,
            x=np.concatenate([self.x[:row], [x], self.x[row + 1 :]]),
            targets=np.concatenate([self.targets[:row], [target], self.targets[row + 1 :]]),
            held_out=np.concatenate([self.held_out[:row], [held_out], self.held_out[row + 1 :]]),
            extent=self._extent_holding(np.concatenate([x, target])),
        )

    def with_class(self, label: Label) -> Self:
        classes = tuple(sorted([*self.classes, label]))
        return replace(self, classes=classes, targets=self.targets + (self.targets >= classes.index(label)))

    def _extent_holding(self, point: Floats) -> Floats:
        """Axes hold still unless a point falls off the plane, which is as wide as its widest input."""
        width = self.x.shape[1]
        reach = (self.extent[1] - self.extent[0]) / 2
        reach[:width] = ((reach[:width] / self.deviation).max() or 1) * self.deviation
        reach[reach == 0] = 1
        outside = np.abs(point - self.extent.mean(axis=0)) > reach * ROOM_AROUND_POINTS * 1.001
        return np.where(outside, [np.minimum(self.extent[0], point), np.maximum(self.extent[1], point)], self.extent)


def _mean_and_deviation(rows: Floats) -> Floats:
    """(2, columns), with the population deviation. A constant column is only centred."""
    if not len(rows):
        return np.outer([0.0, 1.0], np.ones(rows.shape[1]))
    deviation = rows.std(axis=0)
    varies = (np.ptp(rows, axis=0) > 0) & (deviation > 0)
    return np.array([np.where(varies, rows.mean(axis=0), rows[0]), np.where(varies, deviation, 1)])


def _extent_of(cells: Floats) -> Floats:
    """A handful of points, such as a gate's, gets more room, so that the line and the weight arrow fit beside them."""
    if not len(cells):
        return np.outer([-3.0, 3.0], np.ones(cells.shape[1]))
    low, high = cells.min(axis=0), cells.max(axis=0)
    more = (high - low) * (_ROOM_FOR_A_HANDFUL if len(cells) <= _A_HANDFUL else 0)
    return np.array([low - more, high + more])


def symbols(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{subscript(i + 1)}" for i in range(count))
