"""One slip costs one mark, rounding costs none, and nothing is earned without work."""

from collections import Counter

import pytest

from app.homework.practice.pages import generated
from app.homework.problems.kinds import Conventions
from app.homework.problems.marking import mark
from app.homework.showing.working import Working
from tests.homework.by_hand import typed, work
from tests.homework.making import VARIED, as_json, problems

FULL_WIDTH = str.maketrans("0123456789-.", "０１２３４５６７８９－，")
varied = pytest.mark.parametrize(("options", "conventions"), VARIED)


def tally(problem, answers):
    return Counter(mark(problem, answers).marks.values())


@varied
def test_right_answers_are_right_however_they_were_rounded(options, conventions):
    for problem in problems(options, conventions, count=5):
        paper, places = as_json(problem), problem.outline.decimals or 3
        exact = work(paper)
        ways = [
            typed(exact),
            {cell: f"{value:.3f}".replace(".", ",").replace("-", "−") for cell, value in exact.items()},
            {cell: f"{value:.3f}".translate(FULL_WIDTH) for cell, value in exact.items()},
            {cell: f"{value:.3g}" for cell, value in exact.items()},
            {cell: f"{round(value * 30_000)}/30000" for cell, value in exact.items()},
            typed(work(paper, lambda _, value, places=places: round(value, places))),
        ]
        for answers in ways:
            assert tally(problem, answers) == {"right": len(exact)}


@varied
def test_one_slip_anywhere_costs_one_mark(options, conventions):
    for problem in problems(options, conventions, count=1):
        for slipped in problem.outline.cells:
            answers = work(as_json(problem), lambda cell, value, at=slipped.id: value + (cell["id"] == at))
            marks = mark(problem, typed(answers)).marks
            assert [cell for cell, verdict in marks.items() if verdict == "wrong"] == [slipped.id]


def wrong_cells(problem, answers):
    return [cell for cell, verdict in mark(problem, typed(answers)).marks.items() if verdict == "wrong"]


def test_honest_rows_of_ones_or_zeros_keep_their_marks():
    bare = 0
    for problem in problems({"kind": "perceptron"}, count=120):
        cells = problem.outline.cells
        for slipped in (cell.id for cell in cells if cell.quantity == "weight" and cell.step < 3):
            for number in (0, 1, 2):
                answers = work(as_json(problem), lambda cell, value, to={slipped: number}: to.get(cell["id"], value))
                rows = [[answers[cell.id] for cell in cells if cell.step == step] for step in range(1, 7)]
                if any(len(set(row)) == 1 or not any(row[2:]) for row in rows):
                    bare += 1
                    assert wrong_cells(problem, answers) in ([], [slipped])
    assert bare > 10


def test_an_update_in_the_wrong_direction_costs_only_its_own_weights():
    problem = generated("perceptron", 53, Conventions())
    subtracted = {"p0-s2-weight-0-0-0": 5, "p0-s2-weight-0-0-1": -1, "p0-s2-weight-0-0-2": 2}
    answers = work(as_json(problem), lambda cell, value: subtracted.get(cell["id"], value))
    assert wrong_cells(problem, answers) == list(subtracted)


def test_an_update_missed_at_a_tie_is_not_blamed_on_the_tie_rule():
    problem = generated("perceptron", 39, Conventions())
    unchanged = {"p0-s1-weight-0-0-0": -2, "p0-s1-weight-0-0-1": 1, "p0-s1-weight-0-0-2": -1}
    answers = work(as_json(problem), lambda cell, value: unchanged.get(cell["id"], value))
    assert (answers["p0-s1-z-0-0-0"], answers["p0-s1-a-0-0-0"]) == (0, 1)
    assert mark(problem, typed(answers)).slips == dict.fromkeys(unchanged, "not_updated")


@pytest.mark.parametrize("coding", ["0/1", "-1/+1"])
def test_the_key_and_its_working_give_one_prediction_when_a_tie_is_a_mistake(coding):
    for problem in problems({"kind": "perceptron"}, {"tie": "mistake", "coding": coding}, count=10):
        key = Working(problem)
        worked = [line.result for _, lines in key.groups() for line in lines if line.name == "ŷ"]
        assert worked == [key.answer(cell) for cell in problem.outline.cells if cell.quantity == "a"]


@pytest.mark.parametrize("prediction", [0, 1])
def test_at_a_tie_that_is_a_mistake_the_silent_unit_s_answer_will_do(prediction):
    problem = generated("perceptron", 5, Conventions(tie="mistake"))
    answers = work(as_json(problem))
    assert (answers["p0-s5-z-0-0-0"], answers["p0-s5-a-0-0-0"]) == (0, 1)
    assert tally(problem, typed(answers | {"p0-s5-a-0-0-0": prediction})) == {"right": 30}


def test_a_cell_follows_only_if_the_slip_changed_it():
    [problem] = problems({"kind": "delta"}, count=1)
    answers = work(as_json(problem), lambda cell, value: value + 0.25 * (cell["id"] == "p1-s1-gradient-0-0-0"))
    assert list(mark(problem, typed(answers)).marks.values()) == [
        *("right", "right", "right"),
        *("wrong", "right", "right"),
        *("follows", "right", "right"),
    ]


def test_a_slip_is_followed_across_cells_left_blank():
    [problem] = problems({"kind": "backprop"}, count=1)
    first, *_, last = answers = work(as_json(problem), lambda cell, value: value + (cell["id"] == "p1-s1-z-0-0-0"))
    assert mark(problem, typed({cell: answers[cell] for cell in (first, last)})).marks == {
        first: "wrong",
        last: "follows",
    }


@varied
@pytest.mark.parametrize("number", ["0", "1"])
def test_a_paper_of_one_number_earns_no_follow_through(options, conventions, number):
    for problem in problems(options, conventions, count=8):
        cells = [cell.id for cell in problem.outline.cells]
        marks = tally(problem, dict.fromkeys(cells, number))
        assert not marks["follows"]
        assert number != "0" or marks["right"] < 0.4 * len(cells)


@pytest.mark.parametrize("conventions", [{}, {"tie": "silent"}, {"coding": "-1/+1"}])
@pytest.mark.parametrize("prediction", ["0", "1", "-1"])
def test_zeros_with_a_prediction_to_match_earn_no_follow_through(conventions, prediction):
    for problem in problems({"kind": "perceptron"}, conventions, count=10):
        answers = {cell.id: prediction if cell.quantity == "a" else "0" for cell in problem.outline.cells}
        assert not tally(problem, answers)["follows"]


def test_making_up_a_z_that_needs_no_update_does_not_pay():
    [problem] = problems({"kind": "delta"}, count=1)
    y = problem.numbers.setup["data"]["y"][0]
    assert (
        mark(problem, typed(work(as_json(problem), lambda cell, value: y if cell["quantity"] == "z" else value))).score
        <= 2
    )
    [problem] = problems({"kind": "perceptron", "steps": 12}, count=1)
    ys = problem.numbers.setup["data"]["y"]
    lazy = work(as_json(problem), lambda cell, value: 99 * ys[cell["row"]] - 50 if cell["quantity"] == "z" else value)
    marks = mark(problem, typed(lazy)).marks
    assert not [cell for cell in problem.outline.cells if cell.step > 3 and marks[cell.id] == "follows"]


@pytest.mark.parametrize(
    ("kind", "habit"),
    [
        ("perceptron", "wrong_sign"),
        ("perceptron", "other_tie"),
        ("delta", "bias_forgotten"),
        ("logistic", "wrong_sign"),
        ("backprop", "bias_forgotten"),
        ("backprop", "slope_left_out"),
        ("backprop", "updated_too_early"),
    ],
)
def test_the_usual_slips_are_named(kind, habit):
    for problem in problems({"kind": kind}, count=10):
        marked = mark(problem, typed(work(as_json(problem), habit=habit)))
        first_wrong = next(cell for cell, verdict in marked.marks.items() if verdict == "wrong")
        assert marked.slips[first_wrong] == habit


def test_rounding_too_far_and_text_that_is_no_number_are_named():
    [problem] = problems({"kind": "logistic"}, count=1)
    z, a, delta, *_ = answers = work(as_json(problem))
    marked = mark(problem, {z: "1e300", a: f"{answers[a]:.1f}", delta: "a − y"})
    assert set(marked.marks.values()) == {"wrong"}
    assert marked.slips == {a: "too_few_digits", delta: "unreadable"}


def test_any_weights_that_make_the_gate_are_right():
    [problem] = problems({"kind": "gate"}, count=1)
    (first, second), (*_, bias) = [cell.id for cell in problem.outline.cells], problem.numbers.solution
    verdicts = Counter()
    for w1 in range(-12, 13, 2):
        for w2 in range(-12, 13, 2):
            table = [z >= 0 for z in (bias, w2 + bias, w1 + bias, w1 + w2 + bias)]
            verdict = "right" if table == problem.numbers.setup["data"]["y"] else "wrong"
            assert tally(problem, {first: str(w1), second: str(w2)}) == {verdict: 2}
            verdicts[verdict] += 1
    assert min(verdicts["right"], verdicts["wrong"]) > 1
    assert not mark(problem, {first: "1"}).marks
