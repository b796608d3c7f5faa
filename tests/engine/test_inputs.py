"""What goes into training besides the points: features, starting weights and chance."""

import numpy as np
import pytest
from scipy.stats import chisquare, kstest
from sklearn.preprocessing import PolynomialFeatures

from app import randomness
from app.data.features import Features
from app.engine.network import Network


@pytest.mark.parametrize(("columns", "degree"), [(1, 5), (2, 2), (3, 4)])
def test_a_polynomial_has_scikit_learns_terms(columns, degree):
    x, features = np.array([[2.0, 3, 5][:columns]]), Features(columns, degree=degree)
    theirs = PolynomialFeatures(degree, include_bias=False).fit_transform(x)[0]
    assert sorted(features(x)[0]) == sorted(theirs)
    assert features.count == len(theirs)


def test_features_are_named_in_the_order_of_their_columns():
    features = Features(2, ("sines", "products", "squares"))
    found = dict(zip(features.names("ab"), features(np.array([[2.0, 3]]))[0], strict=True))
    assert found == {"a²": 4, "b²": 9, "ab": 6, "sin a": np.sin(2), "sin b": np.sin(3)}


@pytest.mark.parametrize(("start", "reach"), [("xavier", (6 / 160) ** 0.5), ("he", (6 / 100) ** 0.5), ("uniform", 0.3)])
def test_starting_weights_fill_their_range(start, reach):
    network = Network(100, 1, (60,))
    first = network.layers(network.starting_params(start, 0, 0.3))[0]
    assert kstest(first[:, :-1].ravel(), "uniform", (-reach, 2 * reach)).pvalue > 0.001
    assert np.abs(first).max() == pytest.approx(reach, rel=0.01)
    assert first[:, -1].any() == (start == "uniform")


def test_every_order_is_as_likely_as_another():
    orders = [randomness.permutation(0, "order", 4, epoch) for epoch in range(4800)]
    _, counts = np.unique(orders, axis=0, return_counts=True)
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


def test_a_seed_draws_the_same_alone_or_in_a_stack():
    stacked = randomness.uniform([4, 5], "weights", 9)
    assert (stacked[1] == randomness.uniform(5, "weights", 9)).all()
    assert (stacked[0] != stacked[1]).all()
