"""A whole class's answers to a task, on one plane: the step's own."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.classroom.poll.rounds import Tally
from app.engine.network import forward
from app.lessons.stage import Stage
from app.plots import paths
from app.plots.field import ROUGH, is_linear, regions_of
from app.plots.plane import Plane
from app.plots.scatter import Scatter, radius_for, scatter_of, thinned
from app.runs.run import Run

_CURVE_SAMPLES = 80
_MOST_POINTS = 300
_THINNEST, _THICKEST = 5, 26


class Stroke(NamedTuple):
    path: str
    width: float
    opacity: float
    is_right: bool


def shared_plane(stage: Stage) -> Plane | None:
    """None unless the step is a task in which everyone draws a boundary, or fits a curve, among the same points."""
    script, start = stage.step.script, stage.start
    moves_points = any(name in ("points", "targets") or name.startswith("data.") for name in script.controls)
    if stage.step.kind != "task" or "plane" not in script.show or moves_points:
        return None
    plane = Plane(start.moment, start.head.view.model_copy(update={"space": None}))
    return plane if start.plan.dataset.classes or plane.window.shows_targets else None


def boundary_of(run: Run, stage: Stage) -> str:
    """As SVG path data on the step's plane, whatever the student's own shows. Empty if none of it lies there."""
    plane, plan, params = shared_plane(stage), run.plan, run.moment.drawn_params
    if plane is None:
        return ""
    window = plane.window
    if (plan.dataset.columns, plan.dataset.classes) != (window.dataset.columns, window.dataset.classes):
        return ""
    count = 2 if is_linear(plan) and plan.network.outputs == 1 else ROUGH
    across = np.linspace(window.low[0], window.low[0] + window.span[0], _CURVE_SAMPLES)
    places = across[:, None] if window.shows_targets else window.grid(count)
    with np.errstate(all="ignore"):
        last = forward(plan.network, params, plan.inputs_for(window.rows_at(places)))[-1]
    if not np.isfinite(last.z).all():
        return ""
    if window.shows_targets:
        heights = plan.dataset.in_target_units(last.a[0][:, None])[:, 0]
        return paths.line(window.to_picture(np.stack([across, heights], axis=1)))
    return regions_of(plan.network, last.z.reshape(-1, count, count)).boundary


def points_of(plane: Plane) -> Scatter:
    rows = thinned(plane.rows, _MOST_POINTS)
    return scatter_of(plane.window.dataset, rows, plane.spots_of(rows), 1.3 * radius_for(len(rows)))


def strokes_of(tally: Tally) -> Iterator[Stroke]:
    """Equal boundaries lie on each other, so each is wider and darker the more students gave it."""
    faintest = max(0.16, min(0.8, 1.8 / max(tally.total(), 1) ** 0.5))
    for answer, count in tally.items():
        if answer.boundary:
            width = _THINNEST + (_THICKEST - _THINNEST) * ((count - 1) / tally.total()) ** 0.5
            opacity = min(0.85, 1 - (1 - faintest) ** count)
            yield Stroke(answer.boundary, round(width, 1), round(opacity, 2), answer.is_right)
