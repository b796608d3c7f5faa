"""What is deleted leaves nothing in SQLite's files, even while the server goes on running."""

import random

import pytest
from sqlalchemy import insert

from app.homework.tables import HOMEWORK, homework, papers
from app.storage import pruning
from app.storage.database import connect
from tests.classroom.people import API, Lecturer, Person, Student
from tests.clients import serving
from tests.homework.making import Course
from tests.storage.stored import count, on_the_disk


@pytest.fixture
def client(sqlite):
    with serving(sqlite) as client:
        yield client


def test_deleted_homework_leaves_no_name_or_email(client, tmp_path):
    students = [{"name": f"Quillon {n}", "email": f"Quillon{n}@example.edu"} for n in range(30)]
    other, course = Course(client), Course(client, title="Quillon's week", students=students)
    assert b"Quillon" in on_the_disk(tmp_path)
    client.delete(course.api, headers=course.key)
    assert b"Quillon" not in on_the_disk(tmp_path)
    assert other.paper()["name"] == "Ada"


def test_a_removed_student_and_an_ended_class_leave_no_nickname(client, tmp_path):
    lecturer = Lecturer(client, "lesson.gates.1")
    removed, staying = Student(lecturer, "Quillon"), Student(lecturer, "Zephyrine")
    staying.work("lesson.gates.1", do="lesson", slider="theta", value=1)
    lecturer.do("DELETE", f"/students/{removed.id}")
    assert b"Quillon" not in on_the_disk(tmp_path)
    assert lecturer.solved() == {"Zephyrine": True}
    lecturer.do("DELETE")
    assert b"Zephyrine" not in on_the_disk(tmp_path)


def test_a_deleted_run_leaves_neither_its_name_nor_its_labels(client, tmp_path):
    data = {"x": [[n, n % 7] for n in range(2000)], "y": ["Quillon", "Zephyrine"] * 1000}
    made = client.post(f"{API}/runs", json={"data": data}).json()
    path, key = f"{API}/runs/{made['id']}", {"Authorization": f"Bearer {made['key']}"}
    client.patch(path, json={"name": "Quillon's own"}, headers=key)
    client.post(f"{path}/step", json={}, headers=key)
    Person(client).touch("preset.xor")
    assert b"Zephyrine" in on_the_disk(tmp_path)
    client.delete(path, headers=key)
    assert not any(name in on_the_disk(tmp_path) for name in (b"Quillon", b"Zephyrine"))


def test_a_paper_that_moved_between_pages_leaves_no_earlier_copy(sqlite, tmp_path):
    """With this seed, SQLite 3.40's `secure_delete` alone leaves a name behind."""
    engine, draw = connect(sqlite), random.Random(0)
    about = {"key_hash": "", "title": "", "seed": 0, "feedback": "", "outlines": "", "set_at": 0, "size": 0}
    blank = {"revision": 0, "answers": "", "marked": "", "numbers": ""}
    with engine.begin() as connection:
        connection.execute(insert(homework), [about | {"id": name} for name in ("Quillon", "Ada")])
        names = enumerate(draw.choices(["Quillon", "Ada"], k=200))
        rows = [blank | {"token": str(n), "number": n, "homework": name, "name": f"{name} Smith"} for n, name in names]
        connection.execute(insert(papers), rows)
        for _ in range(1000):
            typed = ("0" * draw.randrange(1500), draw.randrange(200))
            connection.exec_driver_sql("UPDATE papers SET answers = ? WHERE number = ?", typed)
    pruning.erase(engine, HOMEWORK, "Quillon")
    assert b"Quillon Smith" not in on_the_disk(tmp_path)
    assert count(engine, papers) == sum(row["homework"] == "Ada" for row in rows)
    engine.dispose()
