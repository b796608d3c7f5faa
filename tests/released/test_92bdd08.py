"""A student's saved work opens whole. Chromium saved the file, and read the record, from a site that 92bdd08 built."""

from pathlib import Path

from app.site.work_file import open_work_file
from tests.classroom.people import API
from tests.clients import serving
from tests.lessons.nor import LESSON
from tests.released.installing import record_of
from tests.released.test_92099e1 import assert_unchanged

RELEASE = Path(__file__).parent / "92bdd08"
KEY = "a" * 48


def test_a_file_of_saved_work_gives_its_runs_ticks_and_practice_answers(tmp_path):
    (tmp_path / "nor.md").write_text(LESSON, encoding="utf-8")
    with serving(f"sqlite:///{tmp_path / 'halfplane.db'}", lessons=tmp_path) as client:
        opened = open_work_file((RELEASE / "my-work.halfplane").read_bytes(), client.app.state.runs, KEY)
        listed = client.get(f"{API}/runs", headers={"Authorization": f"Bearer {KEY}"}).json()["runs"]
        runs = {one["id"]: one | {"state": client.get(f"{API}/runs/{one['id']}").json()} for one in listed}
    assert_unchanged(record_of(RELEASE)["runs"], runs)
    assert opened.remembered.solved == "nor/1"
    [attempt] = opened.remembered.practice
    assert (attempt.address, attempt.answers) == ("/practice/perceptron/5", {"p0-s1-z-0-0-0": "7"})
