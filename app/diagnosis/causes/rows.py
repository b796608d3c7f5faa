"""Causes in the rows: their order, their split, their classes' sizes, and targets that the inputs do not foretell."""

from collections.abc import Iterator

import numpy as np

from app.base.numerals import counted, percent, show
from app.data.dataset import Dataset
from app.diagnosis import cures
from app.diagnosis.causes.suspect import Suspect, follows_a_rate
from app.diagnosis.symptoms import Symptoms
from app.engine.arrays import Indices

_FEWEST_SORTED, _FEWEST_HELD_OUT = 12, 5
_LARGE_MAJORITY, _LITTLE_TO_GAIN = 0.85, 0.1


def is_held_back_by_sorted_rows(s: Symptoms) -> bool:
    """Whether it may be. Even a fit that the noise would explain can be much better when shuffled."""
    task, y = s.plan.task, s.plan.task.examples.training_targets
    if not follows_a_rate(s) or task.shuffles or len(y) < _FEWEST_SORTED or task.batch_size == len(y):
        return False
    if not s.trouble and (s.is_finished or s.fit.loss < _LITTLE_TO_GAIN * s.standard.constant_loss):
        return False
    # In a random order, the mean square of the steps from row to row is twice the variance.
    return bool(np.square(np.diff(y, axis=0)).mean(axis=0).sum() < 0.25 * 2 * y.var(axis=0).sum())


def sorted_rows(s: Symptoms) -> Iterator[Suspect]:
    if not is_held_back_by_sorted_rows(s):
        return
    y = s.plan.task.examples.training_targets
    if s.plan.dataset.classes:
        changes = int(np.diff(y, axis=0).any(axis=1).sum())
        order = "the class changes only " + {1: "once", 2: "twice"}.get(changes, f"{changes:,} times")
    else:
        order = "each target is usually close to the one before"
    evidence = (
        f"The {len(y):,} training rows are taken in the table's order, in which {order}. "
        "So every epoch ends with steps that suit only its last rows."
    )
    yield Suspect("sorted_rows", "Sorted rows", evidence, [cures.SHUFFLE], needs_a_cure=True)


def unrepresentative_split(s: Symptoms) -> Iterator[Suspect]:
    dataset = s.plan.dataset
    if not len(dataset.validation_rows) or s.fit.validation_error <= s.fit.error:
        return
    # A share is drawn at random, so it is unlike the other rows only by chance.
    is_comparable = not s.plan.settings.data.validation and len(dataset.validation_rows) >= _FEWEST_HELD_OUT
    left_out = _class_left_out(dataset) if dataset.classes else None
    if evidence := left_out or (is_comparable and (_other_shares(dataset) or _out_of_range(dataset))):
        cure = cures.random_split(s.plan)
        yield Suspect("unrepresentative_split", "An unfair split", evidence, [cure], True, not left_out, "fair_split")


def _class_counts(dataset: Dataset) -> Indices:
    """(2, classes), in training and held out."""
    groups = dataset.training_rows, dataset.validation_rows
    return np.array([np.bincount(dataset.labels[rows], minlength=len(dataset.classes)) for rows in groups])


def _class_left_out(dataset: Dataset) -> str | None:
    training, held_out = _class_counts(dataset)
    unseen = np.where(training == 0, held_out, 0)
    # No split can give a lone row to both sides.
    if unseen.max() < 2:
        return None
    rows = f"{unseen.max():,} of the {held_out.sum():,} held-out rows"
    return f"Class {dataset.classes[unseen.argmax()]} has {rows} and no training row, so training never sees it."


def _other_shares(dataset: Dataset) -> str | None:
    if not dataset.classes:
        return None
    counts = _class_counts(dataset)
    sizes, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    training, held_out = counts / sizes[:, None]
    worst = int((held_out - training).argmax())
    luck = 3 * np.sqrt(overall[worst] * (1 - overall[worst]) * (1 / sizes).sum())
    if held_out[worst] - training[worst] <= max(0.25, luck):
        return None
    return (
        f"Class {dataset.classes[worst]} has {counts[1, worst]:,} of the {sizes[1]:,} held-out rows, "
        f"but only {counts[0, worst]:,} of the {sizes[0]:,} training rows."
    )


def _out_of_range(dataset: Dataset) -> str | None:
    cells = dataset.x if dataset.classes else np.concatenate([dataset.x, dataset.targets], axis=1)
    training, held_out = cells[dataset.training_rows], cells[dataset.validation_rows]
    low, high = training.min(axis=0), training.max(axis=0)
    outside = ((held_out < low) | (held_out > high)).sum(axis=0)
    # By chance, 2 in every n + 1 rows fall outside the range of n others.
    if outside.max() < len(held_out) * max(0.5, 10 / (len(training) + 1)):
        return None
    worst = int(outside.argmax())
    name = dataset.columns[worst] if worst < len(dataset.columns) else "the target"
    return (
        f"In the training rows {name} goes from {show(low[worst])} to {show(high[worst])}, "
        f"and {outside[worst]:,} of the {len(held_out):,} held-out rows lie outside that."
    )


def imbalanced_classes(s: Symptoms) -> Iterator[Suspect]:
    dataset, rows = s.plan.dataset, s.plan.dataset.training_rows
    if not dataset.classes:
        return
    labels = dataset.labels[rows]
    commonest = np.bincount(labels).argmax()
    others = rows[labels != commonest]
    share, found = 1 - len(others) / len(rows), int((~s.moment.wrong[others]).sum())
    leans_to_it = 4 * (s.moment.predicted[others] == commonest).sum() > 3 * len(others)
    if share < _LARGE_MAJORITY or not leans_to_it or np.mean(s.moment.predicted[rows] == commonest) < share:
        return
    evidence = (
        f"Class {dataset.classes[commonest]} has {percent(share)} of the training points, so always answering it "
        f"looks good. Of the other {counted(len(others), 'point')}, the model gets {found or 'none'} right."
    )
    options = [cures.brisk_adam(s.plan), cures.LBFGS] if follows_a_rate(s) else []
    yield Suspect("imbalanced_classes", "Imbalanced classes", evidence, options)


def no_signal(s: Symptoms) -> Suspect | None:
    """It cannot be proved, so it is asked only when nothing has done well on rows that it was not trained on."""
    if not s.standard.looks_random:
        return None
    answers = "classes" if s.plan.dataset.classes else "targets"
    evidence = (
        f"Neither neighbouring points nor correlations show a clear link between the inputs and the {answers}. "
        f"There may be none, or {len(s.plan.dataset.x):,} rows may be too few to show it."
    )
    return Suspect("no_signal", "No pattern was found", evidence, [])


def conflicting_points(s: Symptoms) -> str | None:
    """The evidence, if equal points with different classes account for every mistake."""
    dataset, rows = s.plan.dataset, s.plan.dataset.training_rows
    if s.trouble != "underfitting" or not s.fit.error > 0:
        return None
    places, place_of = np.unique(dataset.x[rows] + 0.0, axis=0, return_inverse=True)
    counts = np.zeros((len(places), len(dataset.classes)), dtype=int)
    np.add.at(counts, (place_of, dataset.labels[rows]), 1)
    unavoidable = len(rows) - int(counts.max(axis=1).sum())
    if unavoidable < round(s.fit.error * len(rows)):
        return None
    return f"Some points lie in the same place with different classes, so at least {unavoidable:,} must be wrong."
