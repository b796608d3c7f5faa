"""Pixels, and the weights that read them, as small pictures: one by itself, or a layer's on one sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from app.engine.arrays import Floats
from app.images.ink import Shape, ink_of, upright
from app.plots import pictures
from app.runs.planning import Plan

_GREYS = 16
_GAP = 0.12  # Between two tiles, as a share of one.


class Tile(NamedTuple):
    """Ink is drawn as paths, which take the page's own colour. Signed numbers are a PNG."""

    shape: Shape
    greys: Sequence[tuple[float, str]] = ()  # An opacity, and the pixels that have it.
    url: str = ""


def inked(plan: Plan, pixels: Floats) -> Tile:
    assert plan.image
    levels = np.rint(_GREYS * ink_of(plan.dataset).shares(pixels).clip(0, 1))
    levels = upright(levels, plan.image, plan.pixels_by_columns).reshape(plan.image)
    squares: dict[float, list[str]] = {}
    for x, column in enumerate(levels.T.tolist()):
        for y, level in enumerate(column):
            if level > 0:
                squares.setdefault(level, []).append(f"M{x} {y}h1v1h-1z")
    return Tile(plan.image, [(level / _GREYS, "".join(squares[level])) for level in sorted(squares)])


def largest(*arrays: Floats) -> float:
    return max(float(np.abs(np.nan_to_num(values)).max()) for values in arrays)


def signed(plan: Plan, values: Floats, scale: float = 0) -> Tile:
    """Full orange at −scale, and full blue at +scale. By default that is the largest value."""
    assert plan.image
    picture = upright(values, plan.image, plan.pixels_by_columns).reshape(plan.image)
    return Tile(plan.image, url=pictures.signed(picture / (scale or largest(values) or 1), 1))


@dataclass(frozen=True)
class Sheet:
    """Tiles in rows. They share one PNG, so the gaps between them are whole pixels of it."""

    count: int
    shape: Shape
    pitch: Shape
    columns: int
    pixel: float  # In units of the diagram.
    left: float
    top: float

    @classmethod
    def within(cls, box: tuple[float, float, float, float], count: int, shape: Shape, below: float, most: int) -> Self:
        """As large as fit in (left, top, width, height), up to a side of `most`, with a share of it `below` each."""
        (left, top, width, height), side = box, max(shape)
        pitch = shape[0] + ceil(below * side), shape[1] + ceil(_GAP * side)

        def pixel(columns: int) -> float:
            return min(width / (columns * pitch[1]), height / (ceil(count / columns) * pitch[0]), most / side)

        # Full rows look better, and are worth slightly smaller tiles.
        columns = max(range(count, 0, -1), key=lambda columns: pixel(columns) * (1 if count % columns else 1.15))
        size, rows = pixel(columns), ceil(count / columns)
        spare = width - size * ((columns - 1) * pitch[1] + shape[1]), height - size * rows * pitch[0]
        return cls(count, shape, pitch, columns, size, round(left + spare[0] / 2, 1), round(top + spare[1] / 2, 1))

    @property
    def rows(self) -> int:
        return ceil(self.count / self.columns)

    @property
    def tile_size(self) -> tuple[float, float]:
        return round(self.pixel * self.shape[1], 1), round(self.pixel * self.shape[0], 1)

    @property
    def size(self) -> tuple[float, float]:
        return round(self.pixel * self.columns * self.pitch[1], 1), round(self.pixel * self.rows * self.pitch[0], 1)

    @property
    def corners(self) -> list[tuple[float, float]]:
        steps = self.pixel * self.pitch[1], self.pixel * self.pitch[0]
        places = (divmod(index, self.columns) for index in range(self.count))
        return [
            (round(self.left + steps[0] * column, 1), round(self.top + steps[1] * row, 1)) for row, column in places
        ]

    def picture(self, weights: Floats, scale: float) -> str:
        """`weights` has a row for each tile."""
        cells = np.zeros((self.rows * self.columns, *self.pitch), np.float32)
        cells[: self.count, : self.shape[0], : self.shape[1]] = (weights / (scale or 1)).reshape(-1, *self.shape)
        whole = cells.reshape(self.rows, self.columns, *self.pitch).swapaxes(1, 2)
        return pictures.signed(whole.reshape(self.rows * self.pitch[0], -1), 1)
