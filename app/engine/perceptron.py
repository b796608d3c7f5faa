"""The perceptron rule: predict, compare, and correct. Targets are 0 or 1, and W has a row for each unit."""

from collections.abc import Callable

import numpy as np

from app.engine.activations import Tie, argmax, exact_scores, exact_sum, step
from app.engine.arrays import Floats


def predict(z: Floats, y: Floats, tie: Tie) -> Floats:
    """Some courses call z = 0 a mistake, whatever the target."""
    return np.where(z == 0, 1 - y, step(z)) if tie == "mistake" else step(z, tie)


def learn(W: Floats, x: Floats, y: Floats, eta: float, tie: Tie = "fires") -> Floats:
    """The weights after one example, or after the summed corrections of a batch."""
    z = exact_sum(W, x)
    y_hat = predict(z, y, tie)
    return W + eta * (y - y_hat) @ x.mT


def learn_argmax(W: Floats, x: Floats, y: Floats, eta: float) -> Floats:
    """The multi-class rule. On a mistake y − ŷ is 1 for the true class's unit, −1 for the winner, and 0 elsewhere."""
    y_hat = argmax(exact_scores(W, x))
    return W + eta * (y - y_hat) @ x.mT


def average(kept: Floats, W: Floats, t: int) -> Floats:
    """The averaged perceptron: the mean of the weights after steps 1 to t, from the mean of those up to t − 1."""
    return ((t - 1) * kept + W) / t


def pocket(kept: Floats, W: Floats, count_mistakes: Callable[[Floats], int]) -> Floats:
    """The pocket algorithm: new weights replace the kept ones only if they get fewer training points wrong."""
    return W if count_mistakes(W) < count_mistakes(kept) else kept
