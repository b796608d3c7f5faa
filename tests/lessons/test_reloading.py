"""A running server follows the edits to a lecturer's folder."""

import pytest

from app.lessons import library
from tests.clients import serving
from tests.lessons.nor import LESSON


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "_SECONDS_BETWEEN_LOOKS", 0)
    (tmp_path / "nor.md").write_text(LESSON, "utf-8")
    return tmp_path / "nor.md"


def test_text_choices_and_figure_follow_an_edit(file, sqlite):
    with serving(sqlite, lessons=file.parent) as client:
        assert "That" in client.get("/lessons/nor/2").text
        assert " is −1." in client.get("/lessons/nor/1").text
        file.write_text(LESSON.replace("] That", "] The other").replace("bias: [-1]", "bias: [-1.5]"), "utf-8")
        assert "The other" in client.get("/lessons/nor/2").text
        assert " is −1.5." in client.get("/lessons/nor/1").text
        assert client.get("/api/v1/runs/lesson.nor.1").json()["layers"][0]["bias"] == [-1.5]


def test_a_mistake_leaves_the_last_good_version_and_is_shown_until_it_is_mended(file, sqlite):
    with serving(sqlite, lessons=file.parent) as client:
        file.write_text(LESSON.replace("{bias: 0.5}", "{bias: 2}"), "utf-8")
        for page in ("/lessons", "/lessons/nor/1"):
            assert "nor.md, line 17: The solution does not pass this check." in client.get(page).text
        assert "Make NOR." in client.get("/lessons/nor/1").text
        assert str(file.parent) not in client.get("/lessons").text
        assert "nor.md" not in client.get("/lessons/gates/1").text
        with serving(sqlite, lessons=file.parent) as started_meanwhile:
            assert started_meanwhile.get("/lessons/gates/1").status_code == 200
        file.write_text(LESSON, "utf-8")
        assert "nor.md" not in client.get("/lessons/nor/1").text


def test_files_come_and_go_and_a_replaced_lesson_returns(file, sqlite):
    with serving(sqlite, lessons=file.parent) as client:
        replacement = file.rename(file.with_name("gates.md"))
        assert client.get("/lessons/nor/1").status_code == 404
        assert client.get("/api/v1/lessons").json()[3]["title"] == "NOR"
        replacement.unlink()
        assert client.get("/api/v1/lessons").json()[3]["title"] != "NOR"
