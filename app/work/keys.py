"""Going back to a key that was saved, on another machine or after the browser has forgotten it."""

from dataclasses import dataclass

from sqlalchemy import Engine, select, update

from app.access import hash_key
from app.classroom.classes import Classes
from app.classroom.tables import students
from app.errors import Refusal
from app.storage.tables import metadata
from app.work.belongings import Belongings

_MOST_RUNS_READ = 500


@dataclass(frozen=True)
class Bookmarks:
    """What a browser keeps beside its key, found again from the key's runs."""

    run: str | None  # The latest on the playground.
    steps: dict[str, str]  # The latest copy of each lesson step.
    solved: list[str]


def hand_over(engine: Engine, present: str, saved: str) -> None:
    """What was made under the browser's present key goes to the saved one, since the present one is about to go."""
    old, new = hash_key(present), hash_key(saved)
    tables = [table for table in metadata.sorted_tables if "key_hash" in table.c]
    with engine.begin() as connection:
        if not any(connection.scalar(select(select(one).filter_by(key_hash=new).exists())) for one in tables):
            raise Refusal("key", "Nothing on this server belongs to that key. Check that it is whole, and from here.")
        # In a class that both have joined, the saved key keeps the place that it has.
        already_joined = list(connection.scalars(select(students.c.code).filter_by(key_hash=new)))
        for table in tables:
            moving = update(table).filter_by(key_hash=old).values(key_hash=new)
            connection.execute(moving.where(students.c.code.not_in(already_joined)) if table is students else moving)


def bookmarks_of(classes: Classes, key: str) -> Bookmarks:
    places = [own.place for own in Belongings(classes, key).runs(limit=_MOST_RUNS_READ)]
    in_lessons = [(place.lesson, place.run) for place in reversed(places) if place.lesson]
    solved = [step for step, run in in_lessons if classes.runs.read(run, classes.library.has_tick)]
    run = next((place.run for place in places if not place.lesson), None)
    return Bookmarks(run, dict(in_lessons), list(dict.fromkeys(solved)))
