"""Who is in a class. A student is a nickname, the hash of a key, and the copies made with that key."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.classroom.classes import BYTES_FOR_A_PERSON, Classes
from app.classroom.nicknames import likeness, read_nickname
from app.classroom.tables import attempts, students
from app.storage.access import hash_key, holds_key

MOST_STUDENTS = 1000


@dataclass(frozen=True)
class Attendee:
    id: int
    nickname: str
    run: str | None  # Their latest copy.


def not_in_class() -> Refusal:
    return Refusal("student", "There is no such student in this class.", 404)


class Roster:
    def __init__(self, classes: Classes) -> None:
        self._classes, self._runs, self._engine = classes, classes.runs, classes.engine

    def join(self, code: str, key: str, typed: str) -> Attendee:
        """Joining again with the same key changes the nickname and keeps the work."""
        if holds_key(self._classes.status(code).key_hash, key):
            cause = "You are this class's lecturer. To see it as a student does, join from a private window."
            raise Refusal("Authorization", cause, 409)
        nickname, key_hash = read_nickname(typed), hash_key(key)
        self._runs.store.quota.claim(BYTES_FOR_A_PERSON)
        with self._classes.changing(code) as (connection, row):
            everyone = connection.execute(select(students).where(students.c.code == code)).all()
            known = next((one for one in everyone if one.key_hash == key_hash), None)
            if likeness(nickname) in {likeness(one.nickname) for one in everyone if one is not known}:
                raise Refusal("nickname", "Someone in this class has that nickname already. Choose another.", 409)
            if known:
                this_one = (students.c.code == code) & (students.c.id == known.id)
                connection.execute(update(students).where(this_one).values(nickname=nickname))
                return Attendee(known.id, nickname, known.run_id)
            if len(everyone) >= MOST_STUDENTS:
                raise Refusal("code", f"This class is full: the limit is {MOST_STUDENTS:,} students.", 409)
            connection.execute(
                insert(students).values(code=code, id=row.revision, key_hash=key_hash, nickname=nickname)
            )
        return Attendee(row.revision, nickname, None)

    def student(self, code: str, key: str | None) -> Attendee:
        if not key:
            raise Refusal("Authorization", "This takes the key that you joined with, as “Bearer <key>”.", 401)
        with self._engine.connect() as connection:
            query = select(students).where(students.c.code == code, students.c.key_hash == hash_key(key))
            row = connection.execute(query).first()
        if row is None:
            self._classes.status(code)
            raise Refusal("Authorization", "You are not in this class. Join it with its code.", 403)
        return Attendee(row.id, row.nickname, row.run_id)

    def unless_lecturer(self, code: str, key: str | None) -> Attendee | None:
        """The student who has this key, or None for the lecturer. Anyone else is refused."""
        return None if holds_key(self._classes.status(code).key_hash, key) else self.student(code, key)

    def work_on(self, code: str, key: str | None, run_id: str, run_key: str | None = None) -> Attendee:
        """Put one of the student's own runs on the wall."""
        student, run = self.student(code, key), self._runs.load(run_id)
        if not holds_key(run.key_hash, run_key or key):
            raise Refusal("run", "Only a run of your own can go on the wall. Copy this one first.", 403)
        step = self._classes.library.step_of(run)
        attempt = {"code": code, "student": student.id, "lesson": step and step.address}
        solved_before = bool(step) and self._has_solved(attempt, besides=run_id)
        try:
            with self._engine.begin() as connection:
                connection.execute(update(students).filter_by(code=code, id=student.id).values(run_id=run_id))
                if step:
                    connection.execute(delete(attempts).filter_by(**attempt))
                    connection.execute(insert(attempts), attempt | {"run_id": run_id, "solved_before": solved_before})
        except IntegrityError:  # They were removed, or the class ended, in the meantime.
            raise not_in_class() from None
        return Attendee(student.id, student.nickname, run_id)

    def remove(self, code: str, key: str | None, student: int) -> None:
        """The lecturer may remove anyone, and students themselves. Their work leaves the projector with them."""
        status = self._classes.status(code)
        if not holds_key(status.key_hash, key) and self.student(code, key).id != student:
            status.require(key)
        with self._classes.changing(code) as (connection, _):
            if not connection.execute(delete(students).filter_by(code=code, id=student)).rowcount:
                raise not_in_class()
        if (status := self._classes.status(code)).shown_student == student:
            self._classes.come_back(status)

    def _has_solved(self, attempt: dict[str, object], besides: str) -> bool:
        """Going back to the class and touching the figure again must not cost a student their tick."""
        with self._engine.connect() as connection:
            row = connection.execute(select(attempts).filter_by(**attempt)).first()
        if row is None or row.solved_before or row.run_id == besides:
            return bool(row and row.solved_before)
        return self._runs.read(row.run_id, self._classes.library.has_tick)
