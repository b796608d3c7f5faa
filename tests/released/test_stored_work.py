"""What each release stored opens whole, and goes back and carries on as it did then."""

import gzip
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings
from tests.released.making import MOVES, SETUPS, caller, states_on_the_way

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/record.json.gz"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def record(release):
    return json.loads(gzip.decompress((release / "record.json.gz").read_bytes()))


@pytest.fixture(scope="module")
def client(release, tmp_path_factory):
    database = tmp_path_factory.mktemp("released") / "halfplane.db"
    database.write_bytes(gzip.decompress((release / "halfplane.db.gz").read_bytes()))
    settings = ServerSettings(database=f"sqlite:///{database}", lessons=release / "lessons")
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
