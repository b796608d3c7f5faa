"""Points and weights that were put in by hand, and how the page keeps them where the API's commands would not."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats, Indices
from app.limits import MAX_ROWS
from app.runs.parts import DATASET, PROGRESS
from app.runs.points import dataset_of
from app.runs.run import HandSet, Run
from app.runs.setup import Data


@contextmanager
def as_one_edit(run: Run) -> Iterator[None]:
    """However many edits are made within, one Undo takes them back."""
    head = run.head
    timeline, undo = head.timeline, head.undo
    yield
    if head.undo != undo:
        result, ghost = head.timeline, head.ghost
        head.timeline, head.undo = timeline, undo
        run.replace_timeline(result)
        head.ghost = ghost


def last_points(run: Run) -> Dataset:
    """As the last edit left them, even if the run has gone back to before it."""
    return run.parts.get(DATASET, run.timeline.marks[-1].dataset)


def later_rows(run: Run) -> Indices:
    """The rows of `last_points` that are not in force yet."""
    return _rows_lacking(last_points(run), run.plan.dataset)


def bring_later_points(run: Run) -> None:
    """An edit discards the future, so the points that lie there must come into the present first."""
    if run.timeline.marks[-1].dataset != run.timeline.now.dataset:
        run.edit(run.plan.settings, last_points(run))


@contextmanager
def keeping_placed_points(run: Run) -> Iterator[None]:
    """Around a change that generates a built-in set afresh: the points that were not its own are added again."""
    old = run.plan
    yield
    if not old.settings.data.name or run.plan.settings.data == old.settings.data:
        return
    dataset = run.plan.dataset
    placed = _rows_lacking(old.dataset, dataset_of(Data(**dict(old.settings.data))))[: MAX_ROWS - len(dataset.x)]
    for label in old.dataset.classes:
        dataset = dataset if label in dataset.classes else dataset.with_class(label)
    for row in placed:
        point = old.dataset.x[row], old.dataset.targets[row], old.dataset.held_out[row]
        dataset = dataset.with_point(len(dataset.x), *point)
    run.restart(run.plan.settings, dataset)


def holds_out_the_next(run: Run, label: int) -> bool:
    """Whether a new point of this class goes to validation, to keep the share that is held out as it was asked for."""
    dataset, share = run.plan.dataset, run.plan.settings.data.validation
    if not isinstance(share, float):
        return False
    of_its_class = dataset.held_out[dataset.labels == label] if dataset.classes else dataset.held_out
    is_due = dataset.held_out.sum() < int(share * (len(dataset.x) + 1) + 0.5)
    return bool(is_due and of_its_class.sum() < share * (len(of_its_class) + 1) and not of_its_class.all())


def note_hand_set_weights(run: Run) -> None:
    run.head.hand_set = HandSet(run.timeline.now.progress, tuple(run.plan.network.shapes))


def hand_set_weights(run: Run) -> Floats | None:
    """The last that were typed or dragged, if they fit the present network."""
    noted = run.head.hand_set
    fits = noted and noted.shapes == tuple(run.plan.network.shapes)
    return run.parts.get(PROGRESS, noted.progress).params if noted and fits else None


def _rows_lacking(dataset: Dataset, other: Dataset) -> Indices:
    """The rows of `dataset` whose inputs `other` does not have."""
    if dataset is other:
        return np.arange(0)
    mine, theirs = (np.ascontiguousarray(one.x + 0.0) for one in (dataset, other))
    whole_row = np.dtype((np.void, mine.itemsize * mine.shape[1]))
    return np.flatnonzero(~np.isin(mine.view(whole_row).ravel(), theirs.view(whole_row).ravel()))
