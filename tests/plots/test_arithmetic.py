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
    return eval(text, {"ln": math.log, "array": np.array})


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
    ],
)
def test_a_single_units_working_adds_up(model, training, steps, threshold):
    moment = stepped({"data": {"name": "blobs"}, "model": model, "training": training}, steps)
    sums = Arithmetic(moment, View(threshold=threshold))
    if sums.work is None:
        assert moment.progress.status == "converged"
    else:
        check(sums.single_unit(sums.work))


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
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
