"""The small table in which points are typed and corrected."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from app import numerals
from app.data.dataset import Dataset, Label, symbols
from app.data.tables.source import cell_text
from app.data.tables.wording import distinct_names, tidy
from app.errors import Refusal
from app.runs.commands import Command
from app.runs.configuring import load
from app.runs.points import dataset_of
from app.runs.run import Run
from app.runs.setup import Data, Name, Strict

MOST_ROWS, MOST_COLUMNS = 300, 16


class Table(NamedTuple):
    columns: tuple[str, ...]
    outputs: int
    has_classes: bool
    rows: list[list[str]]
    held_out: list[bool]


BLANK = Table(symbols(2), 1, True, [], [])


def table_of(dataset: Dataset) -> Table | None:
    """None if there is too much to type over. Numbers keep every digit, so that what is not touched stays."""
    outputs = dataset.targets.shape[1]
    if len(dataset.x) > MOST_ROWS or len(dataset.columns) + outputs > MOST_COLUMNS:
        return None
    answers = [[dataset.classes[label]] for label in dataset.labels] if dataset.classes else dataset.targets.tolist()
    rows = [list(map(cell_text, x + answer)) for x, answer in zip(dataset.x.tolist(), answers, strict=True)]
    return Table(dataset.columns, outputs, bool(dataset.classes), rows, dataset.held_out.tolist())


class TypedRow(Strict):
    cells: Annotated[list[Name], Field(max_length=MOST_COLUMNS)]
    held_out: bool = False


class TypePoints(Command):
    """Corrections are an edit, and training carries on. Other columns, classes or points are new data."""

    columns: list[Name] = Field(min_length=1, max_length=MOST_COLUMNS)
    has_classes: bool
    rows: list[TypedRow] = Field(max_length=2 * MOST_ROWS)

    def apply(self, run: Run) -> None:
        old, data = run.plan.dataset, self._data(run.plan.dataset.classes)
        new = dataset_of(data)
        same_names = (new.columns, new.classes) == (old.columns, old.classes)
        same_shape = same_names and new.targets.shape[1] == old.targets.shape[1]
        if not same_shape or not {*map(tuple, new.x.tolist())} & {*map(tuple, old.x.tolist())}:
            return load(run, data)
        if all(np.array_equal(getattr(new, part), getattr(old, part)) for part in ("x", "targets", "held_out")):
            return None
        corrected = old.keeping(np.arange(0))
        for row, point in enumerate(zip(new.x, new.targets, new.held_out, strict=True)):
            corrected = corrected.with_point(row, *point)
        return run.edit(run.plan.settings, corrected)

    def _data(self, known: tuple[Label, ...]) -> Data:
        inputs = len(self.columns)
        rows = {number: row for number, row in enumerate(self.rows, 1) if any(map(str.strip, row.cells))}
        if not rows:
            raise Refusal("rows", "Type at least one point.")
        widths = {len(row.cells) for row in rows.values()}
        if len(widths) > 1 or min(widths) <= inputs or (self.has_classes and max(widths) > inputs + 1):
            raise Refusal("rows", "Each row needs its inputs, then one class or its targets.")
        numbers = [
            [_number(number, column, cell) for column, cell in enumerate(row.cells[: -1 if self.has_classes else None])]
            for number, row in rows.items()
        ]
        fields: dict[str, object] = {
            "x": [row[:inputs] for row in numbers],
            "columns": distinct_names(tidy(name) or symbols(inputs)[i] for i, name in enumerate(self.columns)),
            "validation": [i for i, row in enumerate(rows.values()) if row.held_out] or None,
        }
        if not self.has_classes:
            return Data.read(fields | {"targets": [row[inputs:] for row in numbers]})
        if blank := next((number for number, row in rows.items() if not tidy(row.cells[-1])), None):
            raise Refusal("rows", f"Row {blank}, column {inputs + 1}: Type a class, such as 1 or pass.")
        y = _labels([tidy(row.cells[-1]) for row in rows.values()], known)
        return Data.read(fields | {"y": y, "classes": list(known) if set(y) <= set(known) else None})


def _number(row: int, column: int, cell: str) -> float:
    try:
        return numerals.parse(cell)
    except ValueError as error:
        raise Refusal("rows", f"Row {row}, column {column + 1}: {error}") from None


def _labels(cells: list[str], known: tuple[Label, ...]) -> list[Label]:
    if set(cells) <= set(known):
        return list(cells)
    try:
        return [numerals.parse(cell) for cell in cells]
    except ValueError:
        return list(cells)
