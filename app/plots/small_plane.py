"""A model and its points in miniature, as the `small_plane` macro draws them."""

from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.plots.field import Field, field_of
from app.plots.plane import Plane
from app.plots.scatter import MOST_DRAWN, Scatter, radius_for, scatter_of, thinned
from app.plots.window import Window
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.view import View
from app.training.progress import Progress


class Size(NamedTuple):
    """A smaller picture gets a coarser grid, and fewer and larger points."""

    grid: int
    most_points: int
    magnification: float


TILE, THUMBNAIL, CARD = Size(20, 60, 2.6), Size(32, 120, 2), Size(64, MOST_DRAWN, 1.4)


class SmallPlane(NamedTuple):
    field: Field
    fit: str  # The fitted curve, over a single input.
    scatter: Scatter | None


def _plane(plan: Plan, params: Floats, axes: tuple[int, int]) -> Plane:
    progress = Progress.at_start(params)
    return Plane(Moment(plan, progress, np.empty(0), progress), View(axes=axes))


def window_of(plan: Plan, axes: tuple[int, int]) -> Window:
    """What a small plane shows. On a wide table that may be a projection."""
    return _plane(plan, np.zeros(plan.network.size), axes).window


def small_plane(plan: Plan, params: Floats, axes: tuple[int, int], size: Size, with_points: bool = True) -> SmallPlane:
    plane = _plane(plan, params, axes)
    rows, is_a_curve = thinned(plane.rows, size.most_points), plane.window.shows_targets
    radius = size.magnification * radius_for(len(rows))
    return SmallPlane(
        field_of(plan, params, plane.looks_along, most=size.grid)
        if params.any() and not is_a_curve
        else Field(None, [], ""),
        plane.fit[-1].path if is_a_curve else "",
        scatter_of(plan.dataset, rows, plane.spots_of(rows), radius) if with_points else None,
    )
