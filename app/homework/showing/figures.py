"""A problem's picture: squared paper with its points, or a sketch of its network."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from app.base.numerals import show
from app.engine.arrays import Floats
from app.homework.problems.problem import Problem
from app.homework.showing.layout import points_used
from app.plots import paths
from app.plots.naming import unit_name


class Label(NamedTuple):
    x: float
    y: float
    text: str


class Grid(NamedTuple):
    low: float
    high: float
    lines: str
    axes: str
    ticks: list[Label]
    points: list[tuple[int, str]]  # A class, and its points' markers.
    numbers: list[Label]
    boundary: str


class Sketch(NamedTuple):
    edges: str
    units: list[Label]


def grid_of(problem: Problem, weights: Floats | None = None) -> Grid | None:
    """With `weights`, their line is drawn too."""
    plan = problem.plan
    if not plan.is_one_line or plan.network.inputs != 2 or abs(plan.dataset.x).max() > 3:
        return None
    is_a_table = bool(np.isin(plan.dataset.x, (0, 1)).all()) and (
        problem.outline.is_own or problem.outline.kind == "gate"
    )
    low, high, marked = (-0.5, 1.5, [0, 1]) if is_a_table else (-4, 4, list(range(-3, 4)))

    def spots(*points: tuple[float, float] | Floats) -> Floats:
        shares = (np.array(points, dtype=float).reshape(-1, 2) - low) / (high - low)
        return np.column_stack([paths.SIDE * shares[:, 0], paths.SIDE * (1 - shares[:, 1])])

    def crossing(values: list[int]) -> str:
        return paths.lines(
            line for at in values for line in (spots((at, low), (at, high)), spots((low, at), (high, at)))
        )

    rows, (origin_x, origin_y) = points_used(problem), spots((0, 0))[0]
    x, labels = plan.dataset.x[rows], plan.dataset.labels[rows]
    firsts = np.sort(np.unique(x, axis=0, return_index=True)[1])  # A shuffled order comes back to its points.
    ticks = [Label(paths.SIDE - 50, origin_y - 45, "x₁"), Label(origin_x + 55, 45, "x₂")]
    for at in filter(None, marked):
        across, up = spots((at, at))[0]
        gap = 70 if is_a_table else 45
        ticks += [Label(across, origin_y + gap, show(at)), Label(origin_x - gap, up, show(at))]
    return Grid(
        low=low,
        high=high,
        lines=crossing(marked),
        axes=crossing([0]),
        ticks=ticks,
        points=[(label, paths.stamps(spots(*x[labels == label]), paths.marker(label, 28))) for label in (0, 1)],
        numbers=[
            Label(across + 52, up - 44, str(row + 1))
            for row, (across, up) in zip(firsts, spots(*x[firsts]), strict=True)
        ],
        boundary="" if weights is None or not weights[:-1].any() else paths.line(spots(*_ends_of_line(weights))),
    )


def _ends_of_line(weights: Floats) -> list[Floats]:
    w, b = weights[:-1], weights[-1]
    nearest, along = -b * w / (w @ w), np.array([-w[1], w[0]]) / np.hypot(*w)
    return [nearest - 8 * along, nearest + 8 * along]


def sketch_of(problem: Problem) -> Sketch | None:
    """In a picture 1000 across and 700 high."""
    plan, network = problem.plan, problem.plan.network
    sizes = [network.inputs, *network.hidden, network.outputs]
    if not network.hidden or max(len(sizes), *sizes) > 4 or (plan.dataset.classes and network.outputs > 1):
        return None  # There is no room for many units, or for the names of classes.
    layers = [
        [
            Label(
                100 + 800 * place / (len(sizes) - 1),
                700 * (unit + 0.5) / units,
                unit_name(problem.plan, place - 1, unit),
            )
            for unit in range(units)
        ]
        for place, units in enumerate(sizes)
    ]
    edges = (np.array([one[:2], other[:2]]) for pair in pairwise(layers) for one, other in product(*pair))
    return Sketch(paths.lines(edges), [unit for layer in layers for unit in layer])
