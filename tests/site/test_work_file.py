import io
import json
import zipfile

import pytest
from sqlalchemy import select, update

from app.base.errors import Refusal
from app.exports.reading import read_run
from app.exports.writing import document_of
from app.runs.commands import Step
from app.site.work_file import Remembered, open_work_file, work_file
from app.storage.access import Runs, Submission, copy_of
from app.storage.database import connect
from app.storage.store import Store
from app.storage.tables import runs as run_rows

KEY, OTHER_KEY = "a" * 48, "b" * 48


@pytest.fixture
def browsers(tmp_path):
    engines = [connect(f"sqlite:///{tmp_path / name}") for name in ("home.db", "library.db")]
    yield [Runs(Store(engine)) for engine in engines]
    for engine in engines:
        engine.dispose()


def step(runs, run_id):
    runs.change(run_id, KEY, Submission(Step(count=3)), lambda run: None)


def work_in(runs, key=KEY):
    run = copy_of(runs.load("preset.circle"))
    run.head.view = run.head.view.model_copy(update={"lesson": "xor/1"})
    return runs.create(run, key).id


def listed(runs):
    with runs.store.engine.connect() as connection:
        return connection.execute(select(run_rows.c.id, run_rows.c.name, run_rows.c.changed_at)).all()


def test_work_comes_back_in_another_browser_with_its_name_lesson_and_ticks(browsers):
    home, library = browsers
    step(home, run_id := work_in(home))
    with home.store.engine.begin() as connection:
        connection.execute(update(run_rows).values(name="Für Montag"))
    opened = open_work_file(work_file(home, KEY, Remembered(solved="xor/1")), library, OTHER_KEY)
    assert opened == (1, 0, Remembered(solved="xor/1"))
    assert listed(library) == listed(home)
    assert document_of(library.owned(run_id, OTHER_KEY)) == document_of(home.load(run_id))
    assert library.load(run_id).head.view.lesson == "xor/1"


def test_opening_a_file_never_doubles_a_run_or_takes_back_later_work(browsers):
    home, _ = browsers
    run_id = work_in(home)
    file = work_file(home, KEY, Remembered())
    assert open_work_file(file, home, KEY).added == 0
    step(home, run_id)
    assert [open_work_file(file, home, KEY).added for _ in range(2)] == [1, 0]
    assert {one.id == run_id: home.load(one.id).progress.step > 0 for one in listed(home)} == {True: True, False: False}


def test_the_file_holds_the_keys_own_runs_as_ordinary_documents(browsers):
    home, _ = browsers
    mine, _ = work_in(home), work_in(home, OTHER_KEY)
    archive = zipfile.ZipFile(io.BytesIO(work_file(home, KEY, Remembered())))
    assert archive.namelist() == [f"runs/{mine}.json", "contents.json"]
    assert read_run(archive.read(f"runs/{mine}.json")).progress.step == 0


def with_a_broken_run(file):
    archive, broken = zipfile.ZipFile(io.BytesIO(file)), io.BytesIO()
    last = json.loads(archive.read("contents.json"))["runs"][-1]["id"]
    with zipfile.ZipFile(broken, "w") as changed:
        for name in archive.namelist():
            changed.writestr(name, b"{}" if last in name else archive.read(name))
    return broken.getvalue()


@pytest.mark.parametrize("damage", [lambda file: file[:-40], lambda file: b"", lambda file: b"x,y", with_a_broken_run])
def test_a_damaged_file_is_refused_and_adds_nothing(browsers, damage):
    home, library = browsers
    work_in(home), work_in(home)
    with pytest.raises(Refusal):
        open_work_file(damage(work_file(home, KEY, Remembered())), library, KEY)
    assert listed(library) == []


def test_given_as_a_table_it_says_where_it_belongs(browsers, client):
    home, _ = browsers
    work_in(home)
    refused = client.post("/api/v1/tables", content=work_file(home, KEY, Remembered()))
    assert "Open a saved file" in refused.json()["cause"]
