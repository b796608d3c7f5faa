"""Where a class is. Anyone with its code sees that; only its key moves it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from cachetools import TTLCache
from sqlalchemy import Connection, Row, Text, bindparam, cast, func, insert, select, update

from app.base.errors import Refusal
from app.classroom.codes import new_code, no_such_class
from app.classroom.tables import CLASSES, classes, rounds, students
from app.lessons.lesson import LessonStep
from app.lessons.library import Library
from app.runs.view import Page
from app.storage import pruning
from app.storage.access import START, Runs, hash_key, holds_key
from app.storage.tables import runs as run_rows

BYTES_FOR_A_PERSON = 400
# However many follow a class, a worker asks the database about it only this often.
_FRESH_SECONDS = 0.2
_THIS_CLASS = classes.c.code == bindparam("class_code")
_THEIRS = students.c.code == classes.c.code
_LATEST_ROUND = select(func.max(rounds.c.id)).where(rounds.c.code == classes.c.code).correlate(classes)
_WITH_ITS_POLL = classes.outerjoin(
    rounds, (rounds.c.code == classes.c.code) & (rounds.c.id == _LATEST_ROUND.scalar_subquery())
)
_STATUS = (
    select(
        classes,
        rounds.c.id.label("round"),
        rounds.c.lesson.label("asked"),
        rounds.c.phase,
        select(func.aggregate_strings(cast(students.c.id, Text), " "))
        .where(_THEIRS)
        .scalar_subquery()
        .label("members"),
        select(students.c.nickname)
        .where(_THEIRS, students.c.id == classes.c.guest)
        .scalar_subquery()
        .label("nickname"),
        select(run_rows.c.id).where(run_rows.c.id == classes.c.run).exists().label("is_stored"),
    )
    .select_from(_WITH_ITS_POLL)
    .where(_THIS_CLASS)
)
_TAKE_TURN = update(classes).where(_THIS_CLASS).values(revision=classes.c.revision + 1)
_HEAD_COUNT = select(func.count()).where(students.c.code == bindparam("class_code"))
_NO_GUEST = {"guest": None, "guest_run": None, "back_run": None, "back_lesson": None}

# Of a poll's round: taking votes, showing its tally, and showing which answer is right as well.
Phase = Literal["open", "revealed", "answered"]


class LatestRound(NamedTuple):
    id: int
    lesson: str
    phase: Phase


@dataclass(frozen=True)
class ClassPlace:
    """A run, on the playground or on a lesson step's page."""

    run: str
    step: LessonStep | None = None

    @property
    def lesson(self) -> str | None:
        return self.step.address if self.step else None

    @property
    def path(self) -> str:
        run = quote(self.run)
        return f"/lessons/{quote(self.step.address)}?run={run}" if self.step else f"/runs/{run}"


@dataclass(frozen=True)
class Status:
    code: str
    key_hash: str
    revision: int
    members: frozenset[int]
    place: ClassPlace
    guest: int | None  # The student whose work is on the projector.
    guest_name: str | None
    back: ClassPlace | None  # Where the lecturer was before that.
    is_guests_run: bool  # False once the lecturer has carried on from it in a copy.
    poll: LatestRound | None

    def poll_at(self, lesson: str | None) -> LatestRound | None:
        """A poll waits, unseen, while the class is at another step."""
        return self.poll if self.poll and self.poll.lesson == lesson else None

    @property
    def shown_student(self) -> int | None:
        return self.guest if self.is_guests_run else None

    def has_lost(self, student: int) -> bool:
        """A student's id is the revision at which they joined, so a status from before then cannot say."""
        return student <= self.revision and student not in self.members

    def require(self, key: str | None) -> None:
        if not key:
            raise Refusal("Authorization", "This takes the lecturer's key, as “Bearer <key>”.", 401)
        if not holds_key(self.key_hash, key):
            raise Refusal("Authorization", "Only the lecturer who started this class may do that.", 403)


class Classes:
    def __init__(self, runs: Runs, library: Library) -> None:
        self.runs, self.library, self.engine = runs, library, runs.store.engine
        self._recent: TTLCache[str, Status] = TTLCache(1024, _FRESH_SECONDS)
        self._lock = Lock()

    def recent(self, code: str) -> Status | None:
        """What `status` found a moment ago, if it did. This never waits."""
        with self._lock:
            return self._recent.get(code)

    def status(self, code: str) -> Status:
        with self.engine.connect() as connection:
            row = connection.execute(_STATUS, {"class_code": code}).first()
        if row is None:
            raise no_such_class()
        # Ids of runs that are not stored have a dot. One without, and with no row, has been pruned.
        place = self._stored_place(row.run, row.lesson) if row.is_stored or "." in row.run else ClassPlace(START)
        back = self._stored_place(row.back_run, row.back_lesson) if row.back_run else None
        members, is_guests_run = frozenset(map(int, (row.members or "").split())), row.guest_run == place.run
        poll = LatestRound(row.round, row.asked, row.phase) if row.round else None
        status = Status(
            code, row.key_hash, row.revision, members, place, row.guest, row.nickname, back, is_guests_run, poll
        )
        with self._lock:
            self._recent[code] = status
        return status

    def led_by(self, code: str, key: str | None) -> Status:
        status = self.status(code)
        status.require(key)
        return status

    def place_of(self, run_id: str, page: Page | None = None) -> ClassPlace:
        """With no page named, a run that belongs to a lesson step is shown on that step's."""
        step = self.library.step_of(self.runs.load(run_id))
        if page == "lesson" and step is None:
            raise Refusal("page", "This run belongs to no lesson on this server.")
        return ClassPlace(run_id, None if page == "playground" else step)

    def step_at(self, status: Status) -> LessonStep | None:
        """The lesson step that the lecturer is at. Showing a student's work does not change it."""
        place = status.back or status.place
        try:
            return place.step or self.place_of(place.run).step
        except Refusal:  # The run has been pruned.
            return None

    def start(self, key: str, run_id: str, page: Page | None = None) -> Status:
        place, code = self.place_of(run_id, page), new_code()
        self.runs.store.quota.claim(BYTES_FOR_A_PERSON)
        row = {
            "code": code,
            "key_hash": hash_key(key),
            "revision": 1,
            "led_at": time.time(),
            "size": BYTES_FOR_A_PERSON,
        }
        with self.engine.begin() as connection:
            connection.execute(insert(classes), row | {"run": place.run, "lesson": place.lesson})
        return self.status(code)

    def move(self, code: str, key: str | None, run_id: str, page: Page | None = None) -> Status:
        """A student's work is always shown as theirs. The way back stays open while the lecturer is in a copy of it."""
        status = self.led_by(code, key)
        place = self.place_of(run_id, page)
        with self.engine.connect() as connection:
            parent = connection.scalar(select(run_rows.c.parent).where(run_rows.c.id == run_id))
            owners = select(students.c.id).join(run_rows, run_rows.c.key_hash == students.c.key_hash)
            student = connection.scalar(owners.where(students.c.code == code, run_rows.c.id == run_id))
        if student is not None:
            return self.show_guest(status, student, place)
        return self._go(code, place, {} if status.place.run in (run_id, parent) else _NO_GUEST)

    def show_guest(self, status: Status, student: int, place: ClassPlace) -> Status:
        back = status.back or status.place
        guest = {"guest": student, "guest_run": place.run, "back_run": back.run, "back_lesson": back.lesson}
        return self._go(status.code, place, guest)

    def come_back(self, status: Status) -> Status:
        return self._go(status.code, status.back, _NO_GUEST) if status.back else status

    def move_off(self, run_id: str) -> None:
        """Before a run is deleted."""
        with self.engine.connect() as connection:
            codes = list(connection.scalars(select(classes.c.code).where(classes.c.run == run_id)))
        for code in codes:
            self._go(code, self.status(code).back or ClassPlace(START), _NO_GUEST)

    def end(self, code: str, key: str | None) -> None:
        """Nicknames go with it. The students' runs stay, with nothing left to say whose they were."""
        self.led_by(code, key)
        pruning.erase(self.engine, CLASSES, code)
        self._forget(code)

    @contextmanager
    def changing(self, code: str) -> Iterator[tuple[Connection, Row[Any]]]:
        """A transaction that holds the class's row, so that changes to one class take turns across workers."""
        with self.engine.begin() as connection:
            connection.execute(_TAKE_TURN, {"class_code": code})
            row = connection.execute(select(classes).where(_THIS_CLASS), {"class_code": code}).first()
            if row is None:
                raise no_such_class()
            yield connection, row
            size = BYTES_FOR_A_PERSON * (1 + connection.execute(_HEAD_COUNT, {"class_code": code}).scalar_one())
            if size != row.size:
                connection.execute(update(classes).where(classes.c.code == code).values(size=size))
        self._forget(code)
        if size < row.size:  # Someone has left, and their nickname must too.
            pruning.clear_traces(self.engine, CLASSES)

    def _forget(self, code: str) -> None:
        with self._lock:
            self._recent.pop(code, None)

    def _go(self, code: str, place: ClassPlace, guest: dict[str, Any]) -> Status:
        with self.changing(code) as (connection, _):
            values = {"run": place.run, "lesson": place.lesson, "led_at": time.time()} | guest
            connection.execute(update(classes).where(classes.c.code == code).values(values))
        return self.status(code)

    def _stored_place(self, run_id: str, lesson: str | None) -> ClassPlace:
        try:
            return ClassPlace(run_id, self.library.stage(lesson).step if lesson else None)
        except Refusal:  # The server has been started again without that lesson.
            return ClassPlace(START if "." in run_id else run_id)
