"""How a row, as its file had it, becomes a row of numbers. Exported models and notebooks carry this very code."""

import unicodedata
from collections.abc import Callable, Sequence
from math import inf, isinf, isnan
from typing import Any, NamedTuple

import numpy as np

GAP_MARKS = {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "\\n"}
GAP_MARKS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#wert!"}
# Among text these can be classes: contact lenses "none", credit "+" or "-".
GAP_MARKS_AMONG_NUMBERS = GAP_MARKS | {"none", "missing", "-", "--", "–", "—", ".", "..", "*"}


def as_text(cell: Any) -> str:
    """Without padding, or the unseen mark with which Excel begins a file."""
    return "" if cell is None else unicodedata.normalize("NFC", " ".join(str(cell).replace("\ufeff", "").split()))


class FileColumn(NamedTuple):
    name: str
    words: tuple[str, ...] = ()  # Two make one 0/1 number, which is 1 for the later. More make one each.
    fill: float | None = None  # What stands in for a missing number.
    read: Callable[[str], float] = float  # From text to a number, or to NaN for a gap.

    @property
    def marked(self) -> tuple[str, ...]:
        return self.words[1:] if len(self.words) == 2 else self.words

    def numbers(self, cell: Any) -> list[float]:
        text = as_text(cell)
        if word := self.word_in(text):
            return [float(word == marked) for marked in self.marked]
        if text.lower() in GAP_MARKS_AMONG_NUMBERS:
            return self.for_a_gap()
        if len(self.marked) > 1 or (self.words and text not in ("0", "1") and isinstance(cell, str)):
            raise ValueError(f"“{self.name}” is one of {', '.join(self.words)}, and not “{text}”.")
        try:
            number = self.read(text) if isinstance(cell, str) else float(cell)
        except (TypeError, ValueError):
            number = inf
        if isinf(number):
            unit = getattr(self.read, "unit", "")
            raise ValueError(f"“{self.name}” needs a number{unit and f' in {unit}'}, and not “{text}”.")
        return self.for_a_gap() if isnan(number) else [number]

    def for_a_gap(self) -> list[float]:
        if not self.words and self.fill is None:
            raise ValueError(f"“{self.name}” needs a number. It had no gaps, so nothing stands in for one.")
        return [0.0] * len(self.marked) if self.fill is None else [self.fill]

    def word_in(self, text: str) -> str | None:
        """Unless two words differ only in case, the case does not matter. The number 3.0 is the word 3."""
        if text in self.words:
            return text
        spellings = text.casefold(), text.removesuffix(".0")
        return next((word for word in self.words if word.casefold() in spellings), None)


def name_of(key: Any) -> str:
    """pandas counts the columns of a file with no header from 0, and the playground from 1."""
    return f"column {key + 1}" if isinstance(key, int) else as_text(key)


def numbers_in(row: Any, columns: Sequence[FileColumn]) -> list[float]:
    """`row` has its cells in order, or by name. It may also have its words as 0/1 numbers already."""
    by_name = hasattr(row, "keys")

    def fits(wanted: Sequence[FileColumn]) -> bool:
        return all(column.name in row for column in wanted) if by_name else len(row) == len(wanted)

    if by_name and not fits(columns):
        row = {name_of(key): cell for key, cell in row.items()}
    if not fits(columns):
        names = [column.name for column in columns]
        columns = [one for c in columns for one in [FileColumn(f"{c.name}: {word}") for word in c.marked] or [c]]
        if not fits(columns):
            raise ValueError(f"A row needs a cell for each of {', '.join(names[:20])}{', …' * (len(names) > 20)}.")
    cells = [row[column.name] for column in columns] if by_name else row
    return [number for column, cell in zip(columns, cells, strict=True) for number in column.numbers(cell)]


def table_of(rows: Any, columns: Sequence[FileColumn]) -> np.ndarray:
    """The same for a list of rows, an array or a pandas DataFrame. A single row will do too."""
    width = sum(len(column.marked) or 1 for column in columns)
    if hasattr(rows, "columns"):
        names = {name for c in columns for name in [c.name, *(f"{c.name}: {word}" for word in c.marked)]}
        # With none of the names, its columns are taken in order.
        rows = rows.to_dict("records") if names & {*map(name_of, rows.columns)} else rows.to_numpy()
    elif hasattr(rows, "keys") or (len(rows) and (isinstance(rows[0], str) or not hasattr(rows[0], "__len__"))):
        rows = [rows]
    if (
        isinstance(rows, np.ndarray)
        and rows.dtype.kind in "iuf"
        and rows.shape[1:] == (width,)
        and np.isfinite(rows).all()
    ):
        return rows.astype(float, copy=False)
    return np.array([numbers_in(row, columns) for row in rows]).reshape(-1, width)
