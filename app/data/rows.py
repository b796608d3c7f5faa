"""How a row, as its file had it, becomes a row of numbers. Exported models and notebooks carry this very code."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

GAP_MARKS = {"", "?", "-", "--", ".", "na", "n/a", "#n/a", "missing", "nan", "none", "null", "<na>"}


class FileColumn(NamedTuple):
    name: str
    words: tuple[str, ...] = ()  # Two make one 0/1 number, which is 1 for the later. More make one each.
    fill: float | None = None  # What stands in for a missing number.

    @property
    def marked(self) -> tuple[str, ...]:
        return self.words[1:] if len(self.words) == 2 else self.words

    def numbers(self, cell: Any) -> list[float]:
        text = "" if cell is None else " ".join(str(cell).split())
        if word := self.word_in(text):
            return [float(word == marked) for marked in self.marked]
        if text.lower() in GAP_MARKS:
            if not self.words and self.fill is None:
                raise ValueError(f"“{self.name}” needs a number. It had no gaps, so nothing stands in for one.")
            return [0.0] * len(self.marked) if self.fill is None else [self.fill]
        if len(self.marked) > 1 or (self.words and text not in ("0", "1") and isinstance(cell, str)):
            raise ValueError(f"“{self.name}” is one of {', '.join(self.words)}, and not “{text}”.")
        with suppress(TypeError, ValueError):
            if isfinite(number := float(cell)):
                return [number]
        raise ValueError(f"“{self.name}” needs a number, and not “{text}”.")

    def word_in(self, text: str) -> str | None:
        """Unless two words differ only in case, the case does not matter. The number 3.0 is the word 3."""
        if text in self.words:
            return text
        spellings = text.casefold(), text.removesuffix(".0")
        return next((word for word in self.words if word.casefold() in spellings), None)


def numbers_in(row: Any, columns: Sequence[FileColumn]) -> list[float]:
    """`row` has its cells in order, or by name. It may also have its words as 0/1 numbers already."""
    by_name = hasattr(row, "keys")

    def fits(wanted: Sequence[FileColumn]) -> bool:
        return all(column.name in row for column in wanted) if by_name else len(row) == len(wanted)

    if not fits(columns):
        names = [column.name for column in columns]
        columns = [one for c in columns for one in [FileColumn(f"{c.name}: {word}") for word in c.marked] or [c]]
        if not fits(columns):
            raise ValueError(f"A row needs a cell for each of {', '.join(names[:20])}{', …' * (len(names) > 20)}.")
    cells = [row[column.name] for column in columns] if by_name else row
    return [number for column, cell in zip(columns, cells, strict=True) for number in column.numbers(cell)]


def table_of(rows: Any, columns: Sequence[FileColumn]) -> np.ndarray:
    """The same for a list of rows, an array or a pandas DataFrame."""
    width = sum(len(column.marked) or 1 for column in columns)
    if isinstance(rows, np.ndarray) and rows.dtype == float and rows.shape[1:] == (width,) and np.isfinite(rows).all():
        return rows
    rows = rows.to_dict("records") if hasattr(rows, "columns") else rows
    return np.array([numbers_in(row, columns) for row in rows]).reshape(-1, width)
