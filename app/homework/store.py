"""Reading homework, and who may see what. A token opens one paper; the lecturer's key opens them all."""

import base64
import re
import secrets
import time
from collections.abc import Sequence

from sqlalchemy import bindparam, func, select, update

from app.base.errors import Refusal
from app.homework.records import ClassListEntry, Homework, Paper
from app.homework.tables import HOMEWORK, homework, papers
from app.storage import pruning
from app.storage.access import Runs, hash_key, holds_key

_ID = re.compile(r"[a-z2-7]{24}")

# Built once, because every pause in a student's typing runs them.
_NOT_OF_A_PAPER = ("key_hash", "assistant_key", "design")
_PAPER = select(*(one for one in (*homework.c, *papers.c) if one.name not in _NOT_OF_A_PAPER)).join_from(
    homework, papers
)
_BY_TOKEN = _PAPER.where(papers.c.token == bindparam("paper"), homework.c.id == bindparam("of"))
_NOT_OF_AN_ENTRY = ("numbers", "answers", "cell_histories", "checks")
_ENTRY = select(*(column for column in papers.c if column.name not in _NOT_OF_AN_ENTRY))


def new_id() -> str:
    """Small letters and digits, which no mail program breaks and no spreadsheet takes for a formula."""
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()


def missing(what: str) -> Refusal:
    return Refusal("id", f"There is no {what} at this address. It may have been cut short, or deleted.", 404)


class HomeworkStore:
    def __init__(self, runs: Runs) -> None:
        self.engine, self.quota = runs.store.engine, runs.store.quota

    def set_by(self, homework_id: str, key: str | None) -> Homework:
        with self.engine.connect() as connection:
            query = select(homework).where(homework.c.id == homework_id)
            row = connection.execute(query).first() if _ID.fullmatch(homework_id) else None
        if row is None:
            raise missing("homework")
        if not key:
            raise Refusal("Authorization", "This takes the lecturer's key, as “Bearer <key>”.", 401)
        if not holds_key(row.key_hash, key):
            raise Refusal("Authorization", "Only the key that set this homework can open it.", 403)
        return Homework.of(row, time.time())

    def entries(self, of: Homework) -> list[ClassListEntry]:
        with self.engine.connect() as connection:
            rows = connection.execute(_ENTRY.where(papers.c.homework == of.id).order_by(papers.c.number))
            return [ClassListEntry.of(row, of) for row in rows]

    def papers(self, of: Homework, first: int, count: int) -> list[Paper]:
        query = _PAPER.where(homework.c.id == of.id, papers.c.number.between(first, first + count - 1))
        with self.engine.connect() as connection:
            found = [Paper(row, of.read_at) for row in connection.execute(query.order_by(papers.c.number))]
        if not found:
            raise missing("paper")
        return found

    def count(self, of: Homework) -> int:
        with self.engine.connect() as connection:
            return connection.scalar(select(func.count()).where(papers.c.homework == of.id)) or 0

    def paper(self, homework_id: str, token: str) -> Paper:
        if _ID.fullmatch(homework_id) and _ID.fullmatch(token):
            with self.engine.connect() as connection:
                if row := connection.execute(_BY_TOKEN, {"paper": token, "of": homework_id}).first():
                    return Paper(row, time.time())
        raise missing("paper")

    def close(self, it: Homework) -> None:
        closing = update(homework).where(homework.c.id == it.id, homework.c.closed_at.is_(None))
        with self.engine.begin() as connection:
            connection.execute(closing.values(closed_at=time.time()))

    def delete(self, it: Homework) -> None:
        pruning.erase(self.engine, HOMEWORK, it.id)

    def of_key(self, key: str) -> tuple[Sequence[object], Sequence[object]]:
        """The homework that it has set, and the papers that it remembers. The latest come first."""
        about, key_hash = (homework.c.id, homework.c.title, homework.c.closed_at), hash_key(key)
        counts = func.count().label("students"), func.count(papers.c.saved_at).label("started")
        sets = select(*about, *counts).join(papers).where(homework.c.key_hash == key_hash).group_by(homework.c.id)
        whose = papers.c.token, papers.c.name, papers.c.is_remembered
        works = select(*about, *whose).join(papers).where(papers.c.key_hash == key_hash)
        with self.engine.connect() as connection:
            return (
                connection.execute(sets.order_by(homework.c.set_at.desc())).all(),
                connection.execute(works.order_by(papers.c.saved_at.desc())).all(),
            )
