"""The losses, and the error δ = ∂loss/∂z that each sends back from the outputs.

Arrays are (..., outputs, examples): z is the net input, a the output and y the target.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from app.engine.activations import OutputName, activation
from app.engine.arrays import ZERO, Floats

LossName = Literal["squared", "cross_entropy"]


def example_losses(loss: LossName, output: OutputName, z: Floats, a: Floats, y: Floats) -> Floats:
    """One loss an example. Cross-entropy is worked out from z, because a rounds to 0 or 1 long before z overflows."""
    if loss == "squared":
        terms = 0.5 * np.square(y - a)
    elif output == "softmax":
        shifted = z - z.max(axis=-2, keepdims=True)
        terms = y * (np.log(np.exp(shifted).sum(axis=-2, keepdims=True)) - shifted)
    else:
        # −y ln σ(z) − (1 − y) ln(1 − σ(z)), arranged so that only a negative number is ever exponentiated.
        terms = np.maximum(z, ZERO) - y * z + np.log1p(np.exp(-np.abs(z)))
    total: Floats = terms[..., 0, :] if terms.shape[-2] == 1 else terms.sum(axis=-2)
    return total


def output_error(loss: LossName, output: OutputName) -> Callable[[Floats, Floats, Floats], object]:
    """The function (a, y, out) that writes δ.

    Cross-entropy's derivative cancels the sigmoid's or the softmax's, and the identity's is 1, so all three give
    δ = a − y. That is why the delta rule and logistic regression are the same update.
    """
    if loss == "cross_entropy" or output == "identity":
        return np.subtract
    slope = activation(output).slope

    def through_the_slope(a: Floats, y: Floats, out: Floats) -> None:
        slope(a, out)
        out *= a - y

    def through_the_softmax(a: Floats, y: Floats, out: Floats) -> None:
        np.multiply(a, a - y, out)
        out -= a * out.sum(axis=-2, keepdims=True)

    return through_the_softmax if output == "softmax" else through_the_slope
