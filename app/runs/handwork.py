"""Points and weights that were put in by hand, and how the page keeps them where the API's commands would not."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from app.base.limits import MAX_ROWS
from app.data.dataset import Dataset
from app.engine.arrays import Floats, Indices
from app.runs.commands import set_params
from app.runs.parts import PROGRESS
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


@contextmanager
def keeping_placed_points(run: Run) -> Iterator[None]:
    """Around a change that generates a built-in set afresh. Points that were added, moved or relabelled stay.

    They take the place of the rows that they were made from, and rows that were erased stay erased.
    """
    old = run.plan
    yield
    if not old.settings.data.source or run.plan.settings.data == old.settings.data:
        return
    generated, dataset = dataset_of(Data(**dict(old.settings.data))), run.plan.dataset
    for label in old.dataset.classes:
        generated, dataset = (one if label in one.classes else one.with_class(label) for one in (generated, dataset))
    placed, gone = _rows_lacking(old.dataset, generated), _rows_lacking(generated, old.dataset)
    if len(dataset.x) != len(generated.x):  # Another number of points was asked for, so erasing counts for nothing.
        gone = np.arange(len(dataset.x))[::-1][: min(len(gone), len(placed))]
    dataset = dataset.keeping(~np.isin(np.arange(len(dataset.x)), gone))
    for row in placed[: MAX_ROWS - len(dataset.x)]:
        point = old.dataset.x[row], old.dataset.targets[row], old.dataset.held_out[row]
        dataset = dataset.with_point(len(dataset.x), *point)
    run.restart(run.plan.settings, dataset)


@contextmanager
def loading_other_points(run: Run) -> Iterator[None]:
    """Starting weights that were set by hand stay if they fit. A share that comes with the points was not chosen."""
    weights = hand_set_weights(run)
    were_the_start = weights is not None and np.array_equal(weights, run.plan.starting_params())
    yield
    run.head.chosen_share = None
    if were_the_start and (weights := hand_set_weights(run)) is not None:
        set_params(run, weights)


def chosen_share(run: Run) -> float | None:
    """The share held out, if the student chose it. No other is ever applied to their own points."""
    return run.head.chosen_share if run.head.chosen_share == run.plan.settings.data.validation else None


def holds_out_the_next(run: Run, label: int) -> bool:
    """Whether a new point of this class goes to validation, to keep the share that is held out as it was chosen."""
    dataset, share = run.plan.dataset, chosen_share(run)
    if not share:
        return False
    of_its_class = dataset.held_out[dataset.labels == label] if dataset.classes else dataset.held_out
    is_due = dataset.held_out.sum() < int(share * (len(dataset.x) + 1) + 0.5)
    return bool(is_due and of_its_class.sum() < share * (len(of_its_class) + 1) and not of_its_class.all())


def set_by_hand(run: Run, params: Floats) -> None:
    set_params(run, params)
    run.head.hand_set = HandSet(run.timeline.now.progress, tuple(run.plan.network.shapes))


def hand_set_weights(run: Run) -> Floats | None:
    """The last that were typed or dragged, if they fit the present network."""
    noted = run.head.hand_set
    fits = noted and noted.shapes == tuple(run.plan.network.shapes)
    return run.parts.get(PROGRESS, noted.progress).params if noted and fits else None


def _rows_lacking(dataset: Dataset, other: Dataset) -> Indices:
    """The rows of `dataset` that `other` does not have, or has fewer of."""
    mine, theirs = ([row.tobytes() for row in np.column_stack([one.x, one.targets]) + 0.0] for one in (dataset, other))
    unmatched, lacking = Counter(theirs), []
    for index, row in enumerate(mine):
        unmatched[row] -= 1
        if unmatched[row] < 0:
            lacking.append(index)
    return np.array(lacking, dtype=np.intp)
