"""What the `halfplane` command does to the database, and what it tells the operator about that."""

import re
import shlex
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from sqlalchemy import URL, Engine

from app.base.errors import Refusal
from app.classroom.tables import CLASSES
from app.homework.tables import HOMEWORK
from app.settings import ServerSettings
from app.storage import pruning, sqlite_file
from app.storage.database import Unusable, connect, url_of
from app.storage.pruning import FROZEN_COPIES, RUNS
from app.storage.upkeep import SECONDS_IN_A_DAY

PRUNED = (RUNS, CLASSES)  # Marks go only by a flag that names them.
_TRIES_AT_CLOSING = 25


def fail(message: str) -> NoReturn:
    sys.exit(f"halfplane: {message}")


def warn(message: str) -> None:
    print(f"halfplane: warning: {message}", file=sys.stderr)


def open_database(settings: ServerSettings) -> Engine:
    try:
        return connect(settings.database)
    except Unusable as error:
        fail(f"--database: {error}")


def close_database(engine: Engine) -> None:
    engine.dispose()
    if not sqlite_file.empty_the_log(engine, _TRIES_AT_CLOSING):
        warn(f"the latest changes may be only in {engine.url.database}-wal. To copy them all, use `halfplane backup`.")


@contextmanager
def _database(settings: ServerSettings) -> Iterator[Engine]:
    engine = open_database(settings)
    try:
        yield engine
    except Refusal as refusal:
        fail(str(refusal))
    finally:
        close_database(engine)


def prune(settings: ServerSettings, days: float, with_marks: bool, dry_run: bool) -> None:
    cutoff, kinds = time.time() - days * SECONDS_IN_A_DAY, (*PRUNED, HOMEWORK) if with_marks else PRUNED
    with _database(settings) as engine:
        old = pruning.prunable(engine, cutoff, kinds)
        if not dry_run:
            old = old._replace(counts=pruning.prune(engine, cutoff, kinds))
            pruning.tidy(engine)
        now = pruning.stored(engine, (RUNS, FROZEN_COPIES, CLASSES, HOMEWORK))
    marks = ", with the homework's names and marks" if old.counts.get(HOMEWORK) else ""
    print(f"{'Would delete' if dry_run else 'Deleted'} {_described(old)}{marks}. The database holds {_described(now)}.")


def _described(amount: pruning.Amount) -> str:
    return f"{pruning.in_words(amount.counts)} ({_megabytes(amount.size)})"


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"


def delete_frozen(settings: ServerSettings, address: str) -> None:
    found = re.search(r"(?:^|/runs/)([a-z2-7]{20})\b", address.strip())
    with _database(settings) as engine:
        if not found or not pruning.erase(engine, FROZEN_COPIES, found[1]):
            fail("This database has no frozen copy at that address. Nothing was deleted.")
    print("Deleted 1 frozen copy.")


def back_up(settings: ServerSettings, copy: Path) -> None:
    """It never upgrades the database, so a new version can back up what an older one is serving."""
    try:
        url = url_of(settings.database)
    except Unusable as error:
        fail(f"--database: {error}")
    if url.get_backend_name() != "sqlite":
        shown = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        advice = shlex.join(["pg_dump", "--format=custom", f"--file={copy}", str(shown)])
        fail(f"Nothing was copied: `backup` is for SQLite. For PostgreSQL, even while the server runs, use: {advice}")
    database = Path(url.database or "").expanduser()
    try:
        if not database.is_file():
            fail(f"--database: There is no database at {database}. Give the one that the server was started with.")
        if copy.exists():
            fail(f"{copy} exists already, and a backup replaces nothing. Give the name of a new file.")
        sqlite_file.back_up(database, copy)
    except (OSError, sqlite3.Error) as error:
        fail(f"Cannot copy {database} to {copy}: {getattr(error, 'strerror', error)}")
    print(f"Copied {database} to {copy} ({_megabytes(copy.stat().st_size)}).")
