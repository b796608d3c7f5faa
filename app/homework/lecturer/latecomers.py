"""Papers for students who join after the homework was set. The others' papers stay as they are."""

import json
from contextlib import suppress
from time import monotonic

from pydantic import Field
from sqlalchemy import insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.homework.class_list import MOST_STUDENTS, Student
from app.homework.lecturer.stored_design import design_of
from app.homework.papers.claims import require_ids
from app.homework.problems.design import Design
from app.homework.problems.problem import Numbers, Outline
from app.homework.records import NUMBERS, Homework
from app.homework.roster.keeping import Arrivals, arrivals_in, keep_newer, kept_roster
from app.homework.roster.listing import Listing
from app.homework.setting import blank_papers, size_of
from app.homework.store import HomeworkStore
from app.homework.tables import homework, papers
from app.homework.terms import Due, as_stored

_MOST_ATTEMPTS = 5


class Latecomers(Listing):
    """Give `students`, or a `roster`. A newer export of the whole class takes the place of the stored one."""

    due: Due | None = Field(None, description="Their own due time, if they are not to have the class's.")


def add(store: HomeworkStore, to: Homework, new: Latecomers, key: str | None) -> range:
    """Gives the numbers of the new papers."""
    roster, design = new.read_roster(kept_roster(store, to)), design_of(store, to)
    for _ in range(_MOST_ATTEMPTS):
        with store.engine.connect() as connection:
            query = select(papers.c.student_id, papers.c.numbers).filter_by(homework=to.id).order_by(papers.c.number)
            present = connection.execute(query).all()
        arrivals = arrivals_in(roster, store.entries(to)) if roster else Arrivals(dict(enumerate(new.students)), {})
        students, first = list(arrivals.students.values()), len(present) + 1
        if to.has_class_link:
            require_ids((student.name, student.id) for student in students)
        _require_room(students, [row.student_id for row in present])
        in_use, rows = [NUMBERS.validate_json(row.numbers) for row in present], []
        if students:
            rows = blank_papers(
                to.id, first, students, _unused_numbers(design, to.outlines, in_use, len(students), key)
            )
        store.quota.claim((size := size_of(rows, to.outlines)) + (roster.sheet.size if roster else 0))
        # If another request has taken these places in the list meanwhile, the database says so.
        with suppress(IntegrityError), store.engine.begin() as connection:
            connection.execute(update(homework).filter_by(id=to.id).values(size=homework.c.size + size))
            if rows:
                connection.execute(insert(papers), [row | {"own_due_at": as_stored(new.due)} for row in rows])
            if roster and arrivals.lines:
                keep_newer(connection, roster, to, arrivals.lines | dict(enumerate(arrivals.students, first)))
            return range(first, first + len(students))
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
            _, offered = design.drawn(index, len(in_use) + count, key, deadline)
            seen = {_as_printed(numbers) for numbers in used}
            by_problem.append([numbers for numbers in offered if _as_printed(numbers) not in seen][-count:])
    return [list(paper) for paper in zip(*by_problem, strict=True)]


def _as_printed(numbers: Numbers) -> str:
    return json.dumps(numbers.setup, sort_keys=True)
