import numpy as np
import pytest

from tests.runs.making import AND, new_run, step

BLOBS = {"name": "overlap", "points": 24, "validation": 0.25}


@pytest.mark.parametrize(
    "fields",
    [
        {"data": AND, "training": {"learning_rate": 0.1}},
        {"data": AND, "model": {"tie": "mistake", "bias": "frozen"}, "training": {"coding": "-1/+1"}},
        {"data": BLOBS, "model": {"tie": "silent"}, "training": {"batch_size": 4, "order": "shuffled"}},
        {"data": BLOBS, "training": {"batch_size": "all", "reduction": "sum"}},
        {"data": BLOBS, "training": {"order": "random_mistake"}},
        {"data": {"name": "clusters", "points": 12}, "training": {"order": "given"}},
        {"data": BLOBS, "training": {"rule": "delta", "batch_size": 5, "l1": 0.01}},
        {"data": {"name": "clusters", "points": 12}, "training": {"rule": "logistic", "l2": 0.1}},
        {"data": BLOBS, "model": {"hidden": [3, 2], "skip": True, "features": ["inputs", "sines"]}},
        {"data": BLOBS, "model": {"hidden": [4, 3], "skip": True}, "training": {"dropout": 0.4, "loss": "mse"}},
        {"data": {"name": "hills", "points": 13}, "model": {"hidden": [3], "activation": "relu", "bias": "frozen"}},
    ],
)
def test_the_worked_examples_add_up_to_the_step_that_was_taken(fields):
    run = new_run(**fields)
    recipe, network = run.plan.recipe, run.plan.network
    while run.progress.status == "running" and run.progress.step < 14:
        before = run.progress.params
        trace = step(run).moment.trace
        assert (trace.before == before).all()
        examples = [trace.example(index) for index in range(len(trace.rows))]
        total = sum(np.concatenate([np.outer(one.delta, one.inputs).ravel() for one in e.layers]) for e in examples)
        gradient = total / (len(examples) if recipe.reduction == "mean" else 1)
        gradient += network.is_weight * (recipe.l1 * np.sign(before) + recipe.l2 * before)
        gradient *= network.is_weight if recipe.frozen_bias else 1
        np.testing.assert_allclose(trace.gradient(), gradient, atol=1e-13)
        np.testing.assert_allclose(run.progress.params, before - recipe.learning_rate * gradient, atol=1e-13)
        for weights, work in zip(network.layers(before), examples[0].layers, strict=True):
            np.testing.assert_allclose(work.z, weights @ work.inputs, atol=1e-13)


def test_a_tie_is_shown_as_exactly_zero():
    run = step(new_run(data=AND, training={"learning_rate": 0.1}), 24)
    assert run.moment.trace.example(0).layers[0].z.tolist() == [0]


def test_each_weights_gradient_agrees_with_its_own_finite_difference():
    run = step(new_run(data=BLOBS, model={"hidden": [2]}, training={"l2": 0.1, "learning_rate": 0.5}), 3)
    for layer, weights in enumerate(run.moment.layers):
        for (unit, column), weight in np.ndenumerate(weights):
            work = run.moment.trace.weight(layer, unit, column)
            assert work.finite_difference == pytest.approx(work.gradient, abs=1e-8)
            assert work.after == weight == pytest.approx(work.before - 0.5 * work.gradient)
