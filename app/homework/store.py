"""Reading homework, and who may see what. A token opens one paper; the lecturer's key opens them all."""

import base64
import re
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, bindparam, func, select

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
    return Refusal("id", f"There is no {what} at this address. It may have been cut short, replaced or deleted.", 404)


class HomeworkStore:
    def __init__(self, runs: Runs) -> None:
        self.engine, self.quota = runs.store.engine, runs.store.quota

    def set_by(self, homework_id: str, key: str | None) -> Homework:
        found = self.marked_by(homework_id, key)
        if found.is_read_by_assistant:
            raise Refusal("Authorization", "An assistant can mark this homework. Only its lecturer can do this.", 403)
        return found

    def marked_by(self, homework_id: str, key: str | None) -> Homework:
        """For its lecturer or its assistant."""
        row = self._row(homework_id)
        if not key:
            raise Refusal("Authorization", "This takes the lecturer's key, as “Bearer <key>”.", 401)
        if holds_key(row.key_hash, key):
            return Homework.of(row, time.time())
        if row.assistant_key and holds_key(hash_key(row.assistant_key), key):
            return replace(Homework.of(row, time.time()), is_read_by_assistant=True)
        raise Refusal("Authorization", "Only the key that set this homework can open it.", 403)

    def is_set_by(self, it: Homework, key: str | None) -> bool:
        return holds_key(self._row(it.id).key_hash, key)

    def with_class_link(self, homework_id: str) -> Homework:
        """For anyone."""
        row = self._row(homework_id)
        if not row.has_class_link:
            raise Refusal("id", "This homework has no link for the whole class. Ask your lecturer for your own.", 404)
        return Homework.of(row, time.time())

    def afresh(self, it: Homework) -> Homework:
        """After a change."""
        return replace(Homework.of(self._row(it.id), time.time()), is_read_by_assistant=it.is_read_by_assistant)

    def assistant_key(self, of: Homework) -> str | None:
        key: str | None = self._row(of.id).assistant_key
        return key

    def _row(self, homework_id: str) -> Row[Any]:
        if _ID.fullmatch(homework_id):
            with self.engine.connect() as connection:
                if row := connection.execute(select(homework).filter_by(id=homework_id)).first():
                    return row
        raise missing("homework")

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

    def named_paper(self, of: Homework, token_or_number: str) -> Paper:
        """An assistant is given no tokens, since a token would still open its paper after they had left."""
        if re.fullmatch("[0-9]{1,6}", token_or_number):
            return self.papers(of, int(token_or_number), 1)[0]
        return self.paper(of.id, token_or_number)

    def delete(self, it: Homework) -> None:
        pruning.erase(self.engine, HOMEWORK, it.id)

    def of_key(self, key: str) -> tuple[Sequence[object], Sequence[object]]:
        """The homework that it has set, and the papers that it remembers. The latest come first."""
        key_hash, now = hash_key(key), time.time()
        is_closed = homework.c.closed_at.is_not(None) | (homework.c.due_at <= now)
        about = homework.c.id, homework.c.title
        state = homework.c.due_at, is_closed.label("is_closed")
        counts = func.count().label("students"), func.count(papers.c.saved_at).label("started")
        sets = select(*about, *state, *counts).join(papers).where(homework.c.key_hash == key_hash)
        own_state = (
            func.coalesce(papers.c.own_due_at, homework.c.due_at).label("due_at"),
            func.coalesce(papers.c.own_due_at <= now, is_closed).label("is_closed"),
        )
        whose = papers.c.token, papers.c.name, papers.c.is_remembered
        works = select(*about, *own_state, *whose).join_from(homework, papers).where(papers.c.key_hash == key_hash)
        with self.engine.connect() as connection:
            return (
                connection.execute(sets.group_by(homework.c.id).order_by(homework.c.set_at.desc())).all(),
                connection.execute(works.order_by(papers.c.saved_at.desc())).all(),
            )
