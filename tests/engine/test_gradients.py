from itertools import product

import numpy as np
import pytest

from app.engine.activations import softmax, tanh_by_exp
from app.engine.losses import example_losses
from app.engine.network import Network, with_ones
from app.training.fast import backprop
from app.training.fast.backprop import Model
from app.training.objective import Objective
from app.training.task import Recipe

PLAIN = {
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: np.maximum(z, 0),
    "identity": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
ENDS = [
    *product(["identity", "sigmoid", "tanh", "softmax"], ["squared"]),
    *product(["sigmoid", "softmax"], ["cross_entropy"]),
]


def textbook_objective(network, recipe, params, x, y):
    """Written from the definitions, one example a row, sharing no arithmetic with the engine."""
    a, penalty = x, 0
    for index, layer in enumerate(network.layers(params)):
        weights, bias = layer[:, :-1], layer[:, -1]
        fed = np.hstack([a, x]) if index and network.skip else a
        a = PLAIN[network.activation if index < len(network.hidden) else network.output](fed @ weights.T + bias)
        penalty += recipe.l1 * np.abs(weights).sum() + recipe.l2 * (weights**2).sum() / 2
    if network.loss == "squared":
        total = ((y - a) ** 2).sum() / 2
    else:
        total = -(y * np.log(a) + (network.output == "sigmoid") * (1 - y) * np.log(1 - a)).sum()
    return total / (len(x) if recipe.reduction == "mean" else 1) + penalty


def some_work(network, rng, rows=5):
    x, y = rng.normal(size=(rows, network.inputs)), rng.dirichlet(np.ones(network.outputs), rows)
    return rng.uniform(-0.8, 0.8, network.size), x, y


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(("output", "loss"), ENDS)
@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu", "identity"])
def test_gradients_match_central_differences(activation, output, loss, skip):
    rng = np.random.default_rng(7)
    for depth, (l1, l2) in product([0, 1, 3], [(0, 0), (0.03, 0), (0, 0.2), (0.03, 0.2)]):
        hidden = tuple(rng.integers(1, 4, depth).tolist())
        network = Network(2, int(rng.integers(2, 4)), hidden, activation, output, loss, skip=skip)
        recipe = Recipe("backprop", l1=l1, l2=l2, reduction=str(rng.choice(["mean", "sum"])))
        params, x, y = some_work(network, rng)
        heights = [
            [textbook_objective(network, recipe, params + side * nudge, x, y) for side in (1, -1)]
            for nudge in 1e-6 * np.eye(network.size)
        ]
        objective = Objective(Model(network, params), recipe)
        slopes = [(above - below) / 2e-6 for above, below in heights]
        np.testing.assert_allclose(objective.gradient(with_ones(x).T, y.T), slopes, atol=2e-8, rtol=1e-6)
        assert objective.value(with_ones(x).T, y.T) == pytest.approx(textbook_objective(network, recipe, params, x, y))


def test_a_frozen_bias_gets_no_gradient_and_changes_no_other():
    network = Network(2, 2, (3,), output="sigmoid")
    params, x, y = some_work(network, np.random.default_rng(0))
    free, frozen = (
        Objective(Model(network, params), Recipe("backprop", frozen_bias=choice)).gradient(with_ones(x).T, y.T)
        for choice in (False, True)
    )
    assert free.all()
    assert (frozen == free * network.is_weight).all()


def test_a_batch_too_wide_for_one_pass_gives_the_same_answers(monkeypatch):
    network = Network(2, 2, (4, 3), output="softmax", loss="cross_entropy", skip=True)
    params, x, y = some_work(network, np.random.default_rng(0), rows=53)
    whole = Model(network, params)
    monkeypatch.setattr(backprop, "_CELLS_IN_A_PASS", 200)
    in_parts = Model(network, params)
    assert in_parts.widest < 53 < whole.widest
    for model in (whole, in_parts):
        model.differentiate(with_ones(x).T, y.T)
    np.testing.assert_allclose(in_parts.gradient, whole.gradient, atol=1e-13)
    np.testing.assert_allclose(in_parts.forward_on(with_ones(x).T)(), whole.forward(with_ones(x).T), atol=1e-14)


def test_each_network_of_a_stack_gets_its_own_gradient():
    network, rng = Network(2, 2, (4, 3), output="sigmoid", skip=True), np.random.default_rng(0)
    _, x, y = some_work(network, rng)
    stack = Model(network, rng.normal(size=(3, network.size)))
    stack.differentiate(with_ones(x).T, y.T)
    for params, gradient in zip(stack.params, stack.gradient, strict=True):
        alone = Model(network, params)
        alone.differentiate(with_ones(x).T, y.T)
        np.testing.assert_allclose(gradient, alone.gradient, atol=1e-14)


@pytest.mark.parametrize("size", [40.0, 800.0, 1e15, 1e300])
def test_cross_entropy_is_exact_where_the_output_has_rounded_to_0_or_1(size):
    z, unused = np.array([[size, -size, size, -size]]), np.empty(0)
    losses = example_losses("cross_entropy", "sigmoid", z, unused, np.array([[0.0, 1, 1, 0]]))
    np.testing.assert_allclose(losses, [size, size, np.exp(-size), np.exp(-size)], rtol=1e-12)
    z, chances = np.array([[size], [0], [-size]]), np.empty((3, 1))
    softmax(z, chances)
    np.testing.assert_allclose(chances.ravel(), [1, np.exp(-size), np.exp(-2 * size)], rtol=1e-12)
    assert example_losses("cross_entropy", "softmax", z, chances, np.array([[0.0], [0], [1]])) == 2 * size


def test_the_quick_tanh_is_tanh():
    z = np.concatenate([np.linspace(-25, 25, 100_001), [0, 1e300, -1e300, np.inf, -np.inf]])
    out = np.empty_like(z)
    with np.errstate(over="ignore"):
        tanh_by_exp(z, out)
    np.testing.assert_allclose(out, np.tanh(z), atol=4e-16, rtol=0)
