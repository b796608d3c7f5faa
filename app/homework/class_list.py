"""Who gets a paper."""

import re
from collections import Counter
from typing import Annotated

from pydantic import AfterValidator, Field

from app.base.errors import Refusal
from app.base.limits import MAX_NAME_LENGTH
from app.runs.setup import Strict

MOST_STUDENTS = 2_000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")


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
