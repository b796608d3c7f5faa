"""Listing, naming and deleting what a key owns."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, func, null, select, update

from app.base.errors import Refusal
from app.classroom.classes import Classes, ClassPlace, Status
from app.classroom.nicknames import printable
from app.classroom.tables import classes as class_rows
from app.classroom.tables import students
from app.data.builtin import BUILTINS
from app.runs.parts import SETTINGS
from app.runs.run import Run
from app.storage import pruning
from app.storage.access import hash_key
from app.storage.pruning import FROZEN_COPIES, RUNS, Kind
from app.storage.store import FROZEN
from app.storage.tables import runs as run_rows

LONGEST_NAME = 80
_MOST_CLASSES = 100
_LISTED = select(run_rows.c.id, run_rows.c.name, run_rows.c.changed_at)


@dataclass(frozen=True)
class OwnRun:
    place: ClassPlace
    name: str  # Its owner's, or else that of its lesson step or its data.
    changed_at: datetime


@dataclass(frozen=True)
class OwnClass:
    status: Status
    nickname: str | None  # None for its lecturer.
    met_at: datetime


class Belongings:
    def __init__(self, classes: Classes, key: str) -> None:
        self._classes, self._runs, self._engine = classes, classes.runs, classes.engine
        self._key, self._key_hash = key, hash_key(key)

    def run_count(self) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(select(func.count()).where(self._own(RUNS))) or 0

    def runs(self, offset: int = 0, limit: int | None = None, kind: Kind = RUNS) -> list[OwnRun]:
        """The most recently changed first."""
        query = _LISTED.where(self._own(kind)).order_by(run_rows.c.changed_at.desc(), "id")
        with self._engine.connect() as connection:
            rows = connection.execute(query.offset(offset).limit(limit)).all()
        return [self._described(*row) for row in rows]

    def given_name(self, run_id: str) -> str | None:
        """None if the run has none, or is not this key's."""
        with self._engine.connect() as connection:
            row = connection.execute(_LISTED.where(self._own(RUNS), run_rows.c.id == run_id)).first()
        return row.name if row else None

    def rename(self, run_id: str, typed: str, was: str | None = None) -> OwnRun:
        """With `was`, a name that has been given since is not replaced."""
        self._kind_of_own(run_id)
        if len(name := printable(typed)) > LONGEST_NAME:
            raise Refusal("name", f"A name has at most {LONGEST_NAME} characters.")
        renaming = update(run_rows).where(run_rows.c.id == run_id).values(name=name or None)
        if was is not None:
            renaming = renaming.where(run_rows.c.name.is_(None) | (run_rows.c.name == printable(was)))
        with self._engine.begin() as connection:
            connection.execute(renaming)
            row = connection.execute(_LISTED.where(run_rows.c.id == run_id)).first()
        if row is None:
            raise Refusal("id", "This run has just been deleted.", 404)
        if (row.name or "") != name:
            wanted = f"named “{name}”" if name else "left without a name"
            raise Refusal("was", f"This run has been named “{row.name}” somewhere else, so it was not {wanted}.", 409)
        return self._described(*row)

    def delete(self, run_id: str) -> None:
        kind = self._kind_of_own(run_id)
        self._classes.move_off(run_id)
        pruning.erase(self._engine, kind, run_id)

    def classes(self) -> list[OwnClass]:
        """The one that met last comes first."""
        met = select(class_rows.c.code, class_rows.c.led_at)
        led = met.add_columns(null().label("nickname")).where(class_rows.c.key_hash == self._key_hash)
        joined = met.add_columns(students.c.nickname).join(students, students.c.code == class_rows.c.code)
        with self._engine.connect() as connection:
            rows = [*connection.execute(led), *connection.execute(joined.where(students.c.key_hash == self._key_hash))]
        rows.sort(key=lambda row: -row.led_at)
        return [
            OwnClass(self._classes.status(row.code), row.nickname, datetime.fromtimestamp(row.led_at, UTC))
            for row in rows[:_MOST_CLASSES]
        ]

    def _own(self, kind: Kind) -> ColumnElement[bool]:
        return kind.rows & (run_rows.c.key_hash == self._key_hash)

    def _kind_of_own(self, run_id: str) -> Kind:
        """Refuses a run that is not this key's."""
        if self._runs.load(run_id).key_hash == FROZEN:
            with self._engine.connect() as connection:
                if connection.execute(_LISTED.where(self._own(FROZEN_COPIES), run_rows.c.id == run_id)).first():
                    return FROZEN_COPIES
        self._runs.owned(run_id, self._key)
        return RUNS

    def _described(self, run_id: str, name: str | None, changed_at: float) -> OwnRun:
        def describe(run: Run) -> OwnRun:
            place = ClassPlace(run.id, self._classes.library.step_of(run))
            data = run.parts.get(SETTINGS, run.timeline.now.settings).data.name
            title = place.step.title if place.step else BUILTINS[data].title if data else "Own points"
            return OwnRun(place, name or title, datetime.fromtimestamp(changed_at, UTC))

        return self._runs.read(run_id, describe)
