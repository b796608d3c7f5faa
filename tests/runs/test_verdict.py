"""A reason is given only when it is the reason."""

from itertools import product

import numpy as np
import pytest

from app.runs.assessment.standing import overshoot
from app.runs.separability import is_separable
from app.runs.verdict import verdict
from tests.runs.making import AND, CORNERS, XOR, layers, trained


@pytest.mark.parametrize("epochs", [1, 2, 5])
def test_least_squares_is_not_blamed_for_a_mistake_that_training_removes(epochs):
    moment = trained(epochs, data=AND, training={"rule": "delta"})
    assert moment.wrong.any()
    assert "least squares" not in verdict(moment)


@pytest.mark.parametrize(("bias", "tie"), list(product([-1, 0, 1], ["fires", "silent", "mistake"])))
def test_a_frozen_bias_is_decided_as_a_search_of_the_weights_decides_it(bias, tie):
    z = np.array(list(product(np.arange(-3, 3.1, 0.25), repeat=2))) @ np.array(CORNERS).T + bias
    for y in list(product([0, 1], repeat=4))[1:-1]:
        right = np.where(y, z >= 0 if tie == "fires" else z > 0, z <= 0 if tie == "silent" else z < 0)
        model = {"bias": "frozen", "tie": tie, "layers": layers([0, 0, bias])}
        assert is_separable(trained(0, data={"x": CORNERS, "y": list(y)}, model=model)) == right.all(axis=1).any()


@pytest.mark.parametrize(
    ("rule", "bias", "words"),
    [
        ("perceptron", 1, "It will never settle"),
        ("perceptron", -1, "Separable, even with the bias frozen"),
        ("logistic", 1, "none with the bias frozen"),
    ],
)
def test_the_status_says_which(rule, bias, words):
    model = {"bias": "frozen", "layers": layers([0, 0, bias])}
    assert words in verdict(trained(0, data=AND, model=model, training={"rule": rule}))


@pytest.mark.parametrize(("rule", "epochs"), [("logistic", 0), ("logistic", 50), ("delta", 2000)])
def test_on_xor_the_pulls_cancel(rule, epochs):
    words = verdict(trained(epochs, data=XOR, training={"rule": rule}))
    assert "The 4 points' pulls on the weights cancel" in words
    assert "the same output, 0.5" in words


@pytest.mark.parametrize(
    ("data", "training"),
    [(AND, {"rule": "logistic"}), (XOR, {"rule": "logistic", "batch_size": 1}), (XOR, {"rule": "delta"})],
)
def test_pulls_that_would_move_something_are_not_said_to_cancel(data, training):
    assert "cancel" not in verdict(trained(0, data=data, training=training))


def test_the_largest_stable_rate_allows_for_the_loss_and_the_penalty():
    def is_stable(rate):
        moment = trained(3000, data=AND, training={"rule": "delta", "loss": "mse", "l2": 0.5, "learning_rate": rate})
        return moment.progress.status == "running", overshoot(moment.plan)

    limit = is_stable(2)[1].stable_rate
    assert is_stable(0.99 * limit)[0]
    assert not is_stable(1.01 * limit)[0]


def test_a_batch_whose_corrections_cancel_is_not_called_right():
    moment = trained(5, data=XOR, model={"tie": "mistake"}, training={"batch_size": "all"})
    assert moment.wrong.all()
    assert "own side" not in verdict(moment)
