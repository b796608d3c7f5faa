"""Setting, answering, closing and deleting homework, and who may see what."""

import csv
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from sqlalchemy import func, select

from app.base import randomness
from app.homework.problems.kinds import KINDS
from app.homework.tables import HOMEWORK, papers
from app.storage import pruning
from tests.clients import serving
from tests.homework.by_hand import typed, work
from tests.homework.making import OTHER_CONVENTIONS, Course

STRANGER = {"Authorization": "Bearer " + "s" * 24}


def solve(paper, **options):
    return typed({cell: value for problem in paper["problems"] for cell, value in work(problem, **options).items()})


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_marks_come_at_once_and_reach_the_gradebook(client):
    course = Course(client, students=[{"name": "Zoë, O'Neil", "id": "007"}, {"name": "=1+1", "id": "@8"}])
    answers = solve(course.paper())
    first, *rest = answers
    begun = course.save({first: answers[first]}).json()
    assert (begun["score"], begun["out_of"], begun["marks"][first], begun["marks"][rest[0]]) == (
        1,
        57,
        "right",
        "blank",
    )
    assert course.save({cell: answers[cell] for cell in rest}).json()["score"] == 57
    assert course.save({first: ""}).json()["score"] == 56
    marks = rows_of(client.get(f"{course.api}/marks.csv", headers=course.key))
    assert [[row[name] for name in ("name", "id", "score", "out_of", "started")] for row in marks] == [
        ["Zoë, O'Neil", "007", "56", "57", "yes"],
        ["'=1+1", "'@8", "0", "57", "no"],
    ]
    for row, student in zip(
        rows_of(client.get(f"{course.api}/links.csv", headers=course.key)), course.made["students"], strict=True
    ):
        assert row["url"] == f"http://testserver{student['url']}"


def test_until_it_is_closed_nothing_tells_right_from_wrong_and_then_nothing_changes(client):
    course = Course(client, feedback="after_close")
    answers, url = solve(course.paper()), course.made["students"][0]["url"]
    wrong = dict.fromkeys(answers, "77")

    def all_that_is_shown(typed):
        reply, paper = course.save(typed).json(), course.paper()
        assert paper.pop("answers") == typed
        return reply, paper, re.sub(r' value="[^"]*"', "", client.get(url).text)

    assert all_that_is_shown(wrong) == all_that_is_shown(answers)
    last = list(answers)[-1]
    assert f"{abs(float(answers[last])):.4f}" not in all_that_is_shown(wrong)[2]
    assert client.get(f"{url}/playground/1").status_code == 403
    assert list(course.save({last: "one"}).json()) == ["notes"]
    course.save(answers | {last: "77"})
    course.close()
    assert course.save(answers).status_code == 409
    assert course.paper()["result"]["score"] == 56
    assert f"{abs(float(answers[last])):.4f}" in client.get(url).text
    assert 'data-step="1"' in client.get(f"{url}/playground/2").text


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "{api}"),
        ("GET", "{api}/marks.csv"),
        ("GET", "{api}/links.csv"),
        ("POST", "{api}/close"),
        ("DELETE", "{api}"),
        ("GET", "{page}/content"),
        ("POST", "{page}/close"),
        ("GET", "{page}/marked/content"),
        ("GET", "{page}/print/content?what=key"),
    ],
)
def test_only_the_lecturers_key_sees_the_class(client, method, path):
    course = Course(client)
    url, token = path.format(api=course.api, page=course.page), course.made["students"][0]["token"]
    keys = [{}, STRANGER, {"Authorization": f"Bearer {token}"}]
    assert [client.request(method, url, headers=key).status_code for key in keys] == [401, 403, 403]
    assert client.request(method, url, headers=course.key).is_success


def test_a_token_opens_only_its_own_paper(client):
    course, other = Course(client), Course(client)
    assert client.get(course.address().replace(course.api, other.api)).status_code == 404
    assert course.paper()["problems"] == other.paper()["problems"] != course.paper(1)["problems"]
    assert "Bo" not in re.findall(
        r"\w+", client.get(course.made["students"][0]["url"]).text + client.get(course.page).text
    )


def test_the_same_seed_gives_the_same_papers_only_under_the_same_key(client):
    lecturer = {"Authorization": "Bearer " + "l" * 24}
    first, again, *others = (Course(client, key).paper()["problems"] for key in (lecturer, lecturer, STRANGER, None))
    assert first == again
    assert first not in others


def test_the_forms_sample_is_the_first_paper_of_its_own_lecturer_alone(client):
    def points(reply):
        return re.findall(r"<td>(\(.*?\))</td>", reply.text)

    design = {"seed": 1, "problems": [{"kind": "perceptron"}]}
    course = Course(client, STRANGER, **design)
    form = {"seed": "1", "kind": "perceptron"}
    own, keyless = (points(client.post("/homework/sample", data=form, headers=key)) for key in (STRANGER, None))
    assert points(client.get(course.made["students"][0]["url"])) == own != keyless


@pytest.mark.parametrize(
    ("form", "field", "start"),
    [
        ("title=A", "problems", "Add at least one"),
        ("kind=gate&kind=perceptron&steps=4&updates=6&names=Ada", "problems", "Problem 2: "),
        ("kind=gate&seed=soon", "seed", "Seed: "),
        ("kind=gate&seed=%EF%BC%97&names=", "students", "Students: "),
    ],
)
def test_the_form_says_which_of_its_parts_is_at_fault(client, form, field, start):
    headers = STRANGER | {"Content-Type": "application/x-www-form-urlencoded"}
    refusal = client.post("/homework", content=form, headers=headers).json()
    assert refusal["field"] == field
    assert refusal["cause"].startswith(start)


@pytest.mark.parametrize(("feedback", "planes"), [("at_once", 2), ("after_close", 0)])
def test_the_plane_follows_a_students_weights_only_when_marks_are_shown(client, feedback, planes):
    course = Course(client, feedback=feedback, problems=[{"kind": "gate"}, {"kind": "perceptron"}])
    assert client.get(course.made["students"][0]["url"]).text.count("data-own-line") == planes


def test_a_set_paper_outlives_a_change_in_how_papers_are_made(client, monkeypatch):
    course = Course(client)
    before = course.paper()
    monkeypatch.setattr(randomness, "_key", lambda *_: 5)
    assert course.paper() == before != Course(client).paper()


def test_a_papers_setup_trains_to_the_weights_that_earn_its_marks(client):
    course = Course(client, problems=[{"kind": kind} for kind in ("perceptron", "delta", "logistic", "backprop")])
    for problem in course.paper()["problems"]:
        run = client.post("/api/v1/runs", json=problem["setup"]).json()
        key = {"Authorization": f"Bearer {run['key']}"}
        state = client.post(f"/api/v1/runs/{run['id']}/step", json={"count": problem["steps"]}, headers=key).json()
        units = [zip(layer["weights"], layer["bias"], strict=True) for layer in state["layers"]]
        layers = [[[*weights, bias] for weights, bias in layer] for layer in units]
        last = [cell for cell in problem["cells"] if (cell["step"], cell["quantity"]) == (problem["steps"], "weight")]
        answers = {cell["id"]: layers[cell["layer"]][cell["unit"]][cell["column"]] for cell in last}
        marks = course.save(answers).json()["marks"]
        assert {marks[cell] for cell in answers} == {"right"}


def test_bad_input_is_refused_and_loses_nothing(client):
    course = Course(client)
    first = course.paper()["problems"][0]["cells"][0]["id"]
    course.save({first: 0.5})
    assert course.save({first: "1", "p9": "1"}).json()["detail"] == "answers: This paper has no cell “p9”."
    assert course.save({first: "1" * 100}).status_code == 422
    assert course.paper()["answers"] == {first: "0.5"}
    for students, words in [(["Ada"] * 2001, "2,000"), ([" "], "empty"), ([], "at least 1")]:
        refused = client.post("/api/v1/homework", json={"students": students, "problems": [{"kind": "delta"}]})
        assert refused.status_code == 422
        assert words in refused.json()["detail"]


def test_the_lecturer_sees_where_the_class_goes_wrong(client):
    course = Course(client, students=["<b>Ada</b>", "Bo", "Cy", "Di"], problems=[{"kind": "backprop"}])
    for student, habit in enumerate(["slope_left_out", "slope_left_out", None]):
        course.save(solve(course.paper(student), habit=habit), student)
    html = client.get(f"{course.page}/content", headers=course.key).text
    words = " ".join(re.sub(r"<[^>]+>", " ", html).split())
    for expected in ("3 of 4 students have started", "δ of out 2 of 3", "The slope left out 2", "Di Not started"):
        assert expected in words
    assert "<b>Ada" not in html


@pytest.mark.parametrize("conventions", [{}, OTHER_CONVENTIONS, {"bias": "w0"}])
def test_every_kind_has_a_box_for_each_cell_and_a_worked_key(client, conventions):
    course = Course(client, problems=[{"kind": kind} for kind in KINDS], conventions=conventions)
    cells = [cell["id"] for problem in course.paper()["problems"] for cell in problem["cells"]]
    assert sorted(
        re.findall(r'<input [^>]*name="([^"]+)"', client.get(course.made["students"][0]["url"]).text)
    ) == sorted(cells)
    sheets, key = (
        client.get(f"{course.page}/print/content?what={what}", headers=course.key).text for what in ("sheets", "key")
    )
    assert sheets.count('<span class="box"></span>') == len(re.findall(r'"box">[−\d]', key)) == 2 * len(cells)
    assert (sheets.count('class="worked"'), key.count('class="worked"')) == (0, 12)


def test_it_is_listed_under_my_work_for_the_lecturer(client):
    course = Course(client, title="Week <3")
    assert f'href="{course.page}">Week &lt;3' in client.get("/homework/mine", headers=course.key).text
    assert course.page not in client.get("/homework/mine", headers=STRANGER).text


def test_it_is_kept_while_open_and_goes_with_all_its_names(database):
    with serving(database) as client:
        engine, (still_open, closed, deleted) = client.app.state.runs.store.engine, (Course(client) for _ in range(3))
        answers = solve(still_open.paper())
        with ThreadPoolExecutor(4) as devices:
            list(
                devices.map(lambda cell: still_open.save({cell: answers[cell]}).raise_for_status(), list(answers)[:16])
            )
        closed.close()
        assert client.delete(deleted.api, headers=deleted.key).status_code == 204
        assert pruning.prune(engine, time.time() + 1, [HOMEWORK]) == {HOMEWORK: 1}
        assert [client.get(course.address()).status_code for course in (still_open, closed, deleted)] == [200, 404, 404]
        assert still_open.paper()["result"]["score"] == 16
        assert still_open.page in client.get("/homework/mine", headers=still_open.key).text
        with engine.connect() as connection:
            assert connection.scalar(select(func.count()).select_from(papers)) == 2


@pytest.mark.parametrize("kind", KINDS)
def test_practice_is_endless_and_opens_in_the_playground(client, kind):
    first, second = (client.get(f"/practice/{kind}?bias=theta&coding=-1/+1") for _ in range(2))
    assert first.url.path != second.url.path
    assert client.get(first.url).text == first.text
    assert "w·x − θ" in first.text
    lesson = re.search(r'href="(/lessons/[^"]+)">Lesson:', first.text)[1]
    assert f'href="/practice/{kind}"' in client.get(lesson).text
    cell = re.search(r'<input [^>]*name="([^"]+)"', first.text)[1]
    outcome = client.post(f"{first.url.path}/marks", data={cell: "?"}).text
    assert json.loads(unescape(re.search(r'data-result="(.*?)"', outcome)[1]))["marks"][cell] == "wrong"
    assert 'class="worked"' in client.get(f"{first.url.path}/working").text
    step = 0 if kind == "gate" else 1
    assert f'data-step="{step}"' in client.get(f"{first.url.path}/playground?{cell}=77").text
