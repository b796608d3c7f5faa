"""`prune`, `--auto-prune` and `backup`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from app import cli
from app.processes import maintenance
from app.storage import pruning, quota, upkeep
from tests.classroom.people import Lecturer, Student
from tests.clients import serving
from tests.homework.making import Course


def test_marks_are_pruned_only_by_the_flag_that_names_them(database, capsys, caplog):
    def prune(*flags):
        cli.main(["prune", "--database", database, "--older-than", "0", *flags])
        return capsys.readouterr().out

    with serving(database) as client:
        engine, still_open, closed = client.app.state.runs.store.engine, Course(client), Course(client)
        closed.close()
        Lecturer(client).touch("preset.xor")
        upkeep.make_space(quota.Quota(engine, cap=1), 0, maintenance.PRUNED)
        assert "--auto-prune deleted 1 run and 1 class." in caplog.text
        Lecturer(client)
        assert prune() == "Deleted 1 class (0.0 MB). The database holds 2 sets of homework (0.0 MB).\n"
        assert prune("--marks", "--dry-run").startswith("Would delete 1 set of homework (0.0 MB), with")
        assert prune("--marks", "--older-than", "1").startswith("Deleted 0 runs")
        assert client.get(closed.address()).status_code == 200
        assert prune("--marks").startswith("Deleted 1 set of homework")
        assert [client.get(course.address()).status_code for course in (still_open, closed)] == [200, 404]


def test_homework_and_classes_count_in_the_quota_until_they_are_deleted(database):
    with serving(database) as client:
        sizes = []

        def measure():
            sizes.append(pruning.stored(client.app.state.runs.store.engine, []).size)

        lecturer = Lecturer(client)
        measure()
        Student(lecturer, "Ada")
        measure()
        lecturer.do("DELETE")
        course = Course(client)
        measure()
        client.delete(course.api, headers=course.key)
        measure()
        assert 0 == sizes[3] < sizes[0] < sizes[1] < sizes[2]


def test_a_backup_of_a_running_server_opens_by_itself_and_is_private(sqlite, tmp_path):
    copy = tmp_path / "Monday's #1?.db"
    with serving(sqlite) as client:
        course = Course(client)
        course.save({course.paper()["problems"][0]["cells"][0]["id"]: "0.25"})
        paper = course.paper()
        with closing(sqlite3.connect(tmp_path / "halfplane.db")) as writer:
            writer.execute("DELETE FROM papers")  # Under way, and never committed.
            cli.main(["backup", str(copy), "--database", sqlite])
    assert copy.stat().st_mode & 0o077 == 0
    with serving(f"sqlite:///{shutil.move(copy, tmp_path / 'restored.db')}") as course.client:
        assert course.paper() == paper


@pytest.mark.parametrize(
    ("file", "source", "cause"),
    [
        ("notes.txt", "sqlite:///empty.db", "exists already"),
        ("copy.db", "sqlite:///mistyped.db", "no database at mistyped.db"),
        ("copy.db", "sqlite:///notes.txt", "not a database"),
        ("no folder/copy.db", "sqlite:///empty.db", "No such file"),
        ("copy.db", "postgresql://me:hunter2@127.0.0.1/runs", "--file=copy.db postgresql://me@127.0.0.1/runs$"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why_and_touches_nothing(tmp_path, monkeypatch, file, source, cause):
    monkeypatch.chdir(tmp_path)
    files = {"notes.txt": "Lecture notes\n" * 100, "empty.db": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(SystemExit, match=cause):
        cli.main(["backup", file, "--database", source])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
