"""Putting back what a release stored, as it was before any upgrade."""

import gzip
import json
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine, make_url, select


def record_of(release):
    return json.loads(gzip.decompress((release / "record.json.gz").read_bytes()))


@contextmanager
def plainly(address):
    """A transaction on a database, without upgrading it."""
    with create_engine(address.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool).begin() as connection:
        yield connection


def install(release, address, scratch):
    """SQLite gets the very file. PostgreSQL gets that release's tables, and the file's rows."""
    is_sqlite = address.startswith("sqlite")
    file = Path(make_url(address).database) if is_sqlite else scratch
    file.write_bytes(gzip.decompress((release / "halfplane.db.gz").read_bytes()))
    if is_sqlite:
        return
    with plainly(f"sqlite:///{file}") as released, plainly(address) as connection:
        config = Config()
        config.set_main_option("script_location", "app.storage:migrations")
        config.attributes["connection"] = connection
        command.upgrade(config, released.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
        (old := MetaData()).reflect(connection)
        for table in old.sorted_tables:
            if table.name != "alembic_version" and (rows := released.execute(select(table)).mappings().all()):
                connection.execute(table.insert(), [dict(row) for row in rows])
