"""What every format is read into: rows of text cells with their line numbers, held within the size limits."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from app.base.numerals import counted
from app.data.notation import Decimal
from app.data.tables.choices import Delimiter, Prediction
from app.data.tables.wording import series

# Titles, comments, a header and a footer come on top of the rows that the limits count.
SPARE_ROWS = 200
# A spreadsheet can save every one of its 1,048,576 rows and 16,384 columns, however few are filled.
MAX_LINES = 1_100_000
MAX_SEPARATORS = 16_384
MAX_UNPACKED_BYTES = 200 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]  # up to the last one that is filled
    width: int  # as written, with any empty cells at the end


@dataclass(frozen=True, eq=False)
class Numbers(Sequence[str]):
    """A column that came as numbers. Only the cells that are looked at become text."""

    values: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        return Numbers(self.values[index]) if isinstance(index, slice) else cell_text(float(self.values[index]))


@dataclass(frozen=True)
class Source:
    """The rows of a file that are not empty, and what its format settles."""

    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    names: list[str] | None = None  # when the format declares its columns
    columns: Sequence[Sequence[str]] = ()  # when it holds them whole, and the rows only their lines
    labels: Sequence[int] = ()  # the columns that it declares to be predicted
    unused: Sequence[int] = ()  # and to be no features
    nominal: Collection[int] = ()  # and to hold declared words, each to be taken as it is written
    task: Prediction | None = None
    share: float | None = None  # of the rows, to be held out
    record: dict[str, Any] = field(default_factory=dict)  # a set-up's `words`, `fill` and `notation`
    decimal: Decimal | None = None
    separator: Delimiter | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    stacked: Collection[str] = ()  # the sheets that it is made of, one below the other
    encoding: str | None = None  # for text

    @property
    def is_unicode(self) -> bool:
        return (self.encoding or "utf").startswith("utf")


@dataclass(frozen=True)
class Dropped:
    """Rows that were left out for one reason."""

    reason: str
    count: int
    lines: list[int]  # the first few

    def __str__(self) -> str:
        lines = ("line " if self.count == 1 else "lines ") + series(list(map(str, self.lines)), self.count)
        return f"Left out {counted(self.count, 'row')} ({lines}): {self.reason}."


def split_cells(held_out: Iterable[bool]) -> list[str]:
    """A split as the column in which a table would hold it."""
    return ["validation" if is_held_out else "training" for is_held_out in held_out]


def too_large(limit: int, things: str) -> Refusal:
    return Refusal("file", f"it has more than the limit of {limit:,} {things}", 413)


def check_size(rows: int, columns: int, spare_rows: int = 0, when: str = "") -> None:
    if columns > MAX_COLUMNS:
        raise too_large(MAX_COLUMNS, f"columns{when}")
    if rows - spare_rows > MAX_ROWS:
        raise too_large(MAX_ROWS, "rows")
    if (rows - spare_rows) * columns > MAX_CELLS:
        raise too_large(MAX_CELLS, f"cells{when}")


def fits(rows: int, columns: int) -> bool:
    return columns <= MAX_COLUMNS and rows <= MAX_ROWS and rows * columns <= MAX_CELLS


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise too_large(MAX_UNPACKED_BYTES // 2**20, "MB once unpacked")


def collect(numbered: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """Strip each row's cells, pass over empty rows, and stop as soon as a limit is passed."""
    rows: list[Row] = []
    widest = 0
    for line, written in numbered:
        cells = list(map(str.strip, written)) if any(written) else []
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells, len(written)))
            widest = max(widest, len(cells))
            check_size(len(rows), widest, SPARE_ROWS)
    return rows


def cell_text(value: object) -> str:
    """A typed cell as a text file would hold it. A float's digits are enough to give the same float back."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
