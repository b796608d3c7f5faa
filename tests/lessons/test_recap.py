"""A lesson's length, its recap and its closing questions."""

import pytest

from app.lessons.mistakes import LessonError
from tests.clients import serving
from tests.lessons.nor import LESSON, load
from tests.lessons.test_course import LIBRARY

RECAP = "# Recap and questions\n\n- The bias is {{ b }}.\n\n"
WITH_A_RECAP = LESSON.replace("## Which?", RECAP + "## Which?")


def test_every_lesson_says_how_long_it_takes_and_ends_with_questions():
    for lesson in LIBRARY.lessons.values():
        assert lesson.minutes, lesson.slug
        assert len(lesson.questions) >= 2, lesson.slug
        assert "recap" in lesson.questions[0].script.show


def test_an_own_lesson_has_the_same(tmp_path):
    load(tmp_path, WITH_A_RECAP.replace("title: NOR", "title: NOR\nminutes: 4\noptional: true\ncontrols: [bias]"))
    with serving(f"sqlite:///{tmp_path}/db", lessons=tmp_path) as client:
        assert {"minutes": 4, "optional": True}.items() <= client.get("/api/v1/lessons").json()[-1].items()
        first, last = (client.get(f"/api/v1/lessons/nor/{number}?answer=true").json() for number in (1, 2))
        page = client.get("/lessons/nor/2").text
    assert (first["recap"], first["answer"]) == (None, "A bias of 0.5.")
    assert (last["recap"], last["sliders"]) == ("- The bias is 0.", [])
    assert "figure-recap" in page
    assert 'id="plane"' not in page


def test_a_closing_question_needs_no_set_up(tmp_path):
    text = WITH_A_RECAP.replace("setup:\n  data: {name: nor}\n", "").replace(
        "  model:", "  data: {name: nor}\n  model:"
    )
    library = load(tmp_path, text)
    assert library.is_solved(library.stage("nor/2").solved)


def test_a_heading_that_an_older_file_had_stays_text(tmp_path):
    lesson = load(tmp_path, LESSON.replace("## Which?", "# Recap\n\nSo far.\n\n## Which?")).lessons["nor"]
    assert lesson.questions == ()
    assert lesson.steps[1].script.show == ["plane"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LESSON.replace("[plane, table]", "[recap]"), "Only a step below"),
        (WITH_A_RECAP.replace("## Which?\n", ""), "## Its title"),
    ],
)
def test_a_misplaced_recap_is_named(tmp_path, text, words):
    with pytest.raises(LessonError, match=words):
        load(tmp_path, text)
