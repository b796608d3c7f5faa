"""An edit's points, written as how they differ from a neighbouring edit's: most edits touch one row."""

from dataclasses import replace

import numpy as np

from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_ROWS
from app.data.dataset import Dataset
from app.engine.arrays import Flags, Floats
from app.exports.positions import Fields, filled
from app.exports.schema import Extent, Splice


def splice_between(old: Dataset, new: Dataset) -> Fields | None:
    before, after = (np.column_stack([one.x, one.targets, one.held_out]) for one in (old, new))
    shared = min(len(before), len(after))
    head = _leading((before[:shared] == after[:shared]).all(axis=1))
    tail = _leading((before[::-1][: shared - head] == after[::-1][: shared - head]).all(axis=1))
    if head == len(before) == len(after):
        return None
    rows = slice(head, len(after) - tail)
    return {"at": head} | filled(
        remove=len(before) - head - tail,
        x=new.x[rows].tolist(),
        y=new.classes and [new.classes[label] for label in new.labels[rows]],
        targets=not new.classes and new.targets[rows].tolist(),
        validation=np.flatnonzero(new.held_out[rows]).tolist(),
    )


def _leading(same: Flags) -> int:
    return len(same) if same.all() else int(same.argmin())


def spliced(dataset: Dataset, splice: Splice, field: str) -> Dataset:
    start, end, count = splice.at, splice.at + splice.remove, len(splice.x)
    if end > len(dataset.x):
        raise Refusal(field, f"It reaches past the last of the {len(dataset.x):,} rows.")
    rows = len(dataset.x) - splice.remove + count
    if rows > MAX_ROWS or rows * len(dataset.columns) > MAX_CELLS:
        raise Refusal(field, f"It goes past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    if max(splice.validation, default=-1) >= count:
        raise Refusal(f"{field}.validation", f"There are only {count:,} new rows, and they count from 0.")
    if any(label not in dataset.classes for label in splice.y):
        raise Refusal(f"{field}.y", "It holds a class that the set-up does not have.")
    answers = [[float(dataset.classes.index(label))] for label in splice.y] if dataset.classes else splice.targets
    x = _block(splice.x, count, dataset.x, f"{field}.x")
    targets = _block(answers, count, dataset.targets, f"{field}.{'y' if dataset.classes else 'targets'}")
    held_out = np.isin(np.arange(count), splice.validation)
    return replace(
        dataset,
        x=np.concatenate([dataset.x[:start], x, dataset.x[end:]]),
        targets=np.concatenate([dataset.targets[:start], targets, dataset.targets[end:]]),
        held_out=np.concatenate([dataset.held_out[:start], held_out, dataset.held_out[end:]]),
    )


def _block(rows: list[list[float]], count: int, like: Floats, field: str) -> Floats:
    if len(rows) != count or any(len(row) != like.shape[1] for row in rows):
        raise Refusal(field, f"Wrong shape: it needs {count:,} rows like the set-up's.")
    return np.array(rows, dtype=float).reshape(count, like.shape[1])


def saved_extent(dataset: Dataset) -> Fields | None:
    if np.array_equal(dataset.extent, Dataset.of(dataset.x, dataset.targets).extent):
        return None
    return {"low": dataset.extent[0].tolist(), "high": dataset.extent[1].tolist()}


def with_extent(dataset: Dataset, extent: Extent | None, field: str) -> Dataset:
    fitted = Dataset.of(dataset.x, dataset.targets).extent
    if extent is not None:
        width = fitted.shape[1]
        if {len(extent.low), len(extent.high)} != {width} or np.greater(extent.low, extent.high).any():
            raise Refusal(field, f"It needs {width} lows and {width} highs, and no low above its high.")
        fitted = np.array([extent.low, extent.high])
    return dataset if np.array_equal(fitted, dataset.extent) else replace(dataset, extent=fitted)
