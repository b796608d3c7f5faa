"""The second stage of reading: a grid and the user's choices become points, with an account of every decision."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.data.tables.choices import Choices, Decimal, Task, pick_many
from app.data.tables.classes import NO_CLASS, Label, find_classes, label_rows
from app.data.tables.columns import Column, Origin, guess_decimal, make_column
from app.data.tables.features import default_features, feature_values, reason_unused, suggests_scaling
from app.data.tables.grid import Grid
from app.data.tables.identifiers import identifier_reason
from app.data.tables.label import guess_label, holds_classes, one_hot_doubt
from app.data.tables.source import Dropped
from app.data.tables.wording import listed, quoted
from app.errors import Refusal
from app.limits import MAX_MAGNITUDE, MAX_UNITS


@dataclass(frozen=True, eq=False)
class Reading:
    """A table as understood. `notes` also tells of dropped rows, and of columns that were ignored unasked."""

    x: NDArray[np.float64]  # rows × features, unscaled
    y: list[Label] | None  # all numbers or all text; None for regression
    targets: NDArray[np.float64] | None  # rows × outputs; None for classes
    columns: list[str]
    label: str  # as the choice of that name would give it: several targets are separated by commas
    outputs: list[str]
    features: list[str]
    header: bool
    task: Task
    decimal: Decimal
    notes: list[str]
    ignored: dict[str, str]  # column → why
    dropped: list[Dropped]
    classes: dict[Label, int]  # the file's classes, sorted, with its rows before any is dropped
    suggest_scaling: bool
    preview: list[list[str]]

    @property
    def points(self) -> dict[str, Any]:
        """As a set-up's `data` gives them."""
        return {"x": self.x.tolist()} | ({"y": self.y} if self.targets is None else {"targets": self.targets.tolist()})


def interpret(grid: Grid, choices: Choices) -> Reading:
    """Uses the choices of label, features, task, classes, positive and decimal. Raises only `Refusal`."""
    if len(grid.columns) < 2:
        raise Refusal("file", "only one column was found, and a feature and a label take two; check the separator")
    origin: Origin = "user" if choices.decimal else "format" if grid.declared_decimal else "guess"
    decimal = (
        choices.decimal or grid.declared_decimal or guess_decimal(grid.cells, semicolons=grid.separator == "semicolon")
    )
    columns = [
        make_column(name, i not in grid.unnamed, grid.cells[i], decimal, origin) for i, name in enumerate(grid.columns)
    ]
    notes = list(grid.notes)
    outputs, features, ignored = _assign_roles(grid, columns, choices, notes)
    label, task = outputs[0], _choose_task(grid, outputs, choices, notes)

    rows = _RowFilter(grid.lines)
    classes = find_classes(label) if task == "classes" else None
    if classes is None:
        for column in outputs:
            rows.need_numbers(column, column.values)
            notes += column.notes
    else:
        rows.drop(classes.codes == NO_CLASS, f"no class in {quoted(label.name)}")
        if choices.classes is not None:
            rows.drop(classes.outside(choices.classes), "a class that was not chosen")
    inputs = []
    for column in features:
        values, remarks = feature_values(column)
        rows.need_numbers(column, values)
        inputs.append(values)
        notes += remarks
    kept, dropped = rows.finish()

    x = np.column_stack([values[kept] for values in inputs])
    y, remarks = (None, []) if classes is None else label_rows(classes, kept, choices.positive)
    dropped = grid.dropped + dropped
    return Reading(
        x=x,
        y=y,
        targets=np.column_stack([column.values[kept] for column in outputs]) if classes is None else None,
        columns=grid.columns,
        label=",".join(column.name for column in outputs),
        outputs=[column.name for column in outputs],
        features=[column.name for column in features],
        header=grid.header,
        task=task,
        decimal=decimal,
        notes=[*notes, *remarks, *map(str, dropped)],
        ignored={column.name: reason for column, reason in ignored.items()},
        dropped=dropped,
        classes={} if classes is None else classes.counts(),
        suggest_scaling=suggests_scaling(x),
        preview=grid.preview,
    )


def _assign_roles(
    grid: Grid, columns: list[Column], choices: Choices, notes: list[str]
) -> tuple[list[Column], list[Column], dict[Column, str]]:
    """The label or targets, the features, and why each other column is ignored."""
    ids = {} if grid.declared_task else _identifiers(grid, columns)
    features = []
    if choices.features is not None:
        features = [columns[i] for i in pick_many(choices.features, grid.columns, "features", "column")]

    if choices.label is not None:
        outputs = [columns[i] for i in pick_many(choices.label, grid.columns, "label", "column")]
    elif grid.declared_task:
        outputs = columns[-grid.declared_outputs :]
    else:
        free = [column for column in columns if column.counts and column not in features]
        if not free:
            raise Refusal("label", "no column with values is left to be the label")
        label, doubts = guess_label([c for c in free if c not in ids] or free, choices.task == "regression")
        outputs = [label]
        notes += doubts
    if len(outputs) > MAX_UNITS:
        raise Refusal("label", f"there are {len(outputs):,} targets, past the limit of {MAX_UNITS}")
    for label in outputs:
        if label in features:
            raise Refusal("features", f"{quoted(label.name)} is the label, so it cannot also be a feature")
        if not label.counts:
            raise Refusal("label", f"{quoted(label.name)} is empty")

    others = [column for column in columns if column not in outputs and column not in features]
    if features:
        return outputs, features, {column: reason_unused(column, ids) for column in others}
    features, ignored = default_features(others, ids)
    if len(outputs) == 1:
        notes += one_hot_doubt(outputs[0], columns)
    for reason in dict.fromkeys(ignored.values()):
        names = [column.name for column in ignored if ignored[column] == reason]
        notes.append(f"Ignored {'each of ' * (len(names) > 1)}{listed(names)}: {reason}.")
    return outputs, features, ignored


def _identifiers(grid: Grid, columns: list[Column]) -> dict[Column, str]:
    ids = {column: reason for i, column in enumerate(columns) if (reason := identifier_reason(column, first=i == 0))}
    index = columns[0]
    # pandas and R leave the header of their row names empty, whatever order the rows are in by then.
    if grid.header and not index.named and (index.whole or not index.numeric) and index.counts:
        ids.setdefault(index, "it has no name, like the row numbers that pandas and R write")
    return ids


def _choose_task(grid: Grid, outputs: list[Column], choices: Choices, notes: list[str]) -> Task:
    about_classes = choices.classes is not None or choices.positive is not None
    if len(outputs) > 1 and choices.task == "classes":
        raise Refusal("task", "classes come from one column; several columns can only be numbers to predict")
    if choices.task == "regression" or len(outputs) > 1:
        if about_classes:
            raise Refusal("task", "regression has no classes to keep or to set against the rest")
        if text := next((column for column in outputs if np.isnan(column.values).all()), None):
            raise Refusal("task", f"regression needs numbers, and {quoted(text.name)} holds text")
        return "regression"
    label = outputs[0]
    if task := choices.task or ("classes" if about_classes else grid.declared_task):
        return task
    if not label.numeric:
        return "classes"
    different = len(label.counts)
    if different > 2 and not holds_classes(label):
        notes.append(
            f"{quoted(label.name)} holds {different:,} different numbers, so it was read as a number to predict. "
            "If they stand for classes, predict it as classes (task=classes)."
        )
        return "regression"
    if different > 2:
        notes.append(
            f"The {different} numbers in {quoted(label.name)} were read as classes. "
            "If they are amounts, predict it as a number (task=regression)."
        )
    return "classes"


class _RowFilter:
    """Drops rows, counting each under the first reason that applies to it."""

    def __init__(self, lines: list[int]) -> None:
        self._lines = np.array(lines)
        self._kept = np.ones(len(lines), dtype=np.bool_)
        self._dropped: list[Dropped] = []
        self._gaps: dict[str, NDArray[np.bool_]] = {}

    def drop(self, rows: NDArray[np.bool_], reason: str) -> None:
        if lines := self._lines[rows & self._kept].tolist():
            self._dropped.append(Dropped.at(lines, reason))
            self._kept &= ~rows

    def need_numbers(self, column: Column, values: NDArray[np.float64]) -> None:
        words = np.isnan(values) & ~column.gaps & self._kept
        if words.any():
            example = quoted(column.cells[int(words.argmax())])
            self.drop(words, f"{quoted(column.name)} holds {example}, which is not a number")
        self.drop(np.abs(values) > MAX_MAGNITUDE, f"{quoted(column.name)} is infinite or beyond ±{MAX_MAGNITUDE:g}")
        if (column.gaps & self._kept).any():
            self._gaps[column.name] = column.gaps

    def finish(self) -> tuple[NDArray[np.bool_], list[Dropped]]:
        """The rows kept and those dropped. Gaps come last, as one reason for all columns."""
        if self._gaps:
            where = listed(list(self._gaps)) if len(self._gaps) == 1 else f"any of {listed(list(self._gaps))}"
            self.drop(np.any(list(self._gaps.values()), axis=0), f"a gap in {where}")
        if not self._kept.any():
            commonest = max(self._dropped, key=lambda dropped: dropped.count)
            raise Refusal("features", f"no row is left to use, mostly because of this: {commonest.reason}")
        return self._kept, self._dropped
