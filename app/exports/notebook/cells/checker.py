"""Checks a student's `forward` and `gradients` against the engine, and tries the usual slips on what differs."""

import traceback
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from app.engine.activations import ACTIVATIONS
from app.engine.arrays import Floats
from app.engine.backprop import backward as engine_backward
from app.engine.network import Network, with_ones
from app.engine.network import forward as engine_forward

Slips = Iterator[tuple[str, Floats]]  # Each slip in words, with what it would give.


class Difference(Exception):
    """The first thing that is wrong, in words."""


def check(network: Network, forward: Callable[..., Any], gradients: Callable[..., Any]) -> bool:
    checker = Checker(network)
    try:
        checker.check_forward(forward)
        print("✓ forward agrees with the engine on every z and a.")
        checker.check_gradients(gradients)
        print("✓ gradients agrees with the engine on every dW and db.")
    except Difference as difference:
        print(difference)
        return False
    return True


def _agree(given: Floats, right: Floats) -> bool:
    return given.shape == right.shape and bool(abs(given - right).max() <= 1e-6 * abs(right).max() + 1e-14)


class Checker:
    """It makes up weights and examples, because zeros, or a network that has already learnt, would hide slips."""

    def __init__(self, network: Network) -> None:
        random = np.random.default_rng(0)
        # No layer is this wide, so examples cannot pass for units.
        self.count = next(n for n in range(7, 99) if all(n not in (u, c - 1) for u, c in network.shapes))
        self.network, params = network, random.normal(size=network.size)
        self.layers = network.layers(params)
        for W in self.layers:
            W /= np.sqrt(W.shape[1])
            W[:, -1] = abs(W[:, -1])  # Keeps ReLUs alive.
        self.x = random.normal(size=(network.inputs, self.count))
        kinds = max(network.outputs, 2)
        self.y = np.where(np.eye(kinds)[: network.outputs, np.arange(self.count) % kinds], 1.0, network.off)
        self.values = engine_forward(network, params, with_ones(self.x.T).T)
        self.deltas = engine_backward(network, params, self.values, self.y)
        if network.output == "step":
            self.deltas[-1] = np.sign(self.values[-1].a - self.y)

    def check_forward(self, forward: Callable[..., Any]) -> None:
        for layer, (z, a) in enumerate(self._call("forward", "(z, a)", forward, self.x)):
            self._compare(layer, "z", z, self.values[layer].z, self._z_slips(layer))
            self._compare(layer, "a", a, self.values[layer].a, self._a_slips(layer))

    def check_gradients(self, gradients: Callable[..., Any]) -> None:
        """From the last layer back, the way that a slip spreads."""
        pairs = self._call("gradients", "(dW, db)", gradients, self.x, self.y)
        for layer, (dW, db) in reversed(list(enumerate(pairs))):
            inputs = self.values[layer].inputs
            for name, given, read in [
                ("dW", dW, inputs[:-1]),
                ("db", db[:, None] if db.ndim == 1 else db, inputs[-1:]),
            ]:
                right = self.deltas[layer] @ read.T / self.count
                self._compare(layer, name, given, right, self._gradient_slips(layer, read))

    def _call(self, name: str, pair: str, function: Callable[..., Any], *data: Floats) -> list[tuple[Floats, Floats]]:
        layers = [(W[:, :-1].copy(), W[:, -1:].copy()) for W in self.layers]
        try:
            result = function(layers, *(array.copy() for array in data))
        except NotImplementedError:
            raise Difference(f"`{name}` is not written yet. Write it, and run this cell again.") from None
        except Exception as error:
            raise Difference(self._stopped(name, error, [W for W, _ in layers])) from None
        try:
            pairs = [(np.asarray(one, dtype=float), np.asarray(other, dtype=float)) for one, other in result]
        except (TypeError, ValueError):
            pairs = []
        if len(pairs) != len(layers):
            raise Difference(
                f"✗ `{name}` should return a list with a pair {pair} for each layer: {len(layers)} in all."
            )
        if len(layers) > 1 and [one.shape[:1] for one, _ in pairs[::-1]] == self._units != self._units[::-1]:
            raise Difference(f"✗ `{name}` lists the last layer first. Turn the list round.")
        return pairs

    def _stopped(self, name: str, error: Exception, weights: list[Floats]) -> str:
        """The layer is known if the student's code was holding just one W."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:]
        held = {id(value) for frame in frames for value in frame.f_locals.values()}
        layers = [layer for layer, W in enumerate(weights, 1) if id(W) in held]
        place, within = (
            traceback.extract_tb(error.__traceback__)[-1],
            f" with layer {layers[0]}'s W" if len(layers) == 1 else "",
        )
        words = f"✗ `{name}` stopped{within} at line {place.lineno}: {place.line}\n  {type(error).__name__}: {error}"
        if any(sign in str(error) for sign in ("matmul", "broadcast", "not aligned")):
            shapes = ", ".join(str(W.shape) for W in weights)
            words += f"\n  Likely slip: a transpose, missing or extra. x is {self.x.shape}, and the Ws are {shapes}."
        return words

    @property
    def _units(self) -> list[tuple[int, ...]]:
        return [W.shape[:1] for W in self.layers]

    def _compare(self, layer: int, name: str, given: Floats, right: Floats, slips: Slips) -> None:
        if _agree(given, right):
            return
        if given.shape == right.shape:
            row, column = np.unravel_index(np.nan_to_num(abs(given - right), nan=np.inf).argmax(), right.shape)
            found = f"{name}[{row}, {column}] is {given[row, column]:.6g}, and should be {right[row, column]:.6g}"
        else:
            found = f"its shape is {given.shape}, and should be {right.shape}"
        with np.errstate(all="ignore"):
            likely = [words for words, result in [("a transpose", right.T), *slips] if _agree(given, result)]
        guess = f"Likely slip: {min(likely, key=_slips_in)}." if likely else "None of the usual slips explains it."
        raise Difference(f"✗ Layer {layer + 1} of {len(self.layers)}, {name}: {found}.\n  {guess}")

    def _z_slips(self, layer: int) -> Slips:
        W, b, x = self.layers[layer][:, :-1], self.layers[layer][:, -1:], self.values[layer].inputs[:-1]
        yield "the bias is missing", W @ x
        yield "the sign of the bias, which is added", W @ x - b
        yield "a sign", -(W @ x + b)
        if W.shape[0] == W.shape[1]:
            yield "a transpose of W, which already has a row for each unit", W.T @ x + b
        if layer and not self.network.skip:
            yield "it reads the z of the layer before, in place of its a", W @ self.values[layer - 1].z + b

    def _a_slips(self, layer: int) -> Slips:
        z, f = self.values[layer].z, self.network.activation(layer)
        yield f"the activation, {f.title}, is missing", z
        yield f"a sign inside the {f.title}", f.function(-z)
        if f.title == "softmax":
            yield "the softmax adds up over the examples, and not over the units (axis=0)", f.function(z.T).T
            yield "the softmax adds up over everything, and not each example (axis=0)", np.exp(z) / np.exp(z).sum()
        for other in ACTIVATIONS.values():
            words = f"the step should give {self.network.off:g} when off" if other.title == f.title else ""
            yield words or f"it uses {other.title}, and this layer has {f.title}", other.function(z)

    def _delta_slips(self, layer: int) -> Slips:
        (_, z, a, _), f, delta = self.values[layer], self.network.activation(layer), self.deltas[layer]
        yield "", delta
        arriving: Floats
        if layer < len(self.network.hidden):
            W_next, delta_next = self.layers[layer + 1][:, : len(a)], self.deltas[layer + 1]
            arriving = W_next.T @ delta_next
            if W_next.shape[0] == W_next.shape[1]:
                yield "a missing transpose: δ goes back through W.T", f.slope(a) * (W_next @ delta_next)
        elif self.network.loss == "cross_entropy":
            yield "a slope too many: with cross-entropy it cancels, and δ = a − y", delta * f.slope(a)
            return
        else:
            arriving = (a - self.y) * (2 / len(a) if self.network.loss == "mse" else 1)
        yield f"a missing slope: δ needs the factor f′(z) of the {f.title}", arriving
        yield "the slope's formula is for a, and was given z", arriving * f.slope(z)
        yield "the slope's formula is for z, and was given a", arriving * f.slope(f.function(a))
        for other in ACTIVATIONS.values():
            yield f"it uses the slope of {other.title}, and this layer has {f.title}", arriving * other.slope(a)

    def _gradient_slips(self, layer: int, inputs: Floats) -> Slips:
        signs = {"": 1, "a sign: the gradient points uphill, so the error is a − y": -1}
        factors = {
            "": 1,
            "a sum for a mean: divide by the number of examples": self.count,
            "it divides by the number of examples twice": 1 / self.count,
            "a factor of 2 too many": 2,
            "a missing factor of 2": 1 / 2,
            "the loss is a sum over the outputs, and not a mean": 1 / self.network.outputs,
            "the loss is a mean over the outputs, and not a sum": self.network.outputs,
        }
        readings = {"": inputs}
        if layer and len(inputs) == len(z_before := self.values[layer - 1].z):
            readings["δ is multiplied by the z of the layer before, in place of its a"] = z_before
        for slips in product(self._delta_slips(layer), readings.items(), signs.items(), factors.items()):
            (_, delta), (_, read), (_, sign), (_, factor) = slips
            words = "; and ".join(words for words, _ in slips if words)
            yield words, sign * factor * delta @ read.T / self.count


def _slips_in(words: str) -> int:
    return words.count("; and ")
