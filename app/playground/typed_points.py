"""The small table in which points are typed and corrected."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.base import numerals
from app.base.errors import Refusal
from app.data.dataset import Dataset, Label, symbols
from app.data.tables.source import cell_text
from app.data.tables.wording import distinct_names, tidy
from app.engine.arrays import Floats
from app.runs.commands import Command, Entered, points_in
from app.runs.configuring import SOURCE_FIELDS, load
from app.runs.handwork import chosen_share
from app.runs.points import dataset_of, words_still_named
from app.runs.refitting import refitted
from app.runs.run import Run
from app.runs.setup import Data, DataOptions, Name, Strict

MOST_ROWS, MOST_COLUMNS = 300, 16


class PointTable(NamedTuple):
    columns: tuple[str, ...]
    outputs: int
    has_classes: bool
    rows: list[list[str]]
    held_out: list[bool]
    is_split_unchosen: bool = False  # It came with a built-in set, so a row that is typed over leaves it.


BLANK = PointTable(symbols(2), 1, True, [], [])


def table_of(run: Run) -> PointTable | None:
    """None if there is too much to type over. Numbers keep every digit, so that what is not touched stays."""
    dataset, outputs = run.plan.dataset, run.plan.dataset.targets.shape[1]
    if len(dataset.x) > MOST_ROWS or len(dataset.columns) + outputs > MOST_COLUMNS:
        return None
    answers = [[dataset.classes[label]] for label in dataset.labels] if dataset.classes else dataset.targets.tolist()
    rows = [list(map(cell_text, x + answer)) for x, answer in zip(dataset.x.tolist(), answers, strict=True)]
    options = run.plan.settings.data
    is_unchosen = bool(options.source and options.validation and not chosen_share(run))
    return PointTable(dataset.columns, outputs, bool(dataset.classes), rows, dataset.held_out.tolist(), is_unchosen)


class TypedRow(Strict):
    cells: Annotated[list[Name], Field(max_length=MOST_COLUMNS)]
    held_out: bool = False


class TypePoints(Command):
    """Corrections are an edit, and training carries on. Other inputs, classes or points are new data."""

    do: Literal["type_points"] = "type_points"
    columns: list[Name] = Field(min_length=1, max_length=MOST_COLUMNS)
    has_classes: bool
    rows: list[TypedRow] = Field(max_length=2 * MOST_ROWS)

    def replaces(self, entered: Entered) -> object:
        return entered.plan.dataset.columns, points_in(entered.plan)

    def apply(self, run: Run) -> None:
        settings, old = run.plan.settings, run.plan.dataset
        data = self._data(old.classes)
        new = dataset_of(data)
        keeps_a_row = _have_a_row_in_common(old.x, new.x)
        is_alike = new.classes == old.classes and new.targets.shape[1] == old.targets.shape[1]
        if not (keeps_a_row and is_alike) or (settings.data.source and new.columns != old.columns):
            return load(
                run,
                data.model_copy(update=_options_that_still_hold(words_still_named(settings.data, old, new), old, new)),
            )
        if all(
            np.array_equal(getattr(new, part), getattr(old, part)) for part in ("columns", "x", "targets", "held_out")
        ):
            return None
        corrected = replace(old.keeping(np.arange(0)), columns=new.columns)
        for row, point in enumerate(zip(new.x, new.targets, new.held_out, strict=True)):
            corrected = corrected.with_point(row, *point)
        settings = settings.model_copy(update={"data": words_still_named(settings.data, old, new)})
        return run.edit(settings, refitted(old, corrected, settings.data))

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


def _have_a_row_in_common(one: Floats, other: Floats) -> bool:
    return not {*map(tuple, one.tolist())}.isdisjoint(map(tuple, other.tolist()))


def _options_that_still_hold(options: DataOptions, old: Dataset, new: Dataset) -> dict[str, object]:
    """How the rows are read and scaled, as far as the typed table is still the same table."""
    if _have_a_row_in_common(old.x, new.x):
        kept = DataOptions.model_fields.keys() - {*SOURCE_FIELDS, "validation"}
    else:
        kept = {"scale", "target_scale"} if _have_a_row_in_common(old.x.T, new.x.T) else set()
    return {name: value for name, value in options if name in kept and not (name == "target_scale" and new.classes)}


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
