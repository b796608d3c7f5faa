"""A poll's rounds. Each is opened, voted in and revealed. Nobody is told what is right until the lecturer says so."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from app.base.errors import Refusal
from app.classroom.classes import Classes, Phase
from app.classroom.tables import rounds, votes
from app.lessons.lesson import LessonStep
from app.lessons.stage import Stage

ROUNDS_KEPT = 3
BYTES_FOR_A_ROW = 100


class Answer(NamedTuple):
    value: float | None  # A number, or a choice counted from 0. A task has none.
    boundary: str  # For a task on the plane.
    is_right: bool


Tally = Counter[Answer]


@dataclass(frozen=True)
class Round:
    code: str
    id: int
    number: int
    lesson: str
    kind: str
    choices: int
    phase: Phase
    tally: Tally | None  # Once it has been revealed.

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        tally = None if row.tally is None else Counter({Answer(*one): count for one, count in json.loads(row.tally)})
        return cls(row.code, row.id, row.number, row.lesson, row.kind, row.choices, row.phase, tally)

    def asks(self, step: LessonStep) -> bool:
        """A lecturer's own lesson may have been edited since."""
        return (self.lesson, self.kind, self.choices) == (step.address, step.kind, len(step.choices))


def no_poll() -> Refusal:
    return Refusal("poll", "The class is not being asked anything.", 404)


class Poll:
    def __init__(self, classes: Classes, code: str) -> None:
        self.classes, self.code = classes, code

    def rounds(self) -> list[Round]:
        """Oldest first, and at least one."""
        with self.classes.engine.connect() as connection:
            found = self._rounds(connection)
        if not found:
            raise no_poll()
        return found

    def stage_of(self, asked: Round) -> Stage:
        stage = self.classes.library.stage(asked.lesson)
        if not asked.asks(stage.step):
            raise Refusal("poll", "The question was edited after it was asked. The lecturer must ask it again.", 409)
        return stage

    def tally_of(self, asked: Round) -> Tally:
        """So far, if it is still open."""
        if asked.tally is not None:
            return asked.tally
        with self.classes.engine.connect() as connection:
            return self._count(connection, asked)

    def answers_in(self, asked: Round) -> int:
        if asked.tally is not None:
            return asked.tally.total()
        with self.classes.engine.connect() as connection:
            query = select(func.count()).where(votes.c.code == self.code, votes.c.round == asked.id)
            return connection.execute(query).scalar_one()

    def open(self, key: str | None) -> None:
        """A round on the class's step, unless one is open there. The rounds of any other question are deleted."""
        status = self.classes.led_by(self.code, key)
        step = self.classes.step_at(status)
        if step is None or step.kind is None:
            raise Refusal("run", "There is nothing to ask here. Go to a lesson step with a question or a task.", 409)
        self.classes.come_back(status)  # A student's answer must not stay on the projector.
        with self.classes.changing(self.code) as (connection, row):
            earlier = [one for one in self._rounds(connection) if one.asks(step)]
            if earlier and earlier[-1].phase == "open":
                return
            kept = [one.id for one in earlier[1 - ROUNDS_KEPT :]]
            connection.execute(delete(rounds).where(rounds.c.code == self.code, rounds.c.id.not_in(kept)))
            number = earlier[-1].number + 1 if earlier else 1
            question = {"lesson": step.address, "kind": step.kind, "choices": len(step.choices)}
            new = {"code": self.code, "id": row.revision, "number": number, "phase": "open", "size": BYTES_FOR_A_ROW}
            connection.execute(insert(rounds), question | new)

    def reveal(self, key: str | None) -> None:
        self._move_on(key, "revealed")

    def show_answer(self, key: str | None) -> None:
        self._move_on(key, "answered")

    def end(self, key: str | None) -> None:
        self.classes.led_by(self.code, key)
        with self.classes.changing(self.code) as (connection, _):
            connection.execute(delete(rounds).filter_by(code=self.code))

    def _move_on(self, key: str | None, phase: Phase) -> None:
        """Never back, so a request that comes twice does no harm."""
        self.classes.led_by(self.code, key)
        with self.classes.changing(self.code) as (connection, _):
            if not (found := self._rounds(connection)):
                raise no_poll()
            latest = found[-1]
            change = update(rounds).filter_by(code=self.code, id=latest.id)
            if latest.phase != "answered":
                connection.execute(change.values(phase=phase))
            if latest.tally is None:
                # A vote holds the round's row too. So each has been stored by now, or else will be refused.
                tally = json.dumps(list(self._count(connection, latest).items()))
                connection.execute(change.values(tally=tally, size=rounds.c.size + len(tally)))

    def _rounds(self, connection: Connection) -> list[Round]:
        query = select(rounds).filter_by(code=self.code).order_by(rounds.c.id)
        return [Round.of(row) for row in connection.execute(query)]

    def _count(self, connection: Connection, asked: Round) -> Tally:
        """In the answers' own order, since that of the votes would say whose each is."""
        answer = votes.c.value, votes.c.boundary, votes.c.is_right
        query = select(*answer, func.count()).where(votes.c.code == self.code, votes.c.round == asked.id)
        rows = connection.execute(query.group_by(*answer).order_by(*answer))
        return Counter({Answer(*row[:3]): row[3] for row in rows})
