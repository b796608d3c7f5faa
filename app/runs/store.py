"""Loading and saving runs. A save succeeds only against the revision that was loaded."""

import time
from collections.abc import Collection
from functools import partial

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.runs.parts import Parts, size_of
from app.runs.run import Head, Run
from app.runs.tables import parts, runs

_HEAD = TypeAdapter(Head)
_THIS_RUN = runs.c.id == bindparam("run")
_THESE_PARTS = (parts.c.run_id == bindparam("run")) & parts.c.name.in_(bindparam("names", expanding=True))

# Built once, because a frame runs most of them and building costs more than running.
_LOAD = select(runs.c.head, runs.c.revision, runs.c.key_hash).where(_THIS_RUN)
_REVISION = select(runs.c.revision, runs.c.key_hash).where(_THIS_RUN)
_SAVE = update(runs).where(_THIS_RUN, runs.c.revision == bindparam("loaded"))
_FETCH = select(parts.c.name, parts.c.content).where(_THESE_PARTS)
_DROP = delete(parts).where(_THESE_PARTS)
_ADD = insert(parts)


class Conflict(Exception):
    """Someone else saved the run first."""


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def load(self, run_id: str) -> Run | None:
        with self.engine.connect() as connection:
            row = connection.execute(_LOAD, {"run": run_id}).first()
        if row is None:
            return None
        return Run(
            _HEAD.validate_json(row.head), Parts(partial(self._fetch, run_id)), run_id, row.revision, row.key_hash
        )

    def revision(self, run_id: str) -> tuple[int, str] | None:
        """A run's revision and its key's hash, without loading it."""
        with self.engine.connect() as connection:
            row = connection.execute(_REVISION, {"run": run_id}).first()
        return None if row is None else (row.revision, row.key_hash)

    def create(self, run: Run, parent: str | None = None) -> None:
        names = run.part_names()
        contents = run.parts.contents(names)
        row = {"id": run.id, "key_hash": run.key_hash, "parent": parent} | _columns(run, names)
        try:
            with self.engine.begin() as connection:
                connection.execute(insert(runs), row)
                _add_parts(connection, run.id, contents)
        except IntegrityError:
            raise Conflict from None
        run.revision += 1

    def save(self, run: Run, stored: set[str]) -> None:
        """`stored` is the run's `part_names()` as it was loaded."""
        names = run.part_names()
        contents = run.parts.contents(names - stored)
        row = {"run": run.id, "loaded": run.revision} | _columns(run, names)
        with self.engine.begin() as connection:
            if not connection.execute(_SAVE, row).rowcount:
                raise Conflict
            if unused := stored - names:
                connection.execute(_DROP, {"run": run.id, "names": list(unused)})
            _add_parts(connection, run.id, contents)
        run.revision += 1

    def _fetch(self, run_id: str, names: Collection[str]) -> dict[str, bytes]:
        with self.engine.connect() as connection:
            return {row.name: row.content for row in connection.execute(_FETCH, {"run": run_id, "names": list(names)})}


def _columns(run: Run, names: set[str]) -> dict[str, object]:
    head = _HEAD.dump_json(run.head)
    size = len(head) + sum(map(size_of, names))
    return {"head": head, "revision": run.revision + 1, "size": size, "changed_at": time.time()}


def _add_parts(connection: Connection, run_id: str, contents: dict[str, bytes]) -> None:
    if contents:
        connection.execute(_ADD, [{"run_id": run_id, "name": name, "content": data} for name, data in contents.items()])
