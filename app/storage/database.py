"""Connecting to SQLite or PostgreSQL, bringing its tables up to date, and explaining its failures."""

import logging
import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from app.base.errors import Refusal
from app.storage import sqlite_file

_MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x48414C46
_LOCK_TIMEOUT_SECONDS = 5
# Without these, a database that has silently gone would hold a request for minutes.
_POSTGRESQL_TIMEOUTS = {
    "connect_timeout": "3",
    "tcp_user_timeout": "10000",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
}
_POSTGRESQL_DISK_FULL, _POSTGRESQL_READ_ONLY, _POSTGRESQL_LOCKED = "53100", "25006", "55P03"
_OLDEST_SQLITE = (3, 32)  # Before it, a statement could name only 999 parts.
_FIRST_TO_ERASE = "0006"  # Until this version of the tables, deleted rows could stay in SQLite's file.

_log = logging.getLogger(__name__)


class Unusable(Exception):
    """The database cannot be opened. The message is for the operator, and holds no password."""


def storage_full() -> Refusal:
    cause = "The server has no room left, so nothing new can be saved. Saved runs still open. Tell whoever runs it."
    return Refusal("storage", cause, 409)


def connect(address: str) -> Engine:
    url = url_of(address)
    try:
        engine = _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)
        try:
            _migrate(engine)
            _try_writing(engine)
        except (DBAPIError, Unusable):
            engine.dispose()
            raise
    except (OSError, DBAPIError) as error:
        shown = url.database if url.get_backend_name() == "sqlite" else url.set(query={})
        raise Unusable(f"Cannot open {shown}: {_first_line(getattr(error, 'orig', error))}") from None
    event.listen(engine, "handle_error", _explain)
    return engine


def url_of(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
        raise Unusable("Give a URL such as sqlite:///halfplane.db or postgresql://user:password@host/name.")
    if url.get_backend_name() == "sqlite" and (url.host or url.database in (None, "", ":memory:")):
        raise Unusable("SQLite needs a file, as in sqlite:///halfplane.db or sqlite:////data/halfplane.db.")
    return url


def _engine(url: URL, **options: Any) -> Engine:
    # The worker's threads bound the connections, so nobody need wait for one. Parameters hold users' data.
    return create_engine(url, pool_size=8, max_overflow=-1, hide_parameters=True, **options)


def _postgresql(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query=_POSTGRESQL_TIMEOUTS | dict(url.query))
    try:
        engine = _engine(url, pool_pre_ping=True)
    except ImportError:
        raise Unusable('PostgreSQL needs the `postgres` extra: pip install ".[postgres]".') from None
    event.listen(engine, "connect", _prepare_postgresql, insert=True)
    return engine


def _prepare_postgresql(connection: Any, _: object) -> None:
    if connection.info.parameter_status("server_encoding") == "SQL_ASCII":
        connection.close()
        raise Unusable("Its encoding is SQL_ASCII. Make one with: createdb --encoding=UTF8 --template=template0 NAME")
    connection.execute(f"SET lock_timeout = {round(1000 * _LOCK_TIMEOUT_SECONDS)}")
    connection.commit()


def _sqlite(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Unusable(f"This Python has SQLite {sqlite3.sqlite_version}, and 3.32 is needed. Or use PostgreSQL.")
    path = Path(url.database or "").expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = _engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": _LOCK_TIMEOUT_SECONDS})
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Where workers race to set up a new file, SQLite says "locked" at once instead of waiting.
    give_up = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while True:
        try:
            if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
                connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # So that pruning can shrink the file.
                connection.execute("PRAGMA journal_mode = WAL")  # Readers never wait.
            break
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                connection.close()
                raise
            time.sleep(0.01)
    # A commit survives the death of the process, without waiting for the disk.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # FAST would leave deleted names in the free pages.
    connection.execute(f"PRAGMA journal_size_limit = {16 * 1024 * 1024}")


def _migrate(engine: Engine) -> None:
    """Under a lock, so that of workers that start together one migrates and the rest find it done."""
    known = sorted(path.name.partition("_")[0] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    with engine.connect() as connection:
        version = _version(connection)
    if version == known[-1]:
        return
    if version and version not in known:
        raise Unusable(f"Its tables are at version {version}, from a newer Halfplane or another program.")

    # Imported here because it takes 0.2 s, which an ordinary start need not pay.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "app.storage:migrations")
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            if version and version < _FIRST_TO_ERASE:
                connection.exec_driver_sql("VACUUM")
            # With them on, rebuilding a table would delete every row that refers to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:  # Another replica's upgrade may take minutes.
            connection.exec_driver_sql("SET LOCAL lock_timeout = '15min'")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            connection.exec_driver_sql("SET LOCAL lock_timeout = '30s'")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    engine.dispose()  # So that no request gets that connection.
    sqlite_file.empty_the_log(engine)


def _try_writing(engine: Engine) -> None:
    """A database that can only be read would look like an outage without end. One that is locked will recover."""
    try:
        with engine.connect() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")  # And rolled back.
    except DBAPIError as error:
        if _code_of(error.orig) not in (sqlite3.SQLITE_BUSY, _POSTGRESQL_LOCKED):
            raise Unusable(f"It can be read, but not written to: {_first_line(error.orig)}") from None


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return version


def _explain(context: ExceptionContext) -> None:
    """An outage or a full disk is not the request's fault. Any other error is left as it is."""
    error = context.original_exception
    code = _code_of(error)
    is_outage = isinstance(context.sqlalchemy_exception, OperationalError | InterfaceError)
    if context.is_pre_ping or not (is_outage or code == _POSTGRESQL_READ_ONLY):
        return
    _log.warning("The database failed: %s", _first_line(error))
    if code in (sqlite3.SQLITE_FULL, _POSTGRESQL_DISK_FULL):
        raise storage_full()
    raise Refusal("database", "It is not answering just now. Try again.", 503)


def _code_of(error: object) -> int | str | None:
    return getattr(error, "sqlite_errorcode", None) or getattr(error, "sqlstate", None)


def _first_line(error: object) -> str:
    return str(error).strip().partition("\n")[0]
