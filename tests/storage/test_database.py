import hashlib
import re
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, select

from app.storage import database as opening
from app.storage import encoding, pruning
from app.storage.database import Unusable, connect
from app.storage.tables import metadata, parts, pieces, run_parts, runs
from tests.clients import serving
from tests.released.installing import install, plainly, record_of
from tests.released.making import states_on_the_way
from tests.storage.stored import count

RELEASE = Path(__file__).parents[1] / "released" / "8749601"


def test_the_migrations_make_the_tables_that_the_code_declares(engine):
    def is_declared(name, kind, _):
        return kind != "table" or name in metadata.tables

    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, metadata) == []


@pytest.mark.slow
def test_processes_that_start_together_migrate_once(database):
    script = (
        "import sys, alembic.command; from app.storage.database import connect;"
        "print(flush=True); input(); connect(sys.argv[1]).dispose()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    workers = [subprocess.Popen([sys.executable, "-c", script, database], **pipes) for _ in range(4)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        worker.stdin.write(b"go\n")
    assert [(worker.communicate()[1], worker.returncode) for worker in workers] == [(b"", 0)] * 4
    engine = connect(database)
    with engine.connect() as connection:
        assert len(connection.exec_driver_sql("SELECT * FROM alembic_version").all()) == 1
    engine.dispose()


def test_a_database_from_a_newer_version_is_left_alone(database, engine):
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unusable, match="newer Halfplane"):
        connect(database)


def as_released(address, scratch):
    """Fills a database as release 8749601 did, and gives the parts of its users' runs."""
    install(RELEASE, address, scratch)
    with plainly(address) as connection:
        (old := MetaData()).reflect(connection)
        old_runs, old_parts = old.tables["runs"], old.tables["parts"]
        real_runs = select(old_runs.c.id).where(old_runs.c.id.not_in(select(old.tables["classes"].c.anchor)))
        # That release wrote a large part in pieces, once for each run that had it.
        content = bytes(range(256)) * 3000
        name = f"{hashlib.sha256(content).hexdigest()[:24]}.{len(content)}"
        for run_id in connection.scalars(real_runs.limit(2)).all():
            connection.execute(old_parts.insert(), {"run_id": run_id, "name": name, "content": b"", "bundle": run_id})
            for number, piece in enumerate([content[: 2**19], content[2**19 :]]):
                row = {"bundle": run_id, "number": number, "written_at": 0, "content": piece}
                connection.execute(old.tables["pieces"].insert(), row)
        rows = connection.execute(select(old_parts).where(old_parts.c.run_id.in_(real_runs)))
        return {(row.run_id, row.name): row.content or content for row in rows}


def test_an_upgrade_keeps_every_part_of_every_run_and_stores_each_once(database, tmp_path):
    before = as_released(database, tmp_path / "released.db")
    record = record_of(RELEASE)
    with serving(database, lessons=RELEASE / "lessons") as client:
        engine = client.app.state.runs.store.engine
        pruning.tidy(engine)
        with engine.connect() as connection:
            used = connection.execute(select(run_parts)).all()
        contents = encoding.contents(engine, {name for _, name in used})
        assert {(run_id, name): contents[name] for run_id, name in used} == before
        assert (count(engine, parts), count(engine, pieces)) == (len(contents), 2)
        assert len(contents) < len(before)
        run = record["runs"]["adam"]
        assert [state["step"] for state in states_on_the_way(client, run)] == [state["step"] for state in run["states"]]
        assert client.get(f"/api/v1/classes/{record['class']['code']}").json()["students"] == 1
        pruning.prune(engine, time.time())
        assert [count(engine, table) for table in (runs, parts, pieces)] == [0, 0, 0]


def test_no_statement_needs_more_than_the_sqlite_of_rhel_9():
    """That is 3.34, which has neither RETURNING nor DROP COLUMN. Alembic's batches rebuild the table instead."""
    sources = Path(opening.__file__).parents[1].rglob("*.py")
    too_new = re.compile(r"\.returning\(|RETURNING|op\.drop_column|DROP COLUMN")
    assert [path.name for path in sources if too_new.search(path.read_text(encoding="utf-8"))] == []


def test_a_sqlite_that_is_too_old_is_refused_by_its_version(sqlite, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(Unusable, match=r"3\.32 is needed"):
        connect(sqlite)


def test_a_database_that_can_only_be_read_is_refused_at_the_start(database, engine, tmp_path):
    if engine.dialect.name == "sqlite":
        engine.dispose()
        # Permissions do not stop root. This byte of the header makes SQLite treat the file in the same way.
        with (tmp_path / "halfplane.db").open("r+b") as file:
            file.seek(18)
            file.write(b"\3")
    else:
        with engine.begin() as connection:
            connection.exec_driver_sql(f"ALTER DATABASE {engine.url.database} SET default_transaction_read_only = on")
    with pytest.raises(Unusable, match=r"not written to: .*read-?only"):
        connect(database)


def test_a_postgresql_database_with_no_encoding_is_refused_with_the_remedy(postgresql):
    with pytest.raises(Unusable, match=r"SQL_ASCII.*createdb --encoding=UTF8"):
        connect(postgresql.new_database("--encoding=SQL_ASCII", "--locale=C", "--template=template0"))
