"""A run's plane in miniature, cheap enough to draw for a whole class."""

from dataclasses import dataclass

from app.plots.small_plane import THUMBNAIL, SmallPlane, small_plane
from app.runs.entries import with_entries
from app.runs.run import Run

# Rows × weights. Past this, counting the mistakes would hold up everyone else's picture.
_MOST_MULTIPLICATIONS = 20_000_000


@dataclass(frozen=True)
class Thumbnail:
    plane: SmallPlane
    epoch: int
    status: str
    wrong: int | None  # How many training points are misclassified, where there are classes.
    held_out_wrong: int
    loss: float | None  # The training loss, where there are none.


def thumbnail_of(run: Run) -> Thumbnail:
    run = with_entries(run)
    moment, plan, progress = run.moment, run.plan, run.progress
    dataset, view = plan.dataset, run.head.view.fitted(plan)
    is_scored = len(dataset.training_rows) > 0 and len(dataset.x) * plan.network.size <= _MOST_MULTIPLICATIONS
    return Thumbnail(
        small_plane(plan, progress.kept, view.axes, THUMBNAIL),
        progress.epoch,
        progress.status,
        moment.wrong_count if is_scored and dataset.classes else None,
        moment.held_out_wrong_count if is_scored else 0,
        float(moment.scores[0][0]) if is_scored and not dataset.classes else None,
    )
