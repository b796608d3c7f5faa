"""What a lecturer and their students stored with 92099e1 opens whole, on SQLite and on PostgreSQL."""

import gzip
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from app import cli
from app.classroom.tables import classes
from app.homework.tables import homework
from app.main import create_app
from app.settings import ServerSettings
from app.storage.database import connect
from app.storage.tables import runs
from tests.classroom.people import API, Person
from tests.playground.visitor import Visitor
from tests.released.installing import install, plainly, record_of
from tests.released.making_92099e1 import call, states_on_the_way
from tests.released.test_stored_work import nearly
from tests.storage.stored import on_the_disk

RELEASE = Path(__file__).parent / "92099e1"
RECORD = record_of(RELEASE)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def client(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("released") / "halfplane.db"
    is_sqlite = request.param == "sqlite"
    database = f"sqlite:///{file}" if is_sqlite else request.getfixturevalue("postgresql").new_database()
    install(RELEASE, database, file)
    with TestClient(create_app(ServerSettings(database=database))) as client:
        yield client


def holder(client, key):
    person = Person(client, RECORD["class"]["code"])
    person.key, person.headers = key, {"Authorization": f"Bearer {key}"}
    return person


@pytest.fixture
def lecturer(client):
    return holder(client, RECORD["key"])


def as_far_as(recorded, now):
    """A reply may have gained fields since."""
    if isinstance(recorded, dict):
        return {name: as_far_as(item, now[name]) for name, item in recorded.items()}
    if isinstance(recorded, list):
        return [as_far_as(*pair) for pair in zip(recorded, now, strict=True)]
    return now


def assert_unchanged(recorded, now):
    assert as_far_as(recorded, now) == nearly(recorded, None)


def assert_opens(person, stored):
    now = call(person, "GET", f"/runs/{stored['id']}")
    for name in ("step", "epoch", "updates", "layers", "history", "setup"):
        assert_unchanged(stored["state"][name], now[name])
    assert person.client.get(f"/runs/{stored['id']}").status_code == 200


def test_a_run_that_stands_before_an_edit_has_the_later_point_on_the_page(client):
    run = RECORD["runs"]["Before an edit"]
    visitor = Visitor(client, client.post(f"{API}/runs/import", json=run["document"]).json()["id"])
    assert (len(visitor.data["x"]), len(visitor.spots())) == (16, 17)
    visitor.do("step")
    assert (visitor.state["step"], len(visitor.data["x"])) == (run["state"]["step"] + 1, 17)


@pytest.mark.parametrize("name", RECORD["runs"])
def test_a_named_run_goes_on_and_back_as_it_did(lecturer, name):
    run = RECORD["runs"][name]
    assert {one["id"]: one["name"] for one in call(lecturer, "GET", "/runs")["runs"]}[run["id"]] == name
    assert_opens(lecturer, run)
    assert_unchanged(run["states"], states_on_the_way(lecturer, run["id"]))


@pytest.mark.parametrize("name", RECORD["runs"])
def test_a_document_goes_on_and_back_as_its_run_did(client, name):
    run = RECORD["runs"][name]
    opened = client.post(f"{API}/runs/import", json=run["document"]).json()
    assert_unchanged(run["states"], states_on_the_way(holder(client, opened["key"]), opened["id"]))


def test_a_run_from_a_file_still_scales_new_rows(client):
    run = RECORD["runs"]["Trees from a file"]
    rows = run["state"]["setup"]["data"]["x"][:4]
    assert client.post(f"{API}/runs/{run['id']}/predict", json={"x": rows}).json() == RECORD["prediction"]


@pytest.mark.parametrize("what", ["frozen", "link"])
def test_a_frozen_copy_and_a_short_link_open_for_anyone(client, what):
    assert_opens(Person(client), RECORD[what])


@pytest.mark.parametrize("title", ["Open", "Closed"])
def test_homework_keeps_every_answer_and_mark(lecturer, title):
    stored = RECORD["homework"][title]
    assert_unchanged(stored["state"], call(lecturer, "GET", stored["path"]))
    assert call(lecturer, "GET", f"{stored['path']}/marks.csv") == stored["marks"]
    for path, paper in stored["papers"].items():
        assert_unchanged(paper, call(lecturer, "GET", path))
        assert lecturer.client.get(path).status_code == 200


def test_homework_that_stored_no_design_can_be_set_again_and_takes_a_latecomer(lecturer):
    path = RECORD["homework"]["Open"]["path"]
    design = call(lecturer, "GET", f"{path}/design")
    assert [problem["kind"] for problem in design["problems"]] == ["perceptron", "backprop"]
    *before, late = call(lecturer, "POST", f"{path}/students", {"students": ["Late"]})["students"]
    papers = [call(lecturer, "GET", f"{path}/papers/{one['token']}")["problems"] for one in (late, *before)]
    assert [problem["cells"] for problem in papers[0]] == [problem["cells"] for problem in papers[1]]
    assert papers[0] not in papers[1:]


def test_a_class_keeps_its_students_and_their_ticks(client, lecturer):
    assert_unchanged(RECORD["class"]["wall"], lecturer.do("GET", "/wall"))
    assert holder(client, RECORD["student_key"]).do("GET", "/me")["nickname"] == "Heron"


def test_papers_that_were_listed_without_asking_have_no_link_until_their_student_asks(client):
    key = holder(client, RECORD["student_key"]).headers
    first, second = (next(iter(stored["papers"])) for stored in list(RECORD["homework"].values())[:2])
    listed = client.get("/homework/mine", headers=key).text
    assert listed.count("<li>") == len(RECORD["homework"])
    assert "href" not in listed
    client.put(f"/api/v1{first}/remembered", json={"remembered": True}, headers=key)
    listed = client.get("/homework/mine", headers=key).text
    assert first in listed
    assert second not in listed


def test_classes_and_homework_take_over_the_age_and_size_of_their_dummy_runs(database, tmp_path):
    install(RELEASE, database, tmp_path / "released.db")
    with plainly(database) as connection:
        ask = connection.exec_driver_sql
        ages = ask("SELECT code, changed_at FROM classes JOIN runs ON runs.id = anchor").all()
        sizes = ask("SELECT homework.id, size FROM homework JOIN runs ON runs.id = anchor").all()
        real = ask("SELECT id FROM runs EXCEPT SELECT anchor FROM classes EXCEPT SELECT anchor FROM homework").all()
    connect(database).dispose()
    with plainly(database) as connection:
        assert connection.execute(select(classes.c.code, classes.c.led_at)).all() == ages
        assert set(connection.execute(select(homework.c.id, homework.c.size))) == set(sizes)
        assert set(connection.execute(select(runs.c.id))) == set(real)
        assert list(connection.scalars(select(runs.c.id).where(runs.c.is_frozen))) == [RECORD["frozen"]["id"]]


def test_the_operator_can_delete_a_frozen_copy_that_has_no_owner(database, tmp_path, capsys):
    install(RELEASE, database, tmp_path / "released.db")
    address = f"https://example.edu/halfplane/runs/{RECORD['frozen']['id']}?embed=1"
    cli.main(["delete-frozen", address, "--database", database])
    assert capsys.readouterr().out == "Deleted 1 frozen copy.\n"
    for no_frozen_copy in (address, RECORD["runs"]["Before an edit"]["id"], "nonsense"):
        with pytest.raises(SystemExit, match="no frozen copy"):
            cli.main(["delete-frozen", no_frozen_copy, "--database", database])


def test_the_upgrade_clears_the_names_of_homework_that_was_deleted_before_it(sqlite, tmp_path):
    install(RELEASE, sqlite, None)
    assert b"Deleted student" in on_the_disk(tmp_path)
    engine = connect(sqlite)
    assert b"Deleted" not in on_the_disk(tmp_path)
    engine.dispose()


def test_a_backup_neither_upgrades_the_database_nor_holds_what_was_deleted(sqlite, tmp_path):
    install(RELEASE, sqlite, None)
    cli.main(["backup", str(tmp_path / "copy.db"), "--database", sqlite])
    assert (tmp_path / "halfplane.db").read_bytes() == gzip.decompress((RELEASE / "halfplane.db.gz").read_bytes())
    copy = (tmp_path / "copy.db").read_bytes()
    assert b"Closed student" in copy
    assert b"Deleted" not in copy
