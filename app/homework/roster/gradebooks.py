"""What each gradebook asks of a file that it imports. docs/homework.md cites their rules.

The headings here are the ones that their importers require. Any other roster is a plain `Gradebook`.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

from app.data.tables.source import Row
from app.data.tables.wording import fold
from app.homework.roster.sheet import cell


def _key(heading: str) -> str:
    return fold(heading).replace(" ", "")


def _as_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,9})?", text) else None


@dataclass(frozen=True)
class Gradebook:
    headings: Sequence[str]
    body: Sequence[Row]

    name: ClassVar[str | None] = None
    quoting: ClassVar[Literal[0, 1]] = csv.QUOTE_MINIMAL
    id_prefix: ClassVar[str] = ""
    private_columns: ClassVar[tuple[int, ...]] = ()  # They hold its own ids, which no student knows.
    # An existing column for one piece of work, with its title and perhaps its maximum. Moodle's are “Quiz: One (Real)”.
    item: ClassVar[re.Pattern[str]] = re.compile(r"(?:[^:]+: (?=.* \(Real\)$))?(?P<title>.+?)(?: \(Real\))?")

    def column(self, *headings: str) -> int:
        """The first of these that is there, or 0. Capitals and spaces do not matter."""
        return next((self._columns[key] for key in map(_key, headings) if key in self._columns), 0)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {_key(heading): column for column, heading in reversed(list(enumerate(self.headings, 1)))}

    def wrote_it(self) -> bool:
        return True

    def name_columns(self) -> list[int]:
        """Empty if they must be guessed."""
        columns = [self.column("First Name"), self.column("Last Name")]
        return columns if all(columns) else []

    def id_column(self) -> int:
        return 0

    def is_no_student(self, row: Row) -> bool:
        return False

    def column_for(self, title: str) -> int:
        """The column that this piece of work already has, or 0."""
        items = (self.item.fullmatch(heading) for heading in self.headings)
        titles = [fold(item["title"]) if item else None for item in items]
        return titles.index(fold(title)) + 1 if fold(title) in titles else 0

    def maximum_in(self, column: int) -> float | None:
        item = self.item.fullmatch(self.headings[column - 1]) if column <= len(self.headings) else None
        return _as_number(item.groupdict().get("maximum") or "") if item else None

    def new_heading(self, title: str, out_of: str) -> str:
        return title

    def new_column(self, width: int) -> int:
        return width + 1

    def maximum_line(self) -> int | None:
        """The row that holds each column's maximum."""
        return None

    def blank_row(self, width: int) -> list[str]:
        return [""] * width


class Canvas(Gradebook):
    name = "Canvas"
    item = re.compile(r"(?P<title>.+?)(?: \(\d+\))?")
    _TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")

    def wrote_it(self) -> bool:
        has_names = self.column("Student") or "LastName" in self.headings
        return bool(has_names and self.column("ID") and self.column("Section") and self.name_columns())

    def name_columns(self) -> list[int]:
        return [self.column("Student")] if self.column("Student") else super().name_columns()

    def id_column(self) -> int:
        """Students know their institution's id for them, and not Canvas's own."""
        columns = (self.column(heading) for heading in ("SIS User ID", "SIS Login ID"))
        students = [row for row in self.body if not self.is_no_student(row)]
        return next((one for one in columns if any(cell(row, one) for row in students)), self.column("ID"))

    def is_no_student(self, row: Row) -> bool:
        """The test student's name is translated, but its login is always a hash."""
        words = set(" ".join(cell(row, column) for column in self.name_columns()).replace(",", " ").split())
        has_a_hash = re.fullmatch("[0-9a-f]{40}", cell(row, self.column("SIS Login ID")))
        is_the_test = (words == {"Test", "Student"} or has_a_hash) and not cell(row, self.column("SIS User ID"))
        return not words or row.line == self.maximum_line() or bool(is_the_test)

    def column_for(self, title: str) -> int:
        column = super().column_for(title)
        return column if column > self.column("Section") and not self._TOTAL.search(self.headings[column - 1]) else 0

    def maximum_in(self, column: int) -> float | None:
        return next((_as_number(cell(row, column)) for row in self.body[:3] if row.line == self.maximum_line()), None)

    def new_heading(self, title: str, out_of: str) -> str:
        """Canvas would take “(2)” for another assignment's id, and would pass over “Final Score” as a total."""
        return self._TOTAL.sub(lambda total: total[0].capitalize(), re.sub(r"\((\d+)\)$", r"[\1]", title))

    def new_column(self, width: int) -> int:
        """After the assignments, and before the totals."""
        return next((at for at, one in enumerate(self.headings, 1) if self._TOTAL.search(one)), width + 1)

    def maximum_line(self) -> int | None:
        return next((row.line for row in self.body[:3] if "points possible" in map(fold, row.cells)), None)


class Blackboard(Gradebook):
    name = "Blackboard"
    quoting = csv.QUOTE_ALL
    item = re.compile(r"(?P<title>.+?) ?(?:\[Total Pts: (?P<maximum>[\d.,]+) Score\]|\[[^\[\]]*\])? ?\|\d+")

    def wrote_it(self) -> bool:
        return [self.column(one) for one in ("Last Name", "First Name", "Username")] == [1, 2, 3]

    def id_column(self) -> int:
        return self.column("Username")

    def is_no_student(self, row: Row) -> bool:
        return cell(row, self.id_column()).endswith("_previewuser")


_END_OF_LINE = "End-of-Line Indicator"


class Brightspace(Gradebook):
    name = "Brightspace"
    id_prefix = "#"
    item = re.compile(r"(?P<title>.+) Points Grade(?: <Numeric MaxPoints:(?P<maximum>[\d.,]+)[^<>]*>| <[^<>]*>)?")

    def wrote_it(self) -> bool:
        return bool(self.column(_END_OF_LINE, "OrgDefinedId"))

    def id_column(self) -> int:
        return self.column("OrgDefinedId", "Username")

    def new_heading(self, title: str, out_of: str) -> str:
        """A maximum is described between angle brackets, so the title may have none."""
        return f"{title.translate(str.maketrans('<>', '()'))} Points Grade <Numeric MaxPoints:{out_of}>"

    def new_column(self, width: int) -> int:
        return self.column(_END_OF_LINE) or width + 1

    def blank_row(self, width: int) -> list[str]:
        return ["#" * (column == self.column(_END_OF_LINE)) for column in range(1, width + 1)]


class MoodleWorksheet(Gradebook):
    """One assignment's grading worksheet. Its headings are translated, so it is known by its rows."""

    name = "Moodle"
    private_columns = (1,)

    def _maximum_column(self) -> int:
        """Such as 100.00 in every row, with the grade before it and a Yes or a No after it."""
        for column in range(4, len(self.headings)):
            cells = {cell(row, column) for row in self.body}
            is_a_maximum = len(cells) == 1 and re.fullmatch(r"[1-9][0-9]*([.,]00)?", min(cells))
            if is_a_maximum and all(cell(row, column + 1).isalpha() for row in self.body):
                return column
        return 0

    def wrote_it(self) -> bool:
        participants = [re.fullmatch(r"(\D{5,}|[^\x00-\x7f]+ ?)\d+", cell(row, 1)) for row in self.body]
        prefixes = {one and one[1] for one in participants}
        return len(prefixes) == 1 and None not in prefixes and bool(self._maximum_column())

    def column_for(self, title: str) -> int:
        return self._maximum_column() - 1

    def maximum_in(self, column: int) -> float | None:
        return _as_number(cell(self.body[0], column + 1)) if column + 1 == self._maximum_column() else None


def gradebook_of(headings: Sequence[str], body: Sequence[Row]) -> Gradebook:
    kinds = (Canvas, Brightspace, Blackboard, MoodleWorksheet, Gradebook)
    return next(gradebook for kind in kinds if (gradebook := kind(headings, body)).wrote_it())
