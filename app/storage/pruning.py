"""Deleting old runs, in steps small enough to do while a class is at work."""

from typing import NamedTuple

from sqlalchemy import Engine, delete, func, select

from app.storage import large_parts
from app.storage.tables import parts, runs

_RUNS_AT_A_TIME = 20
_PAGES_AT_A_TIME = 500


class Amount(NamedTuple):
    runs: int
    size: int


def stored(engine: Engine, changed_before: float = float("inf")) -> Amount:
    query = select(func.count(), func.sum(runs.c.size)).where(runs.c.changed_at < changed_before)
    with engine.connect() as connection:
        count, size = connection.execute(query).one()
    return Amount(count, int(size or 0))


def prune(engine: Engine, changed_before: float) -> Amount:
    """Whatever else is keyed by a run goes with it, by ON DELETE CASCADE."""
    is_old = runs.c.changed_at < changed_before
    with engine.connect() as connection:
        candidates = list(connection.scalars(select(runs.c.id).where(is_old)))
    sizes: list[int] = []
    for start in range(0, len(candidates), _RUNS_AT_A_TIME):
        some = candidates[start : start + _RUNS_AT_A_TIME]
        its_bundles = select(parts.c.run_id, parts.c.bundle).where(parts.c.run_id.in_(some), parts.c.bundle != "")
        with engine.begin() as connection:
            bundled = connection.execute(its_bundles).all()
            # Its age is asked again, in case its owner has come back meanwhile.
            deletion = delete(runs).where(runs.c.id.in_(some), is_old).returning(runs.c.id, runs.c.size)
            gone = {row.id: row.size for row in connection.execute(deletion)}
        large_parts.drop(engine, [row.bundle for row in bundled if row.run_id in gone])
        sizes += gone.values()
    with engine.connect() as connection:
        abandoned = large_parts.abandoned(connection)
    large_parts.drop(engine, abandoned)
    if engine.dialect.name == "sqlite":
        _shrink_the_file(engine)
    return Amount(len(sizes), sum(sizes))


def _shrink_the_file(engine: Engine) -> None:
    with engine.connect() as connection:
        free_pages = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        sqlite = connection.connection.driver_connection
        assert sqlite is not None
        for _ in range(0, free_pages, _PAGES_AT_A_TIME):
            # As a script, because `execute` would stop after the first page.
            sqlite.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_A_TIME})")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
