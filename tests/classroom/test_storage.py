"""On SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update

from app.classroom.tables import CLASSES, attempts, classes, students
from app.storage.pruning import RUNS, prune
from app.storage.tables import metadata, runs
from tests.classroom.people import API, Lecturer, Person, Student, threshold
from tests.clients import serving
from tests.servers import wait_until

DAY = 86_400


@pytest.fixture
def client(database):
    with serving(database) as client:
        yield client


@pytest.fixture
def engine(client):
    return client.app.state.runs.store.engine


def let_a_week_pass(engine):
    with engine.begin() as connection:
        connection.execute(update(runs).values(changed_at=runs.c.changed_at - 7 * DAY))
        connection.execute(update(classes).values(led_at=classes.c.led_at - 7 * DAY))


def rows(engine):
    with engine.connect() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in (classes, students, attempts)]


def test_the_migration_makes_the_tables_that_the_code_declares(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_any_worker_can_serve_a_class(database, client, lecturer):
    with serving(database) as other:
        ada = Student(lecturer, "Ada 👩‍🔬")
        ada.client = other
        assert ada.do("GET")["run"] == "preset.blobs"
        lecturer.go("lesson.gates.1")
        wait_until(lambda: ada.do("GET")["run"] == "lesson.gates.1")
        for value in (0.75, 0.1):
            hers = ada.work("lesson.gates.1", **threshold(value))
        assert lecturer.solved() == {"Ada 👩‍🔬": True}
        assert lecturer.do("PUT", "/projector", {"student": ada.id})["run"] == hers
        lecturer.do("DELETE")
        wait_until(lambda: ada.ask("GET").status_code == 404)
        assert rows(client.app.state.runs.store.engine) == [0, 0, 0]


def test_a_room_that_joins_at_once_gets_one_seat_for_each_nickname(client, lecturer):
    def join(number):
        return Person(client, lecturer.code).ask("POST", "/students", {"nickname": f"n{number // 2}"}).status_code

    with ThreadPoolExecutor(8) as room:
        assert sorted(room.map(join, range(40))) == [201] * 20 + [409] * 20
    assert len({student["id"] for student in lecturer.wall().values()}) == 20


def test_pruning_takes_a_forgotten_class_and_its_nicknames(engine, lecturer):
    Student(lecturer, "Ada").work("lesson.gates.1", **threshold(1))
    assert rows(engine) == [1, 1, 1]
    let_a_week_pass(engine)
    prune(engine, time.time() - DAY, [RUNS, CLASSES])
    assert rows(engine) == [0, 0, 0]


def test_a_class_that_still_meets_outlasts_the_pruning_of_its_runs(engine, lecturer):
    ada = Student(lecturer, "Ada")
    ada.work("lesson.gates.1", **threshold(1))
    old = lecturer.touch("lesson.gates.1", **threshold(1))
    let_a_week_pass(engine)
    lecturer.go(old)
    prune(engine, time.time() - DAY, [RUNS, CLASSES])
    assert lecturer.wall()["Ada"]["run"] is None
    assert ada.do("GET")["url"] == "/runs/preset.blobs"
    assert "No copy yet" in lecturer.tiles().text


def test_a_class_whose_lesson_was_taken_away_goes_to_the_playground(engine, lecturer):
    with engine.begin() as connection:
        connection.execute(update(classes).values(run="lesson.gone.1", lesson="gone/1"))
    assert lecturer.do("GET", "/wall")["lesson"] is None
    assert lecturer.do("GET")["url"] == "/runs/preset.blobs"


def test_with_no_room_left_a_class_carries_on_but_takes_nobody_new(database, client):
    lecturer = Lecturer(client)
    Student(lecturer, "Ada")
    assert client.post(f"{API}/runs", json={"data": {"name": "spiral", "points": 60_000}}).status_code == 201
    with serving(database, max_storage_mb=1) as lecturer.client:
        late = Person(lecturer.client, lecturer.code)
        assert late.ask("POST", "/students", {"nickname": "Alan"}).json()["field"] == "storage"
        assert lecturer.client.post(f"{API}/classes", json={"run": "preset.xor"}).json()["field"] == "storage"
        assert lecturer.go("preset.xor")["students"] == 1
