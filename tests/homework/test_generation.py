"""Every student gets different, tidy numbers of equal difficulty."""

import json
from itertools import product

import pytest
from sklearn.svm import SVC

from app.base.errors import Refusal
from app.exports.links import linked_run
from app.homework.problems.kinds import KINDS
from app.homework.problems.problem_run import run_in_question
from app.homework.showing.working import Working
from tests.homework.by_hand import typed, work
from tests.homework.making import VARIED, as_json, problems


@pytest.mark.parametrize("kind", KINDS)
def test_no_two_students_get_the_same_numbers(kind):
    assert len({json.dumps(problem.numbers.setup) for problem in problems({"kind": kind}, count=500)}) == 500


def test_the_seed_decides_the_papers_however_long_the_list():
    def setups(count, seed):
        return [problem.numbers.setup for problem in problems({"kind": "perceptron"}, count=count, seed=seed)]

    assert setups(300, 7)[:3] == setups(3, 7) != setups(3, 8)


def test_every_trace_is_separable_and_as_hard_as_the_others():
    for problem in problems({"kind": "perceptron", "points": 5, "steps": 8, "updates": 3}, count=60):
        data, answers = problem.numbers.setup["data"], work(as_json(problem))
        zs, predictions = ([answers[c.id] for c in problem.outline.cells if c.quantity == q] for q in ("z", "a"))
        assert sum(a != y for a, y in zip(predictions, data["y"] * 2, strict=False)) == 3
        assert zs.count(0) == 1
        assert all(all(row) for row in data["x"])
        assert all(value == int(value) for value in answers.values())
        assert SVC(kernel="linear", C=1e6).fit(data["x"], data["y"]).score(data["x"], data["y"]) == 1


@pytest.mark.parametrize(("options", "conventions"), VARIED)
def test_the_key_and_the_playground_agree_with_a_hand_calculation(options, conventions):
    for problem in problems(options, conventions, count=3):
        answers, key, outline = work(as_json(problem)), Working(problem), problem.outline
        for cell in outline.cells:
            written = float(key.answer(cell).replace("−", "-"))
            assert written == pytest.approx(answers[cell.id], abs=0.51 * 10 ** -(outline.decimals or 9))
        run = linked_run(run_in_question(problem, typed(answers)))
        assert run.progress.step == outline.steps
        for cell in (cell for cell in outline.cells if (cell.step, cell.quantity) == (outline.steps, "weight")):
            trained = problem.sign(cell.layer, cell.column) * run.moment.layers[cell.layer][cell.unit, cell.column]
            assert trained == pytest.approx(answers[cell.id], abs=1e-9)


@pytest.mark.parametrize("inputs", [2, 3])
def test_the_key_makes_the_gate_and_the_paper_does_not_give_it_away(inputs):
    for problem in problems({"kind": "gate", "inputs": inputs}, count=30):
        (*weights, bias), setup = problem.numbers.solution, problem.numbers.setup
        rows = product((0, 1), repeat=inputs)
        assert [sum(w * x for w, x in zip(weights, row, strict=True)) + bias > 0 for row in rows] == setup["data"]["y"]
        assert setup["model"]["layers"] == [{"weights": [[0] * inputs], "bias": [bias]}]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"kind": "perceptron", "steps": 12, "updates": 1}, "about 6 updates in 12 steps"),
        ({"kind": "perceptron", "steps": 2, "updates": 3}, "3 updates in 2 steps"),
        ({"kind": "perceptron", "steps": 0}, "from 2 to 12"),
        ({"kind": "delta", "hidden": 2}, "does not apply"),
        ({"kind": "delta", "learning_rate": 0.123}, "two decimal places"),
    ],
)
def test_a_problem_that_cannot_be_made_is_refused_with_the_cause(options, words):
    with pytest.raises(Refusal, match=words):
        problems(options)
