"""engine/network.py's forward pass and engine/backprop.py, with no array made twice.

On a small network numpy's cost per call outweighs the arithmetic. So a Pass makes its arrays once, and writes each
pass down as a list of calls that can be run again and again: `partial(W.dot, a, z)` is z = W·a, the last array
being where the answer goes.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import prod
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import output_delta
from app.engine.network import Network
from app.training.fast import activations

# The most activations that one pass holds, which bounds memory on any data set.
_CELLS_IN_A_PASS = 1_000_000
_MANY_EXAMPLES = 100

Calls = activations.Calls


def run(calls: Calls) -> None:
    for call in calls:
        call()


def widest_pass(network: Network, params: Floats) -> int:
    """How many examples may go through at once."""
    rows = sum(columns for _, columns in network.shapes) + network.outputs
    return max(1, _CELLS_IN_A_PASS // (rows * prod(params.shape[:-1])))


class _WayBack(NamedTuple):
    all_slopes: Floats
    slopes: list[Floats]
    errors: list[Floats]
    deltas: list[Floats]
    gradients: list[Floats]


class Pass:
    """Buffers for `width` examples to go through the network whose weights are `params`, as they change."""

    def __init__(self, network: Network, params: Floats, gradient: Floats, width: int) -> None:
        self._network, self._params, self._gradient, self._width = network, params, gradient, width
        self._weights = network.layers(params)

        # One block holds what every later layer reads: the units before it, the raw inputs if it skips, and a 1.
        self._rows = sum(columns for _, columns in network.shapes[1:])
        self._all_activations = self._buffer(self._rows)
        self.feeds, self.activations = self._by_layer(self._all_activations)
        self.z, self.outputs = self._buffer(network.outputs), self._buffer(network.outputs)

    def _product(self, left: Floats, right: Floats, out: Floats) -> Callable[[], object]:
        """`dot` costs half as much a call, but only `matmul` knows about stacks."""
        return partial(np.matmul, left, right, out) if self._params.ndim > 1 else partial(left.dot, right, out)

    def _buffer(self, rows: int) -> Floats:
        """Rows are outermost in memory even in a stack, so that any run of rows is one block."""
        stack = self._params.shape[:-1]
        block = np.ones((rows, *stack, self._width), dtype=self._params.dtype)
        return np.moveaxis(block, 0, -2) if stack else block

    def _by_layer(self, block: Floats) -> tuple[list[Floats], list[Floats]]:
        """For each hidden layer, all its rows of such a block, and those of its units alone."""
        whole, own, start = [], [], 0
        for units, (_, columns) in zip(self._network.hidden, self._network.shapes[1:], strict=True):
            whole.append(block[..., start : start + columns, :])
            own.append(block[..., start : start + units, :])
            start += columns
        return whole, own

    @cached_property
    def _way_back(self) -> _WayBack:
        """Made when first needed, since drawing and scoring only go forward."""
        all_slopes, (errors, deltas) = self._buffer(self._rows), self._by_layer(self._buffer(self._rows))
        deltas.append(self._buffer(self._network.outputs))
        return _WayBack(all_slopes, self._by_layer(all_slopes)[1], errors, deltas, self._network.layers(self._gradient))

    def forward_calls(self, x: Floats, *, is_scoring: bool = False) -> Calls:
        """They fill `activations`, `z` and `outputs`. Scoring may differ from training in the last digit."""
        network, calls = self._network, Calls()
        if network.skip:
            calls += [partial(np.copyto, feed[..., -network.inputs - 1 :, :], x) for feed in self.feeds]
        sums, outputs = [*self.activations, self.z], [*self.activations, self.outputs]
        for layer, (W, feed, z, a) in enumerate(zip(self._weights, [x, *self.feeds], sums, outputs, strict=True)):
            name = network.activations[layer]
            if name == "step":
                calls.append(partial(activations.into(network.net_input(layer)), W, feed, z))
            else:
                calls.append(self._product(W, feed, z))
            if is_scoring and name == "tanh" and z is a and x.shape[-1] >= _MANY_EXAMPLES:
                calls.append(partial(activations.tanh_by_exp, z, a))
            else:
                calls += activations.calls(network, layer, z, a, is_scoring)
        return calls

    def backward_calls(self, x: Floats, y: Floats) -> Calls:
        """After the forward calls, they write the gradient summed over the examples."""
        network, product = self._network, self._product
        all_slopes, slopes, errors, deltas, gradients = self._way_back
        is_a_minus_y = network.loss == "cross_entropy" or (network.loss, network.output) == ("squared", "identity")
        last = np.subtract if is_a_minus_y else activations.into(partial(output_delta, network.loss, network.output))
        calls: Calls = [partial(last, self.outputs, y, deltas[-1])]
        if len(set(network.activations[:-1])) == 1:
            calls += activations.slope_calls(network, 0, self._all_activations, all_slopes)
        else:
            for i, a in enumerate(self.activations):
                calls += activations.slope_calls(network, i, a, slopes[i])
        for i in reversed(range(len(self.feeds))):
            # A layer's δ is the top rows of its error; the rest belong to the raw inputs and the bias's 1.
            calls.append(product(self._weights[i + 1].mT, deltas[i + 1], errors[i]))
            calls.append(partial(np.multiply, deltas[i], slopes[i], deltas[i]))
        for delta, feed, gradient in zip(deltas, [x, *self.feeds], gradients, strict=True):
            calls.append(product(delta, feed.mT, gradient))
        return calls

    @np.errstate(over="ignore")
    def forward(self, x: Floats) -> Floats:
        run(self.forward_calls(x))
        return self.outputs

    def backward(self, x: Floats, y: Floats) -> None:
        run(self.backward_calls(x, y))


class Model:
    """A network and its `params`, ready for any number of examples. Change `params` in place only."""

    def __init__(self, network: Network, params: Floats) -> None:
        self.network = network
        self.params = params
        self.gradient = np.zeros_like(params)
        self.widest = widest_pass(network, params)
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
        run(self.gradient_calls(x, y))

    def gradient_calls(self, x: Floats, y: Floats) -> Calls:
        """The same, for whatever x and y hold when the calls are run."""
        if x.shape[-1] > self.widest:
            return [partial(self._differentiate_in_parts, x, y)]
        work = self.pass_for(x.shape[-1])
        return work.forward_calls(x) + work.backward_calls(x, y)

    def _differentiate_in_parts(self, x: Floats, y: Floats) -> None:
        total = np.zeros_like(self.gradient)
        for part, work in self.forward_in_parts(x):
            work.backward(x[..., part], y[..., part])
            total += self.gradient
        self.gradient[...] = total

    def forward_on(self, x: Floats) -> Callable[[], tuple[Floats, Floats]]:
        """`forward(x)` for scoring the same rows at every epoch. Each answer is valid until the next."""
        if not 0 < x.shape[-1] <= self.widest:
            return partial(self.forward, x)
        work = self.pass_for(x.shape[-1])
        calls = work.forward_calls(x, is_scoring=True)

        @np.errstate(over="ignore")
        def forward() -> tuple[Floats, Floats]:
            run(calls)
            return work.z, work.outputs

        return forward
