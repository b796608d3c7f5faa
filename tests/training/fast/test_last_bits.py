"""A link holds no checkpoints, so Back trains again from its start, and chaos would magnify any change of rounding."""

import numpy as np
import pytest
from scipy.special import expit

from app.runs.commands import Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.fast import activations
from app.training.fast.backprop import Model, run


def fresh(**training):
    model = {"hidden": [8], "activation": "sigmoid"}
    return Run.from_setup(Setup.read({"data": {"name": "spiral", "points": 70}, "model": model, "training": training}))


@pytest.mark.parametrize("size", [1, 5000])
def test_a_sigmoid_rounds_as_scipys_which_trained_the_runs_of_earlier_releases(size):
    values = np.append(np.random.default_rng(0).normal(0, 5, 4994), [-np.inf, -1e300, -800, 0, 800, np.inf])
    z, a = np.empty((1, size)), np.empty((1, size))
    calls = activations.calls(fresh().plan.network, 0, z, a)
    for z[...] in values.reshape(-1, size):
        with np.errstate(over="ignore"):
            run(calls)
        assert (a == expit(z)).all()


def test_descent_takes_the_batchs_mean_and_only_then_multiplies_by_the_rate():
    one = fresh(batch_size="all", learning_rate=0.3)
    task, before = one.plan.task, one.progress.params.copy()
    model, x = Model(task.network, before), task.examples.training_inputs
    model.differentiate(x.T, task.examples.training_targets.T)
    Step().apply(one)
    assert (one.progress.params == before - model.gradient * (1 / len(x)) * 0.3).all()
