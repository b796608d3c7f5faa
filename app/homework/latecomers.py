"""Papers for students who join after the homework was set. The others' papers stay as they are."""

import json
from contextlib import suppress
from time import monotonic

from pydantic import Field
from sqlalchemy import insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.homework.claims import require_ids
from app.homework.class_list import MOST_STUDENTS, Student, require_distinct_ids
from app.homework.design import Design
from app.homework.problem import Numbers, Outline
from app.homework.records import NUMBERS, Homework
from app.homework.setting import Named, blank_papers, size_of
from app.homework.store import HomeworkStore
from app.homework.stored_design import design_of
from app.homework.tables import homework, papers
from app.homework.terms import Due, as_stored
from app.runs.setup import Strict

_MOST_ATTEMPTS = 5


class Latecomers(Strict):
    students: list[Named] = Field(min_length=1, max_length=MOST_STUDENTS, fail_fast=True)
    due: Due | None = Field(None, description="Their own due time, if they are not to have the class's.")


def add(store: HomeworkStore, to: Homework, new: Latecomers, key: str | None) -> None:
    require_distinct_ids(new.students)
    if to.has_class_link:
        require_ids((student.name, student.id) for student in new.students)
    design = design_of(store, to)
    for _ in range(_MOST_ATTEMPTS):
        with store.engine.connect() as connection:
            query = select(papers.c.student_id, papers.c.numbers).filter_by(homework=to.id).order_by(papers.c.number)
            present = connection.execute(query).all()
        _require_room(new.students, [row.student_id for row in present])
        in_use = [NUMBERS.validate_json(row.numbers) for row in present]
        numbers = _unused_numbers(design, to.outlines, in_use, len(new.students), key)
        rows = blank_papers(to.id, len(present) + 1, new.students, numbers)
        store.quota.claim(size := size_of(rows, to.outlines))
        # If another request has taken these places in the list meanwhile, the database says so.
        with suppress(IntegrityError), store.engine.begin() as connection:
            connection.execute(update(homework).filter_by(id=to.id).values(size=homework.c.size + size))
            connection.execute(insert(papers), [row | {"own_due_at": as_stored(new.due)} for row in rows])
            return
    raise Refusal("students", "The list is being changed from somewhere else. Try again.", 503)


def _require_room(students: list[Student], ids: list[str | None]) -> None:
    if len(ids) + len(students) > MOST_STUDENTS:
        raise Refusal("students", f"The list would be too long: the limit is {MOST_STUDENTS:,} names.")
    if repeated := set(ids) & {student.id for student in students if student.id}:
        raise Refusal("students", f"The student with the id “{min(map(str, repeated))}” already has a paper.")


def _unused_numbers(
    design: Design, outlines: list[Outline], in_use: list[list[Numbers]], count: int, key: str | None
) -> list[list[Numbers]]:
    """The key may not be the one that seeded the first papers, so any candidate may turn out to be in use."""
    by_problem, deadline = [], monotonic() + MAX_WORK_SECONDS
    for index, used in enumerate(zip(*in_use, strict=True)):
        if outlines[index].is_own:
            by_problem.append([used[0]] * count)
        else:
            _, offered = design.problem(index, len(in_use) + count, key, deadline)
            seen = {_as_printed(numbers) for numbers in used}
            by_problem.append([numbers for numbers in offered if _as_printed(numbers) not in seen][-count:])
    return [list(paper) for paper in zip(*by_problem, strict=True)]


def _as_printed(numbers: Numbers) -> str:
    return json.dumps(numbers.setup, sort_keys=True)
