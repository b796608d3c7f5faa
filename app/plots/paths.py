"""SVG path data. A picture is SIDE units across, and y runs downwards."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from app.engine.arrays import Floats

SIDE = 1000
# Far enough off the picture to look endless, and near enough for a browser to draw.
_FAR = 20 * SIDE

# Corners of each class's marker, for a radius of 1. Class 1, the positive one of two, is the circle.
_TRIANGLE = [(0, -1.3), (1.2, 0.85), (-1.2, 0.85)]
_PLUS = [
    (x * a - y * b, x * b + y * a)
    for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1))
    for x, y in ((1.2, -0.45), (1.2, 0.45), (0.45, 0.45))
]
_MARKERS = [
    _TRIANGLE,
    [],
    [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    [(0, -1.3), (1.1, 0), (0, 1.3), (-1.1, 0)],
    [(x, -y) for x, y in _TRIANGLE],
    _PLUS,
    [(y, x) for x, y in _TRIANGLE],
    [((x - y) * 0.707, (x + y) * 0.707) for x, y in _PLUS],
    [(-y, x) for x, y in _TRIANGLE],
    [(r * np.sin(i * np.pi / 5), -r * np.cos(i * np.pi / 5)) for i, r in enumerate([1.45, 0.65] * 5)],
]
CIRCLE = 1


def _drawable(points: Floats) -> list[float]:
    return np.fmax(np.fmin(points, _FAR), -_FAR).ravel().tolist()


def line(points: Floats, closed: bool = False) -> str:
    """Through (n, 2) points."""
    if not len(points):
        return ""
    return ("M" + " ".join(["%.1f %.1f"] * len(points))) % tuple(_drawable(points)) + "Z" * closed


def lines(pieces: Iterable[Floats], closed: bool = False) -> str:
    return "".join(line(piece, closed) for piece in pieces)


def stamps(points: Floats, shape: str = "h0") -> str:
    """`shape`, in relative commands, at every point. By default a dot, which a round stroke makes visible."""
    return (("M%.0f %.0f" + shape) * len(points)) % tuple(_drawable(points))


@cache
def marker(label: int, radius: float) -> str:
    """A class's shape about the current point, so that class never shows by colour alone."""
    if label == CIRCLE:
        half_turn = f"a{radius:g} {radius:g} 0 1 0 "
        return f"m{-radius:g} 0{half_turn}{2 * radius:g} 0{half_turn}{-2 * radius:g} 0z"
    moves = np.diff(np.array([(0, 0), *_MARKERS[label]]) * radius, axis=0)
    return "m" + " ".join(f"{value:.1f}" for value in moves.ravel()) + "z"


def arrow(tail: Floats, tip: Floats, head: float = 26) -> tuple[str, str]:
    """The shaft and the head."""
    length = float(np.hypot(*(tip - tail)))
    if not 1 < length < _FAR:
        return "", ""
    along = (tip - tail) / length * min(head, length)
    across = np.array([-along[1], along[0]]) * 0.4
    return line(np.array([tail, tip - 0.8 * along])), line(
        np.array([tip, tip - along + across, tip - along - across]), True
    )
