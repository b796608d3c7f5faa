"""Pictures of what one unit is: its plane through a cube, the sixteen gates, its thresholds, and an update's arrows."""

from functools import cache
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from app.analysis.circuits import CORNERS, two_input_gates
from app.engine.arrays import Floats
from app.plots import paths
from app.plots.window import Square
from app.plots.worked import Update
from app.runs.moment import Moment

_GATE_NAMES = {
    "0000": "never", "0001": "AND", "0010": "x₁ only", "0011": "x₁",
    "0100": "x₂ only", "0101": "x₂", "0110": "XOR", "0111": "OR",
    "1000": "NOR", "1001": "XNOR", "1010": "NOT x₂", "1011": "x₁ ≥ x₂",
    "1100": "NOT x₁", "1101": "x₂ ≥ x₁", "1110": "NAND", "1111": "always",
}  # fmt: skip
_CUBE = np.array(list(product([0.0, 1.0], repeat=3)))
_CUBE_EDGES = [pair for pair in combinations(_CUBE, 2) if np.abs(pair[0] - pair[1]).sum() == 1]
# Where a step along each input goes in the picture. A shear keeps all eight corners well apart.
_CUBE_VIEW, _CUBE_ORIGIN = np.array([[560.0, -70.0], [-270.0, -230.0], [0.0, -520.0]]), np.array([340.0, 880.0])


class Corner(NamedTuple):
    spot: list[float]
    name: str
    label: int
    is_wrong: bool


class Cube(NamedTuple):
    edges: str
    cut: str  # Empty where the plane misses the cube.
    normal: tuple[str, str]
    tip: list[float]
    corners: list[Corner]
    axes: list[list[float]]


def _projected(points: Floats) -> Floats:
    return np.asarray(points @ _CUBE_VIEW + _CUBE_ORIGIN)


def cube_of(moment: Moment) -> Cube | None:
    dataset, network = moment.plan.dataset, moment.plan.network
    is_in_the_cube = len(dataset.x) <= len(_CUBE) and ((dataset.x >= 0) & (dataset.x <= 1)).all()
    if network.shapes != [(1, 4)] or dataset.x.shape[1] != 3 or not is_in_the_cube or not dataset.classes:
        return None
    w, b = moment.progress.params[:3], moment.progress.params[3] - network.cut
    cut = _section(w, b)
    tail = cut.mean(axis=0) if len(cut) else np.zeros(3)
    ends = _projected(np.array([tail, tail + 0.4 * w / (np.linalg.norm(w) or 1)]))
    corners = [
        Corner(spot, "".join(f"{value:g}" for value in x), label, is_wrong)
        for spot, x, label, is_wrong in zip(
            _projected(dataset.x).tolist(), dataset.x, dataset.labels.tolist(), moment.wrong.tolist(), strict=True
        )
    ]
    return Cube(
        paths.lines(_projected(np.array(edge)) for edge in _CUBE_EDGES),
        paths.line(_projected(cut), closed=True),
        paths.arrow(ends[0], ends[1], 40) if len(cut) else ("", ""),
        ends[1].tolist(),
        corners,
        _projected(np.eye(3) * [0.5, 0.6, 0.5]).tolist(),
    )


def _section(w: Floats, b: float) -> Floats:
    """Where the plane crosses the cube's edges, in order round their middle."""
    crossings = []
    for start, end in _CUBE_EDGES:
        here, there = start @ w + b, end @ w + b
        if here != there and min(here, there) <= 0 <= max(here, there):
            crossings.append(start + (end - start) * here / (here - there))
    if not crossings:
        return np.empty((0, 3))
    flat = _projected(np.array(crossings))
    flat -= flat.mean(axis=0)
    return np.array(crossings)[np.arctan2(flat[:, 1], flat[:, 0]).argsort()]


class Gate(NamedTuple):
    name: str
    corners: list[tuple[list[float], int]]
    line: str  # Empty if no line makes it.


@cache
def all_gates() -> list[Gate]:
    square, gates = Square(np.full(2, -0.5), np.full(2, 2.0)), []
    for bits, separator in two_input_gates().items():
        line = ""
        if separator:
            foot, along = -separator.bias * separator.weights, separator.weights[::-1] * [-3, 3]
            line = paths.line(square.to_picture(np.array([foot - along, foot + along])))
        corners = list(zip(square.to_picture(CORNERS).tolist(), map(int, bits), strict=True))
        gates.append(Gate(_GATE_NAMES[bits], corners, line))
    return gates


class Stretch(NamedTuple):
    above: float | None  # The gate holds for above < θ ≤ up_to.
    up_to: float | None
    name: str
    holds: bool


def thresholds_of(moment: Moment) -> list[Stretch] | None:
    """Which gate each θ gives with the present weights. It changes only where θ passes a corner's sum."""
    if moment.plan.network.shapes != [(1, 3)] or moment.plan.network.tie != "fires":
        return None
    sums, theta = (CORNERS @ moment.progress.params[:2]).round(12), -moment.progress.params[2]
    return [
        Stretch(
            low if np.isfinite(low) else None,
            high if np.isfinite(high) else None,
            _GATE_NAMES["".join(str(int(fires)) for fires in sums >= high)],
            bool(low < theta <= high),
        )
        for low, high in pairwise([-np.inf, *np.unique(sums).tolist(), np.inf])
    ]


class Arrow(NamedTuple):
    kind: str
    shapes: tuple[str, str]
    name: str
    spot: list[float]


def arrows_of(weights: Floats, update: Update | None) -> list[Arrow]:
    """The old weights, the change laid on their tip, and the new weights."""
    before, after = np.array(update.before[:2] if update else weights[:2]), weights[:2]
    corners = np.array([np.zeros(2), before, after])
    span = 1.5 * (np.ptp(corners, axis=0).max() or 1)
    square = Square((corners.min(axis=0) + corners.max(axis=0) - span) / 2, np.full(2, span))
    origin, old, new = square.to_picture(corners)
    middle = (origin + old + new) / 3

    def arrow(kind: str, tail: Floats, tip: Floats, name: str) -> Arrow:
        across = (tip - tail)[::-1] * [1, -1] / (np.linalg.norm(tip - tail) or 1)
        outwards = 1 if across @ ((tail + tip) / 2 - middle) >= 0 else -1
        return Arrow(kind, paths.arrow(tail, tip, 60), name, ((tail + tip) / 2 + 100 * outwards * across).tolist())

    if (before == after).all():
        return [arrow("weights", origin, new, "w")]
    change = "+ηx" if update and update.error > 0 else "−ηx"
    return [
        arrow("before", origin, old, "old w"),
        arrow("change", old, new, change),
        arrow("weights", origin, new, "new w"),
    ]
