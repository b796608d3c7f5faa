import time

import pytest
from sqlalchemy import delete, update

from app.base.errors import Refusal
from app.runs.commands import AddPoint, Configure
from app.storage import blobs, pruning, quota, upkeep
from app.storage.access import Runs
from app.storage.store import Store
from app.storage.tables import parts, pieces, runs
from tests.serving.remote import LARGE
from tests.storage.stored import OTHER_LARGE, age, count, do, start, stored_dataset


def test_pruning_deletes_old_runs_whole_and_no_others(service, engine):
    kept = start(service, LARGE)
    before = count(engine, parts), count(engine, pieces)
    old = [start(service, LARGE), start(service, OTHER_LARGE), *(start(service) for _ in range(25))]
    for run in old:
        age(engine, run, 31)
    age(engine, kept, 29)
    cutoff = time.time() - 30 * 86_400
    foreseen = pruning.prunable(engine, cutoff)
    size = pruning.stored(engine, []).size
    assert pruning.prune(engine, cutoff) == foreseen.counts == {pruning.RUNS: 27}
    assert size - pruning.stored(engine, []).size == foreseen.size > 1_400_000
    assert (count(engine, runs), count(engine, parts), count(engine, pieces)) == (1, *before)
    assert len(stored_dataset(service.store, kept.id).x) == 60_000


def test_pruning_clears_abandoned_pieces_but_not_those_being_written(service, engine):
    run = start(service, LARGE)
    blobs.write(engine, "abandoned", b"x")
    with engine.begin() as connection:
        connection.execute(update(pieces).values(written_at=0))
    blobs.write(engine, "being written", b"y")
    pruning.tidy(engine)
    with engine.connect() as connection:
        assert (blobs.read(connection, "abandoned"), blobs.read(connection, "being written")) == (b"", b"y")
    assert len(stored_dataset(service.store, run.id).x) == 60_000


def test_at_the_cap_new_work_is_refused_until_pruning_makes_room(engine, monkeypatch):
    monkeypatch.setattr(quota, "_SECONDS_BETWEEN_LOOKS", 0)
    service = Runs(Store(engine, max_bytes=2 * 2**20))
    first = start(service, LARGE)
    other_points = Configure(changes={"data": OTHER_LARGE["data"]})
    for more in (lambda: start(service, OTHER_LARGE), lambda: do(service, first, other_points)):
        with pytest.raises(Refusal, match=r"storage: .*no room"):
            more()
    assert len(stored_dataset(service.store, first.id).x) == 60_000
    pruning.prune(engine, time.time())
    assert start(service, OTHER_LARGE).revision == 1


def test_tidying_clears_the_parts_of_a_run_whose_row_alone_was_deleted(service, engine):
    do(service, start(service, LARGE), AddPoint(x=[0, 0], y=1))
    with engine.begin() as connection:
        connection.execute(delete(runs))
    pruning.tidy(engine)
    assert (count(engine, parts), count(engine, pieces)) == (0, 0)


def test_the_operator_is_told_once_at_four_fifths_and_once_when_it_is_full(engine, caplog):
    limited = quota.Quota(engine, cap=10 * 2**20)
    limited.claim(7 * 2**20)
    assert not caplog.messages
    limited._next_look = float("inf")
    for _ in range(2):
        limited.claim(2**20)
    for _ in range(2):
        with pytest.raises(Refusal):
            limited.claim(2 * 2**20)
    nearly, full = caplog.messages
    assert nearly.startswith("Storage is over 80% full: 8.")
    assert full.startswith("Storage is full")
    assert "of 10.0 MB are used. Run `halfplane prune`" in full


def test_automatic_pruning_waits_until_it_is_needed_and_takes_only_the_oldest(service, engine, monkeypatch, caplog):
    monkeypatch.setattr(pruning, "_ROWS_AT_A_TIME", 1)
    ages = {}
    for days in (40, 60, 50, 1, 2):
        run = start(service, {"data": {"name": "circle", "points": 10_000, "seed": days}})
        age(engine, run, days)
        ages[run.id] = days

    def left_after(share, days):
        upkeep.make_space(quota.Quota(engine, cap=service.store.quota.usage().used / share), days)
        return sorted(days for run_id, days in ages.items() if service.store.revision(run_id))

    assert left_after(0.79, days=30) == left_after(0.99, days=None) == [1, 2, 40, 50, 60]
    assert left_after(0.95, days=30) == [1, 2, 40]
    assert "--auto-prune deleted 2 runs" in caplog.text
    assert left_after(2, days=30) == [1, 2]
