"""Every line of working is evaluated as a student would, from the numbers as they are printed."""

import math
import re

import numpy as np
import pytest

from app.plots.arithmetic import Arithmetic
from app.plots.formulas import plain
from app.plots.phases import phases_of
from app.runs.commands import Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.runs.view import View


def by_hand(text):
    for printed, python in {"−": "-", "×": "*", "²": "**2", "½": "0.5*"}.items():
        text = plain(text).replace(printed, python)
    text = re.sub(r"ln ([\d.e-]+)", r"ln(\1)", text)
    text = re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", text)
    return eval(text, {"ln": math.log, "exp": math.exp, "array": np.array})


def check(lines):
    worked = [line for line in lines if line.working]
    assert worked
    for line in worked:
        tolerance = {"rel": 1e-12, "abs": 1e-15} if line.sign == "=" else {"rel": 5e-3, "abs": 2e-3}
        assert by_hand(line.working) == pytest.approx(by_hand(line.result), **tolerance), line


def stepped(setup, steps=3):
    run = Run.from_setup(Setup.read(setup))
    Step(count=steps).apply(run)
    return run.moment


def test_the_first_step_of_the_opening_page_reads_as_in_a_textbook():
    start = {"layers": [{"weights": [[1, -2]], "bias": [2]}]}
    data = {"x": [[-1.2, -0.9], [1, 1]], "y": [0, 1]}
    sums = Arithmetic(stepped({"data": data, "model": start, "training": {"learning_rate": 0.2}}, 1), View())
    assert [(line.name, line.working, line.sign, line.result) for line in sums.single_unit(sums.work)] == [
        ("z", "1×(−1.2) − 2×(−0.9) + 2", "=", "2.6"),
        ("ŷ", "", "=", "1"),
        ("Δw", "0.2×(0 − 1)×(−1.2, −0.9)", "=", "(0.24, 0.18)"),
        ("w", "(1, −2) + (0.24, 0.18)", "=", "(1.24, −1.82)"),
        ("b", "2 + 0.2×(−1)", "=", "1.8"),
    ]


@pytest.mark.parametrize("threshold", [False, True])
@pytest.mark.parametrize("steps", [1, 2, 5])
@pytest.mark.parametrize(
    ("model", "training"),
    [
        ({}, {"learning_rate": 0.1}),
        ({"tie": "mistake"}, {"coding": "-1/+1"}),
        ({"tie": "mistake", "bias": "frozen"}, {}),
        ({}, {"batch_size": 4}),
        ({}, {"batch_size": "all", "reduction": "sum"}),
        ({}, {"rule": "delta", "batch_size": 1}),
        ({}, {"rule": "delta", "l2": 0.5, "coding": "-1/+1"}),
        ({"output": "sigmoid"}, {"rule": "delta", "batch_size": 1}),
        ({}, {"rule": "logistic", "momentum": 0.5}),
        ({}, {"optimizer": "newton"}),
        ({"output": "sigmoid"}, {"rule": "delta", "batch_size": 1, "loss": "mse"}),
        ({"features": ["x2", "x1^2"]}, {"rule": "delta", "loss": "mse"}),
    ],
)
def test_a_single_units_working_adds_up(model, training, steps, threshold):
    moment = stepped({"data": {"name": "blobs"}, "model": model, "training": training}, steps)
    sums = Arithmetic(moment, View(threshold=threshold))
    if sums.work is None:
        assert moment.progress.status == "converged"
    else:
        check(sums.single_unit(sums.work))


@pytest.mark.slow
@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu", ["leaky_relu", "tanh"]])
@pytest.mark.parametrize(
    ("data", "model", "training"),
    [
        ("moons", {}, {}),
        ("moons", {"skip": True}, {"loss": "squared", "l1": 0.1, "l2": 0.1}),
        ("moons", {"output": "tanh"}, {"coding": "-1/+1", "optimizer": "adam"}),
        ("clusters", {}, {"batch_size": 1}),
        ("clusters", {}, {"loss": "squared"}),
        ("clusters", {"output": "sigmoid"}, {}),
        ("wave", {}, {}),
        ("wave", {}, {"loss": "mse", "dropout": 0.3}),
        ("clusters", {}, {"loss": "mse", "dropout": 0.5}),
        ("clusters", {"output": "sigmoid"}, {"loss": "mse"}),
    ],
)
def test_every_phase_and_every_weights_chain_rule_adds_up(activation, data, model, training):
    model = model | {"hidden": [3, 2], "activation": activation, "init": "uniform"}
    moment = stepped({"data": {"name": data}, "model": model, "training": training})
    sums = Arithmetic(moment, View(example=1))
    for phase in phases_of(moment.plan.network):
        check(sums.of_phase(sums.work, phase))
    for layer, shape in enumerate(moment.plan.network.shapes):
        for unit, column in np.ndindex(shape):
            lines = sums.of_weight(sums.work, layer, unit, column)
            check(lines)
            results = {line.name: by_hand(line.result) for line in lines}
            assert results["check"] == pytest.approx(results.get("g", results["∂loss/∂w"]), rel=2e-3, abs=1e-8)


@pytest.mark.parametrize("bias", [6, 12, 40, 300, -300])
@pytest.mark.parametrize("label", [0, 1])
def test_the_loss_of_a_saturated_unit_can_be_checked(bias, label):
    model = {"hidden": [1], "layers": [{"weights": [[0]], "bias": [0]}, {"weights": [[0]], "bias": [bias]}]}
    run = Run.from_setup(Setup.read({"data": {"x": [[0], [1]], "y": [0, 1]}, "model": model}))
    sums = Arithmetic(run.moment, View(example=2 + label))
    output, loss = sums.summary(sums.work)
    assert output.sign == "≈"
    check([loss])


def test_the_loss_of_a_class_with_no_chance_can_be_checked():
    last = {"weights": [[0], [0], [0]], "bias": [-900, 0, 1]}
    model = {"hidden": [1], "layers": [{"weights": [[0]], "bias": [0]}, last]}
    run = Run.from_setup(Setup.read({"data": {"x": [[0], [1], [2]], "y": [0, 1, 2]}, "model": model}))
    sums = Arithmetic(run.moment, View(example=3))  # Once round, to the first.
    assert plain(sums.summary(sums.work)[1].working) == "1.313 − (−900)"


def test_a_small_batchs_gradient_is_written_out_point_by_point():
    sums = Arithmetic(stepped({"data": {"name": "xor"}, "model": {"hidden": [3]}}), View())
    [line] = [line for line in sums.of_weight(sums.work, 1, 0, 0) if line.name == "g"]
    assert len(re.findall(" [−+] ", line.working)) == 3
    assert by_hand(line.working) == pytest.approx(by_hand(line.result), abs=1e-4)


def test_a_tie_that_is_a_mistake_shows_the_answer_that_the_update_uses():
    sums = Arithmetic(stepped({"data": {"name": "and"}, "model": {"tie": "mistake"}}, 1), View())
    lines = {line.name: line for line in sums.single_unit(sums.work)}
    assert (lines["ŷ"].result, lines["Δw"].working) == ("1", "1×(0 − 1)×(0, 0)")


def test_the_delta_rules_bias_is_worked_out_too():
    sums = Arithmetic(stepped({"data": {"name": "and"}, "training": {"rule": "delta"}}, 1), View())
    lines = {line.name: (line.working, line.result) for line in sums.single_unit(sums.work)}
    assert lines["pull on b"] == ("(0 + 0 + 0 + 1) / 4", "0.25")
    assert lines["b"] == ("0 + 0.1×0.25", "0.025")


@pytest.mark.parametrize("steps", [0, 1])
def test_a_walk_through_xor_does_not_open_on_zeros(steps):
    moment = stepped({"data": {"name": "xor"}, "model": {"hidden": [3]}}, steps)
    assert Arithmetic(moment, View(phase=0)).work.layers[0].inputs.tolist() == [1, 1, 1]
    assert len({Arithmetic(moment, View(example=example)).work.position for example in range(1, 5)}) == 4


def test_a_chosen_weight_has_a_chain_rule_before_any_step():
    sums = Arithmetic(stepped({"data": {"name": "xor"}, "model": {"hidden": [3]}}, 0), View(weight=(1, 0, 3)))
    check(sums.of_weight(sums.work, 1, 0, 3))
