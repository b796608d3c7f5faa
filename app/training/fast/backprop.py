"""The forward pass and back-propagation.

    forward    z = W·a_before,  a = f(z)
    backward   δ = f′(z) × (W_afterᵀ·δ_after),  ∂loss/∂W = δ·a_beforeᵀ

Examples are columns: x is (..., inputs + 1, examples) with a last row of ones. On a small network numpy's cost per
call outweighs the arithmetic. So a Pass makes its arrays once, and writes each pass down as a list of calls that can
be run again and again: `partial(product, W, a, z)` is z = W·a, the last array being where the answer goes.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod

import numpy as np

from app.engine.activations import InPlace, activation, settle_ties, tanh_by_exp
from app.engine.arrays import Floats
from app.engine.losses import output_error
from app.engine.network import Network

# The most activations that one pass holds, which bounds memory on any data set.
_CELLS_IN_A_PASS = 1_000_000
_MANY_EXAMPLES = 100

Calls = list[Callable[[], object]]


def run(calls: Calls) -> None:
    for call in calls:
        call()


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
        self._gradients = network.layers(gradient)

        # One block holds what every later layer reads: the units before it, the raw inputs if it skips, and a 1.
        rows = sum(columns for _, columns in network.shapes[1:])
        self._all_activations, self._all_slopes, all_errors = room(rows), room(rows), room(rows)
        self.z, self.outputs = room(network.outputs), room(network.outputs)
        self.feeds: list[Floats] = []
        self.activations: list[Floats] = []
        self.slopes: list[Floats] = []
        self.deltas: list[Floats] = []
        self._errors: list[Floats] = []
        start = 0
        for units, (_, columns) in zip(network.hidden, network.shapes[1:], strict=True):
            self.feeds.append(self._all_activations[..., start : start + columns, :])
            self.activations.append(self._all_activations[..., start : start + units, :])
            self.slopes.append(self._all_slopes[..., start : start + units, :])
            self.deltas.append(all_errors[..., start : start + units, :])
            self._errors.append(all_errors[..., start : start + columns, :])
            start += columns
        self.deltas.append(room(network.outputs))

    def forward_calls(self, x: Floats, hidden: InPlace | None = None) -> Calls:
        """They fill `activations`, `z` and `outputs`. `hidden` stands in for the hidden units' own function."""
        network, calls = self._network, Calls()
        if network.skip:
            calls += [partial(np.copyto, feed[..., -network.inputs - 1 :, :], x) for feed in self.feeds]

        def layer(weights: Floats, feed: Floats, z: Floats, a: Floats, f: InPlace, name: str) -> Calls:
            ties: Calls = [partial(settle_ties, z, weights, feed)] if name == "step" else []
            return [partial(self._product, weights, feed, z), *ties, partial(f, z, a)]

        feeds = [x, *self.feeds]
        for weights, feed, a in zip(self._weights, feeds, self.activations, strict=False):
            calls += layer(weights, feed, a, a, hidden or self._hidden.apply, network.activation)
        return calls + layer(self._weights[-1], feeds[-1], self.z, self.outputs, self._output.apply, network.output)

    def backward_calls(self, x: Floats, y: Floats) -> Calls:
        """After the forward calls, they fill `deltas` and write the gradient summed over the examples."""
        product, deltas = self._product, self.deltas
        calls: Calls = [partial(self._output_error, self.outputs, y, deltas[-1])]
        if self.feeds:
            calls.append(partial(self._hidden.slope, self._all_activations, self._all_slopes))
        for i in reversed(range(len(self.feeds))):
            # A layer's δ is the top rows of its error; the rest belong to the raw inputs and the bias's 1.
            calls.append(partial(product, self._weights[i + 1].mT, deltas[i + 1], self._errors[i]))
            calls.append(partial(np.multiply, deltas[i], self.slopes[i], deltas[i]))
        for delta, feed, gradient in zip(deltas, [x, *self.feeds], self._gradients, strict=True):
            calls.append(partial(product, delta, feed.mT, gradient))
        return calls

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
        many_tanhs = self.network.activation == "tanh" and x.shape[-1] >= _MANY_EXAMPLES
        calls = work.forward_calls(x, tanh_by_exp if many_tanhs else None)

        def forward() -> tuple[Floats, Floats]:
            run(calls)
            return work.z, work.outputs

        return forward
