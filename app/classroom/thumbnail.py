"""A run's plane in miniature, cheap enough to draw for a whole class."""

from dataclasses import dataclass

from app.plots.chart import Series
from app.plots.field import Field, field_of
from app.plots.plane import Plane
from app.plots.scatter import Scatter, radius_for, scatter_of, thinned
from app.runs.run import Run
from app.runs.view import View

_GRID = 32
_MOST_POINTS = 120
# Rows × weights. Past this, counting the mistakes would hold up everyone else's picture.
_MOST_MULTIPLICATIONS = 20_000_000


@dataclass(frozen=True)
class Thumbnail:
    field: Field
    fit: list[Series]
    scatter: Scatter
    epoch: int
    status: str
    wrong: int | None  # How many points are misclassified, where there are classes.
    loss: float | None  # The training loss, where there are none.


def thumbnail_of(run: Run) -> Thumbnail:
    moment, plan, progress = run.moment, run.plan, run.progress
    dataset, view = plan.dataset, run.head.view.fitted(plan)
    plane = Plane(moment, View(axes=view.axes))
    rows = thinned(plane.rows, _MOST_POINTS)
    has_field = progress.params.any() and not plane.window.shows_targets
    is_scored = len(dataset.training_rows) > 0 and len(dataset.x) * plan.network.size <= _MOST_MULTIPLICATIONS
    return Thumbnail(
        field_of(plan, progress.params, view.axes, most=_GRID) if has_field else Field(None, [], ""),
        [series for series in plane.fit if series.kind == "fit"],
        scatter_of(dataset, rows, plane.spots_of(rows), radius=2 * radius_for(len(rows))),
        progress.epoch,
        progress.status,
        int(moment.wrong.sum()) if is_scored and dataset.classes else None,
        float(moment.scores[0][0]) if is_scored and not dataset.classes else None,
    )
