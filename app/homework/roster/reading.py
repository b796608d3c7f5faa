"""Who is in a roster: what the lecturer has said of its columns and rows, and a guess at the rest."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field

from app.base.errors import Refusal
from app.data.tables.source import SPARE_ROWS, Row
from app.data.tables.wording import tidy, unguarded
from app.homework.class_list import MOST_STUDENTS, Student
from app.homework.roster import guessing
from app.homework.roster.gradebooks import Gradebook, gradebook_of
from app.homework.roster.sheet import Sheet, cell, too_many
from app.runs.setup import Positive, Strict, Whole

_NAME_AND_ADDRESS = re.compile(rf"([^<>]+?) *<({guessing.EMAIL.pattern})>")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_MOST_TITLES = 10


class RosterChoices(Strict):
    """Columns and lines count from 1, and 0 is none. Whatever is left out is guessed."""

    headings: Whole | None = Field(None, description="The line that holds the headings.")
    name: Annotated[list[Positive], Field(min_length=1, max_length=3)] | None = Field(
        None, description="The columns that make a student's name, in order."
    )
    id: Whole | None = Field(None, description="The column of ids.")
    email: Whole | None = Field(None, description="The column of email addresses.")
    marks: Whole | None = Field(None, description="The column that the marks go in. With 0, they get a new one.")
    left_out: Annotated[list[Positive], Field(max_length=MOST_STUDENTS + SPARE_ROWS)] | None = Field(
        None, description="The lines below the headings that are not students."
    )


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    said: RosterChoices
    earlier: "Roster | None" = None  # Of the same class. What was said about that one comes before any guess.

    @classmethod
    def read(cls, text: str, said: RosterChoices | None = None) -> Self:
        return cls(Sheet.read(text), said or RosterChoices())

    def check_choices(self) -> None:
        said, lines = self.said, {row.line for row in self.sheet.rows}
        columns = {"name": max(said.name or [0]), "id": said.id, "email": said.email, "marks": said.marks}
        for field, column in columns.items():
            if (column or 0) > self.sheet.width:
                raise Refusal(
                    f"roster_choices.{field}", f"There is no column {column}: the last is {self.sheet.width}."
                )
        for field, given in {"headings": [said.headings or 0], "left_out": said.left_out or []}.items():
            if missing := [line for line in given if line and line not in lines]:
                raise Refusal(f"roster_choices.{field}", f"The roster has no row on line {missing[0]}.")
        if said.marks and said.marks in (*self.name, self.id, self.email):
            raise Refusal("roster_choices.marks", "The marks cannot go in the column of names, ids or addresses.")

    @cached_property
    def headings_line(self) -> int:
        if self.said.headings is not None:
            return self.said.headings
        known = (row.line for row in self.sheet.rows[:_MOST_TITLES] if gradebook_of(row.cells, []).name)
        return next(known, 0) or guessing.headings_line(self.sheet)

    @cached_property
    def headings(self) -> list[str]:
        return next((row.cells for row in self.sheet.rows if row.line == self.headings_line), [])

    @cached_property
    def body(self) -> list[Row]:
        """Without the headings, even where a long list repeats them."""
        return [row for row in self.sheet.rows if row.line > self.headings_line and row.cells != self.headings]

    @cached_property
    def gradebook(self) -> Gradebook:
        return gradebook_of(self.headings, self.body)

    @cached_property
    def name(self) -> list[int]:
        as_before = [self._as_before(column) for column in self.earlier.name] if self.earlier else []
        return (
            self.said.name
            or (as_before if all(as_before) else [])
            or self.gradebook.name_columns()
            or guessing.name_columns(self.sheet, self.body, len(self.headings) > 1)
        )

    @cached_property
    def id(self) -> int:
        if self.said.id is not None:
            return self.said.id
        besides = [*self.name, *self.gradebook.private_columns]
        as_before = self._as_before(self.earlier.id) if self.earlier else 0
        return as_before or self.gradebook.id_column() or guessing.id_column(self.sheet, self.body, besides)

    @cached_property
    def email(self) -> int:
        return guessing.email_column(self.sheet, self.body) if self.said.email is None else self.said.email

    def _as_before(self, column: int) -> int:
        """The column that has the heading which this one has in the earlier roster, or 0."""
        headings = self.earlier.headings if self.earlier else []
        return self.gradebook.column(*filter(None, headings[column - 1 : column])) if column else 0

    def marks_column(self, title: str) -> int:
        """0 for a new one."""
        as_before = self._as_before(self.earlier.said.marks or 0) if self.earlier else 0
        column = (as_before or self.gradebook.column_for(title)) if self.said.marks is None else self.said.marks
        return 0 if column in (*self.name, self.id, self.email) else column

    @cached_property
    def left_out(self) -> set[int]:
        if self.said.left_out is not None:
            return set(self.said.left_out)
        remarks = guessing.not_students(self.sheet, self.body, self.name, bool(self.headings))
        if (earlier := self.earlier) and self.headings:
            before = {earlier.who(row) for row in earlier.body if row.line in earlier.left_out}
            remarks |= {row.line for row in self.body if self.who(row) in before}
        return remarks | {row.line for row in self.body if self.gradebook.is_no_student(row) or not any(self.who(row))}

    @property
    def decided(self) -> RosterChoices:
        """With nothing left to a guess, which a later release might make differently. The marks follow the title."""
        columns: dict[str, object] = {"name": self.name, "id": self.id, "email": self.email}
        if self.said.marks is None and self.earlier and self.earlier.said.marks:
            columns["marks"] = self._as_before(self.earlier.said.marks) or None
        return self.said.model_copy(
            update=columns | {"headings": self.headings_line, "left_out": sorted(self.left_out)}
        )

    def who(self, row: Row) -> tuple[str, str, str]:
        """A name, an id and an address, any of which may be empty."""
        # Without a heading for each part, the comma of “Smith, Jane” is part of the name.
        joint = ", " if self.sheet.separator == "comma" and len(self.headings) < max(self.name) else " "
        name = joint.join(text for column in self.name if (text := unguarded(cell(row, column))))
        student_id = unguarded(cell(row, self.id)).removeprefix(self.gradebook.id_prefix)
        student_id = re.sub(r"^(\d+)\.0$", r"\1", student_id)  # As pandas saves a column with a gap.
        email = cell(row, self.email)
        if found := _NAME_AND_ADDRESS.fullmatch(name[:1000]):
            name, email = found[1], email or found[2]
        return name or student_id or email, student_id, email

    @cached_property
    def students(self) -> dict[int, Student]:
        """By their lines."""
        self.check_choices()
        rows = [row for row in self.body if row.line not in self.left_out]
        if len(rows) > MOST_STUDENTS:
            raise too_many()
        students = {row.line: self._student(row) for row in rows}
        first_lines: dict[str, int] = {}
        for line, student in students.items():
            if student.id and (first := first_lines.setdefault(student.id, line)) != line:
                cause = (
                    f"The id “{student.id}” is on lines {first} and {line}. Leave one out, or choose another column."
                )
                raise Refusal("roster", cause)
        return students

    def _student(self, row: Row) -> Student:
        name, student_id, email = self.who(row)
        if "\n" in name + student_id:
            raise Refusal("roster", f"On line {row.line}, a quotation mark is not closed, or a cell has a line break.")
        if _ROUNDED.fullmatch(student_id):
            cause = f"A spreadsheet has rounded the id on line {row.line} to “{student_id}”. Use the original export."
            raise Refusal("roster", cause)
        try:
            return Student.read({"name": tidy(name), "id": student_id or None, "email": email or None})
        except Refusal as refusal:
            raise Refusal("roster", f"Line {row.line}, {refusal}") from None
