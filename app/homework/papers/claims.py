"""One link for the whole class. The first browser to give a paper's id has that paper, until it is released."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.homework.records import Homework, Paper
from app.homework.store import HomeworkStore
from app.homework.tables import claims, papers
from app.storage.access import hash_key

_WITH_CLAIMS = papers.outerjoin(claims, (claims.c.homework == papers.c.homework) & (claims.c.number == papers.c.number))
_HOLDER = select(
    *papers.c["number", "token", "name", "saved_at", "own_due_at"], *claims.c["key_hash", "released_at"]
).select_from(_WITH_CLAIMS)


class Holding(NamedTuple):
    """Who has a paper."""

    number: int
    token: str
    name: str
    saved_at: float | None
    own_due_at: float | None
    key_hash: str | None
    released_at: float | None

    @property
    def is_taken(self) -> bool:
        """A paper that has been answered at its present private link has an owner too."""
        return self.key_hash is not None or (self.saved_at or 0) > (self.released_at or 0)


def require_ids(students: Iterable[tuple[str, str | None]]) -> None:
    """Given each one's name and id."""
    for name, student_id in students:
        if not student_id:
            raise Refusal("students", f"One link for the class needs an id for every student, and “{name}” has none.")


def taken(store: HomeworkStore, of: Homework) -> set[int]:
    """The numbers of the papers that the class's link no longer gives to a new browser."""
    if not of.has_class_link:
        return set()
    with store.engine.connect() as connection:
        rows = map(Holding._make, connection.execute(_HOLDER.where(papers.c.homework == of.id)))
        return {row.number for row in rows if row.is_taken}


def _folded(student_id: str) -> str:
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def _number_of(connection: Connection, of: Homework, typed: str) -> int:
    """Capitals, spaces and the zeros that a spreadsheet drops matter only where they tell two ids apart."""
    ids = connection.execute(select(papers.c.number, papers.c.student_id).filter_by(homework=of.id)).all()
    for form in (str.strip, _folded, lambda text: _folded(text).lstrip("0")):
        found: list[int] = [number for number, its in ids if its and form(its) == form(typed)]
        if len(found) == 1:
            return found[0]
    raise Refusal("id", "No student in this class has that id. Check it, or ask your lecturer to add you.", 404)


def claimable(store: HomeworkStore, of: Homework, student_id: str, key: str) -> Holding:
    """The paper with that id, if this key has it or may have it."""
    with store.engine.connect() as connection:
        its_row = (papers.c.homework == of.id) & (papers.c.number == _number_of(connection, of, student_id))
        row = Holding._make(connection.execute(_HOLDER.where(its_row)).one())
    if row.key_hash == hash_key(key):
        return row
    if row.is_taken:
        cause = "Another browser has this paper. Use the paper's own address, or ask your lecturer to release it."
        raise Refusal("id", cause, 409)
    if not row.released_at and of.is_closed_for(row.own_due_at):
        raise Refusal("id", "This homework is closed. Ask your lecturer if you need more time.", 409)
    return row


def claim(store: HomeworkStore, of: Homework, student_id: str, key: str) -> Holding:
    """Of two browsers that ask at once, the database lets one in, and the other is refused when it looks again."""
    while (row := claimable(store, of, student_id, key)).key_hash is None:
        its = {"homework": of.id, "number": row.number}
        taking = update(claims).filter_by(**its, key_hash=None) if row.released_at else insert(claims).values(its)
        with suppress(IntegrityError), store.engine.begin() as connection:
            connection.execute(taking.values(key_hash=hash_key(key)))
    return row


def release(connection: Connection, paper: Paper) -> None:
    its = {"homework": paper.homework.id, "number": paper.entry.number}
    connection.execute(delete(claims).filter_by(**its))
    connection.execute(insert(claims).values(**its, released_at=paper.read_at))
