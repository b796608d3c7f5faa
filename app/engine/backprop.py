"""The forward pass and back-propagation.

    forward    z = W·a_before,  a = f(z)
    backward   δ = f′(z) × (W_afterᵀ·δ_after),  ∂loss/∂W = δ·a_beforeᵀ

Examples are columns: x is (..., inputs + 1, examples) with a last row of ones. On a small network numpy's cost per
call outweighs the arithmetic, so a Pass makes its arrays once and every call writes into one of them.
"""

from collections.abc import Callable, Iterator
from math import prod

import numpy as np

from app.engine.activations import activation, settle_ties
from app.engine.arrays import Floats
from app.engine.losses import output_error
from app.engine.network import Network

# The most activations that one pass holds, which bounds memory on any data set.
_CELLS_IN_A_PASS = 1_000_000


class Pass:
    """Room for `width` examples to go through the network whose weights are `params`, as they change."""

    def __init__(self, network: Network, params: Floats, gradient: Floats, width: int) -> None:
        stack = params.shape[:-1]

        def room(rows: int) -> Floats:
            # Rows are outermost in memory even in a stack, so that any run of rows is one block.
            block = np.ones((rows, *stack, width), dtype=params.dtype)
            return np.moveaxis(block, 0, -2) if stack else block

        # `dot` costs half as much a call, but only `matmul` knows about stacks.
        self._product: Callable[[Floats, Floats, Floats], Floats] = np.matmul if stack else np.ndarray.dot
        self._network = network
        self._hidden = activation(network.activation, network.tie)
        self._output = activation(network.output, network.tie, network.off)
        self._output_error = output_error(network.loss, network.output)
        self._weights = network.layers(params)
        gradients = network.layers(gradient)

        # One block holds what every later layer reads: the units before it, the raw inputs if it skips, and a 1.
        rows = sum(columns for _, columns in network.shapes[1:])
        self._all_activations, self._all_slopes, all_errors = room(rows), room(rows), room(rows)
        self.z, self.outputs = room(network.outputs), room(network.outputs)
        self.feeds: list[Floats] = []
        self.activations: list[Floats] = []
        self.slopes: list[Floats] = []
        self.deltas: list[Floats] = []
        errors, start = [], 0
        for units, (_, columns) in zip(network.hidden, network.shapes[1:], strict=True):
            self.feeds.append(self._all_activations[..., start : start + columns, :])
            self.activations.append(self._all_activations[..., start : start + units, :])
            self.slopes.append(self._all_slopes[..., start : start + units, :])
            self.deltas.append(all_errors[..., start : start + units, :])
            errors.append(all_errors[..., start : start + columns, :])
            start += columns
        self.deltas.append(room(network.outputs))

        self._forward = list(zip(self._weights, self.activations, self.feeds, strict=False))
        self._backward = [
            (self.feeds[i].mT, gradients[i + 1], self._weights[i + 1].mT, errors[i], self.deltas[i], self.slopes[i])
            for i in reversed(range(len(network.hidden)))
        ]
        self._first_gradient = gradients[0]
        self._hidden_steps = network.activation == "step"

    def forward(self, x: Floats) -> Floats:
        """Fill `activations`, `z` and `outputs`, and return the last."""
        product, f, network = self._product, self._hidden.apply, self._network
        if network.skip:
            for feed in self.feeds:
                feed[..., -network.inputs - 1 :, :] = x
        before = x
        for weights, a, feed in self._forward:
            product(weights, before, a)
            if self._hidden_steps:
                settle_ties(a, weights, before)
            f(a, a)
            before = feed
        product(self._weights[-1], before, self.z)
        if network.output == "step":
            settle_ties(self.z, self._weights[-1], before)
        self._output.apply(self.z, self.outputs)
        return self.outputs

    def backward(self, x: Floats, y: Floats) -> None:
        """After `forward(x)`: fill `deltas`, and write the gradient summed over the examples."""
        product, multiply = self._product, np.multiply
        delta = self.deltas[-1]
        self._output_error(self.outputs, y, delta)
        if self._backward:
            self._hidden.slope(self._all_activations, self._all_slopes)
        for feed_t, gradient, weights_t, error, delta_before, slope in self._backward:
            product(delta, feed_t, gradient)
            product(weights_t, delta, error)
            delta = multiply(delta_before, slope, delta_before)
        product(delta, x.mT, self._first_gradient)


class Model:
    """A network and its `params`, ready for any number of examples. Change `params` in place only."""

    def __init__(self, network: Network, params: Floats) -> None:
        self.network = network
        self.params = params
        self.gradient = np.zeros_like(params)
        rows = sum(columns for _, columns in network.shapes) + network.outputs
        self.widest = max(1, _CELLS_IN_A_PASS // (rows * prod(params.shape[:-1])))
        self._passes: dict[int, Pass] = {}

    def pass_for(self, width: int) -> Pass:
        if width not in self._passes:
            self._passes[width] = Pass(self.network, self.params, self.gradient, width)
        return self._passes[width]

    def forward_in_parts(self, x: Floats) -> Iterator[tuple[slice, Pass]]:
        """Each part's pass is valid until the next is asked for."""
        count = x.shape[-1]
        for start in range(0, count, self.widest):
            part = slice(start, min(start + self.widest, count))
            work = self.pass_for(part.stop - start)
            work.forward(x[..., part])
            yield part, work

    def forward(self, x: Floats) -> tuple[Floats, Floats]:
        """The net inputs and outputs of the last layer, each (..., outputs, examples)."""
        z = np.empty((*self.params.shape[:-1], self.network.outputs, x.shape[-1]), dtype=self.params.dtype)
        a = np.empty_like(z)
        for part, work in self.forward_in_parts(x):
            z[..., part], a[..., part] = work.z, work.outputs
        return z, a

    def differentiate(self, x: Floats, y: Floats) -> None:
        """Set `gradient` to the sum over the examples of ∂loss/∂params."""
        width = x.shape[-1]
        if width <= self.widest:
            work = self._passes.get(width) or self.pass_for(width)
            work.forward(x)
            work.backward(x, y)
            return
        total = np.zeros_like(self.gradient)
        for part, work in self.forward_in_parts(x):
            work.backward(x[..., part], y[..., part])
            total += self.gradient
        self.gradient[...] = total
