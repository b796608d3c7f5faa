"""The roster that is stored with a set of homework, and which of its rows is whose."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from app.base.errors import Refusal
from app.data.tables.wording import fold
from app.homework.class_list import Student
from app.homework.records import ClassListEntry, Homework
from app.homework.roster.reading import Roster, RosterChoices
from app.homework.roster.sheet import Sheet
from app.homework.store import HomeworkStore
from app.homework.tables import homework, papers, rosters


def row_for(roster: Roster, homework_id: str) -> dict[str, Any]:
    choices = roster.decided.model_dump() | {"separator": roster.sheet.separator}
    return {"homework": homework_id, "content": roster.sheet.text.encode(), "choices": json.dumps(choices)}


def keep_newer(connection: Connection, roster: Roster, of: Homework, lines: Mapping[int, int]) -> None:
    """In place of any that is there. `lines` has each student's line, by their paper's number."""
    old_size = select(func.length(rosters.c.content)).filter_by(homework=of.id).scalar_subquery()
    size = homework.c.size + roster.sheet.size - func.coalesce(old_size, 0)
    connection.execute(update(homework).filter_by(id=of.id).values(size=size))
    connection.execute(delete(rosters).filter_by(homework=of.id))
    connection.execute(insert(rosters), row_for(roster, of.id))
    its_papers = update(papers).filter_by(homework=of.id)
    connection.execute(its_papers.values(roster_row=None))
    moving = its_papers.where(papers.c.number == bindparam("paper")).values(roster_row=bindparam("line"))
    connection.execute(moving, [{"paper": number, "line": line} for number, line in lines.items()])


def kept_roster(store: HomeworkStore, of: Homework) -> Roster | None:
    with store.engine.connect() as connection:
        row = connection.execute(select(rosters).filter_by(homework=of.id)).first()
    if row is None:
        return None
    choices = json.loads(row.choices)
    return Roster(Sheet.read(row.content.decode(), choices.pop("separator")), RosterChoices(**choices))


class Arrivals(NamedTuple):
    students: dict[int, Student]  # Those who have no paper yet, by their lines.
    lines: dict[int, int]  # The others' lines, by their papers' numbers. Empty unless this is a newer export.


def arrivals_in(roster: Roster, present: Sequence[ClassListEntry]) -> Arrivals:
    """A table with headings and most of the class in it is a newer export. Any other list is of latecomers alone."""
    listed = roster.students
    if not roster.headings or not present:
        return Arrivals(listed, {})
    lines = lines_of(present, listed)
    if 2 * len(lines) > len(present):
        taken = set(lines.values())
        return Arrivals({line: student for line, student in listed.items() if line not in taken}, lines)
    names = {_key(student.name) for student in listed.values()}
    if 2 * sum(_key(entry.name) in names for entry in present) > max(len(present), 2):
        cause = "These students have papers already, under other ids. Choose the column that holds those ids."
        raise Refusal("roster", cause)
    return Arrivals(listed, {})


def lines_of(entries: Sequence[ClassListEntry], listed: Mapping[int, Student]) -> dict[int, int]:
    """For each paper's number, the line that lists its student: by id, then by address, then by name."""
    waiting = {one.number: Student(name=one.name, id=one.student_id, email=one.email) for one in entries}
    free, found = dict(listed), {}
    for field in ("id", "email", "name"):
        lines = _grouped(free, field)
        for key, numbers in _grouped(waiting, field).items():
            group = [*(waiting[number] for number in numbers), *(free[line] for line in lines[key])]
            # Namesakes go by their order only if nothing else could ever tell them apart.
            if len(numbers) == len(lines[key]) == 1 or not any(one.id or one.email for one in group):
                for number, line in zip(numbers, lines[key], strict=False):
                    if field == "id" or not _are_different(waiting[number], free[line]):
                        found[number] = line
                        del waiting[number], free[line]
    return found


def _key(text: str) -> str:
    """“Byron, Ada” is “Ada Byron”."""
    return " ".join(sorted(fold(text).replace(",", " ").split()))


def _grouped(students: Mapping[int, Student], field: str) -> defaultdict[str, list[int]]:
    groups = defaultdict(list)
    for place, student in students.items():
        if text := getattr(student, field):
            groups[_key(text)].append(place)
    return groups


def _are_different(one: Student, other: Student) -> bool:
    """An address settles it if both have one, since two exports may give different kinds of id."""
    for first, second in ((one.email, other.email), (one.id, other.id)):
        if first and second:
            return _key(first) != _key(second)
    return False
