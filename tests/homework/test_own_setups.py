"""Problems with the lecturer's own numbers."""

import json
import re

import pytest

from app.base.deadlines import NEVER
from app.base.errors import Refusal
from app.homework.forms.from_a_run import offer_of
from app.homework.problems.kinds import ProblemOptions
from app.homework.problems.marking import mark
from app.homework.problems.own_setups import own_problem
from app.homework.problems.worksheet import solved, written
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.loop import Goal
from tests.homework.making import MITCHELL, THREE_CLASSES, Course

# δ is ∂loss/∂z, so its sign is the opposite of the book's. For each step: z and a of the hidden unit and of the output,
# their δ from the output back, and then the five gradients and the five new weights.
MITCHELL_BY_HAND = [
    *(0.2, 0.5498, 0.1550, 0.5387, -0.1146, -0.0028),
    *(-0.0028, 0, -0.0028, -0.0630, -0.1146),
    *(0.1009, 0.1, 0.1009, 0.1189, 0.1344),
    *(0.2009, 0.5500, 0.1998, 0.5498, 0.1361, 0.0040),
    *(0, 0.0040, 0.0040, 0.0749, 0.1361),
    *(0.1016, 0.0988, 0.1004, 0.1135, 0.1245),
]
# For each step: the three scores, the three answers, and each unit's new w₁, w₂ and b. All tie in the first.
THREE_CLASSES_BY_HAND = [
    *(0, 0, 0, 1, 0, 0, -1, -2, -1, 1, 2, 1, 0, 0, 0),
    *(-1, 1, 0, 0, 1, 0, -1, -2, -1, -1, 3, 0, 2, -1, 1),
    *(2, -2, 0, 1, 0, 0, -1, -2, -1, -1, 3, 0, 2, -1, 1),
]
POINTS = {"x": [[1, 2], [2, -1], [-1, -1], [0.5, 3]], "y": ["b", "c", "a", "b"]}
TWO = POINTS | {"y": ["no", "yes", "no", "yes"]}
SHAPES = [
    {"data": POINTS},
    {"data": POINTS, "training": {"multiclass": "argmax", "coding": "-1/+1"}, "model": {"bias": "frozen"}},
    {"data": TWO, "model": {"tie": "mistake"}, "training": {"order": "first_mistake"}},
    {"data": TWO, "model": {"bias": "frozen", "features": ["inputs", "squares"]}, "training": {"order": "shuffled"}},
    {"data": POINTS, "training": {"rule": "logistic", "batch_size": 2, "l2": 0.1}},
    {"data": TWO | {"scale": "standard"}, "training": {"rule": "logistic", "coding": "-1/+1", "momentum": 0.5}},
    {"data": {"x": [[1], [2]], "targets": [[2, 1], [3.5, 0]]}, "training": {"rule": "delta", "loss": "mse"}},
    {"data": POINTS, "model": {"hidden": [2, 2], "activation": ["leaky_relu", "tanh"]}, "training": {"batch_size": 1}},
    {"data": {"name": "moons"}, "model": {"hidden": [2]}, "training": {"batch_size": 2, "reduction": "sum"}},
]


def answered(course, numbers):
    cells = course.paper()["problems"][0]["cells"]
    return course.save({cell["id"]: number for cell, number in zip(cells, numbers, strict=True)}).json()


def test_mitchells_exercise_with_momentum_agrees_with_a_hand_calculation(client):
    course = Course(client, problems=[{"kind": "backprop", "steps": 2, "setup": MITCHELL}])
    assert set(answered(course, MITCHELL_BY_HAND)["marks"].values()) == {"right"}
    without_momentum = [*MITCHELL_BY_HAND[:-5], 0.1009, 0.0988, 0.0996, 0.0965, 0.0936]
    assert list(answered(course, without_momentum)["slips"].values()) == ["momentum_left_out"] * 4
    assert "μ = 0.9" in client.get(course.made["students"][0]["url"]).text


def test_a_multi_class_trace_agrees_with_a_hand_calculation_and_follows_a_slip(client):
    course = Course(client, problems=[{"kind": "perceptron", "setup": THREE_CLASSES}])
    assert set(answered(course, THREE_CLASSES_BY_HAND)["marks"].values()) == {"right"}
    # In the last step a wrong score makes the third unit win, so it loses x and the first unit gains it.
    slipped = [*THREE_CLASSES_BY_HAND[:30], 2, -2, 4, 0, 0, 1, -2, -3, 0, -1, 3, 0, 3, 0, 0]
    marks = list(answered(course, slipped)["marks"].values())
    assert (marks.count("wrong"), marks.count("follows")) == (1, 8)


@pytest.mark.parametrize("setup", SHAPES)
def test_a_runs_next_steps_end_where_the_playground_does(client, setup):
    run = Run.from_setup(Setup.read(setup))
    run.travel(Goal("step", 0 if run.plan.recipe.momentum else 1), NEVER)
    offer = offer_of(run)
    steps = min(offer.most_steps, 4)
    options = {"kind": offer.kind, "setup": offer.setup, "steps": steps}
    problem = own_problem(1, ProblemOptions(**options), "theta")
    run.travel(Goal("step", run.progress.step + steps), NEVER)
    sheet = solved(problem)
    for layer, trained in enumerate(run.moment.layers):
        assert sheet.get(steps, "weight", layer) == pytest.approx(trained, abs=0.003 if offer.is_rounded else 1e-9)
    places = problem.outline.decimals or 9
    key = {cell.id: f"{written(problem, sheet, cell):.{places}f}" for cell in problem.outline.cells}
    assert mark(problem, key).score == len(key)

    course = Course(client, problems=[options])
    printed = client.get(f"{course.page}/print/content?what=key", headers=course.key).text
    assert printed.count('<td class="cell">') == 2 * len(key)
    course.close()
    assert client.get(f"{course.made['students'][0]['url']}/playground/1").status_code == 200


def test_copying_a_weight_that_hardly_moves_earns_nothing():
    setup = MITCHELL | {"training": MITCHELL["training"] | {"learning_rate": 0.02}}
    problem = own_problem(1, ProblemOptions(kind="backprop", steps=1, setup=setup), "b")
    assert mark(problem, {"p1-s1-weight-0-0-0": "0.1"}).score == 0
    assert mark(problem, {"p1-s1-weight-0-0-0": "0.10006"}).score == 1


def test_a_forward_pass_may_go_through_step_units(client):
    layers = [{"weights": [[1, 1], [1, 1]], "bias": [-0.5, -1.5]}, {"weights": [[1, -2]], "bias": [-0.5]}]
    model = {"hidden": [2], "activation": "step", "output": "step", "layers": layers}
    setup = {"data": {"x": [[1, 0], [1, 1]], "y": [1, 0]}, "model": model}
    course = Course(client, problems=[{"kind": "forward", "steps": 2, "setup": setup}])
    assert answered(course, [0.5, 1.5, -0.5, 0.5, 1, 1, 0, 1, 0.5, -1.5, 1, 0])["score"] == 12
    course.close()
    assert client.get(f"{course.made['students'][0]['url']}/playground/1").status_code == 200


def test_a_gate_of_the_lecturers_own_has_a_key_or_is_refused(client):
    def nand(bias):
        data = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [1, 1, 1, 0]}
        return {"kind": "gate", "setup": {"data": data, "model": {"layers": [{"weights": [[9, 9]], "bias": [bias]}]}}}

    assert answered(Course(client, problems=[nand(3)]), [-2, -2])["score"] == 2
    *weights, bias = own_problem(1, ProblemOptions(**nand(3)), "b").numbers.solution
    assert sum(weights) + bias < 0 < min(weights) + bias
    with pytest.raises(Refusal, match="No weights"):
        own_problem(1, ProblemOptions(**nand(-1)), "b")


def test_a_latecomer_gets_the_same_numbers(client):
    course = Course(client, problems=[{"kind": "gate"}, {"kind": "backprop", "setup": MITCHELL}])
    course.made = client.post(f"{course.api}/students", json={"students": ["Cy"]}, headers=course.key).json()
    first, late = course.paper(0)["problems"], course.paper(-1)["problems"]
    assert [one == other for one, other in zip(first, late, strict=True)] == [False, True]


@pytest.mark.parametrize(
    ("changes", "options", "field"),
    [
        ({"training": {"optimizer": "adam"}}, {}, "setup.training.optimizer"),
        ({"training": {"dropout": 0.5}}, {}, "setup.training.dropout"),
        ({"training": {"rule": "delta"}}, {}, "setup.training.rule"),
        ({"model": {"hidden": [9]}}, {}, "setup.model"),
        ({"model": {"hidden": [2], "activation": "step"}}, {}, "setup.model.activation"),
        ({"data": {"name": "moons"}, "training": {}}, {}, "setup.training.batch_size"),
        ({"data": TWO, "training": {"batch_size": 3}}, {"steps": 2}, "steps"),
        ({"model": {"hidden": [8, 8]}}, {"steps": 2}, "steps"),
        ({}, {"steps": 0}, "steps"),
        ({}, {"hidden": 2}, "hidden"),
        ({"data": {"x": "no"}}, {}, "setup.data.x"),
    ],
)
def test_what_cannot_be_set_is_refused_with_its_field(client, changes, options, field):
    problem = {"kind": "backprop", "setup": MITCHELL | changes} | options
    reply = client.post("/api/v1/homework", json={"students": ["Ada"], "problems": [problem]})
    assert (reply.status_code, reply.json()["field"]) == (422, f"problems[0].{field}")


def test_a_run_that_has_gathered_momentum_is_not_set_without_it():
    run = Run.from_setup(Setup.read(MITCHELL))
    run.travel(Goal("step", 1), NEVER)
    with pytest.raises(Refusal, match="Reset"):
        offer_of(run)


def test_the_share_dialog_offers_a_run_or_says_why_it_cannot(client):
    def offer(setup):
        return client.get(f"/homework/from-run/{client.post('/api/v1/runs', json=setup).json()['id']}").text

    assert '">Set this as a problem</a>' in offer(MITCHELL)
    refused = offer(MITCHELL | {"training": {"optimizer": "adam"}})
    assert "disabled>Set this as a problem" in refused
    assert "plain gradient descent" in refused


def test_the_lecturer_is_warned_when_zeros_alone_would_earn_many_marks(client):
    def warnings(kind, setup):
        html = client.post("/homework/sample", data={"kind": kind, "setup": json.dumps(setup), "seed": 1}).text
        assert "exercise" in html
        return re.findall(r'data-free-marks="(\d+)"', html)

    assert warnings("perceptron", THREE_CLASSES) == [str(THREE_CLASSES_BY_HAND.count(0))]
    assert warnings("backprop", MITCHELL) == []
