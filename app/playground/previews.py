"""What the pointer is over in the diagram, and the keyboard's cursor on the plane. Looking changes nothing."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response

from app.http.caching import NEVER_CACHED
from app.http.dependencies import TheRuns
from app.http.rendering import render
from app.playground.scene import Scene
from app.plots.descriptions.plane import under_the_cursor
from app.plots.features import feature_picture, switches_of
from app.plots.naming import unit_name
from app.plots.paths import SIDE
from app.plots.plane import Plane
from app.runs.entries import with_entries
from app.runs.run import Run

router = APIRouter()

Index = Annotated[int, Query(ge=0, le=1_000_000)]
Coordinate = Annotated[float, Query(ge=0, le=SIDE)]
_SAMPLES = 64


def _drawn(run: Run, layer: int, unit: int, feature: str) -> str:
    """Nothing where the run has no such thing, since it may have changed under the pointer."""
    view = run.head.view.model_copy(update={"unit": (layer, unit), "lines": False}).fitted(run.plan)
    if view.space is not None or view.unit is None:
        return ""
    plane = Plane(run.moment, view)
    if not feature:
        return render("plots/plane_preview.html", plane=plane, feature=None, name=unit_name(run.plan, layer, unit))
    for switch in switches_of(run.plan.features):
        if switch.name == feature:
            picture = feature_picture(plane.window, feature, _SAMPLES)
            return render("plots/plane_preview.html", plane=plane, feature=picture, name=switch.words)
    return ""


@router.get("/runs/{run_id}/preview")
def preview(run_id: str, runs: TheRuns, layer: Index = 0, unit: Index = 0, feature: str = "") -> Response:
    with np.errstate(all="ignore"):
        html = runs.read(run_id, lambda run: _drawn(with_entries(run), layer, unit, feature))
    return Response(html, media_type="text/html", headers=NEVER_CACHED)


@router.get("/runs/{run_id}/cursor")
def cursor(run_id: str, runs: TheRuns, x: Coordinate, y: Coordinate) -> Response:
    with np.errstate(all="ignore"):
        sentences = runs.read(run_id, lambda run: under_the_cursor(Scene(with_entries(run)).plane, (x, y)))
    return Response(
        render("plots/plane_cursor.html", sentences=sentences), media_type="text/html", headers=NEVER_CACHED
    )
