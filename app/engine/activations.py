"""The activations a = f(z). All that Halfplane knows about one is in its record below."""

from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from app.engine.arrays import Floats

HiddenName = Literal["tanh", "sigmoid", "relu", "leaky_relu", "identity", "step"]
OutputName = Literal["step", "identity", "sigmoid", "tanh", "relu", "softmax"]
Tie = Literal["fires", "silent", "mistake"]

# About fifty roundings: more than a sum of decimals collects, and far less than any difference that was meant.
NEGLIGIBLE = 1e-14


class Activation(NamedTuple):
    title: str
    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # f′(z), from the a that the forward pass already has.
    range: tuple[float, float]
    formula: str  # The function and its slope as the page writes them.
    slope_formula: str = "{slope}"
    reach: float = 3  # A graph from z = −reach to reach shows its shape.


def identity(z: Floats) -> Floats:
    return z


def step(z: Floats, tie: Tie = "fires", off: float = 0.0) -> Floats:
    return np.where(z >= 0 if tie == "fires" else z > 0, 1.0, off)


def argmax(z: Floats, off: float = 0.0) -> Floats:
    """Only the unit with the largest z fires. Of equal ones, the first."""
    units = np.arange(z.shape[-2])[:, None]
    return np.where(units == z.argmax(axis=-2, keepdims=True), 1.0, off)


def sigmoid(z: Floats) -> Floats:
    with np.errstate(over="ignore"):  # Far to the left, 1 / ∞ is the right answer.
        a: Floats = 1 / (1 + np.exp(-z))
    return a


def tanh(z: Floats) -> Floats:
    return np.tanh(z)


def relu(z: Floats) -> Floats:
    return np.maximum(z, 0)


def leaky_relu(z: Floats) -> Floats:
    return np.where(z > 0, z, 0.01 * z)


def softmax(z: Floats) -> Floats:
    # Taking the largest z away changes nothing, and keeps exp from overflowing.
    e: Floats = np.exp(z - z.max(axis=-2, keepdims=True))
    return np.asarray(e / e.sum(axis=-2, keepdims=True))


ACTIVATIONS = {
    "identity": Activation("identity", identity, np.ones_like, (-inf, inf), "z"),
    # Flat wherever it has a slope at all.
    "step": Activation("step", step, np.zeros_like, (0, 1), "step(z)"),
    "sigmoid": Activation("sigmoid", sigmoid, lambda a: a * (1 - a), (0, 1), "σ(z)", "{a}×(1 − {a})", reach=8),
    "tanh": Activation("tanh", tanh, lambda a: 1 - a * a, (-1, 1), "tanh(z)", "(1 − {a}²)"),
    "relu": Activation("ReLU", relu, lambda a: np.where(a > 0, 1.0, 0.0), (0, inf), "relu(z)"),
    "leaky_relu": Activation(
        "leaky ReLU", leaky_relu, lambda a: np.where(a > 0, 1.0, 0.01), (-inf, inf), "max(z, 0.01z)"
    ),
    # This is each output's slope against its own z. The losses add how the outputs pull on each other.
    "softmax": Activation("softmax", softmax, lambda a: a * (1 - a), (0, 1), "softmax(z)", "{a}×(1 − {a})"),
}


def exact_sum(W: Floats, x: Floats) -> Floats:
    """W @ x, and exactly 0 where that is negligible beside its terms: by hand, 0.1 + 0.2 − 0.3 is a tie."""
    z = W @ x
    return np.where(abs(z) <= NEGLIGIBLE * (abs(W) @ abs(x)), 0.0, z)


def exact_scores(W: Floats, x: Floats) -> Floats:
    """W @ x for units that compete. One that is short of the largest by a negligible amount ties with it."""
    z = exact_sum(W, x)
    largest, terms = z.max(axis=-2, keepdims=True), (abs(W) @ abs(x)).max(axis=-2, keepdims=True)
    return np.where(largest - z <= NEGLIGIBLE * terms, largest, z)
