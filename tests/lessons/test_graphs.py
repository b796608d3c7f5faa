"""The nudge and the prior, against the formulas that their lessons give."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

from app.plots.landscapes import prior_graph
from app.plots.nudge import nudge_of
from tests.plots.test_arithmetic import stepped


def unit(w):
    model = {"output": "sigmoid", "layers": [{"weights": [[w]], "bias": [-1]}]}
    return stepped({"data": {"x": [[2]], "targets": [[1]]}, "model": model, "training": {"loss": "squared"}}, 0)


def test_a_nudge_passes_through_z_and_a_to_the_loss():
    nudge = nudge_of(unit(0.8), np.array([0.5, -1]))
    a = expit(0.6)
    assert [link.change for link in nudge.links] == pytest.approx([0.3, 0.6, a - 0.5, (1 - a) ** 2 / 2 - 0.125])
    assert np.prod([factor.measured for factor in nudge.factors]) == pytest.approx(nudge.measured)


def test_a_tiny_nudge_has_the_derivatives_as_its_factors():
    nudge = nudge_of(unit(0.50001), np.array([0.5, -1]))
    assert [factor.slope for factor in nudge.factors] == [2, 0.25, -0.5]
    assert [factor.measured for factor in nudge.factors] == pytest.approx([2, 0.25, -0.5], rel=1e-4)


@pytest.mark.parametrize(("reduction", "variance"), [("sum", 1 / 0.5), ("mean", 1 / (4 * 0.5))])
def test_the_prior_is_a_normal_curve_and_training_ends_at_the_top_of_the_product(reduction, variance):
    training = {"rule": "logistic", "l2": 0.5, "reduction": reduction, "batch_size": "all", "learning_rate": 0.3}
    moment = stepped({"data": {"x": [[-2], [-1], [0.5], [2]], "y": [0, 0, 1, 1]}, "training": training}, 500)
    w = np.linspace(-4, 4, 8001)
    heights, bell = prior_graph(moment).heights_at(w), norm(scale=variance**0.5)
    assert heights["prior"] == pytest.approx(bell.pdf(w) / bell.pdf(0))
    assert w[heights["prior × likelihood"].argmax()] == pytest.approx(moment.progress.params[0], abs=1e-3)
