"""Straight things on the plane: a unit's line and weight arrow, the widest margin, and the classes' hulls."""

from dataclasses import dataclass
from math import floor, log2

import numpy as np

from app.engine.arrays import Floats
from app.plots import paths
from app.plots.window import Square

# The arrow's length, as a share of the plane: what is aimed for, and what is put up with to keep one scale.
_AIMED_LENGTH = 0.36
_BEARABLE_LENGTHS = (0.07, 0.46)
_BEARABLE_WHILE_DRAGGED = (0.01, 1.5)
_HALF_A_LETTER = 11


@dataclass(frozen=True, eq=False)
class Line:
    """w·p + b = 0 in a square's coordinates."""

    square: Square
    weights: Floats
    bias: float

    @property
    def length(self) -> float:
        return float(np.hypot(*self.weights))

    def foot(self, point: Floats) -> Floats:
        """The nearest place on the line."""
        normal = self.weights / self.length
        return np.asarray(point - normal * (normal @ point + self.bias / self.length))

    @property
    def ends(self) -> Floats | None:
        """Where the line meets the edges of the square, or None if it misses."""
        if not self.length:
            return None
        square = self.square
        middle, along = self.foot(square.centre), np.array([-self.weights[1], self.weights[0]]) / self.length
        with np.errstate(all="ignore"):
            meetings = np.sort((np.array([square.low, square.low + square.span]) - middle) / along, axis=0)
        enters, leaves = np.nanmax(meetings[0]), np.nanmin(meetings[1])
        return middle + np.outer([enters, leaves], along) if enters < leaves else None

    @property
    def path(self) -> str:
        ends = self.ends
        return "" if ends is None else paths.line(self.square.to_picture(ends))

    def stand(self, pivot: Floats | None = None) -> Floats:
        """Where its arrow stands: on the line near `pivot`, or mid-way along it, or mid-plane if it is out of sight."""
        ends = self.ends
        if ends is None:
            return self.square.centre
        foot = self.foot(self.square.centre if pivot is None else pivot)
        return foot if self.square.holds(foot, 0.45) else ends.mean(axis=0)


@dataclass(frozen=True, eq=False)
class Arrow:
    tail: Floats  # In the picture.
    tip: Floats

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.tip - self.tail)))

    @property
    def shapes(self) -> tuple[str, str]:
        return paths.arrow(self.tail, self.tip)

    def spot_for(self, label: str) -> Floats:
        """The middle of a label just past the tip, but inside the picture."""
        reach = np.array([36 + _HALF_A_LETTER * (len(label) - 1), 36])
        spot = self.tip + reach * (self.tip - self.tail) / (self.length or 1)
        return np.asarray(np.clip(spot, reach + 14, paths.SIDE - reach - 14))

    @property
    def right_angle(self) -> str:
        along = (self.tip - self.tail) * 20 / (self.length or 1)
        across = np.array([-along[1], along[0]])
        return paths.line(self.tail + np.array([along, along + across, across]))


def arrow_scale(square: Square, length: float, dragged: float | None = None) -> float:
    """How long the arrow is drawn for each unit of ‖w‖: true to the axes if that fits, and else a power of two."""
    span = float(square.span[0])
    for scale, (shortest, longest) in ((dragged, _BEARABLE_WHILE_DRAGGED), (1.0, _BEARABLE_LENGTHS)):
        if scale and shortest <= scale * length / span <= longest:
            return scale
    return 2.0 ** max(-900, min(900, floor(log2(_AIMED_LENGTH * span) - log2(length)))) if length else 1.0


def arrow_from(square: Square, stand: Floats, vector: Floats) -> Arrow:
    tail, tip = np.clip(square.to_picture(np.array([stand, stand + vector])), -5 * paths.SIDE, 6 * paths.SIDE)
    return Arrow(tail, tip)


def margin_band(line: Line, margin: float) -> str:
    """The strip within `margin` of a line whose weights have length 1."""
    middle, reach = line.foot(line.square.centre), line.square.span[0]
    along, across = np.array([-line.weights[1], line.weights[0]]) * reach, line.weights * margin
    corners = middle + np.array([along + across, along - across, -along - across, -along + across])
    return paths.line(line.square.to_picture(corners), closed=True)


def hull(spots: Floats) -> str:
    return paths.line(hull_corners(spots), closed=True)


def hull_corners(spots: Floats) -> Floats:
    """In order round the convex hull, by quickhull. Points in a row give the two outermost."""
    first, last = spots[np.lexsort(spots.T)[[0, -1]]]
    corners, edges = [], [(last, first, spots), (first, last, spots)]
    while edges:
        start, end, near = edges.pop()
        (across, down), (dx, dy) = (near - start).T, end - start
        heights = across * dy - down * dx
        if (outside := heights > 0).any():
            farthest, near = near[heights.argmax()], near[outside]
            edges += [(farthest, end, near), (start, farthest, near)]
        else:
            corners.append(start)
    return np.array(corners)
