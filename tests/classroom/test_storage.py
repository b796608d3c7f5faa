"""On SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update

from app.classroom.tables import CLASSES, attempts, classes, rounds, students, votes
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


def rows(engine, tables=(classes, students, attempts)):
    with engine.connect() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in tables]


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


def test_a_poll_is_shared_by_replicas_and_outlives_them(database, client):
    lecturer = Lecturer(client, "lesson.xor.2")
    room = [Student(lecturer, f"n{number}") for number in range(12)]
    lecturer.do("POST", "/poll")
    with serving(database) as other, ThreadPoolExecutor(8) as threads:

        def vote(number):
            """Each student sends two different votes, to the two replicas. Meanwhile the round is revealed."""
            if number == 16:
                lecturer.do("POST", "/poll/reveal")
            path, headers = f"{API}/classes/{lecturer.code}/poll/vote", room[number // 2].headers
            return (client, other)[number % 2].put(path, json={"choice": number % 2}, headers=headers).status_code

        statuses = list(threads.map(vote, range(24)))
    assert all(sorted(statuses[at : at + 2]) in ([200, 409], [409, 409]) for at in range(0, 24, 2))
    assert 200 in statuses
    with serving(database) as lecturer.client:
        assert lecturer.do("GET", "/poll")["counts"] == [statuses[0::2].count(200), statuses[1::2].count(200), 0]


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_class_takes_its_poll_with_it(client, engine, is_pruned):
    lecturer = Lecturer(client, "lesson.xor.2")
    lecturer.do("POST", "/poll")
    Student(lecturer, "Ada").vote(choice=0)
    assert rows(engine, (rounds, votes)) == [1, 1]
    if is_pruned:
        prune(engine, time.time() + DAY, [RUNS, CLASSES])
    else:
        lecturer.do("DELETE")
    assert rows(engine, (rounds, votes)) == [0, 0]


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
