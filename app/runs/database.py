"""Connecting to SQLite or PostgreSQL, and bringing its tables up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Engine, create_engine, event, make_url

_MIGRATION_LOCK = 0x48414C46


def connect(address: str) -> Engine:
    url = make_url(address)
    if url.get_backend_name() != "sqlite":
        engine = create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    else:
        Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
        engine = create_engine(url, connect_args={"timeout": 15})
        event.listen(engine, "connect", _use_a_write_ahead_log)
    _migrate(engine)
    return engine


def _use_a_write_ahead_log(connection: Any, _: object) -> None:
    """Readers never wait, and a commit survives the death of the process."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")


def _migrate(engine: Engine) -> None:
    """Under a lock, so that of workers that start together one migrates and the rest find it done."""
    config = Config()
    config.set_main_option("script_location", "app.runs:migrations")
    with engine.begin() as connection:
        is_sqlite = engine.dialect.name == "sqlite"
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if is_sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
        )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
