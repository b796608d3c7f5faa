"""Loading and saving runs. A save succeeds only against the revision that was loaded."""

import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from threading import Lock

from pydantic import TypeAdapter
from sqlalchemy import Engine, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.errors import Refusal
from app.runs.parts import Parts, size_of
from app.runs.run import Head, Run
from app.storage import large_parts
from app.storage.quota import Quota
from app.storage.tables import parts, runs

_SMALL_PART_BYTES = 32 * 1024
_PARENT_LENGTH = 240  # A link that holds a whole set-up is an id too, and may be longer.
_HEAD = TypeAdapter(Head)
_THIS_RUN = runs.c.id == bindparam("run")
_THESE_PARTS = (parts.c.run_id == bindparam("run")) & parts.c.name.in_(bindparam("names", expanding=True))

# Built once, because a frame runs most of them and building costs more than running.
_LOAD = select(runs.c.head, runs.c.revision, runs.c.key_hash).where(_THIS_RUN)
_REVISION = select(runs.c.revision, runs.c.key_hash).where(_THIS_RUN)
_SAVE = update(runs).where(_THIS_RUN, runs.c.revision == bindparam("loaded"))
_FETCH = select(parts.c.name, parts.c.content, parts.c.bundle).where(_THESE_PARTS)
_DROP = delete(parts).where(_THESE_PARTS).returning(parts.c.bundle)
_ADD = insert(parts)


class Conflict(Exception):
    """Someone else saved the run first."""


class Store:
    def __init__(self, engine: Engine, max_bytes: float = float("inf")) -> None:
        self.engine = engine
        self.quota = Quota(engine, max_bytes)
        # SQLite makes a second writer sleep and try again. A lock hands over at once.
        self._writing: AbstractContextManager[object] = Lock() if engine.dialect.name == "sqlite" else nullcontext()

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
        row = {"id": run.id, "key_hash": run.key_hash, "parent": parent and parent[:_PARENT_LENGTH]} | _columns(
            run, names
        )
        try:
            with self._new_parts(run, names) as added, self._writing, self.engine.begin() as connection:
                connection.execute(insert(runs), row)
                connection.execute(_ADD, added)
        except IntegrityError:
            raise Conflict from None
        run.revision += 1

    def save(self, run: Run, stored: set[str]) -> None:
        """`stored` is the run's `part_names()` as it was loaded."""
        names, dropped = run.part_names(), []
        unused = stored - names
        row = {"run": run.id, "loaded": run.revision} | _columns(run, names)
        with self._new_parts(run, names - stored, unused) as added, self._writing, self.engine.begin() as connection:
            if not connection.execute(_SAVE, row).rowcount:
                raise Conflict
            if unused:
                dropped = list(connection.scalars(_DROP, {"run": run.id, "names": list(unused)}))
            if added:
                connection.execute(_ADD, added)
        run.revision += 1
        self._tidy(dropped)

    @contextmanager
    def _new_parts(self, run: Run, names: set[str], unused: Collection[str] = ()) -> Iterator[list[dict[str, object]]]:
        """Rows for the `parts` table. Where there is much to write, the larger ones point to bundles."""
        size = _size(names)
        self.quota.claim(size - _size(unused))
        contents = run.parts.contents(names)
        large = [name for name in names if size > large_parts.PIECE_BYTES and size_of(name) > _SMALL_PART_BYTES]
        bundled = {name: large_parts.new_name() for name in large}
        try:
            for name, bundle in bundled.items():
                large_parts.write(self.engine, bundle, contents[name])
                contents[name] = b""
        except Refusal:
            self._tidy(bundled.values())
            raise
        try:
            yield [
                {"run_id": run.id, "name": name, "content": content, "bundle": bundled.get(name)}
                for name, content in contents.items()
            ]
        except (Conflict, IntegrityError):
            # Not after an outage, when the commit may have gone through unheard.
            self._tidy(bundled.values())
            raise

    def _tidy(self, unused_bundles: Collection[str | None]) -> None:
        """This must not fail a request whose change is saved. Pruning clears away whatever it leaves."""
        with suppress(Refusal):
            large_parts.drop(self.engine, filter(None, unused_bundles))

    def _fetch(self, run_id: str, names: Collection[str]) -> dict[str, bytes]:
        with self.engine.connect() as connection:
            rows = connection.execute(_FETCH, {"run": run_id, "names": list(names)}).all()
            found = {row.name: large_parts.read(connection, row.bundle) if row.bundle else row.content for row in rows}
        # A short one was dropped while it was being read.
        return {name: content for name, content in found.items() if len(content) == size_of(name)}


def _size(names: Collection[str]) -> int:
    return sum(map(size_of, names))


def _columns(run: Run, names: set[str]) -> dict[str, object]:
    head = _HEAD.dump_json(run.head)
    return {"head": head, "revision": run.revision + 1, "size": len(head) + _size(names), "changed_at": time.time()}
