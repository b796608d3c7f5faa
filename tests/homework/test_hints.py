"""Hints, and the easy level."""

import json
import math
import re
from itertools import product

import pytest

from app.base.errors import Refusal
from app.homework.practice.pages import generated
from app.homework.problems.kinds import KINDS, Conventions
from app.homework.problems.marking import mark
from app.homework.showing.hints import Hints
from tests.homework.by_hand import typed, work
from tests.homework.making import OTHER_CONVENTIONS, VARIED, Course, as_json, problems

EASY = [({"kind": kind, "level": "easy"}, its) for kind in KINDS if kind != "gate" for its in ({}, OTHER_CONVENTIONS)]
RELEASED = {
    "forward": {"weights": [[0.1, -0.3]], "bias": [-1.0]},
    "gate": {"weights": [[0.0, 0.0]], "bias": [-1.4]},
    "perceptron": {"weights": [[2.0, -1.0]], "bias": [-3.0]},
    "delta": {"weights": [[0.1, 0.1]], "bias": [0.2]},
    "logistic": {"weights": [[0.4, -0.3]], "bias": [-0.8]},
    "backprop": {"weights": [[1.3, -1.5]], "bias": [1.1]},
}
PYTHON = str.maketrans({"×": "*", "−": "-", "²": "**2", "≥": ">=", "≤": "<=", "₁": "1", "₂": "2", "₃": "3"})


def calculated(numbers, off=0, **names):
    """As a student's calculator would."""
    text = numbers.translate(PYTHON).replace(", otherwise", " else").replace("the opposite of", f"{1 + off} -")
    return eval(text, {"exp": math.exp, "tanh": math.tanh, **names})


@pytest.mark.parametrize(("options", "conventions"), VARIED + EASY)
def test_the_arithmetic_of_each_hint_gives_its_cells_value(options, conventions):
    for problem in problems(options, conventions, count=8):
        by_hand, hints, places = work(as_json(problem)), Hints(problem), problem.outline.decimals or 9
        for cell in problem.outline.cells:
            hint = hints.of(cell)
            result = calculated(hint.numbers, problem.numbers.setup["data"]["classes"][0])
            assert result == pytest.approx(by_hand[cell.id], abs=10**-places), hint
            assert calculated(hint.value) == pytest.approx(by_hand[cell.id], abs=0.51 * 10**-places)
            assert mark(problem, {cell.id: f"{result:.{places}f}"}).marks == {cell.id: "right"}


@pytest.mark.parametrize("conventions", [{}, {"tie": "silent", "bias": "theta"}])
def test_weights_meet_a_gates_hinted_conditions_exactly_when_they_are_right(conventions):
    for problem in problems({"kind": "gate", "level": "easy"}, conventions, count=4):
        first, second = problem.outline.cells
        hint = Hints(problem).of(first)
        for w1, w2 in product([-3, -1.5, -0.5, 0.5, 1, 1.5, 3], repeat=2):
            meets = all(calculated(condition, w1=w1, w2=w2) for condition in hint.numbers.splitlines())
            assert meets == (mark(problem, {first.id: str(w1), second.id: str(w2)}).score == 2)
        offered = re.findall(r"= (\S+)", hint.value)
        assert mark(problem, dict(zip((first.id, second.id), offered, strict=True))).score == 2


@pytest.mark.parametrize(("options", "conventions"), EASY)
def test_an_easy_problem_has_only_halves_and_whole_numbers(options, conventions):
    made = problems(options, conventions, count=60)
    assert len({json.dumps(problem.numbers.setup) for problem in made}) == 60
    for problem in made:
        answers = work(as_json(problem))
        given = [float(text) for text in re.findall(r"-?[\d.]+", json.dumps(problem.numbers.setup["model"]["layers"]))]
        assert all(2 * value % 1 == 0 and abs(value) <= 10 for value in [*given, *answers.values()])
        assert mark(problem, typed(answers)).score == len(answers)


def test_an_easy_problem_has_one_size():
    with pytest.raises(Refusal, match="easy"):
        problems({"kind": "delta", "level": "easy", "steps": 2})


def test_a_released_practice_address_keeps_its_numbers():
    assert {kind: generated(kind, 7, Conventions()).numbers.setup["model"]["layers"][-1] for kind in KINDS} == RELEASED


@pytest.mark.parametrize("kind", KINDS)
def test_practice_has_a_hint_for_every_cell_at_either_level(client, kind):
    easy, standard = (client.get(f"/practice/{kind}/7{query}").text for query in ("?level=easy", ""))
    for page in (easy, standard):
        assert {*re.findall(r'data-cell="(.*?)"', page)} == {*re.findall(r'name="(p0-.*?)"', page)} != set()
    assert f'href="/practice/{kind}?level=easy">Another' in easy
    assert client.get(f"/practice/{kind}/7/playground?level=easy").status_code == 200
    assert client.get(f"/practice/{kind}/7?level=hard").status_code == 422


def test_a_paper_has_no_hints(client):
    course = Course(client, problems=[{"kind": "backprop", "level": "easy"}])
    assert "data-stage" not in client.get(course.made["students"][0]["url"]).text
