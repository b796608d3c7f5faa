"""Making papers and storing them."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import insert

from app.homework.class_list import Student
from app.homework.papers.claims import require_ids
from app.homework.problems.design import Design
from app.homework.problems.marking import Marked
from app.homework.problems.problem import Numbers, Outline
from app.homework.records import MARKED, NUMBERS, OUTLINES
from app.homework.roster.keeping import row_for
from app.homework.roster.listing import Listing
from app.homework.store import HomeworkStore, new_id
from app.homework.tables import homework, papers, rosters
from app.homework.terms import Terms
from app.lessons.library import Library
from app.storage.access import hash_key


class NewHomework(Design, Terms, Listing):
    """Give `students` or a `roster`."""


def create(store: HomeworkStore, new: NewHomework, key: str, seeding_key: str | None, library: Library) -> str:
    """Gives its id."""
    roster = new.read_roster()
    students = list(roster.students.values()) if roster else new.students
    if new.class_link:
        require_ids((student.name, student.id) for student in students)
    terms = new.columns(len(new.problems))
    outlines, numbers = new.generate(len(students), seeding_key, library)
    homework_id = new_id()
    rows = blank_papers(homework_id, 1, students, numbers)
    size = size_of(rows, outlines)
    if roster:
        rows = [row | {"roster_row": line} for row, line in zip(rows, roster.students, strict=True)]
        size += roster.sheet.size
    store.quota.claim(size)
    row = {
        "id": homework_id,
        "key_hash": hash_key(key),
        "size": size,
        "set_at": time.time(),
        "seed": new.seed,
        "design": new.model_dump_json(include=set(Design.model_fields), exclude_none=True),
        "outlines": OUTLINES.dump_json(outlines).decode(),
    }
    with store.engine.begin() as connection:
        connection.execute(insert(homework), row | terms)
        connection.execute(insert(papers), rows)
        if roster:
            connection.execute(insert(rosters), row_for(roster, homework_id))
    return homework_id


def blank_papers(
    homework_id: str, first: int, students: Sequence[Student], numbers: Sequence[list[Numbers]]
) -> list[dict[str, Any]]:
    unmarked = MARKED.dump_json([Marked() for _ in numbers[0]]).decode()
    return [
        {"token": new_id(), "homework": homework_id, "number": number, "revision": 0}
        | {"name": student.name, "student_id": student.id, "email": student.email}
        | {"answers": "{}", "marked": unmarked, "numbers": NUMBERS.dump_json(its).decode()}
        for number, (student, its) in enumerate(zip(students, numbers, strict=True), first)
    ]


def size_of(rows: list[dict[str, Any]], outlines: list[Outline]) -> int:
    """With room for the answers and marks, so that a full server never refuses a student who is half-way."""
    room = len(OUTLINES.dump_json(outlines).decode()) // 2
    return sum(len(row["numbers"]) + room for row in rows)
