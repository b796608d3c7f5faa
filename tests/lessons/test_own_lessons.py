"""A lecturer's folder: it is served beside the course, and a mistake in it is named with its file and line."""

import re
from pathlib import Path

import pytest

from app.lessons.library import Library
from app.lessons.measures import WORDS
from app.lessons.mistakes import LessonError
from tests.clients import serving
from tests.lessons.nor import LESSON, load


def test_it_is_served_after_the_course(tmp_path):
    load(tmp_path, LESSON)
    with serving(f"sqlite:///{tmp_path}/db", lessons=tmp_path) as client:
        assert {"slug": "nor", "number": 21}.items() <= client.get("/api/v1/lessons").json()[-1].items()
        step = client.get("/api/v1/lessons/nor/1?answer=true").json()
    assert step["text"].startswith("The bias is −1.")
    assert step["answer"] == "A bias of 0.5."


@pytest.mark.parametrize("slug", ["gates", "first-look"])
def test_it_replaces_a_built_in_lesson_of_the_same_name_and_no_number_moves(tmp_path, slug):
    library, course = load(tmp_path, LESSON, f"{slug}.md"), Library.load()
    assert library.lessons[slug].title == "NOR"
    assert list(map(library.number_of, library.lessons)) == list(map(course.number_of, course.lessons))


def test_a_file_from_windows_is_read(tmp_path):
    (tmp_path / "nor.md").write_bytes(b"\xef\xbb\xbf" + LESSON.replace("\n", "\r\n").encode())
    assert len(Library.load(tmp_path).lessons["nor"].steps) == 2


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("title: NOR", "titel: NOR", 1, "title"),
        ("name: nor", "name: nur", 4, "data.name"),
        ("[-2, 2, 0.5]", "[2, -2, 0.5]", 6, "lowest"),
        ("sets: {b: 1}", "sets: {w7: 1}", 6, "no weight w7"),
        ("sets: {b: 1}", "sets: {bias: 1}", 6, "not a weight"),
        ("## Neither", "Stray\n## Neither", 9, "no step"),
        ("[[-1, -1]]", "[[-1]]", 13, "Wrong shape"),
        ("[plane, table]", "[plane, tabel]", 14, "show[1]"),
        ("show: [plane, table]", "show: [plane]\nshow: [table]", 15, "twice"),
        ("show: [plane, table]", "view: {colour: red}", 14, "colour"),
        ("controls: [bias]", "controls: [training.rate]", 15, "not a control"),
        ("controls: [bias]", "control: [bias]", 15, "Unknown field"),
        ("controls: [bias]", "controls: bias: 1", 15, "YAML"),
        ("wrong == 0", "rong == 0", 17, "rong"),
        ("wrong == 0", "wrong is 0 0", 17, "cannot be read"),
        ("wrong == 0", 'history("lost")', 17, "no curve “lost”"),
        ("wrong == 0", "wrong < 9", 16, "before the student"),
        ("wrong == 0", "w.__class__", 17, "__class__"),
        ("first_wrong", "start.nothing", 17, "nothing"),
        ("{bias: 0.5}", "{bias: 2}", 17, "does not pass"),
        ("{bias: 0.5}", "{b: 0.5}", 18, "no slider"),
        ("{slide:", "{slid:", 18, "Unknown field"),
        ("solution: {slide: {bias: 0.5}}\n", "", 9, "solution"),
        ("- separable", "- not separable", 20, "does not hold"),
        ("separable\n```", "separable", 11, "never closed"),
        ("is {{ b }}", "is {{ w[5] }}", 23, "no item 5"),
        ("is {{ b }}", "is {{ start.update }}", 23, "Did you mean “updates”?"),
        ("is {{ b }}", "is {{ update }}", 23, "Did you mean “updates”?"),
        ("is {{ b }}", "is {{ unit(1, 1).slop }}", 23, "Did you mean “slope”?"),
        ("is {{ b }}", "is {{ b.size }}", 23, "no part “size”"),
        ("is {{ b }}", "is {{ weight() }}", 23, "weight(name) cannot take ()"),
        ("is {{ b }}", "is {{ unit(9, 1).z }}", 23, "unit(layer, unit, row) cannot take (9,"),
        ("is {{ b }}", "is {{ len(b) }}", 23, "len cannot take"),
        ("is {{ b }}", "is {{ b() }}", 23, "not a function"),
        ("is {{ b }}", "is {{ w + 1 }}", 23, "not a number"),
        ("is {{ b }}", "is {{ start | percent }}", 23, "not a number"),
        ("Look at {{ first_wrong }}.", "#2 is wrong.", 17, "# begins a comment"),
        ("Look at {{ first_wrong }}.", "Look: it is wrong.", 17, "colon in quotes"),
        ("z \\ge 0", "\\left( z", 24, "needs its \\right"),
        ("\\ge", "\\gee", 24, "\\gee"),
        ("z \\ge 0", "z^", 24, "formula"),
        ("### Task", "### Exercise", 26, "sections"),
        ("of {{ b }}", "of {{ 1 / 0 }}", 32, "zero"),
        ("[x] This", "[ ] This", 38, "exactly one"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, right, wrong, line, words):
    with pytest.raises(LessonError) as raised:
        load(tmp_path, LESSON.replace(right, wrong, 1))
    assert str(raised.value).startswith(f"{tmp_path / '19-nor.md'}:{line}: ")
    assert words in raised.value.cause
    assert not re.search(r"Measures|object|Error|app\.", raised.value.cause)


def test_any_line_can_be_missing_without_a_traceback(tmp_path):
    lines, refused = LESSON.split("\n"), 0
    for gone in range(len(lines)):
        try:
            load(tmp_path, "\n".join(lines[:gone] + lines[gone + 1 :]))
        except LessonError:
            refused += 1
    assert refused > 15


def test_a_folder_without_lessons_is_a_mistake(tmp_path):
    with pytest.raises(LessonError, match="at least one lesson"):
        Library.load(tmp_path / "missing")


def test_markup_in_a_lesson_stays_text(tmp_path):
    stage = load(tmp_path, LESSON.replace("It fires", "<b>It</b> $\\text{<i>a</i>}$ [go](/lessons)")).stage("nor/1")
    html = stage.html(stage.step.prose, stage.start, "/class")
    assert "<b>" not in html
    assert "<i>" not in html
    assert 'href="/class/lessons"' in html
    assert "<mo>≥</mo>" in html


def test_the_manual_has_a_working_example_and_every_measure(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
    example = re.search(r"````markdown\n(.+?)````", manual, re.DOTALL)[1]
    library = load(tmp_path, example)
    assert library.is_solved(library.stage("nor/1").solved)
    assert [word for word in WORDS if not re.search(rf"`{word}[`(]", manual)] == []
    assert [slug for slug in Library.load().lessons if f"`{slug}`" not in manual] == []
