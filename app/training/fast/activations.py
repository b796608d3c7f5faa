"""engine/activations.py, writing into an array that is already there. One that is not tuned here runs as it is."""

from collections.abc import Callable
from functools import partial
from math import exp

import numpy as np

from app.engine.arrays import Floats
from app.engine.network import Network

Calls = list[Callable[[], object]]
InPlace = Callable[..., object]  # Its last argument is where the answer goes, which may be its input.

# numpy converts a Python number on every call, which costs as much as a small layer's arithmetic.
_ZERO, _ONE, _TWO = np.array(0.0), np.array(1.0), np.array(2.0)
_FUNCTIONS: dict[str, InPlace] = {
    "identity": np.positive,
    "tanh": np.tanh,
    "relu": lambda z, out: np.maximum(z, _ZERO, out=out),
}


def into(plain: Callable[..., Floats]) -> InPlace:
    return lambda *arrays: np.copyto(arrays[-1], plain(*arrays[:-1]))


def calls(network: Network, layer: int, z: Floats, a: Floats, is_scoring: bool = False) -> Calls:
    """They set a = f(z). A sigmoid overflows far to the left, where 1/∞ is the right answer."""
    name = network.activations[layer]
    if name == "sigmoid" and z.size == 1:
        return [partial(_one_sigmoid, z, a)]
    if name == "sigmoid":
        # On some processors numpy's real exp rounds differently from the C library's, which its complex one calls.
        # Stored runs were trained with the C library's, and Back must retrace their steps to the last bit.
        power, result = (a, a) if is_scoring else (np.zeros_like(z, complex), np.zeros_like(z, complex))
        return [
            partial(np.negative, z, power.real),
            partial(np.exp, power, result),
            partial(np.add, result.real, _ONE, a),
            partial(np.reciprocal, a, a),
        ]
    return [partial(_FUNCTIONS.get(name) or into(network.activation(layer).function), z, a)]


def _one_sigmoid(z: Floats, a: Floats) -> None:
    try:
        a.fill(1 / (1 + exp(-z.item())))
    except OverflowError:
        a.fill(0)


def slope_calls(network: Network, layer: int, a: Floats, slope: Floats) -> Calls:
    match network.activations[layer]:
        case "sigmoid":
            return [partial(np.subtract, _ONE, a, slope), partial(np.multiply, a, slope, slope)]
        case "tanh":
            return [partial(np.square, a, slope), partial(np.subtract, _ONE, slope, slope)]
        case "relu":
            return [partial(np.sign, a, slope)]
    return [partial(into(network.activation(layer).slope), a, slope)]


def tanh_by_exp(z: Floats, out: Floats) -> None:
    """1 − 2/(e²ᶻ + 1). On many numbers it takes half the time of numpy's tanh, and is within 4e-16 of it."""
    np.exp(np.add(z, z, out), out)
    np.subtract(_ONE, np.divide(_TWO, np.add(out, _ONE, out), out), out)
