import numpy as np
from scipy.stats import chisquare

from app.base import randomness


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
