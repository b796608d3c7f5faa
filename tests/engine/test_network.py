import numpy as np
import pytest
from scipy.stats import kstest

from app.base import randomness
from app.engine.network import Network, starting_params


@pytest.mark.parametrize(("start", "reach"), [("xavier", (6 / 160) ** 0.5), ("he", (6 / 100) ** 0.5), ("uniform", 0.3)])
def test_starting_weights_fill_their_range(start, reach):
    network = Network(100, 1, (60,), ("tanh", "step"))
    first = network.layers(starting_params(network, start, randomness.uniform(0, "weights", network.size), 0.3))[0]
    assert kstest(first[:, :-1].ravel(), "uniform", (-reach, 2 * reach)).pvalue > 0.001
    assert np.abs(first).max() == pytest.approx(reach, rel=0.01)
    assert first[:, -1].any() == (start == "uniform")
