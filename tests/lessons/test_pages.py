import re
from typing import get_args

import pytest

from app.data.builtin import BUILTINS
from app.lessons.figures import FIGURES
from app.lessons.schema import FigureName
from app.lessons.stage import _ALTERED
from app.playground.frames import PANELS
from tests.lessons.test_course import LIBRARY, STEPS, every_step
from tests.playground.visitor import Visitor

LESSON_PANELS = ",".join(f"{name}:" for name in PANELS if name.startswith("lesson-"))


def test_every_figure_that_a_lesson_can_name_is_drawn_by_something():
    assert set(get_args(FigureName)) - (PANELS.keys() - FIGURES.keys()) == {
        "plane",
        "diagram",
        "pad",
        "recap",
        *FIGURES,
    }


@pytest.mark.slow
@every_step
def test_a_step_shows_its_figures_and_keeps_its_answer_back(client, step):
    page, answer = (client.get(f"/lessons/{step.address}{tail}").text for tail in ("", "/answer"))
    assert "cannot show" not in page
    assert re.match(r"<p>.+?</p>", answer, re.DOTALL)[0] not in page
    assert not re.search(r"\{\{ |\$|\bnan\b|\bNone[ <]| style=", page + answer)
    for name in step.script.controls:
        assert "." not in name or f'id="field-{name.replace(".", "-")}"' in page
    for link in re.findall(r'href="(/[^"]+)"', answer):
        assert client.get(link).status_code == 200


@pytest.mark.parametrize("name", BUILTINS)
def test_a_step_survives_any_data_chosen_in_the_playground(client, name):
    student = Visitor(client, "lesson.gates.1")
    student.do("preset", name=name, model="kept")
    student.do("lesson", answer="check")
    assert _ALTERED in client.get(f"/lessons/gates/1?run={student.run}").text
    client.post(f"/api/v1/runs/{student.run}/step", json={"count": 2}, headers=student.headers)
    assert client.get(f"/runs/{student.run}/frame?panels={LESSON_PANELS}").status_code == 200


@pytest.mark.parametrize("step", STEPS[::3], ids=lambda step: step.address)
def test_any_figure_can_be_asked_of_any_run(client, step):
    frame = client.get(f"/runs/{step.run_id}/frame?panels={LESSON_PANELS}").text
    assert frame.count("<hx-partial") == LESSON_PANELS.count(":")


def test_a_diverged_run_is_still_drawn(client):
    student = Visitor(client, "lesson.delta-rule.5")
    student.do("set", field="training.learning_rate", text="1000")
    student.do("step", unit="epoch", count=500)
    frame = client.get(f"/runs/{student.run}/frame?panels={LESSON_PANELS}").text
    assert "outside the figure" in frame
    assert not re.search(r"\b(nan|inf)\b", frame)


def test_a_run_from_elsewhere_is_sent_to_its_own_page(client):
    def location(run):
        return client.get(f"/lessons/gates/1?run={run}", follow_redirects=False).headers["location"]

    assert location("preset.xor") == "/runs/preset.xor"
    assert location("lesson.xor.2") == "/lessons/xor/2?run=lesson.xor.2"


@pytest.mark.parametrize("path", ["nope", "gates/9", "gates/x", "gates/9/answer", "gates/1?run=gone"])
def test_what_is_not_there_is_not_found(client, path):
    assert client.get(f"/lessons/{path}").status_code == 404


def test_a_typed_answer_stays_text(client):
    student = Visitor(client, "lesson.unit.2")
    student.do("lesson", text='"><b>{{ w }}')
    page = client.get(f"/lessons/unit/2?run={student.run}").text
    assert 'value="&#34;&gt;&lt;b&gt;{{ w }}"' in page
    assert "Type a number" in page


def test_no_drag_puts_a_task_beyond_its_sliders(client):
    aim = {"at": [900, 100], "tail": [500, 500], "scale": 1}
    student = Visitor(client, "lesson.gates.2")
    assert "data-fixed-arrow" in student.markup("lesson-sliders")
    assert "sliders" in student.send("aim", **aim).json()["cause"]
    student.do("slide", at=[300, 700])
    student.do("lesson", slider="theta", value=0.5)
    assert 'data-state="solved" data-earned' in student.markup("lesson-verdict")
    student.do("aim", envelope={"page": "playground"}, **aim)

    with_every_slider = Visitor(client, "lesson.gates.4")
    assert "data-fixed" not in with_every_slider.markup("lesson-sliders")
    with_every_slider.do("aim", **aim)


def test_each_lesson_of_the_course_has_its_own_sketch(client):
    sketches = re.findall(r'<a class="sketch".*?>(.*?)</a>', client.get("/lessons").text, re.DOTALL)
    assert len(set(sketches)) == len(LIBRARY.lessons)
    assert not any('class="own"' in sketch for sketch in sketches)
