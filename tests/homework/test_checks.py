"""A limited number of checks, what each problem is worth, and adjustments."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.clients import serving
from tests.homework.making import Course


def check(course, problem):
    return course.client.post(f"{course.address()}/checks", json={"problem": problem})


def save_only(course, answers):
    return course.client.put(f"{course.address()}/answers", json={"answers": answers, "check": False})


def test_counting_upward_learns_about_three_numbers_and_no_more(client):
    course = Course(client, tries=3)
    cell, right = next(iter(course.solution().items()))
    replies = [course.save({cell: float(right) + offset}).json() for offset in range(-5, 1)]
    assert [reply["marks"].get(cell) for reply in replies] == ["wrong"] * 3 + [None] * 3
    assert [reply["checks_left"] for reply in replies] == [[2, 3], [1, 3], *[[0, 3]] * 4]
    assert {reply["score"] for reply in replies} == {0}
    assert check(course, 1).status_code == 409
    course.close()
    assert course.paper()["result"]["score"] == 1


@pytest.mark.parametrize("kind", ["gate", "perceptron", "backprop"])
def test_between_checks_nothing_tells_right_from_wrong(client, kind):
    course = Course(client, tries=2, problems=[{"kind": kind}])
    right = course.solution() if kind != "gate" else gate_solution(course)
    course.save(dict.fromkeys(right, "55"))

    def all_that_is_shown(typed):
        reply, paper = save_only(course, typed).json(), course.paper()
        state = client.get(f"{course.address()}/answers").json()
        page = re.sub(r' value="[^"]*"', "", client.get(course.made["students"][0]["url"]).text)
        return reply, paper["result"], state | {"answers": None, "revision": None}, page

    assert all_that_is_shown(dict.fromkeys(right, "77")) == all_that_is_shown(right)
    assert "data-own-line" not in all_that_is_shown(right)[-1]
    assert check(course, 1).json()["score"] == len(right)


def gate_solution(course):
    """By search, as a student might."""
    [problem] = course.paper()["problems"]
    data, [bias] = problem["setup"]["data"], problem["setup"]["model"]["layers"][0]["bias"]
    pairs = ((first, second) for first in range(-13, 14) for second in range(-13, 14))
    found = next(w for w in pairs if [int(w[0] * a + w[1] * b + bias >= 0) for a, b in data["x"]] == data["y"])
    return {cell["id"]: str(weight) for cell, weight in zip(problem["cells"], found, strict=True)}


def test_a_check_with_nothing_new_to_mark_is_free(client):
    course = Course(client, tries=1, problems=[{"kind": "gate"}])
    first, second = (cell["id"] for cell in course.paper()["problems"][0]["cells"])
    assert check(course, 1).json()["checks_left"] == [1]
    assert course.save({first: "1"}).json()["checks_left"] == [1]
    assert course.save({second: "1"}).json()["checks_left"] == [0]
    assert check(course, 1).status_code == 200


def test_checks_made_at_once_on_two_replicas_are_each_counted(database):
    with serving(database) as first, serving(database) as second:
        course = Course(first, tries=3, problems=[{"kind": "perceptron"}])
        cell = next(iter(course.solution()))

        def guess(number):
            reply = (first, second)[number % 2].put(f"{course.address()}/answers", json={"answers": {cell: number}})
            return cell in reply.json()["marks"]

        with ThreadPoolExecutor(6) as guessers:
            assert sum(guessers.map(guess, range(12))) == 3


def test_the_form_gives_three_checks_and_a_program_no_limit(client):
    page = client.get("/homework").text
    form = {
        "feedback": re.search(r'name="feedback"><option value="(\w+)"', page)[1],
        "tries": re.search(r'name="tries">.*?value="(\d+)" selected', page)[1],
    }
    key = {"Authorization": "Bearer " + "f" * 24}
    url = client.post("/homework", data={"kind": "gate", "names": "Ada"} | form, headers=key).json()["url"]
    assert client.get(f"/api/v1{url}", headers=key).json()["tries"] == 3
    assert Course(client).state()["tries"] is None


def test_a_problems_cells_share_its_worth_and_an_adjustment_is_added(client):
    course = Course(client, worth=[10, None])
    answers = course.solution()
    saved = course.save(dict(list(answers.items())[:10] + list(answers.items())[30:32])).json()
    assert (saved["scores"], saved["score"], saved["out_of"]) == ([3.33, 2], 5.33, 37)
    course.change_paper(0, adjustment=5)
    assert course.change_paper(0, adjustment=-1.5, note="=Late <b>").json()["score"] == 3.83
    assert course.change(worth=[60, 0]).json()["students"][0]["score"] == course.paper()["result"]["score"] == 18.5
    assert client.get(f"{course.api}/marks.csv", headers=course.key).text.splitlines()[1:] == [
        "1,Ada,18.5,60,yes,20,0,-1.5,'=Late <b>",
        "2,Bo,0,60,no,0,0,0,",
    ]
    assert "=Late &lt;b&gt;" in client.get(course.made["students"][0]["url"]).text
    assert "60 marks" in client.get(f"{course.page}/print/content", headers=course.key).text


def test_an_adjustment_and_its_note_wait_for_the_marks(client):
    course = Course(client, feedback="after_close")
    course.change_paper(0, adjustment=2, note="Step 3 is wrong")
    assert "Step 3 is wrong" not in client.get(course.made["students"][0]["url"]).text + str(course.paper())
    course.close()
    assert (course.paper()["result"]["score"], course.paper()["result"]["note"]) == (2, "Step 3 is wrong")


@pytest.mark.parametrize(
    "terms",
    [
        {"tries": 0},
        {"tries": True},
        {"tries": 2, "feedback": "after_close"},
        {"worth": [1, 2]},
        {"worth": [0]},
        {"worth": [-1]},
    ],
)
def test_terms_that_make_no_sense_are_refused_by_name(client, terms):
    refused = client.post("/api/v1/homework", json={"students": ["Ada"], "problems": [{"kind": "gate"}]} | terms)
    assert refused.status_code == 422
    assert refused.json()["field"].startswith(next(iter(terms)))
