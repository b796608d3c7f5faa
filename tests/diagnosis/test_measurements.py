import numpy as np
import pytest
from sklearn.metrics import r2_score

from app.runs.assessment.fit import Standard, fit_of
from app.runs.layer_states import conditions, layer_states
from app.training.objective import Objective
from tests.runs.making import XOR, layers, plan, trained


def test_gradient_sizes_match_finite_differences():
    moment = trained(5, data=XOR, model={"hidden": [3, 2], "activation": ["sigmoid", "tanh"]})
    task, params = moment.plan.task, moment.progress.params
    nudges = 1e-6 * np.eye(len(params))
    each = [
        Objective(task, x[:, None], y[:, None])
        for x, y in zip(task.examples.inputs, task.examples.targets, strict=True)
    ]
    slopes = np.array([(loss.value(params + nudges) - loss.value(params - nudges)) / 2e-6 for loss in each])
    expected = [np.sqrt(np.mean(g**2)) for g in task.network.layers(slopes)]
    assert [layer.gradient_size for layer in layer_states(task, params)] == pytest.approx(expected, rel=1e-5)


def test_units_are_marked_dead_or_saturated_by_their_own_activation():
    start = layers([1, 1, -2], [1, 1, -1.9]) + layers([0, 0, 5], [0, 9, 0]) + layers([1, 1, 30])
    made = plan(data=XOR, model={"hidden": [2, 2], "activation": ["relu", "tanh"], "layers": start})
    assert conditions(made.task, made.starting_params()) == {(0, 0): "dead", (1, 0): "saturated"}


@pytest.mark.parametrize("row", [0, 1, 2, 998])
def test_one_point_in_a_thousand_keeps_a_unit_alive(row):
    data = {"x": [[1 if index == row else -1] for index in range(1000)], "y": [0, 1] * 500}
    made = plan(
        data=data, model={"hidden": [2], "activation": "relu", "layers": layers([1, 0], [0, -1]) + layers([1, 1, 0])}
    )
    assert conditions(made.task, made.starting_params()) == {(0, 1): "dead"}


def test_what_is_unexplained_is_one_minus_r_squared():
    moment = trained(20, data={"name": "wave"}, model={"hidden": [3]})
    expected = 1 - r2_score(moment.plan.dataset.targets, moment.outputs)
    assert fit_of(moment.plan, moment.progress.params).unexplained == pytest.approx(expected)


def test_the_noise_is_estimated_from_the_points_alone():
    made = plan(data={"name": "wave", "points": 2000, "noise": 0.4})
    assert Standard(made).noise.unexplained == pytest.approx(0.4**2 / made.dataset.targets.var(), rel=0.2)
    assert Standard(plan(data={"name": "circle"})).noise.error == 0
