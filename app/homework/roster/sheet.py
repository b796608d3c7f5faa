"""A roster's rows and columns, before any is taken for a name or a student."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from app.base.errors import Refusal
from app.data.tables.choices import Choices, Delimiter
from app.data.tables.delimited import MARKS
from app.data.tables.formats import read_source
from app.data.tables.source import SPARE_ROWS, Row, Source
from app.data.tables.wording import listed, quoted
from app.homework.class_list import MOST_STUDENTS

LONGEST_ROSTER = 2_000_000
_MOST_CELLS = 1_000_000


def cell(row: Row, column: int | None) -> str:
    """Columns count from 1, as they do for a lecturer. Column 0 is none."""
    return row.cells[column - 1] if column and column <= len(row.cells) else ""


def too_many() -> Refusal:
    return Refusal("roster", f"The list is too long: the limit is {MOST_STUDENTS:,} names.")


def _source(content: bytes, choices: Choices) -> Source:
    try:
        source = read_source(content, choices)
    except Refusal as refusal:
        raise Refusal("roster", f"The list cannot be read: {refusal.cause}.", refusal.status) from None
    if source.names is not None:
        raise Refusal(
            "roster", "This is a data set, and not a class list. Give a CSV or xlsx file, or paste the names."
        )
    return source


@dataclass(frozen=True)
class Sheet:
    text: str
    separator: Delimiter
    rows: list[Row]

    @classmethod
    def read(cls, text: str, separator: Delimiter | None = None) -> Self:
        if len(text) > LONGEST_ROSTER:
            raise Refusal(
                "roster", f"It is too long: the limit is {LONGEST_ROSTER:,} characters. Export fewer columns."
            )
        if text.count("\n") > 10 * MOST_STUDENTS:
            raise too_many()
        content = text.encode(errors="replace")
        source = _source(content, Choices(encoding="utf-8", separator=separator))
        if source.separator in (None, "blanks"):  # Spaces are within names, and never between columns.
            source = _source(content, Choices(encoding="utf-8", separator="tab"))
        sheet = cls(content.decode(), source.separator or "tab", source.rows)
        if len(sheet.rows) > MOST_STUDENTS + SPARE_ROWS:
            raise too_many()
        if len(sheet.rows) * sheet.width > _MOST_CELLS:
            raise Refusal("roster", f"It is too large: the limit is {_MOST_CELLS:,} cells. Export fewer columns.")
        return sheet

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    @property
    def size(self) -> int:
        return len(self.text.encode())

    @property
    def columns(self) -> range:
        return range(1, self.width + 1)

    def as_written(self) -> dict[int, list[str]]:
        """Each row by its line, at the full width, and with the spaces that the reader took off its cells."""
        rows = {row.line: [cell(row, column) for column in self.columns] for row in self.rows}
        text = io.StringIO(self.text.removeprefix("\ufeff"), newline=None)
        reader, line = csv.reader(text, delimiter=MARKS[self.separator]), 1
        with suppress(csv.Error):
            for cells in reader:
                if [one.strip() for one in cells[: self.width]] == rows.get(line):
                    rows[line] = cells[: self.width]
                line = reader.line_num + 1
        return rows


def text_of(content: bytes) -> tuple[str, str]:
    """A file as the text that could have been pasted, and a note on anything that had to be guessed."""
    source, note = _source(content, Choices()), ""
    if source.encoding:
        text = content.decode(source.encoding).replace("\0", "")
        if not source.is_unicode:
            note = f"The file was read as {source.encoding}, a guess. If names look wrong, paste the table instead."
    else:
        written = io.StringIO()
        width = max((len(row.cells) for row in source.rows), default=0)
        csv.writer(written, "excel-tab").writerows(row.cells + [""] * (width - len(row.cells)) for row in source.rows)
        text = written.getvalue()
        if len(source.sheets) > 1:
            note = f"Of the sheets {listed(source.sheets)}, {quoted(source.sheet or '')} was read. Paste any other."
    if not Sheet.read(text).rows:
        raise Refusal("roster", "The file is empty.")
    return text.removeprefix("\ufeff"), note
