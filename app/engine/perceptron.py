"""The perceptron rule: predict, compare, and correct. Targets are 0 or 1, and W has a row for each unit."""

import numpy as np

from app.engine.activations import Tie, exact_sum, step
from app.engine.arrays import Floats


def predict(z: Floats, y: Floats, tie: Tie) -> Floats:
    """Some courses call z = 0 a mistake, whatever the target."""
    return np.where(z == 0, 1 - y, step(z)) if tie == "mistake" else step(z, tie)


def learn(W: Floats, x: Floats, y: Floats, eta: float, tie: Tie = "fires") -> Floats:
    """The weights after one example, or after the summed corrections of a batch."""
    z = exact_sum(W, x)
    y_hat = predict(z, y, tie)
    return W + eta * (y - y_hat) @ x.mT
