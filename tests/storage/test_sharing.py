import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from app.exports.reading import read_run
from app.exports.writing import document_text
from app.runs.commands import AddPoint, ChangePoint, ErasePoints, PointChange, Reset, Step, Undo
from app.runs.run import Run
from app.runs.setup import Setup
from app.storage import encoding, pruning
from app.storage.access import Runs, Submission
from app.storage.store import Store
from app.storage.tables import parts, pieces
from tests.serving.remote import LARGE
from tests.storage.stored import KEY, count, do, start

TABLE = {
    "data": {"name": "circle", "points": 5000, "validation": 0.3},
    "training": {"rule": "logistic", "batch_size": 1},
}


def growth(engine, change):
    before = pruning.stored(engine, []).size
    change()
    return pruning.stored(engine, []).size - before


def touch(service, run, key, command):
    return service.change_or_copy(run.id, key, "visit", Submission(command), lambda copy: copy)


def assert_whole(service, run_id):
    """A part's name is the hash of its bytes, so that is an independent record of what they should be."""
    run = service.store.load(run_id)
    for name, content in encoding.contents(service.store.engine, names := run.part_names()).items():
        assert name == f"{hashlib.sha256(content).hexdigest()[:24]}.{len(content)}"
        names.remove(name)
    assert not names


def test_a_copy_and_each_kind_of_edit_store_little_and_outlive_the_original(service, engine):
    run = do(service, start(service, LARGE), Step(count=3))
    copies = []
    for edit in (AddPoint(x=[9, 9], y=1), ChangePoint(row=700, change=PointChange(x=[1, 2])), ErasePoints(row=0)):
        assert growth(engine, lambda edit=edit: copies.append(touch(service, run, f"key {edit}", edit))) < 10_000
        assert growth(engine, lambda edit=edit: do(service, run, edit)) < 10_000
    service.store.delete(run.id)
    for copy in copies:
        assert_whole(service, copy.id)
        service.store.delete(copy.id)
    assert (count(engine, parts), count(engine, pieces)) == (0, 0)


def test_any_edits_read_back_exactly_and_leave_nothing_behind(service, engine, monkeypatch):
    monkeypatch.setattr(encoding, "_LONGEST_CHAIN", 8)
    run, draw = start(service, TABLE), random.Random(0)
    for _ in range(40):
        row, x = draw.randrange(4000), [draw.uniform(-9, 9), 0]
        edits = [AddPoint(x=x, y=0), ChangePoint(row=row, change=PointChange(x=x)), ErasePoints(row=row)]
        others = [Step(count=2), Step(count=-1), Reset(), Undo() if run.head.undo else Step()]
        run = do(service, run, draw.choice(2 * edits + others))
    assert_whole(service, run.id)
    with engine.connect() as connection:
        assert connection.scalar(select(func.count()).where(parts.c.base.is_(None), parts.c.size > 100_000)) > 1
    service.store.delete(run.id)
    assert count(engine, parts) == 0


def test_an_imported_run_stores_its_table_once(service, engine):
    run = Run.from_setup(Setup.read(TABLE))
    for row in range(5):
        Step().apply(run)
        ErasePoints(row=row).apply(run)
    imported = service.create(read_run(document_text(run).encode()), KEY)
    assert_whole(service, imported.id)
    assert pruning.stored(engine, []).size < 1.3 * 5000 * 25


def test_runs_that_take_up_and_let_go_of_the_same_parts_at_once_lose_none(service, engine):
    def work(number):
        own = Runs(Store(engine))  # It shares no lock with the others.
        run = start(own, TABLE)
        for _ in range(6):
            for command in (Step(), ErasePoints(row=0), Undo(), Reset(), Undo()):
                do(own, run, command)
        assert_whole(own, run.id)
        own.store.delete(run.id)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    pruning.tidy(engine)
    assert count(engine, parts) == 0


def test_the_size_of_a_table_does_not_shorten_the_way_back(monkeypatch):
    monkeypatch.setattr("app.runs.run._UNDO_BYTES", 100_000)
    monkeypatch.setattr("app.runs.timeline._EDIT_BYTES", 100_000)
    run = Run.from_setup(Setup.read(TABLE))
    for row in range(20):
        Step().apply(run)
        ErasePoints(row=row).apply(run)
    assert len(run.head.undo) == 20
    Step(count=-20).apply(run)
    assert (run.progress.step, len(run.plan.dataset.x)) == (0, 5000)
