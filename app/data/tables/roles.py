"""The third stage of reading: which columns are predicted, which are features, and why the rest are ignored."""

from dataclasses import dataclass

import numpy as np

from app.base.errors import Refusal
from app.base.limits import MAX_UNITS
from app.data.notation import Decimal
from app.data.tables.choices import Choices, Prediction, pick_many
from app.data.tables.columns import Column, columns_of
from app.data.tables.features import default_features, identifiers, marks_the_split
from app.data.tables.grid import Grid
from app.data.tables.label import WIDE, guess_label, holds_classes, one_hot_doubt
from app.data.tables.wording import Doubt, quoted


@dataclass(frozen=True, eq=False)
class Roles:
    grid: Grid
    columns: list[Column]
    outputs: list[Column]
    features: list[Column]
    flaws: dict[Column, str]  # why a column is no feature unless it is chosen
    task: Prediction
    decimal: Decimal
    split: Column | None  # the column that calls each row a training row or a held-out one
    notes: list[str]


def roles_of(grid: Grid, choices: Choices) -> Roles:
    if len(grid.columns) < 2:
        raise Refusal("file", "only one column was found, and a feature and a label take two; check the separator")
    (columns, decimal), notes = columns_of(grid, choices), list(grid.notes)
    ids = {} if grid.source.task else identifiers(grid, columns)
    split = next(filter(marks_the_split, columns), None)
    ids |= {split: "it tells which rows are held out"} if split else {}
    picked = [] if choices.features is None else pick_many(choices.features, grid.columns, "features", "column")
    chosen = [columns[i] for i in picked]
    labels = grid.source.labels if choices.label is None else pick_many(choices.label, grid.columns, "label", "column")
    outputs = [columns[i] for i in labels] or [_guess(columns, ids, chosen, choices, notes)]
    if len(outputs) > MAX_UNITS:
        raise Refusal("label", f"there are {len(outputs):,} targets, past the limit of {MAX_UNITS}")
    for label in outputs:
        if label in chosen:
            raise Refusal("features", f"{quoted(label.name)} is the label, so it cannot also be a feature")
        if not label.counts:
            raise Refusal("label", f"{quoted(label.name)} is empty")
    features, flaws = default_features([c for c in columns if c not in outputs], outputs[0], ids, bool(choices.words))
    if len(outputs) == 1 and not chosen:
        notes += one_hot_doubt(outputs[0], columns)
    task = _task(grid, outputs, choices, notes)
    return Roles(
        grid, columns, outputs, chosen or features, flaws, task, decimal, None if split in outputs else split, notes
    )


def _guess(
    columns: list[Column], ids: dict[Column, str], chosen: list[Column], choices: Choices, notes: list[str]
) -> Column:
    """Choosing features leaves the guess as it was, unless it is one of them."""
    for barred in ([], chosen):
        if free := [column for column in columns if column.counts and column not in barred]:
            label, doubts = guess_label([c for c in free if c not in ids] or free, choices.task == "regression")
            if label not in chosen:
                notes += doubts
                return label
    raise Refusal("label", "no column with values is left to be the label")


def _task(grid: Grid, outputs: list[Column], choices: Choices, notes: list[str]) -> Prediction:
    about_classes = choices.classes is not None or choices.positive is not None
    if len(outputs) > 1 and choices.task == "classes":
        raise Refusal("task", "classes come from one column; several columns can only be numbers to predict")
    if choices.task == "regression" or len(outputs) > 1:
        if about_classes:
            raise Refusal("task", "regression has no classes to keep or to set against the rest")
        if text := next((column for column in outputs if np.isnan(column.values).all()), None):
            raise Refusal("task", f"regression needs numbers, and {quoted(text.name)} holds text")
        return "regression"
    label, different = outputs[0], len(outputs[0].counts)
    if task := choices.task or ("classes" if about_classes else grid.source.task):
        return task
    if not label.numeric or different <= 2:
        return "classes"
    if holds_classes(label, must_repeat=len(grid.columns) <= WIDE):
        doubt = f"The {different} numbers in {quoted(label.name)} were read as classes. If they are amounts,"
        notes.append(Doubt(doubt, "predict a number", task="regression"))
        return "classes"
    doubt = f"{quoted(label.name)} holds {different:,} different numbers, so it was read as a number to predict."
    notes.append(Doubt(f"{doubt} If they stand for classes,", "predict classes", task="classes"))
    return "regression"
