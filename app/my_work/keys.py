"""Going back to a key that was saved, on another machine or after the browser has forgotten it."""

from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, Table, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.classroom.classes import Classes
from app.classroom.tables import students
from app.my_work.belongings import Belongings
from app.storage.access import hash_key
from app.storage.tables import metadata, restored_keys

_MOST_RUNS_READ = 500


@dataclass(frozen=True)
class KeyStanding:
    """What a browser must know before it lets go of its key."""

    owns_anything: bool
    was_restored: bool


@dataclass(frozen=True)
class Bookmarks:
    """What a browser keeps beside its key, found again from the key's runs."""

    run: str | None  # The latest on the playground.
    steps: dict[str, str]  # The latest copy of each lesson step.
    solved: list[str]


def _owned_tables() -> list[Table]:
    return [table for table in metadata.sorted_tables if "key_hash" in table.c]


def _owns_anything(connection: Connection, key: str) -> bool:
    owned = (select(table).filter_by(key_hash=hash_key(key)).exists() for table in _owned_tables())
    return any(connection.scalar(select(is_owned)) for is_owned in owned)


def _was_restored(connection: Connection, key: str) -> bool:
    return bool(connection.execute(select(restored_keys).filter_by(hash=hash_key(key))).first())


def standing_of(engine: Engine, key: str) -> KeyStanding:
    with engine.connect() as connection:
        return KeyStanding(_owns_anything(connection, key), _was_restored(connection, key))


def note_restored(engine: Engine, saved: str) -> None:
    with suppress(IntegrityError), engine.begin() as connection:  # It may have been restored before.
        if not _owns_anything(connection, saved):
            raise Refusal("key", "Nothing on this server belongs to that key. Check that it is whole, and from here.")
        connection.execute(insert(restored_keys).values(hash=hash_key(saved)))


def hand_over(engine: Engine, present: str, saved: str) -> None:
    """Everything that the present key owns goes to the saved one. Only the browser knows if it has been saved."""
    old, new = hash_key(present), hash_key(saved)
    with engine.begin() as connection:
        if _was_restored(connection, present):
            raise Refusal("move", "This browser's key has been restored before, so its work stays with it.", 409)
        # In a class that both have joined, the saved key keeps the place that it has.
        already_joined = list(connection.scalars(select(students.c.code).filter_by(key_hash=new)))
        for table in _owned_tables():
            moving = update(table).filter_by(key_hash=old).values(key_hash=new)
            connection.execute(moving.where(students.c.code.not_in(already_joined)) if table is students else moving)


def bookmarks_of(classes: Classes, key: str) -> Bookmarks:
    places = [own.place for own in Belongings(classes, key).runs(limit=_MOST_RUNS_READ)]
    in_lessons = [(place.lesson, place.run) for place in reversed(places) if place.lesson]
    solved = [step for step, run in in_lessons if classes.runs.read(run, classes.library.has_tick)]
    run = next((place.run for place in places if not place.lesson), None)
    return Bookmarks(run, dict(in_lessons), list(dict.fromkeys(solved)))
