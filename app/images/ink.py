"""Which values in a table of pixels are paper, and which are ink."""

from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.plots import pictures

Shape = tuple[int, int]


def upright(pixels: Floats, shape: Shape, by_columns: bool) -> Floats:
    """Rows of pixels (..., height × width), each put in the order of a page: row by row."""
    return pixels.reshape(-1, *shape[::-1]).mT.reshape(pixels.shape) if by_columns else pixels


@dataclass(frozen=True)
class Ink:
    """The values of blank paper and of full ink in a table of pixels. Paper is whichever end is the commoner."""

    paper: float
    full: float

    @classmethod
    def of(cls, x: Floats) -> Self:
        if not x.size or (low := float(x.min())) == (high := float(x.max())):
            return cls(0, 1)
        return cls(low, high) if np.median(x[:: max(1, len(x) // 200)]) <= (low + high) / 2 else cls(high, low)

    def shares(self, x: Floats) -> Floats:
        """0 for paper and 1 for full ink."""
        return (x - self.paper) / (self.full - self.paper)

    def values(self, shares: Floats) -> Floats:
        return self.paper + shares * (self.full - self.paper)

    def picture(self, row: Floats, shape: Shape) -> str:
        return pictures.inked(self.shares(row).reshape(shape))


_inks: WeakKeyDictionary[Dataset, Ink] = WeakKeyDictionary()


def ink_of(dataset: Dataset) -> Ink:
    return _inks.get(dataset) or _inks.setdefault(dataset, Ink.of(dataset.x))
