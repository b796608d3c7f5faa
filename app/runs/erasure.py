"""What is erased does not travel: anyone but a run's owner gets it only from the last erasure on.

An erasure is an edit after which a row of the user's own is gone. That includes a row whose numbers were changed, since
the old ones are gone, and a column that was renamed. A built-in set's rows are nobody's own.
"""

from dataclasses import replace
from itertools import pairwise
from threading import Lock

from cachetools import LRUCache, cached

from app.data.dataset import symbols
from app.runs.entries import keep_entries
from app.runs.parts import DATASET, PROGRESS, SETTINGS, Parts
from app.runs.points import dataset_of
from app.runs.refitting import lacking, numbers_of
from app.runs.run import Run
from app.runs.setup import Data
from app.runs.timeline import Mark, Timeline


def start_after_the_last_erasure(run: Run) -> None:
    """A run that stands before an erasure stays at its step, with the points that were left."""
    timeline = run.timeline
    if (erasure := _last_erasure(run.parts, timeline)) and erasure.step > timeline.now.step:
        keep_entries(run)
        timeline, erasure = run.timeline, _last_erasure(run.parts, run.timeline)
    recorded = timeline.recorded
    if recorded and (in_recorded := _last_erasure(run.parts, recorded)):
        recorded = _from(recorded, in_recorded) if in_recorded.step <= recorded.now.step else None
    if erasure:
        timeline = _from(timeline, erasure)
        if run.head.ghost and run.parts.get(PROGRESS, run.head.ghost).step < erasure.step:
            run.head.ghost = None
    if timeline is not run.timeline or recorded is not timeline.recorded:
        run.head.timeline = replace(timeline, recorded=recorded)


def _from(timeline: Timeline, first: Mark) -> Timeline:
    return replace(timeline, marks=tuple(mark for mark in timeline.marks if mark.step >= first.step))


def _last_erasure(parts: Parts, timeline: Timeline) -> Mark | None:
    edits = [mark for mark in reversed(timeline.marks) if mark.is_edit]
    return next((later for later, earlier in pairwise(edits) if erases(parts, earlier, later)), None)


@cached(LRUCache(20_000), key=lambda parts, earlier, later: (earlier.entries, later.dataset), lock=Lock())
def erases(parts: Parts, earlier: Mark, later: Mark) -> bool:
    """Whether `earlier` holds anything of the user's own that `later` does not."""
    if earlier.dataset == later.dataset:
        return False
    old, new = parts.get(DATASET, earlier.dataset), parts.get(DATASET, later.dataset)
    options = parts.get(SETTINGS, earlier.settings).data
    if not options.source and old.columns not in (new.columns, symbols(len(old.columns))):
        return True
    gone = lacking(numbers_of(old), numbers_of(new))
    if len(gone) and options.source:
        gone = lacking(gone, numbers_of(dataset_of(Data(**dict(options)))))
    return bool(len(gone))
