"""What 8749601 stored opens whole, and goes back and carries on as it did then."""

from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings
from tests.released.installing import install, record_of
from tests.released.making import MOVES, SETUPS, caller, states_on_the_way

RELEASE = Path(__file__).parent / "8749601"


@pytest.fixture(scope="module")
def record():
    return record_of(RELEASE)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('released') / 'halfplane.db'}"
    install(RELEASE, database, None)
    settings = ServerSettings(database=database, lessons=RELEASE / "lessons")
    with TestClient(create_app(settings)) as client:
        yield client


def nearly(value, optimizer):
    """Another processor may round the last digit differently, and Newton's differences of gradients magnify that.

    8749601 itself misses its own record of Newton by 2.5e-5 with AVX-512, and meets it with AVX2.
    """
    if isinstance(value, dict):
        return {name: nearly(item, optimizer) for name, item in value.items()}
    if isinstance(value, list):
        return [nearly(item, optimizer) for item in value]
    slack = 1e-4 if optimizer == "newton" else 1e-9
    return pytest.approx(value, rel=1e-6, abs=slack) if isinstance(value, float) else value


@pytest.mark.parametrize("name", SETUPS)
def test_a_run_in_the_database(client, record, name):
    run = record["runs"][name]
    assert client.get(f"/runs/{run['id']}").status_code == 200
    assert states_on_the_way(client, run) == nearly(run["states"], name)


@pytest.mark.parametrize("name", SETUPS)
def test_a_document_and_a_link(client, record, name):
    run = record["runs"][name]
    imported = client.post("/api/v1/runs/import", json=run["document"]).json()
    linked = client.post(f"/api/v1{run['link']}/copy").json()
    # Neither carries the Undo stack.
    for opened in (imported, linked):
        assert states_on_the_way(client, opened, MOVES[:-1]) == nearly(run["states"][:-1], name)


def test_a_class(client, record):
    stored = record["class"]
    path = f"/api/v1/classes/{stored['code']}"
    wall = client.get(f"{path}/wall", headers={"Authorization": f"Bearer {stored['key']}"}).json()
    assert [student["nickname"] for student in wall["students"]] == ["Heron"]
    assert client.get(f"{path}/me", headers={"Authorization": f"Bearer {stored['student_key']}"}).status_code == 200
    assert client.get(path).json()["run"] == record["runs"]["adam"]["id"]


def test_a_lesson_file_and_a_students_work_on_it(client, record):
    assert "Will the perceptron rule find NAND" in client.get("/lessons/nand/2").text
    assert caller(client, record["lesson_run"])("lesson", method="GET")["solved"]
