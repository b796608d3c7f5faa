"""The one model: layers of units, each reading the layer before. A perceptron is one layer of one unit.

All weights live in one flat vector, `params`, and a layer's W is a view of it with a row for each unit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from app.engine.activations import ACTIVATIONS, Activation, Tie, argmax, exact_scores, exact_sum, step
from app.engine.arrays import Floats
from app.engine.losses import LossName

Start = Literal["zeros", "uniform", "xavier", "he"]


@dataclass(frozen=True)
class Network:
    inputs: int
    outputs: int = 1
    hidden: tuple[int, ...] = ()  # The units in each hidden layer.
    activations: tuple[str, ...] = ("step",)  # One for each layer, the output's last.
    loss: LossName = "squared"
    tie: Tie = "fires"
    skip: bool = False  # Whether later layers also read the raw inputs.
    off: float = 0.0  # The target of "not this class": 0 or −1.
    argmax: bool = False  # Whether the output's step units compete, so that only the winner fires.

    @property
    def output(self) -> str:
        return self.activations[-1]

    def activation(self, layer: int) -> Activation:
        """A step unit follows this network's conventions."""
        name, off = self.activations[layer], self.off if layer == len(self.hidden) else 0.0
        f = ACTIVATIONS[name]
        if self.argmax and layer == len(self.hidden):
            return f._replace(title="argmax", function=partial(argmax, off=off), range=(off, 1), formula="winner(z)")
        return f._replace(function=partial(step, tie=self.tie, off=off), range=(off, 1)) if name == "step" else f

    def net_input(self, layer: int) -> Callable[[Floats, Floats], Floats]:
        """How z = W @ x is added up. Step units must meet the same ties as a hand calculation."""
        if self.activations[layer] != "step":
            return np.matmul
        return exact_scores if self.argmax and layer == len(self.hidden) else exact_sum

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Each W's (units, columns). The columns are the layer before, any skipped inputs, and the bias."""
        sources = [self.inputs, *(units + self.skip * self.inputs for units in self.hidden)]
        return [(units, count + 1) for units, count in zip([*self.hidden, self.outputs], sources, strict=True)]

    @cached_property
    def size(self) -> int:
        return sum(units * columns for units, columns in self.shapes)

    def layers(self, params: Floats) -> list[Floats]:
        """Each layer's W. They are views, so writing to one writes to `params`."""
        layers, start = [], 0
        for units, columns in self.shapes:
            layers.append(params[..., start : start + units * columns].reshape(*params.shape[:-1], units, columns))
            start += units * columns
        return layers

    def has_weight(self, layer: int, unit: int, column: int) -> bool:
        return layer < len(self.shapes) and unit < self.shapes[layer][0] and column < self.shapes[layer][1]

    def position(self, layer: int, unit: int, column: int) -> int:
        """Where that weight is in `params`."""
        return sum(units * columns for units, columns in self.shapes[:layer]) + unit * self.shapes[layer][1] + column

    @cached_property
    def is_weight(self) -> Floats:
        """1 for each weight in `params`, and 0 for each bias."""
        flags = np.ones(self.size)
        for W in self.layers(flags):
            W[:, -1] = 0
        return flags

    @cached_property
    def cut(self) -> float:
        """The z at which a single output changes class: where a is halfway between the two targets."""
        halfway = (self.off + 1) / 2
        return {"identity": halfway, "relu": halfway, "tanh": float(np.arctanh(halfway))}.get(self.output, 0.0)


def starting_params(network: Network, start: Start, draws: Floats, scale: float = 1.0) -> Floats:
    """From a random number between 0 and 1 for each weight. Xavier and He fit the range to each layer."""
    params = 2 * draws - 1
    if start == "zeros":
        return np.zeros_like(params)
    if start == "uniform":
        return params * scale
    for W, (units, columns) in zip(network.layers(params), network.shapes, strict=True):
        fan_in = columns - 1
        W *= sqrt(6 / (fan_in + units if start == "xavier" else fan_in))
        W[..., -1] = 0
    return params


def with_ones(rows: Floats) -> Floats:
    """The bias trick: give each row of a table one more input, always 1."""
    return np.concatenate([rows, np.ones((*rows.shape[:-1], 1), dtype=rows.dtype)], axis=-1)


def dropout_mask(draws: Floats, dropout: float) -> Floats:
    """0 for a silenced unit. The others speak up, so that the layer's expected output stays as it was."""
    return (draws >= dropout) / (1 - dropout)


class LayerValues(NamedTuple):
    inputs: Floats
    z: Floats
    a: Floats
    mask: Floats | float  # The next layer reads a × mask.


def forward(network: Network, params: Floats, x: Floats, masks: Sequence[Floats] = ()) -> list[LayerValues]:
    """Work out each layer from the one before, and keep the results. With dropout, each hidden layer has a mask."""
    values, inputs = [], x
    for layer, W in enumerate(network.layers(params)):
        z = network.net_input(layer)(W, inputs)
        a = network.activation(layer).function(z)
        mask = masks[layer] if layer < len(masks) else 1.0
        values.append(LayerValues(inputs, z, a, mask))
        inputs = _above(a * mask, x if network.skip else x[..., -1:, :])
    return values


def _above(a: Floats, rest: Floats) -> Floats:
    return np.concatenate([a, np.broadcast_to(rest, (*a.shape[:-2], *rest.shape[-2:]))], axis=-2)
