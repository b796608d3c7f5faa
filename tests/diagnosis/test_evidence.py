"""A sentence of evidence is shown only when it is true of the run."""

import numpy as np
import pytest

from app.diagnosis.causes.model import too_few_units
from app.diagnosis.causes.order import suspects_of
from app.diagnosis.symptoms import Symptoms
from tests.diagnosis.test_causes import RING, WAVE
from tests.diagnosis.test_data_causes import X, causes, diagnosed, table
from tests.runs.making import XOR, layers, trained


def suspects(epochs, **setup):
    return {suspect.cause: suspect for suspect in suspects_of(Symptoms(trained(epochs, **setup)))}


@pytest.mark.parametrize("training", [{}, {"rule": "logistic"}])
def test_with_one_square_on_it_is_the_other_column_that_is_missing(training):
    findings, _, after = diagnosed(100, data=RING, model={"features": ["x1^2"]}, training=training)
    assert findings[0].cause == "missing_inputs"
    assert "not given x₂ in any form" in findings[0].evidence
    assert (after.plan.input_names, after.wrong_count) == (["x₁²", "x₂²"], 0)


def test_lbfgs_is_no_witness_against_step_units():
    moment = trained(5, data=XOR, model={"hidden": [1], "activation": "step"}, training={"optimizer": "genetic"})
    (suspect,) = too_few_units(Symptoms(moment))
    assert "L-BFGS" not in suspect.evidence


def test_a_column_that_is_switched_off_is_not_called_unscaled():
    data = table(X * [1, 900], (X[:, 0] ** 2 > 0.3).astype(int))
    assert "unscaled_inputs" in suspects(30, data=data, training={"rule": "logistic"})
    assert "unscaled_inputs" not in suspects(30, data=data, model={"features": ["x1"]}, training={"rule": "logistic"})


def test_a_column_that_is_nearly_always_one_is_not_called_unscaled():
    x = np.column_stack([X[:, 0], np.arange(60) > 0])
    assert "unscaled_inputs" not in suspects(30, data=table(x, (X[:, 0] ** 2 > 0.3).astype(int)))


def test_flat_units_are_not_blamed_on_the_inputs_when_the_start_would_flatten_them_anyway():
    model = {"hidden": [6], "init": "uniform", "init_scale": 60}
    found = suspects(30, data=table(X * 9, (X[:, 0] * X[:, 1] > 0).astype(int)), model=model)
    assert "flat ends" not in found["unscaled_inputs"].evidence


def test_a_squashed_output_is_not_said_to_be_straight():
    assert "linear_network" not in suspects(50, data=WAVE, model={"output": "tanh"})


def test_a_dead_output_is_not_counted_among_the_hidden_units():
    model = {"output": "relu", "layers": layers([0.1, 0.1, -1])}
    findings, _, after = diagnosed(100, data=table(X, 1.5 + X[:, 0]), model=model)
    assert causes(findings) == ["dead_units"]
    assert findings[0].evidence.startswith("The only output unit is dead")
    assert after.scores[0][0] < 0.02


def test_a_relu_output_has_no_upper_end():
    found = suspects(50, data=WAVE, model={"hidden": [6], "output": "relu"})
    assert found["output_range"].evidence.endswith("never goes below 0.")


def test_a_class_between_two_others_is_no_obstacle_to_the_rule_that_compares_scores():
    data = {"x": [[-3], [-2], [0], [0.5], [2], [3]], "y": [0, 0, 1, 1, 2, 2]}
    assert "not_separable" in suspects(1, data=data)
    assert "not_separable" not in suspects(1, data=data, training={"multiclass": "argmax"})


@pytest.mark.parametrize("training", [{"keep": "best"}, {"keep": "average"}, {"multiclass": "argmax"}])
def test_a_perceptron_of_any_kind_is_cured_by_a_hidden_layer(training):
    findings, _, after = diagnosed(50, data=XOR, training=training)
    assert (causes(findings), after.wrong_count) == (["not_separable"], 0)
