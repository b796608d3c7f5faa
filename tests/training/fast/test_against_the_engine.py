"""The tuned code gives what the plain engine gives."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine import backprop, optimizers, perceptron
from app.engine.activations import HiddenName, Tie
from app.engine.losses import example_losses
from app.engine.network import Network, forward, with_ones
from app.training.fast import backprop as fast_backprop
from app.training.fast.activations import tanh_by_exp
from app.training.fast.backprop import Model
from app.training.loop import Goal, Trainer
from app.training.objective import Objective
from app.training.progress import Progress
from app.training.scores import Scorer
from app.training.task import Examples, Recipe, Task
from tests.engine.test_backprop import ENDS, objective_of, some_work

rngs = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def networks(draw):
    hidden = draw(st.lists(st.integers(1, 4), max_size=3))
    names = [draw(st.sampled_from(get_args(HiddenName))) for _ in hidden]
    output, loss = draw(st.sampled_from(ENDS))
    outputs = draw(st.integers(1 + (output == "softmax"), 3))
    return Network(draw(st.integers(1, 3)), outputs, tuple(hidden), (*names, output), loss, skip=draw(st.booleans()))


descents = st.builds(
    Recipe,
    rule=st.just("backprop"),
    learning_rate=st.just(0.02),
    batch_size=st.sampled_from([1, 3, None]),
    order=st.sampled_from(["given", "shuffled"]),
    reduction=st.sampled_from(["mean", "sum"]),
    optimizer=st.sampled_from(["sgd", "adam"]),
    momentum=st.sampled_from([0, 0.5]),
    l1=st.sampled_from([0, 0.01]),
    l2=st.sampled_from([0, 0.1]),
    frozen_bias=st.booleans(),
)


def batches(task, epochs):
    for epoch in range(epochs):
        order = task.order(epoch)
        for start in range(0, len(order), task.batch_size):
            rows = order[start : start + task.batch_size]
            yield task.examples.inputs[rows].T, task.examples.targets[rows].T


def trained(task, start, epochs):
    progress = Progress.at_start(start)
    Trainer(task, progress).advance(Goal("epoch", epochs))
    return progress


@given(networks(), rngs, st.sampled_from([(), (3,)]))
def test_a_pass(network, rng, stack):
    _, x, y = some_work(network, rng)
    x, y, params = with_ones(x).T, y.T, rng.normal(size=(*stack, network.size))
    model, values = Model(network, params), forward(network, params, x)
    model.differentiate(x, y)
    plain = backprop.gradient(values, backprop.backward(network, params, values, y))
    np.testing.assert_allclose(model.gradient, plain, atol=1e-12)
    np.testing.assert_allclose(model.forward(x), (values[-1].z, values[-1].a), atol=1e-13)


@given(networks(), descents, rngs)
def test_descent(network, recipe, rng):
    start, x, y = some_work(network, rng, rows=7)
    recipe = replace(recipe, dropout=0.3) if network.hidden and rng.random() < 0.3 else recipe
    task, w, m, v = Task(Examples(with_ones(x), y, 7, False), network, recipe, seed=5), start, 0, 0
    for t, batch in enumerate(batches(task, 3), 1):
        g = Objective(task, *batch, step=t).gradient(w)
        if recipe.optimizer == "adam":
            w, m, v = optimizers.adam(w, g, recipe.learning_rate, m, v, t)
        elif recipe.momentum:
            w, v = optimizers.momentum(w, g, recipe.learning_rate, recipe.momentum, v)
        else:
            w = optimizers.descend(w, g, recipe.learning_rate)
    np.testing.assert_allclose(trained(task, start, 3).params, w, rtol=1e-7, atol=1e-8)


@given(rngs, st.sampled_from(get_args(Tie)), st.sampled_from([1, 3]), st.sampled_from([1, 2, 4]), st.booleans())
def test_the_perceptron(rng, tie, units, batch, shuffled):
    """In halves and quarters floats are exact, so the two must be equal, ties and all."""
    x, labels = with_ones(rng.integers(-4, 5, (12, 2)) / 2), rng.integers(0, max(2, units), (12, 1))
    y = (labels == (np.arange(units) if units > 1 else 1)).astype(float)
    recipe = Recipe(learning_rate=0.5, batch_size=batch, order="shuffled" if shuffled else "given")
    task, W = Task(Examples(x, y, 12, True), Network(2, units, tie=tie), recipe), np.zeros((units, 3))
    progress = trained(task, W.ravel(), 5)
    for one in batches(task, progress.epoch):
        W = perceptron.learn(W, *one, recipe.learning_rate / batch, tie)
    assert (progress.params == W.ravel()).all()


@given(networks(), rngs)
def test_scoring(network, rng):
    params, x, y = some_work(network, rng, rows=120)
    last = forward(network, params, with_ones(x).T)[-1]
    losses = example_losses(network.loss, network.output, last.z, last.a, y.T)
    scored, _ = Scorer(network, params, Examples(with_ones(x), y, 80, False))()
    np.testing.assert_allclose(scored, [losses[:80].mean(), losses[80:].mean()], rtol=1e-12)


def test_a_batch_too_wide_for_one_pass_gives_the_same_answers(monkeypatch):
    network = Network(2, 2, (4, 3), ("tanh", "tanh", "softmax"), "cross_entropy", skip=True)
    params, x, y = some_work(network, np.random.default_rng(0), rows=53)
    whole, objective = Model(network, params), objective_of(network, Recipe("backprop", dropout=0.5), x, y)
    with_dropout = objective.gradient(params)
    monkeypatch.setattr(fast_backprop, "_CELLS_IN_A_PASS", 200)
    in_parts = Model(network, params)
    assert in_parts.widest < 53 < whole.widest
    for model in (whole, in_parts):
        model.differentiate(with_ones(x).T, y.T)
    np.testing.assert_allclose(in_parts.gradient, whole.gradient, atol=1e-13)
    np.testing.assert_allclose(in_parts.forward_on(with_ones(x).T)(), whole.forward(with_ones(x).T), atol=1e-14)
    assert objective.gradient(params) == pytest.approx(with_dropout)


def test_each_network_of_a_stack_gets_its_own_gradient():
    network, rng = Network(2, 2, (4, 3), ("tanh", "tanh", "sigmoid"), skip=True), np.random.default_rng(0)
    _, x, y = some_work(network, rng)
    stack = Model(network, rng.normal(size=(3, network.size)))
    stack.differentiate(with_ones(x).T, y.T)
    for params, gradient in zip(stack.params, stack.gradient, strict=True):
        alone = Model(network, params)
        alone.differentiate(with_ones(x).T, y.T)
        np.testing.assert_allclose(gradient, alone.gradient, atol=1e-14)


def test_the_quick_tanh_is_tanh():
    z = np.concatenate([np.linspace(-25, 25, 100_001), [0, 1e300, -1e300, np.inf, -np.inf]])
    out = np.empty_like(z)
    with np.errstate(over="ignore"):
        tanh_by_exp(z, out)
    np.testing.assert_allclose(out, np.tanh(z), atol=4e-16, rtol=0)
