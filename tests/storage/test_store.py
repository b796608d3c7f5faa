"""Every test here runs on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from app.runs.commands import Configure, Step, Undo
from app.runs.parts import PartGone
from app.runs.run import Run
from app.runs.setup import Setup
from app.storage.access import Runs, hash_key
from app.storage.store import Conflict, Store
from app.storage.tables import parts, pieces
from tests.serving.remote import ENDLESS, LARGE
from tests.storage.stored import KEY, OTHER_LARGE, count, do, start, stored_dataset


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
    Configure(changes={"data": OTHER_LARGE["data"]}).apply(stale)
    with pytest.raises(Conflict):
        service.store.save(stale, stored)
    assert (count(engine, parts), count(engine, pieces)) == before


def test_parts_and_pieces_go_when_nothing_needs_them(service, engine, monkeypatch):
    monkeypatch.setattr("app.runs.seen._MOST_UNDONE", 1)
    run = start(service, LARGE)
    pieces_at_first = count(engine, pieces)
    edited = do(service, run, Configure(changes={"data": OTHER_LARGE["data"]}))
    reader = service.store.load(run.id)
    assert count(engine, pieces) == 2 * pieces_at_first
    for command in (Undo(), Configure(changes={"training": {"learning_rate": 0.5}}), Undo()):
        undone = do(service, run, command)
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
