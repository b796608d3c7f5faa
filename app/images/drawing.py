"""From strokes on the pad to a row of pixels.

A network knows only pictures like those it has seen. So a drawing is given the size, the place and the amount of ink
that the table's own pictures have, wherever and however large it was drawn.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.images.ink import Ink, Shape, ink_of, upright
from app.runs.view import PAD_SIDE

_SAMPLE = 1_000
_CANVAS = 224  # Strokes are drawn about this large, and then averaged down to pixels.
_INKED = 0.25
# Pictures that differ by less than these shares of a side were brought to one size, or to one place.
_SAME_SIZE, _SAME_PLACE = 0.12, 0.08
_THICKEST = 1.7  # The pen, against the pictures' usual stroke.
_REFINEMENTS = 4


@dataclass(frozen=True)
class Framing:
    """How a table's pictures sit in their frame. Lengths are in pixels, and pairs are (across, down)."""

    shape: Shape
    ink: Ink
    are_whole: bool  # Whether the table's values are whole numbers.
    box: tuple[float, float] | None  # What the ink spans, unless the pictures come in all sizes.
    centre: tuple[float, float] | None  # The ink's centre of mass, unless they lie anywhere.
    stroke: float
    narrowest: float
    amounts: tuple[float, float]  # Of ink, in full pixels: in a narrow picture, and in one as wide as the box.
    by_columns: bool

    @classmethod
    def of(cls, dataset: Dataset, shape: Shape, by_columns: bool = False) -> Self:
        ink, sides = ink_of(dataset), np.array(shape[::-1])
        rows = dataset.x[:: max(1, len(dataset.x) // _SAMPLE)]
        are_whole = bool(len(rows) and (rows == rows.round()).all())
        pictures = ink.shares(upright(rows, shape, by_columns)).reshape(-1, *shape)
        pictures = pictures[pictures.max(axis=(1, 2), initial=0) > _INKED]
        if not len(pictures):
            return cls(shape, ink, are_whole, None, None, max(shape) / 8, 0, (0, 0), by_columns)
        spans = np.stack([_span(pictures.max(axis=1)), _span(pictures.max(axis=2))], axis=1)
        centres, amounts = _centre_of_mass(pictures), pictures.sum(axis=(1, 2))
        is_sized = _spread((spans / sides).max(axis=1)) < _SAME_SIZE
        is_centred = (_spread(centres / sides) < _SAME_PLACE).all()
        narrowest, (width, height) = np.percentile(spans[:, 0], 5), np.median(spans, axis=0)
        by_width = np.median(amounts[spans[:, 0] <= narrowest]), np.median(amounts[spans[:, 0] >= width])
        return cls(
            shape,
            ink,
            are_whole,
            (width, height) if is_sized else None,
            tuple(np.median(centres, axis=0)) if is_centred else None,
            float(np.median(2 * amounts / _outline(pictures))),
            float(narrowest),
            by_width,
            by_columns,
        )


def _span(darkest: Floats) -> Floats:
    """From the first inked pixel of each line to the last. A faint one at either end is only partly covered."""
    inked, lines = darkest > _INKED, np.arange(len(darkest))
    first, last = inked.argmax(axis=1), darkest.shape[1] - 1 - inked[:, ::-1].argmax(axis=1)
    return np.asarray(last - first - 1 + darkest[lines, first] + darkest[lines, last])


def _spread(values: Floats) -> Floats:
    return np.asarray(np.ptp(np.percentile(values, [25, 75], axis=0), axis=0))


def _centre_of_mass(pictures: Floats) -> Floats:
    profiles = pictures.sum(axis=-2), pictures.sum(axis=-1)
    return np.stack([one @ (np.arange(one.shape[-1]) + 0.5) / one.sum(axis=-1) for one in profiles], axis=-1)


def _outline(pictures: Floats) -> Floats:
    """The length of the ink's edge. A stroke has two edges, so its width is twice the ink over this."""
    padded = np.pad(pictures, [(0, 0), (1, 1), (1, 1)])
    return np.asarray(np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum(axis=(1, 2)))


_framings: WeakKeyDictionary[Dataset, Framing] = WeakKeyDictionary()


def framing_of(dataset: Dataset, shape: Shape, by_columns: bool) -> Framing:
    if (known := _framings.get(dataset)) is None or (known.shape, known.by_columns) != (shape, by_columns):
        known = _framings[dataset] = Framing.of(dataset, shape, by_columns)
    return known


def strokes_of(drawing: str) -> list[Floats]:
    """Each as (points, 2), from 0 to 1."""
    strokes = [[point.split() for point in stroke.split("L")] for stroke in drawing.split("M")[1:]]
    return [np.array(stroke, dtype=float).clip(0, PAD_SIDE) / PAD_SIDE for stroke in strokes]


@lru_cache(maxsize=64)
def row_of(drawing: str, framing: Framing) -> Floats:
    """The drawing's pixels, in the table's own units."""
    strokes, pen = strokes_of(drawing), framing.stroke
    shift = np.zeros(2)
    for _ in range(_REFINEMENTS):
        placed = _sized(strokes, framing, pen)
        picture = inked([stroke + shift for stroke in placed], pen, framing.shape)
        points = np.concatenate(placed)
        if framing.centre:
            room = pen / 2 - points.min(axis=0), framing.shape[::-1] - points.max(axis=0) - pen / 2
            shift = np.clip(shift + framing.centre - _centre_of_mass(picture), *room)
        if framing.box:
            wanted = np.interp(np.ptp(points[:, 0]) + pen, [framing.narrowest, framing.box[0]], framing.amounts)
            pen = float(np.clip(pen * wanted / picture.sum(), framing.stroke, _THICKEST * framing.stroke))
    row = framing.ink.values(picture.ravel("F" if framing.by_columns else "C") / picture.max())
    return np.asarray(row.round(0 if framing.are_whole else 6) + 0.0)


def _sized(strokes: list[Floats], framing: Framing, pen: float) -> list[Floats]:
    """In pixels. Ink that is to fill the box goes in the middle of the frame."""
    sides = np.array(framing.shape[::-1])
    if not framing.box:
        return [stroke * sides for stroke in strokes]
    points = np.concatenate(strokes)
    extent, middle = np.fmax(np.ptp(points, axis=0), 1e-3), (points.min(axis=0) + points.max(axis=0)) / 2
    filling = np.fmax(np.array(framing.box) - pen, 0) / extent
    # A round 0 is squeezed into the box, but a 1 is never widened to fill it, and a dash stays a dash.
    scale = np.minimum(filling, filling[::-1] * [1, 3])
    return [(stroke - middle) * scale + sides / 2 for stroke in strokes]


def inked(strokes: list[Floats], pen: float, shape: Shape) -> Floats:
    """The share of each pixel that the strokes cover."""
    zoom = _CANVAS // max(shape)
    canvas, radius = np.zeros((shape[0] * zoom, shape[1] * zoom), dtype=bool), max(1, pen * zoom / 2)
    for stroke in strokes:
        # A dot of the canvas is inked if its middle is within the pen's radius of a segment.
        ends = stroke * zoom - 0.5
        starts = np.concatenate([ends[:1], ends[:-1]])
        lows = np.ceil(np.minimum(starts, ends) - radius).clip(0, canvas.shape[::-1]).astype(int)
        highs = np.ceil(np.maximum(starts, ends) + radius).clip(0, canvas.shape[::-1]).astype(int)
        for x, y, dx, dy, left, top, right, bottom in np.hstack([starts, ends - starts, lows, highs]).tolist():
            across, down = np.arange(left, right) - x, np.arange(top, bottom)[:, None] - y
            square = dx * dx + dy * dy or 1
            along = (across * (dx / square) + down * (dy / square)).clip(0, 1)
            is_near = np.square(across - along * dx) + np.square(down - along * dy) <= radius**2
            canvas[int(top) : int(bottom), int(left) : int(right)] |= is_near
    return np.asarray(canvas.reshape(shape[0], zoom, shape[1], zoom).mean(axis=(1, 3)))
