"""What the lecturer sees of each student. There is no way to a `Wall` but with the class's key."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from threading import Lock
from time import monotonic
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import func, select

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.classroom.classes import Classes, LatestRound, Status
from app.classroom.roster import not_in_class
from app.classroom.tables import attempts, students, votes
from app.lessons.lesson import LessonStep
from app.runs.run import Run
from app.storage.tables import runs as run_rows


class Seat(NamedTuple):
    student: int
    nickname: str
    run: str | None  # Their copy of the present step if they have one, and otherwise their latest.
    revision: int | None
    solved_before: bool
    voted_right: bool | None  # None if they have no vote in a poll on the present step.


# By run, revision and step, which together never change their meaning.
_verdicts: LRUCache[tuple[str, int, LessonStep], bool] = LRUCache(8192)
_lock = Lock()


class Wall:
    def __init__(self, classes: Classes, code: str, key: str | None) -> None:
        self.classes = classes
        self.status = classes.led_by(code, key)

    @cached_property
    def step(self) -> LessonStep | None:
        return self.classes.step_at(self.status)

    @property
    def poll(self) -> LatestRound | None:
        return self.status.poll_at(self.step.address if self.step else None)

    @property
    def is_withheld(self) -> bool:
        """A poll's answer has not been shown, so neither are the students' answers, pictures or ticks."""
        return self.poll is not None and self.poll.phase != "answered"

    @property
    def has_task(self) -> bool:
        return bool(self.step and self.step.kind)

    @cached_property
    def seats(self) -> list[Seat]:
        """In the order of joining."""
        of_this_step = (
            (attempts.c.code == students.c.code)
            & (attempts.c.student == students.c.id)
            & (attempts.c.lesson == (self.step.address if self.step else ""))
        )
        of_this_round = (
            (votes.c.code == students.c.code)
            & (votes.c.student == students.c.id)
            & (votes.c.round == (self.poll.id if self.poll else 0))
        )
        shown = run_rows.c.id == func.coalesce(attempts.c.run_id, students.c.run_id)
        query = (
            select(students.c.id, students.c.nickname, run_rows.c.id, run_rows.c.revision, attempts.c.solved_before)
            .add_columns(votes.c.is_right)
            .select_from(students.outerjoin(attempts, of_this_step).outerjoin(run_rows, shown))
            .outerjoin(votes, of_this_round)
            .where(students.c.code == self.status.code)
            .order_by(students.c.id)
        )
        with self.classes.engine.connect() as connection:
            return [Seat._make([*row[:4], bool(row[4]), row[5]]) for row in connection.execute(query)]

    def has_solved(self, seat: Seat) -> bool | None:
        """None when the class has no task, or must not be told yet."""
        if not self.step or not self.has_task or self.is_withheld:
            return None
        if seat.voted_right:
            return True
        if seat.solved_before or seat.run is None or seat.revision is None:
            return seat.solved_before
        with _lock:
            verdict = _verdicts.get((seat.run, seat.revision, self.step))
        return self.classes.runs.read(seat.run, partial(self._judge, self.step)) if verdict is None else verdict

    def _judge(self, step: LessonStep, run: Run) -> bool:
        library = self.classes.library
        verdict = library.step_of(run) is step and library.has_tick(run)
        with _lock:
            _verdicts[run.id, run.revision, step] = verdict
        return verdict

    def project(self, student: int) -> Status:
        """Put a student's work on the projector, and so before everyone who follows."""
        seat = next((seat for seat in self.seats if seat.student == student), None)
        if seat is None:
            raise not_in_class()
        if self.is_withheld:
            raise Refusal("poll", "A student's work could give the poll's answer away. Show the answer first.", 409)
        if seat.run is None:
            raise Refusal("student", "This student has no copy of their own yet.", 409)
        return self.classes.show_guest(self.status, student, self.classes.place_of(seat.run))


def in_time(seats: Iterable[Seat], seconds: float) -> Iterator[Seat]:
    """As many as there is time to work on, and at least one."""
    deadline = monotonic() + seconds
    for seat in seats:
        yield seat
        offload.restart_if_slow()
        if has_passed(deadline):
            return
