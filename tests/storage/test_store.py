"""Every test here runs on SQLite and on PostgreSQL."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update

from app.access import Runs, Submission, hash_key
from app.errors import Refusal
from app.runs.commands import AddPoint, Step, Undo
from app.runs.parts import DATASET, PartGone
from app.runs.run import Run
from app.runs.setup import Setup
from app.storage import large_parts, pruning, quota
from app.storage.database import Unusable, connect
from app.storage.store import Conflict, Store
from app.storage.tables import metadata, parts, pieces, runs
from tests.serving.remote import ENDLESS, LARGE

KEY = "the owner's key"


@pytest.fixture
def service(engine):
    return Runs(Store(engine))


def start(service, setup=ENDLESS):
    return service.create(Run.from_setup(Setup.read(setup)), KEY)


def do(service, run, command, command_id=None):
    return service.change(run.id, KEY, Submission(command, command_id), lambda changed: changed)


def count(engine, table):
    with engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def stored_dataset(store, run_id):
    """From the database itself: `Parts.get` would answer from this process's cache."""
    run = store.load(run_id)
    name = run.timeline.now.dataset
    return DATASET.decode(run.parts.contents([name])[name])


def age(engine, run, days):
    with engine.begin() as connection:
        connection.execute(update(runs).where(runs.c.id == run.id).values(changed_at=time.time() - days * 86_400))


def test_the_migrations_make_the_tables_that_the_code_declares(engine):
    def is_declared(name, kind, _):
        return kind != "table" or name in metadata.tables

    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, metadata) == []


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


@pytest.mark.parametrize("setup", [ENDLESS, LARGE], ids=["small", "in pieces"])
def test_a_run_comes_back_as_it_was_saved(service, setup):
    saved = do(service, start(service, setup), Step(count=3))
    loaded = service.store.load(saved.id)
    assert (loaded.head, loaded.revision, loaded.key_hash) == (saved.head, 2, hash_key(KEY))
    assert np.array_equal(stored_dataset(service.store, saved.id).x, saved.plan.dataset.x)
    assert bool(count(service.store.engine, pieces)) == (setup is LARGE)


def test_a_copy_of_a_long_link_can_be_stored(service):
    run = service.create(Run.from_setup(Setup.read(ENDLESS)), KEY, parent="link." + "a" * 7000)
    assert service.store.revision(run.id) == (1, hash_key(KEY))


def test_a_stale_save_is_refused_and_leaves_nothing_behind(service, engine):
    run = start(service, LARGE)
    stale = service.store.load(run.id)
    stored = stale.part_names()
    do(service, run, Step())
    before = count(engine, parts), count(engine, pieces)
    AddPoint(x=[0, 0], y=1).apply(stale)
    with pytest.raises(Conflict):
        service.store.save(stale, stored)
    assert (count(engine, parts), count(engine, pieces)) == before


def test_parts_and_pieces_go_when_nothing_needs_them(service, engine):
    run = start(service, LARGE)
    pieces_at_first = count(engine, pieces)
    edited = do(service, run, AddPoint(x=[0, 0], y=1))
    reader = service.store.load(run.id)
    assert count(engine, pieces) == 2 * pieces_at_first
    undone = do(service, run, Undo())
    assert (count(engine, parts), count(engine, pieces)) == (len(undone.part_names()), pieces_at_first)
    with pytest.raises(PartGone):
        reader.parts.contents([edited.timeline.now.dataset])


def test_racing_workers_neither_lose_nor_double_a_step(service, engine):
    run = start(service)

    def work(worker):
        own = Runs(Store(engine))  # It shares no lock with the others.
        for number in range(15):
            do(own, run, Step(), f"{worker}-{number}")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
        list(threads.map(lambda _: do(Runs(Store(engine)), run, Step(), "sent four times"), range(4)))
    raced, alone = service.load(run.id), do(service, start(service), Step(count=61))
    assert raced.progress.step == 61
    assert np.array_equal(raced.progress.params, alone.progress.params)


def test_pruning_deletes_old_runs_whole_and_no_others(service, engine):
    kept = start(service, LARGE)
    before = count(engine, parts), count(engine, pieces)
    old = [start(service, LARGE), *(start(service) for _ in range(25))]
    for run in old:
        age(engine, run, 31)
    age(engine, kept, 29)
    cutoff = time.time() - 30 * 86_400
    foreseen = pruning.stored(engine, cutoff)
    assert pruning.prune(engine, cutoff) == foreseen
    assert foreseen.runs == 26
    assert (count(engine, runs), count(engine, parts), count(engine, pieces)) == (1, *before)
    assert len(stored_dataset(service.store, kept.id).x) == 60_000


def test_pruning_clears_abandoned_pieces_but_not_those_being_written(service, engine):
    run = start(service, LARGE)
    large_parts.write(engine, "abandoned", b"x")
    with engine.begin() as connection:
        connection.execute(update(pieces).values(written_at=0))
    large_parts.write(engine, "being written", b"y")
    pruning.prune(engine, changed_before=0)
    with engine.connect() as connection:
        assert (large_parts.read(connection, "abandoned"), large_parts.read(connection, "being written")) == (b"", b"y")
    assert len(stored_dataset(service.store, run.id).x) == 60_000


def test_at_the_cap_new_work_is_refused_until_pruning_makes_room(engine, monkeypatch):
    monkeypatch.setattr(quota, "_SECONDS_BETWEEN_LOOKS", 0)
    service = Runs(Store(engine, max_bytes=2 * 2**20))
    first = start(service, LARGE)
    for more in (lambda: start(service, LARGE), lambda: do(service, first, AddPoint(x=[0, 0], y=1))):
        with pytest.raises(Refusal, match=r"storage: .*no room"):
            more()
    assert len(stored_dataset(service.store, first.id).x) == 60_000
    pruning.prune(engine, time.time())
    assert start(service, LARGE).revision == 1
