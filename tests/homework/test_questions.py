"""Questions that the lecturer types, and lesson steps as problems."""

import json
import re
import time
from html import unescape

import pytest
from sqlalchemy import func, select

from app.homework.live_figures.figure_rules import require_offered, still_of_the_step
from app.homework.problems.marking import mark
from app.homework.problems.problem import Numbers, Outline, Problem
from app.homework.problems.set_steps import blind_stage_of, question_from, receipt_for, stage_of
from app.homework.tables import figure_parts, figures
from app.storage import pruning
from tests.clients import serving
from tests.homework.making import MITCHELL, Course

CHOICE = {"kind": "question", "text": "Is 2 < 3 <b>?", "choices": ["No", "Yes", "Maybe", "Never"], "answer": 2}
NUMBER = {"kind": "question", "text": "How many?", "answer": 1234.5, "tolerance": 0.25, "explanation": "Count them."}
SOLVING, MISSING = {"slider": "veto", "value": -2}, {"slider": "veto", "value": -0.5}
LESSON = """---
title: Mine
setup: {data: {name: and}, model: {layers: [{weights: [[1, 1]], bias: [0]}]}}
sliders: {b: {label: b, range: [-3, 3, 0.5], sets: {b: 1}}}
---
## Make AND
```yaml
controls: [b]
checks: {wrong == 0: Try lower.}
solution: {slide: {b: -1.5}}
```
The first wording.
### Task
Do it.
"""


def steps(*names):
    return [{"kind": "lesson", "step": name} for name in names]


def move(course, body, number=1, student=0):
    return course.client.post(f"{course.address(student)}/figures/{number}", json=body)


def figure_of(course, number=1, student=0):
    return f"/runs/paper/{course.made['id']}/{course.made['students'][student]['token']}/{number}"


def slider_on(html):
    return float(re.search(r'type="range"[^>]* value="(.*?)"', html)[1])


def marked_page(course):
    return course.client.get(f"{course.page}/marked/content", headers=course.key).text


def test_a_typed_question_is_marked_and_keeps_its_answer_to_itself(client):
    course = Course(client, problems=[CHOICE, NUMBER], worth=[2, 3])
    open_pages = json.dumps(course.paper()) + client.get(course.made["students"][0]["url"]).text
    assert not re.search("1234|Count them|is-right", open_pages)
    assert "Is 2 &lt; 3 &lt;b&gt;?" in open_pages
    assert course.save({"p1-choice": 2, "p2-number": "1234,3"}).json()["scores"] == [2, 3]
    assert course.save({"p1-choice": 1, "p2-number": 1234.2}).json()["scores"] == [0, 0]
    assert course.save({"p1-choice": 5, "p2-number": "1,234"}).json()["notes"].keys() == {"p1-choice", "p2-number"}
    sheets, key = (client.get(f"{course.page}/print/content?what={it}", headers=course.key) for it in ("sheets", "key"))
    for secret in ("1234.5", "Count them", "is-right"):
        assert (secret in sheets.text, secret in key.text, secret in marked_page(course)) == (False, True, True)


def test_checks_cannot_go_through_a_questions_choices(client):
    course = Course(client, problems=[CHOICE, CHOICE | {"choices": ["No", "Yes"]}, NUMBER], tries=3)
    assert course.paper()["result"]["checks_left"] == [2, 0, 3]
    marks = [course.save({"p1-choice": choice}).json()["marks"].get("p1-choice") for choice in (1, 3, 2)]
    assert marks == ["wrong", "wrong", None]
    course.close()
    assert course.paper()["result"]["score"] == 1


@pytest.mark.parametrize(
    ("problem", "field"),
    [
        (CHOICE | {"answer": 0}, "answer"),
        (CHOICE | {"choices": ["Yes", "Yes"]}, "choices"),
        (CHOICE | {"text": " "}, "text"),
        (NUMBER | {"answer": 0.1}, "tolerance"),
        (NUMBER | {"steps": 2}, "steps"),
        ({"kind": "lesson", "step": "xor.99"}, "step"),
        ({"kind": "lesson"}, "step"),
        ({"kind": "essay"}, "kind"),
    ],
)
def test_a_question_that_cannot_be_marked_is_refused(client, problem, field):
    reply = client.post("/api/v1/homework", json={"students": ["Ada"], "problems": [problem]})
    assert (reply.status_code, reply.json()["field"]) == (422, f"problems[0].{field}")


@pytest.mark.slow
def test_every_step_that_asks_something_can_be_set_and_solved_with_what_its_paper_offers(client):
    library = client.app.state.lessons
    for step in (step for lesson in library.lessons.values() for step in lesson.steps if step.kind):
        stored = Outline.asking(1, question_from(library, step.name)).model_dump_json()
        problem = Problem(Outline.model_validate_json(stored), Numbers())
        question, [cell] = problem.outline.question, problem.outline.cells
        if question.form == "figure":
            stage = library.stage(step.address)
            right, wrong = (receipt_for(question.step, run, 0) for run in (stage.solved, stage.start))
        else:
            right, wrong = f"{question.answer:g}", f"{question.answer % 2 + 1 if question.choices else 987654:g}"
        assert [mark(problem, {cell.id: text}).score for text in (right, wrong)] == [1, 0], step.name
        assert stage_of(question.step).step.script.solution == step.script.solution
        for action in step.script.solution if question.form == "figure" else ():
            for command in commands_for(action):
                require_offered(blind_stage_of(question.step).step.script, command)
        if question.has_figure:
            assert (
                '<span class="result"><span>' not in still_of_the_step(question.step, "", False)
                or step.kind != "number"
            )


def commands_for(action):
    yield from ({"do": "lesson", "slider": name, "value": value} for name, value in action.slide.items())
    yield from ({"do": "set", "field": name} for name in action.set)
    yield from ({"do": "lesson", "flip": row} for row in action.flip)
    yield from [{"do": "step"}] * bool(action.epochs or action.examples or action.mistakes)
    yield from [{"do": "move"}] * bool(action.add or action.move)


def test_xor_overfitting_and_cross_validation_are_marked_on_the_server(client):
    course = Course(client, problems=steps("xor.3", "overfitting.1", "overfitting.6"), worth=[5, 3, 2])
    assert move(course, MISSING).json()["marks"]["p1-figure"] == "wrong"
    assert move(course, SOLVING).json()["score"] == 5
    assert move(course, {"button": "3 units"}, 2).json()["score"] == 8
    assert course.save({"p3-choice": 2}).json()["score"] == 10
    assert move(course, {"restart": True}).json()["score"] == 5
    assert course.paper(1)["answers"] == {}
    assert "the figure" in client.get(f"{course.page}/content", headers=course.key).text


def test_a_paper_gives_nothing_of_the_step_away(client):
    course = Course(client, problems=steps("xor.3", "unit.2", "overfitting.3"), feedback="after_close")
    figure = figure_of(course)

    def everything():
        pages = course.made["students"][0]["url"], figure, f"{figure}/frame?panels=lesson-verdict:0,lesson-question:0"
        return json.dumps(course.paper()) + "".join(client.get(page).text for page in pages)

    assert move(course, SOLVING).json() == {"notes": {}}
    assert not re.search(r"xor[./]3|Show me|verdict|usual choice|fall below|solved|wrong == 0", everything())
    assert '<span class="result">?</span>' in client.get(figure_of(course, 2)).text
    assert '<span class="result"><span>' not in client.get(figure_of(course, 2)).text
    to_the_best = '"do":"seek","epoch":75'
    assert to_the_best in client.get("/lessons/overfitting/3").text
    assert to_the_best not in client.get(figure_of(course, 3)).text


@pytest.mark.parametrize(
    "command",
    [
        {"do": "lesson", "solve": True},
        {"do": "lesson", "flip": 3},
        {"do": "lesson", "slider": "w1", "value": 1},
        {"do": "lesson", "slider": "veto", "value": -50},
        {"do": "weight", "weight": [0, 0, 0], "text": "5"},
        {"do": "preset", "name": "and"},
        {"do": "step"},
    ],
)
def test_a_figure_takes_only_its_steps_own_controls(client, command):
    course = Course(client, problems=steps("xor.3"))
    reply = client.post(f"{figure_of(course)}/commands", json={"command": command, "visit": "v"})
    assert reply.status_code in (403, 422)
    assert course.paper()["answers"] == {}


def test_one_students_solution_cannot_be_typed_into_anothers_paper(client):
    course = Course(client, problems=steps("xor.3"))
    move(course, SOLVING)
    assert course.save(course.paper()["answers"], student=1).status_code == 422


def test_a_figure_is_checked_like_any_answer(client):
    course = Course(client, problems=steps("xor.3"), tries=1)
    assert move(course, SOLVING).json()["marks"] == {}
    checked = client.post(f"{course.address()}/checks", json={"problem": 1}).json()
    assert (checked["marks"], checked["checks_left"]) == ({"p1-figure": "right"}, [0])
    assert move(course, MISSING).json()["marks"] == {}


def test_a_change_made_without_sight_of_another_devices_is_refused(client):
    course = Course(client, problems=steps("xor.3"))
    seen = unescape(re.search(r'data-seen="(.*?)"', client.get(figure_of(course)).text)[1])
    move(course, SOLVING)
    stale = {"command": {"do": "lesson", **MISSING}, "visit": "v", "sender": "phone", "seen": seen}
    assert client.post(f"{figure_of(course)}/commands", json=stale).status_code == 409
    assert course.paper()["result"]["score"] == 1


def test_a_late_figure_counts_only_once_it_is_accepted(client):
    course = Course(client, problems=steps("xor.3"))
    move(course, MISSING)
    course.close()
    for value, choice, score, shown in ((-3, "discard", 0, -0.5), (-2, "accept", 1, -2)):
        assert move(course, {"slider": "veto", "value": value}).status_code == 409
        assert (course.paper()["result"]["score"], slider_on(marked_page(course))) == (0, -0.5)
        client.patch(course.address(), json={"late": choice}, headers=course.key)
        assert (course.paper()["result"]["score"], slider_on(marked_page(course))) == (score, shown)


def test_a_figure_outlives_its_lesson_pruning_and_a_new_link_and_goes_with_its_homework(tmp_path, database):
    file = tmp_path / "mine.md"
    file.write_text(LESSON)
    with serving(database, lessons=tmp_path) as client:
        course = Course(client, problems=steps("mine.1"))
        move(course, {"slider": "b", "value": -1})
        before = course.paper()
    file.unlink()
    with serving(database) as course.client:
        client, engine = course.client, course.client.app.state.runs.store.engine
        pruning.prune(engine, time.time() + 1)
        pruning.tidy(engine)
        client.patch(course.address(), json={"release": True}, headers=course.key)
        course.made = client.post(f"{course.api}/students", json={"students": ["Cy"]}, headers=course.key).json()
        assert course.paper() == before
        assert slider_on(client.get(figure_of(course)).text) == -1
        assert move(course, {"slider": "b", "value": -2}, student=2).json()["score"] == 1
        client.delete(course.api, headers=course.key)
        with engine.connect() as connection:
            assert [connection.scalar(select(func.count()).select_from(it)) for it in (figures, figure_parts)] == [0, 0]


def test_a_design_with_every_kind_of_problem_can_be_set_again(client):
    problems = [
        CHOICE,
        NUMBER,
        *steps("xor.3"),
        {"kind": "backprop", "setup": MITCHELL},
        {"kind": "gate", "level": "easy"},
    ]
    course = Course(client, problems=problems)
    assert client.get(f"{course.api}/design", headers=course.key).json()["problems"] == problems


@pytest.mark.parametrize(
    ("step", "answer"), [("unit.2", "z = −1"), ("half-plane.3", "b = −0.75"), ("backpropagation.1", "and a = 0.5")]
)
def test_a_figure_does_not_tell_a_screen_reader_the_number_that_is_asked_for(client, step, answer):
    assert answer in client.get(f"/lessons/{step.replace('.', '/')}").text  # There the stylesheet keeps it back.
    figure = figure_of(Course(client, problems=steps(step)))
    for address in (figure, f"{figure}/frame?panels=plain-announcement:0"):
        html = client.get(address).text
        assert "plain-announcement" in html
        assert answer not in html
