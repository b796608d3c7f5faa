"""Who gets a paper, and reading that from a pasted list."""

import csv
import re
from collections import Counter
from typing import Annotated

from pydantic import AfterValidator, Field

from app.base.errors import Refusal
from app.base.limits import MAX_NAME_LENGTH
from app.runs.setup import Strict

MOST_STUDENTS = 2_000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")
_NAME_HEADING = re.compile(r"((full|first|last|given|family|student'?s?|sur|fore) ?)?names?|students?")
_ID_HEADING = re.compile(r"((student|sis|user|matriculation) )*(id|id number|number|no\.?)|user ?name|login")
_EMAIL_HEADING = re.compile(r"e-?mail( address)?")
_ID, _EMAIL = re.compile(r"[^\s@]*\d[^\s@]*"), re.compile(r"[^\s@]+@[^\s@]+")
_NAME_AND_ADDRESS = re.compile(r'"?([^"<>]+?)"? *<([^\s@<>]+@[^\s@<>]+)>[,;]?')


def _one_line(text: str) -> str:
    if not (line := " ".join(_CONTROLS.sub(" ", text).split())):
        raise ValueError("Should not be empty")
    return line


Line = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]


class Student(Strict):
    name: Line
    id: Line | None = Field(None, description="What the gradebook knows them by.")
    email: Line | None = None


def require_distinct_ids(students: list[Student]) -> None:
    """Two students may share a name, but a gradebook would merge two with one id."""
    for student_id, times in Counter(student.id for student in students if student.id).most_common(1):
        if times > 1:
            raise Refusal("students", f"The id “{student_id}” is in the list {times} times.")


def read_class_list(text: str) -> list[Student]:
    """A student a line. Columns pasted from a spreadsheet or a CSV file may add an id and an email address."""
    lines = {number: line for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1) if line.strip(" \t,;")}
    if len(lines) > MOST_STUDENTS + 1:
        raise _too_many()
    rows = _split(lines)
    roles = _headings(next(iter(rows.values()), []))
    if roles:
        del rows[min(rows)]
    if len(rows) > MOST_STUDENTS:
        raise _too_many()
    # Without headings, the comma of “Smith, Jane” is part of the name.
    joint = " " if roles or "\t" in text else ", "
    students = [_student(number, row, roles or _guessed_roles(row), joint) for number, row in rows.items()]
    require_distinct_ids(students)
    return students


def _too_many() -> Refusal:
    return Refusal("students", f"The list is too long: the limit is {MOST_STUDENTS:,} names.")


def _split(lines: dict[int, str]) -> dict[int, list[str]]:
    delimiter = next((mark for mark in "\t;" if any(mark in line.rstrip(";") for line in lines.values())), ",")
    rows = {}
    for number, line in lines.items():
        if len(line) > 10 * MAX_NAME_LENGTH:
            raise Refusal("students", f"Line {number} is too long. Give each student a line.")
        found = _NAME_AND_ADDRESS.fullmatch(line.strip())
        cells = found.groups() if found else next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        rows[number] = [cell.strip() for cell in cells]
    return rows


def _headings(row: list[str]) -> list[str] | None:
    """Each column's role, if the row is one of headings. Other columns, such as a group's, are passed over."""
    patterns = {"name": _NAME_HEADING, "id": _ID_HEADING, "email": _EMAIL_HEADING}
    words = [cell.lower().replace("_", " ") for cell in row]
    roles = [next((role for role, pattern in patterns.items() if pattern.fullmatch(word)), "") for word in words]
    return roles if "name" in roles or (roles and all(roles)) else None


def _guessed_roles(row: list[str]) -> list[str]:
    if len(row) == 1:
        return ["name"]
    return ["email" if _EMAIL.fullmatch(cell) else "id" if _ID.fullmatch(cell) else "name" for cell in row]


def _student(number: int, row: list[str], roles: list[str], joint: str) -> Student:
    def given(wanted: str) -> list[str]:
        return [cell for cell, role in zip(row, roles, strict=False) if role == wanted and cell]

    student_id, email = (next(iter(given(role)), None) for role in ("id", "email"))
    name = (", ".join(row) if roles == ["name"] else joint.join(given("name"))) or student_id or email or ""
    try:
        return Student.read({"name": name, "id": student_id, "email": email})
    except Refusal as refusal:
        raise Refusal("students", f"Line {number}, {refusal}") from None
