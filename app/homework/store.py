"""Homework in the database, and who may see what. A token opens one paper; the lecturer's key opens them all."""

import base64
import json
import re
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Row, bindparam, func, insert, select, update

from app.base.errors import Refusal
from app.homework.class_list import Student
from app.homework.marking import Marked
from app.homework.problem import Numbers, Outline, Problem
from app.homework.tables import HOMEWORK, homework, papers
from app.storage import pruning
from app.storage.access import Runs, hash_key, holds_key

Feedback = Literal["at_once", "after_close"]
_ID = re.compile(r"[a-z2-7]{24}")
_OUTLINES, _NUMBERS, _MARKED = TypeAdapter(list[Outline]), TypeAdapter(list[Numbers]), TypeAdapter(list[Marked])

# Built once, because every pause in a student's typing runs them.
_PAPER = select(homework, *(column for column in papers.c if column.name != "key_hash")).join_from(homework, papers)
_BY_TOKEN = _PAPER.where(papers.c.token == bindparam("paper"), homework.c.id == bindparam("of"))


@dataclass(frozen=True, eq=False)
class Homework:
    id: str
    title: str
    seed: int
    feedback: Feedback
    is_closed: bool
    outlines: list[Outline]

    @property
    def out_of(self) -> int:
        return sum(len(outline.cells) for outline in self.outlines)

    @property
    def shows_marks(self) -> bool:
        return self.is_closed or self.feedback == "at_once"


class ClassListEntry(NamedTuple):
    """A line of the class list."""

    number: int
    token: str
    name: str
    student_id: str | None
    email: str | None
    has_started: bool
    marked: list[Marked]

    @property
    def score(self) -> int:
        return sum(problem.score for problem in self.marked)

    @property
    def filled(self) -> int:
        return sum(len(problem.marks) for problem in self.marked)


@dataclass(frozen=True, eq=False)
class Paper:
    row: Row[Any]

    @cached_property
    def homework(self) -> Homework:
        return _homework(self.row)

    @cached_property
    def entry(self) -> ClassListEntry:
        return _entry(self.row)

    @cached_property
    def answers(self) -> dict[str, str]:
        return dict(json.loads(self.row.answers))

    @cached_property
    def problems(self) -> list[Problem]:
        return _problems(self.row.outlines, self.row.numbers)


@lru_cache(maxsize=32)
def _outlines(stored: str) -> list[Outline]:
    return _OUTLINES.validate_json(stored)


@lru_cache(maxsize=400)
def _problems(outlines: str, numbers: str) -> list[Problem]:
    return [Problem(*pair) for pair in zip(_outlines(outlines), _NUMBERS.validate_json(numbers), strict=True)]


def _homework(row: Row[Any]) -> Homework:
    is_closed = row.closed_at is not None
    return Homework(row.id, row.title, row.seed, row.feedback, is_closed, _outlines(row.outlines))


def _entry(row: Row[Any]) -> ClassListEntry:
    has_started, marked = row.saved_at is not None, _MARKED.validate_json(row.marked)
    return ClassListEntry(row.number, row.token, row.name, row.student_id, row.email, has_started, marked)


def _new_id() -> str:
    """Small letters and digits, which no mail program breaks and no spreadsheet takes for a formula."""
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()


def _missing(what: str) -> Refusal:
    return Refusal("id", f"There is no {what} at this address. It may have been cut short, or deleted.", 404)


class HomeworkStore:
    def __init__(self, runs: Runs) -> None:
        self._runs, self._engine = runs, runs.store.engine

    def create(
        self,
        key: str,
        title: str,
        seed: int,
        feedback: Feedback,
        outlines: list[Outline],
        students: Sequence[tuple[Student, list[Numbers]]],
    ) -> str:
        homework_id, unmarked = _new_id(), _MARKED.dump_json([Marked() for _ in outlines]).decode()
        rows: list[dict[str, Any]] = [
            {"token": _new_id(), "homework": homework_id, "number": number, "revision": 0}
            | {"name": student.name, "student_id": student.id, "email": student.email}
            | {"answers": "{}", "marked": unmarked, "numbers": _NUMBERS.dump_json(numbers).decode()}
            for number, (student, numbers) in enumerate(students, 1)
        ]
        stored = _OUTLINES.dump_json(outlines).decode()
        # With room for the answers and marks, so that a full server never refuses a student who is half-way.
        size = sum(len(row["numbers"]) + len(stored) // 2 for row in rows)
        self._runs.store.quota.claim(size)
        row = {"id": homework_id, "key_hash": hash_key(key), "size": size, "set_at": time.time()}
        with self._engine.begin() as connection:
            connection.execute(
                insert(homework).values(title=title, seed=seed, feedback=feedback, outlines=stored, **row)
            )
            connection.execute(insert(papers), rows)
        return homework_id

    def set_by(self, homework_id: str, key: str | None) -> Homework:
        with self._engine.connect() as connection:
            query = select(homework).where(homework.c.id == homework_id)
            row = connection.execute(query).first() if _ID.fullmatch(homework_id) else None
        if row is None:
            raise _missing("homework")
        if not key:
            raise Refusal("Authorization", "This takes the lecturer's key, as “Bearer <key>”.", 401)
        if not holds_key(row.key_hash, key):
            raise Refusal("Authorization", "Only the key that set this homework can open it.", 403)
        return _homework(row)

    def entries(self, of: Homework) -> list[ClassListEntry]:
        columns = [column for column in papers.c if column.name not in ("numbers", "answers", "cell_histories")]
        with self._engine.connect() as connection:
            rows = connection.execute(select(*columns).where(papers.c.homework == of.id).order_by(papers.c.number))
            return [_entry(row) for row in rows]

    def papers(self, of: Homework, first: int, count: int) -> list[Paper]:
        query = _PAPER.where(homework.c.id == of.id, papers.c.number.between(first, first + count - 1))
        with self._engine.connect() as connection:
            found = [Paper(row) for row in connection.execute(query.order_by(papers.c.number))]
        if not found:
            raise _missing("paper")
        return found

    def count(self, of: Homework) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(select(func.count()).where(papers.c.homework == of.id)) or 0

    def paper(self, homework_id: str, token: str) -> Paper:
        if _ID.fullmatch(homework_id) and _ID.fullmatch(token):
            with self._engine.connect() as connection:
                if row := connection.execute(_BY_TOKEN, {"paper": token, "of": homework_id}).first():
                    return Paper(row)
        raise _missing("paper")

    def close(self, it: Homework) -> None:
        closing = update(homework).where(homework.c.id == it.id, homework.c.closed_at.is_(None))
        with self._engine.begin() as connection:
            connection.execute(closing.values(closed_at=time.time()))

    def delete(self, it: Homework) -> None:
        pruning.erase(self._engine, HOMEWORK, it.id)

    def of_key(self, key: str) -> tuple[Sequence[object], Sequence[object]]:
        """The homework that it has set, and the papers that it remembers. The latest come first."""
        about, key_hash = (homework.c.id, homework.c.title, homework.c.closed_at), hash_key(key)
        counts = func.count().label("students"), func.count(papers.c.saved_at).label("started")
        sets = select(*about, *counts).join(papers).where(homework.c.key_hash == key_hash).group_by(homework.c.id)
        whose = papers.c.token, papers.c.name, papers.c.is_remembered
        works = select(*about, *whose).join(papers).where(papers.c.key_hash == key_hash)
        with self._engine.connect() as connection:
            return (
                connection.execute(sets.order_by(homework.c.set_at.desc())).all(),
                connection.execute(works.order_by(papers.c.saved_at.desc())).all(),
            )
