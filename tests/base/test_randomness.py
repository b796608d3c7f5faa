from functools import partial

import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import chisquare

from app.base import randomness
from app.base.normal_quantiles import normal_quantiles
from app.training.draws_ahead import DrawsAhead


def test_every_order_is_as_likely_as_another():
    orders = [randomness.permutation(0, "order", 4, epoch) for epoch in range(4800)]
    _, counts = np.unique(orders, axis=0, return_counts=True)
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


def test_a_seed_draws_the_same_alone_or_in_a_stack():
    stacked = randomness.uniform([4, 5], "weights", 9)
    assert (stacked[1] == randomness.uniform(5, "weights", 9)).all()
    assert (stacked[0] != stacked[1]).all()


def test_a_later_stretch_continues_the_same_sequence():
    whole = randomness.uniform([4, 5], "dropout", 9, turn=3)
    assert (randomness.uniform([4, 5], "dropout", 4, turn=3, first=5) == whole[:, 5:]).all()


def test_normal_draws_are_those_that_scipy_gave_to_earlier_releases():
    """numpy's logarithm and the C library's round differently on some processors, once in some thousands."""
    draws, theirs = randomness.normal([0, 1], "noise", 50_000), ndtri(randomness.uniform([0, 1], "noise", 50_000))
    assert (draws != theirs).mean() < 1e-3
    assert (draws == theirs)[np.abs(theirs) < 1.1].all()
    np.testing.assert_allclose(draws, theirs, rtol=1e-15)


def test_the_farthest_draws_are_scipys_too():
    small = np.geomspace(2.0**-53, 0.5, 2000)
    shares = np.concatenate([small, 1 - small, [np.exp(-2), 1 - np.exp(-2)]])
    np.testing.assert_allclose(normal_quantiles(shares), ndtri(shares), rtol=1e-15)


@pytest.mark.parametrize("draw", [randomness.normal, randomness.permutation])
@pytest.mark.parametrize("seeds", [3, [3, 4]])
@pytest.mark.parametrize("count", [0, 7, 5000])
def test_drawing_ahead_gives_each_turn_its_own_draws(draw, seeds, count):
    ahead = DrawsAhead(partial(draw, seeds, "order", count))
    for turn in [*range(5, 20), 19, 2, 100]:
        np.testing.assert_array_equal(ahead.at(turn), draw(seeds, "order", count, turn), strict=True)
