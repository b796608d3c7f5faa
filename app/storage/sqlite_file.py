"""SQLite's file on the disk: keeping it whole, small and free of what was deleted, and backing it up.

Commits go to a log beside the file, named `-wal`, and reach the file itself only at a checkpoint. PostgreSQL looks
after its own files, so for it there is nothing to do here.
"""

import logging
import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Engine, Table

from app.storage import blobs

_PAGES_AT_A_TIME = 500
# A checkpoint holds up every writer while it waits for readers, so it waits briefly and often.
_WAIT_SECONDS = 0.1
_LOCK_SECONDS = 5

_log = logging.getLogger(__name__)


def empty_the_log(engine: Engine, tries: int = 5) -> bool:
    """If it succeeds, the file alone holds everything, and neither file holds what was deleted."""
    if engine.dialect.name != "sqlite":
        return True
    # It may fail, as on a full disk. The log then still holds every commit.
    with suppress(sqlite3.Error), closing(_opened(Path(engine.url.database or ""), _WAIT_SECONDS)) as sqlite:
        for _ in range(tries):
            is_blocked = sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            if not is_blocked:
                return True
            time.sleep(_WAIT_SECONDS)
    return False


def write_afresh(engine: Engine, table: Table) -> None:
    """`secure_delete` wipes a deleted row, but not the copies that it left behind when it moved from page to page."""
    if engine.dialect.name != "sqlite":
        return
    try:
        # This connection does not heed foreign keys, so the rows of other tables stay.
        with closing(_opened(Path(engine.url.database or ""), _LOCK_SECONDS)) as sqlite:
            sqlite.executescript(
                f"""PRAGMA secure_delete = ON; BEGIN IMMEDIATE;
                CREATE TEMPORARY TABLE living AS SELECT * FROM {table.name};
                DELETE FROM {table.name};
                INSERT INTO {table.name} SELECT * FROM living;
                COMMIT"""
            )
    except sqlite3.Error as error:  # The deletion itself has succeeded.
        _log.warning("Traces of deleted %s may be left in the database's file: %s", table.name, error)


def shrink(engine: Engine) -> None:
    """Give the free pages back to the disk."""
    if engine.dialect.name != "sqlite":
        return
    with engine.connect() as connection:
        free_pages = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        sqlite = connection.connection.driver_connection
        assert sqlite is not None
        for _ in range(0, free_pages, _PAGES_AT_A_TIME):
            with blobs.leaving_a_gap():
                # As a script, because `execute` would stop after the first page.
                sqlite.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_A_TIME})")
    empty_the_log(engine)


def back_up(database: Path, copy: Path) -> None:
    """The rows of one moment, and nothing else. The copy has its name only once it is whole, and is private."""
    with tempfile.TemporaryDirectory(dir=copy.parent, prefix=f"{copy.name}.unfinished-") as folder:
        unfinished = Path(folder, copy.name)
        unfinished.touch(0o600)
        with closing(_opened(database, _LOCK_SECONDS)) as sqlite:
            sqlite.execute("VACUUM INTO ?", [str(unfinished.absolute())])
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
        unfinished.rename(copy)


def _opened(database: Path, timeout: float) -> sqlite3.Connection:
    """It is not made if it is missing."""
    return sqlite3.connect(f"{database.absolute().as_uri()}?mode=rw", timeout, uri=True)
