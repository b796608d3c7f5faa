"""Loading, saving and deleting runs. A save succeeds only against the revision that was loaded."""

import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from threading import Lock

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, bindparam, case, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.runs.parts import Parts, size_of
from app.runs.run import Head, Run
from app.storage import blobs, encoding, pruning, shared_parts
from app.storage.quota import Quota
from app.storage.shared_parts import NewPart
from app.storage.tables import run_parts, runs

_SMALL_PART_BYTES = 32 * 1024
_BYTES_FOR_A_ROW = 200  # Of `run_parts`, with its indexes.
_PARENT_LENGTH = 240  # A link that holds a whole set-up is an id too, and may be longer.
_ATTEMPTS = 3
FROZEN = "frozen"  # In place of a frozen copy's key hash, so that no key changes it.
_HEAD = TypeAdapter(Head)
_THIS_RUN = runs.c.id == bindparam("run")
_KEY_HASH = case((runs.c.is_frozen, FROZEN), else_=runs.c.key_hash).label("key_hash")

# Built once, because a frame runs most of them and building costs more than running.
_LOAD = select(runs.c.head, runs.c.revision, _KEY_HASH).where(_THIS_RUN)
_REVISION = select(runs.c.revision, _KEY_HASH).where(_THIS_RUN)
_SAVE = update(runs).where(_THIS_RUN, runs.c.revision == bindparam("loaded"))
_USE = insert(run_parts)
_STOP_USING = delete(run_parts).where(
    run_parts.c.run_id == bindparam("run"), run_parts.c.name.in_(bindparam("names", expanding=True))
)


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
        parts = Parts(partial(encoding.contents, self.engine))
        return Run(_HEAD.validate_json(row.head), parts, run_id, row.revision, row.key_hash)

    def revision(self, run_id: str) -> tuple[int, str] | None:
        """A run's revision and its key's hash, without loading it."""
        with self.engine.connect() as connection:
            row = connection.execute(_REVISION, {"run": run_id}).first()
        return None if row is None else (row.revision, row.key_hash)

    def create(self, run: Run, parent: str | None = None, *, is_frozen: bool = False) -> None:
        def write_row(connection: Connection, columns: dict[str, object]) -> None:
            row = {"id": run.id, "key_hash": run.key_hash, "parent": parent and parent[:_PARENT_LENGTH]}
            try:
                connection.execute(insert(runs), row | columns | {"is_frozen": is_frozen})
            except IntegrityError:
                raise Conflict from None

        self._write(run, set(), write_row)

    def save(self, run: Run, stored: set[str]) -> None:
        """`stored` is the run's `part_names()` as it was loaded."""

        def write_row(connection: Connection, columns: dict[str, object]) -> None:
            if not connection.execute(_SAVE, {"run": run.id, "loaded": run.revision} | columns).rowcount:
                raise Conflict

        self._write(run, stored, write_row)

    def delete(self, run_id: str) -> None:
        pruning.erase(self.engine, pruning.RUNS, run_id)

    def _write(self, run: Run, stored: set[str], write_row: Callable[[Connection, dict[str, object]], None]) -> None:
        names, head = run.part_names(), _HEAD.dump_json(run.head)
        added, unused, size = names - stored, list(stored - names), len(head) + _BYTES_FOR_A_ROW * len(names)
        columns: dict[str, object] = {"head": head, "revision": run.revision + 1, "size": size}
        for _ in range(_ATTEMPTS):
            new = encoding.missing(self.engine, run, added)
            self.quota.claim(sum(part.size for part in new) - sum(map(size_of, unused)) + (0 if stored else size))
            blob_ids = self._move_to_blobs(new)
            try:
                with self._writing, self.engine.begin() as connection:
                    write_row(connection, columns | {"changed_at": time.time()})
                    shared_parts.add(connection, new)
                    if added:
                        connection.execute(_USE, [{"run_id": run.id, "name": name} for name in added])
                    if unused:
                        connection.execute(_STOP_USING, {"run": run.id, "names": unused})
                        blob_ids += shared_parts.release(connection, unused)
            except IntegrityError:  # Another run let go of a shared part, or took one up, at that very moment.
                continue
            except Refusal:  # In an outage the commit may yet go through unheard, so its blobs must stay.
                blob_ids = []
                raise
            finally:
                blobs.drop_unused(self.engine, blob_ids)
            run.revision += 1
            return
        raise Conflict

    def _move_to_blobs(self, new: list[NewPart]) -> list[str]:
        is_much = sum(part.size for part in new) > blobs.PIECE_BYTES
        large = {secrets.token_hex(16): part for part in new if is_much and part.size > _SMALL_PART_BYTES}
        try:
            for blob_id, part in large.items():
                blobs.write(self.engine, blob_id, part.content)
                part.blob_id, part.content = blob_id, b""
        except Refusal:
            blobs.drop_unused(self.engine, large)
            raise
        return list(large)
