"""The activations a = f(z), each beside its slope.

A slope is written in terms of a, which the forward pass has already paid for. Arrays are (..., units, examples),
and every function writes into `out`, which may be its input.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from app.engine.arrays import ONE, ZERO, Floats

HiddenName = Literal["tanh", "sigmoid", "relu", "identity", "step"]
OutputName = Literal["step", "identity", "sigmoid", "tanh", "softmax"]
Tie = Literal["fires", "silent", "mistake"]
InPlace = Callable[[Floats, Floats], object]

# About fifty roundings: more than a sum of decimals collects, and far less than any difference that was meant.
NEGLIGIBLE = 1e-14
_TWO = np.array(2.0)


class Activation(NamedTuple):
    apply: InPlace
    slope: InPlace


def tanh_slope(a: Floats, out: Floats) -> None:
    """1 − a²"""
    np.subtract(ONE, np.multiply(a, a, out), out)


def tanh_by_exp(z: Floats, out: Floats) -> None:
    """1 − 2/(e²ᶻ + 1). On many numbers it takes half the time of numpy's tanh, and is within 4e-16 of it."""
    np.exp(np.add(z, z, out), out)
    np.subtract(ONE, np.divide(_TWO, np.add(out, ONE, out), out), out)


def sigmoid_slope(a: Floats, out: Floats) -> None:
    """a(1 − a)"""
    np.multiply(a, np.subtract(ONE, a, out), out)


def relu(z: Floats, out: Floats) -> None:
    np.maximum(z, ZERO, out=out)


def relu_slope(a: Floats, out: Floats) -> None:
    """1 where the unit is on and 0 where it is off, which is the sign of a."""
    np.sign(a, out)


def softmax(z: Floats, out: Floats) -> None:
    """eᶻ / Σeᶻ. Taking the largest z away first changes nothing, and keeps eᶻ from overflowing."""
    np.exp(np.subtract(z, z.max(axis=-2, keepdims=True), out), out)
    out /= out.sum(axis=-2, keepdims=True)


SMOOTH = {
    "tanh": Activation(np.tanh, tanh_slope),
    "sigmoid": Activation(expit, sigmoid_slope),
    "relu": Activation(relu, relu_slope),
    "identity": Activation(np.positive, lambda a, out: out.fill(1)),
}


def activation(name: HiddenName | OutputName, tie: Tie = "fires", off: float = 0.0) -> Activation:
    """Look an activation up. A step gives 1 or `off`; it is flat wherever it has a slope at all."""
    if name == "step":
        fires = np.greater_equal if tie == "fires" else np.greater
        return Activation(lambda z, out: np.copyto(out, np.where(fires(z, 0), 1.0, off)), lambda a, out: out.fill(0))
    if name == "softmax":
        # This is each output's slope against its own z; losses.py adds how the outputs pull on each other.
        return Activation(softmax, sigmoid_slope)
    return SMOOTH[name]


def settle_ties(z: Floats, weights: Floats, inputs: Floats) -> None:
    """Make z exactly 0 where it is negligible beside its own terms: by hand 0.1 + 0.2 − 0.3 is a tie."""
    z[np.abs(z) <= NEGLIGIBLE * (np.abs(weights) @ np.abs(inputs))] = 0
