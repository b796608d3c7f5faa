"""How wrong the outputs are, the δ = ∂loss/∂z that this sends back, and the penalty on large weights."""

from typing import Literal, NamedTuple

import numpy as np

from app.engine.activations import ACTIVATIONS
from app.engine.arrays import Floats

LossName = Literal["squared", "mse", "cross_entropy"]


def scale(loss: LossName, outputs: int) -> float:
    """`squared` is ½Σ(y − a)². `mse` is the mean of (y − a)² over the outputs, which is this many times as much."""
    return 2 / outputs if loss == "mse" else 1.0


def example_losses(loss: LossName, output: str, z: Floats, a: Floats, y: Floats) -> Floats:
    """One loss an example. Cross-entropy is worked out from z, because a rounds to 0 or 1 long before z overflows."""
    if loss != "cross_entropy":
        terms = scale(loss, a.shape[-2]) / 2 * (y - a) ** 2
    elif output == "softmax":
        # −y ln a
        shifted = z - z.max(axis=-2, keepdims=True)
        terms = y * (np.log(np.exp(shifted).sum(axis=-2, keepdims=True)) - shifted)
    else:
        # −y ln a − (1 − y) ln(1 − a)
        terms = np.maximum(z, 0) - y * z + np.log1p(np.exp(-abs(z)))
    return np.asarray(terms.sum(axis=-2))


def output_delta(loss: LossName, output: str, a: Floats, y: Floats) -> Floats:
    """δ of the last layer."""
    if loss == "cross_entropy":
        # Its derivative cancels the slope. So logistic regression and the delta rule make the same update.
        return a - y
    error = scale(loss, a.shape[-2]) * (a - y)
    if output == "softmax":
        return np.asarray(a * error - a * (a * error).sum(axis=-2, keepdims=True))
    return error * ACTIVATIONS[output].slope(a)


class Penalty(NamedTuple):
    """l1·Σ|w| + ½·l2·Σw². Each strength has an entry for every weight, which is 0 for a bias."""

    l1: Floats
    l2: Floats

    def added_to_loss(self, loss: Floats | float, w: Floats) -> Floats:
        return np.asarray(loss + abs(w) @ self.l1 + w**2 @ (self.l2 / 2))

    def added_to_gradient(self, g: Floats | float, w: Floats) -> Floats:
        return g + self.l1 * np.sign(w) + self.l2 * w
