from itertools import product

import numpy as np
import pytest

from app.engine.activations import softmax
from app.engine.losses import example_losses
from app.engine.network import Network, with_ones
from app.training.objective import Objective
from app.training.task import Examples, Recipe, Task

TEXTBOOK = {
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, z / 100),
    "identity": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
SMOOTH = ["tanh", "sigmoid", "relu", "leaky_relu", "identity"]
ENDS = [
    *product(["identity", "sigmoid", "tanh", "softmax"], ["squared", "mse"]),
    *product(["sigmoid", "softmax"], ["cross_entropy"]),
]


def textbook_objective(network, recipe, params, x, y, masks):
    """Written from the definitions, one example a row, sharing no arithmetic with the engine."""
    a, penalty = x, 0
    for index, layer in enumerate(network.layers(params)):
        weights, bias = layer[:, :-1], layer[:, -1]
        fed = np.hstack([a, x]) if index and network.skip else a
        a = TEXTBOOK[network.activations[index]](fed @ weights.T + bias) * (masks[index].T if masks[index:] else 1)
        penalty += recipe.l1 * np.abs(weights).sum() + recipe.l2 * (weights**2).sum() / 2
    if network.loss == "squared":
        total = ((y - a) ** 2).sum() / 2
    elif network.loss == "mse":
        total = ((y - a) ** 2).mean(axis=1).sum()
    else:
        total = -(y * np.log(a) + (network.output == "sigmoid") * (1 - y) * np.log(1 - a)).sum()
    return total / (len(x) if recipe.reduction == "mean" else 1) + penalty


def some_work(network, rng, rows=5):
    x, y = rng.normal(size=(rows, network.inputs)), rng.dirichlet(np.ones(network.outputs), rows)
    return rng.uniform(-0.8, 0.8, network.size), x, y


def objective_of(network, recipe, x, y):
    return Objective(Task(Examples(with_ones(x), y, len(x), False), network, recipe), with_ones(x).T, y.T, step=1)


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(("output", "loss"), ENDS)
@pytest.mark.parametrize("activation", SMOOTH)
def test_gradients_match_central_differences(activation, output, loss, skip):
    rng = np.random.default_rng(7)
    for depth, (l1, l2) in product([0, 1, 3], [(0, 0), (0.03, 0), (0, 0.2), (0.03, 0.2)]):
        hidden = tuple(rng.integers(1, 4, depth).tolist())
        activations = (*[activation, str(rng.choice(SMOOTH)), activation][:depth], output)
        network = Network(2, int(rng.integers(2, 4)), hidden, activations, loss, skip=skip)
        dropout = 0.3 if depth and l2 else 0
        recipe = Recipe("backprop", l1=l1, l2=l2, dropout=dropout, reduction=str(rng.choice(["mean", "sum"])))
        params, x, y = some_work(network, rng)
        objective = objective_of(network, recipe, x, y)
        given = x, y, objective.task.masks(1, range(len(x)))
        losses = [
            [textbook_objective(network, recipe, params + side * nudge, *given) for side in (1, -1)]
            for nudge in 1e-6 * np.eye(network.size)
        ]
        slopes = [(above - below) / 2e-6 for above, below in losses]
        np.testing.assert_allclose(objective.gradient(params), slopes, atol=2e-8, rtol=1e-6)
        assert objective.value(params) == pytest.approx(textbook_objective(network, recipe, params, *given))


def test_a_frozen_bias_gets_no_gradient_and_changes_no_other():
    network = Network(2, 2, (3,), ("tanh", "sigmoid"))
    params, x, y = some_work(network, np.random.default_rng(0))
    free, frozen = (
        objective_of(network, Recipe("backprop", frozen_bias=choice), x, y).gradient(params) for choice in (False, True)
    )
    assert free.all()
    assert (frozen == free * network.is_weight).all()


@pytest.mark.parametrize("size", [40.0, 800.0, 1e15, 1e300])
def test_cross_entropy_is_exact_where_the_output_has_rounded_to_0_or_1(size):
    z, unused = np.array([[size, -size, size, -size]]), np.empty(0)
    losses = example_losses("cross_entropy", "sigmoid", z, unused, np.array([[0.0, 1, 1, 0]]))
    np.testing.assert_allclose(losses, [size, size, np.exp(-size), np.exp(-size)], rtol=1e-12)
    z = np.array([[size], [0], [-size]])
    np.testing.assert_allclose(softmax(z).ravel(), [1, np.exp(-size), np.exp(-2 * size)], rtol=1e-12)
    assert example_losses("cross_entropy", "softmax", z, softmax(z), np.array([[0.0], [0], [1]])) == 2 * size
