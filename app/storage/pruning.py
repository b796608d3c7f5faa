"""Deleting old runs, in steps small enough to do while a class is at work."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, func, select
from sqlalchemy.exc import IntegrityError

from app.storage import blobs, shared_parts
from app.storage.quota import stored_bytes
from app.storage.tables import parts, run_parts, runs

_RUNS_AT_A_TIME = 10
_PARTS_AT_A_TIME = 500
_PAGES_AT_A_TIME = 500


class Amount(NamedTuple):
    runs: int
    size: int


def _is_old(changed_before: float) -> ColumnElement[bool]:
    return (runs.c.changed_at < changed_before) & ~runs.c.is_kept


def stored(engine: Engine) -> Amount:
    with engine.connect() as connection:
        return Amount(connection.scalar(select(func.count()).select_from(runs)) or 0, stored_bytes(connection))


def prunable(engine: Engine, changed_before: float) -> Amount:
    """The old runs, with the parts that no others need."""
    is_old = _is_old(changed_before)
    in_use = select(run_parts.c.name).join(runs).where(~is_old)
    needed = shared_parts.with_their_bases(select(parts.c.name, parts.c.base).where(parts.c.name.in_(in_use)))
    with engine.connect() as connection:
        count, own = connection.execute(select(func.count(), func.sum(runs.c.size)).where(is_old)).one()
        everything = select(func.coalesce(func.sum(parts.c.size), 0))
        of_all, of_needed = (
            connection.execute(query).scalar_one()
            for query in (everything, everything.where(parts.c.name.in_(select(needed.c.name))))
        )
    return Amount(count, int(own or 0) + int(of_all - of_needed))


def prune(engine: Engine, changed_before: float, is_enough: Callable[[], bool] = lambda: False) -> int:
    """Oldest first. Gives the number of runs deleted."""
    is_old, count = _is_old(changed_before), 0
    with engine.connect() as connection:
        candidates = list(connection.scalars(select(runs.c.id).where(is_old).order_by(runs.c.changed_at)))
    for start in range(0, len(candidates), _RUNS_AT_A_TIME):
        if is_enough():
            break
        # Their age is asked again, in case an owner has come back meanwhile.
        count += delete_runs(engine, candidates[start : start + _RUNS_AT_A_TIME], is_old)
    return count


def delete_runs(engine: Engine, run_ids: Collection[str], *conditions: ColumnElement[bool]) -> int:
    """With the parts that no other run uses, and by ON DELETE CASCADE whatever else is keyed by them."""
    with engine.begin() as connection:
        names = set(connection.scalars(select(run_parts.c.name).where(run_parts.c.run_id.in_(run_ids))))
        count = connection.execute(delete(runs).where(runs.c.id.in_(run_ids), *conditions)).rowcount
    _release(engine, names)
    return count


def _release(engine: Engine, names: Collection[str]) -> None:
    with suppress(IntegrityError):  # A run has just taken one of them up. The rest can wait for the next tidying.
        with blobs.leaving_a_gap(), engine.begin() as connection:
            blob_ids = shared_parts.release(connection, names)
        blobs.drop_unused(engine, blob_ids)


def tidy(engine: Engine) -> None:
    """Clear away what interrupted requests left behind, and give SQLite's free space back to the disk."""
    with engine.connect() as connection:
        unused = list(connection.scalars(select(parts.c.name).where(shared_parts.IS_UNUSED)))
        abandoned = blobs.abandoned(connection)
    for start in range(0, len(unused), _PARTS_AT_A_TIME):
        _release(engine, unused[start : start + _PARTS_AT_A_TIME])
    blobs.drop_unused(engine, abandoned)
    if engine.dialect.name == "sqlite":
        _shrink_the_file(engine)


def _shrink_the_file(engine: Engine) -> None:
    with engine.connect() as connection:
        free_pages = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        sqlite = connection.connection.driver_connection
        assert sqlite is not None
        for _ in range(0, free_pages, _PAGES_AT_A_TIME):
            with blobs.leaving_a_gap():
                # As a script, because `execute` would stop after the first page.
                sqlite.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_A_TIME})")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
