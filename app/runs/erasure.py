"""What is erased does not travel: anyone but a run's owner gets it only from the last erasure on.

An erasure is an edit after which a row of the user's own is gone. That includes a row whose numbers were changed, since
the old ones are gone, and a column that was renamed. A built-in set's rows are nobody's own.
"""

from dataclasses import replace
from itertools import pairwise
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from app.data.dataset import Dataset, symbols
from app.engine.arrays import Floats
from app.runs.entries import keep_entries
from app.runs.parts import DATASET, PROGRESS, SETTINGS, Parts
from app.runs.points import dataset_of
from app.runs.run import Run
from app.runs.setup import Data
from app.runs.timeline import Mark, Timeline


def start_after_the_last_erasure(run: Run) -> None:
    """A run that stands before an erasure stays at its step, with the points that were left."""
    timeline = run.timeline
    if (erasure := _last_erasure(run.parts, timeline)) and erasure.step > timeline.now.step:
        keep_entries(run)
        timeline, erasure = run.timeline, _last_erasure(run.parts, run.timeline)
    if erasure:
        marks = tuple(mark for mark in timeline.marks if mark.step >= erasure.step)
        run.head.timeline = Timeline(timeline.now, marks, timeline.history)
        if run.head.ghost and run.parts.get(PROGRESS, run.head.ghost).step < erasure.step:
            run.head.ghost = None
    elif timeline.recorded and _last_erasure(run.parts, timeline.recorded):
        run.head.timeline = replace(timeline, recorded=None)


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
    gone = _lacking(_numbers(old), _numbers(new))
    if len(gone) and options.source:
        gone = _lacking(gone, _numbers(dataset_of(Data(**dict(options)))))
    return bool(len(gone))


def without_their_extremes(old: Dataset, new: Dataset) -> Dataset:
    """`new`, with each axis that ended on `old`'s own numbers fitted to the rows that are left."""
    was, left = _numbers(old), _numbers(new)
    if not len(was) or not len(left):
        return new
    extent, width = new.extent.copy(), left.shape[1]
    fitted = extent[:, :width]
    ends_on_rows = (fitted == [was.min(axis=0), was.max(axis=0)]).all(axis=0)
    np.copyto(fitted, [left.min(axis=0), left.max(axis=0)], where=ends_on_rows)
    return replace(new, extent=extent)


def _numbers(dataset: Dataset) -> Floats:
    """A row with another class is still the same row."""
    return dataset.x if dataset.classes else np.concatenate([dataset.x, dataset.targets], axis=1)


def _lacking(rows: Floats, others: Floats) -> Floats:
    if rows.shape[1] != others.shape[1]:
        return rows
    if np.array_equal(rows, others[: len(rows)]):  # Most edits only add, and this is far quicker than sorting.
        return rows[:0]
    whole_row = np.dtype((np.void, rows.itemsize * rows.shape[1]))
    mine, theirs = (np.ascontiguousarray(one + 0.0).view(whole_row).ravel() for one in (rows, others))
    return rows[~np.isin(mine, theirs)]
