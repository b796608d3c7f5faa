"""The one model: a list of layers. A perceptron is a network with one layer of one unit.

All weights live in one flat vector, `params`. A layer is a (units, inputs + 1) view of it whose last column is the
bias, the weight of an input that is always 1. Leading axes on `params` hold a stack of networks of the same shape.
"""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Literal

import numpy as np

from app import randomness
from app.engine.activations import HiddenName, OutputName, Tie
from app.engine.arrays import Floats
from app.engine.losses import LossName

Start = Literal["zeros", "uniform", "xavier", "he"]


@dataclass(frozen=True)
class Network:
    inputs: int
    outputs: int = 1
    hidden: tuple[int, ...] = ()
    activation: HiddenName = "tanh"
    output: OutputName = "step"
    loss: LossName = "squared"
    tie: Tie = "fires"
    skip: bool = False
    off: float = 0.0  # The target of "not this class": 0 or −1.

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Each layer's (units, columns). With skip, the columns are the layer before, the raw inputs, the bias."""
        later = [units + self.skip * self.inputs for units in self.hidden]
        return [
            (units, fed + 1) for units, fed in zip([*self.hidden, self.outputs], [self.inputs, *later], strict=True)
        ]

    @cached_property
    def size(self) -> int:
        return sum(units * columns for units, columns in self.shapes)

    @cached_property
    def is_weight(self) -> Floats:
        """1 for each weight in `params`, and 0 for each bias."""
        mask = np.ones(self.size)
        for layer in self.layers(mask):
            layer[:, -1] = 0
        return mask

    @cached_property
    def cut(self) -> float:
        """The net input at which a single output changes class: where it is halfway between the two targets."""
        halfway = (self.off + 1) / 2
        return {"identity": halfway, "tanh": float(np.arctanh(halfway))}.get(self.output, 0.0)

    def layers(self, params: Floats) -> list[Floats]:
        """Views, so writing to a layer writes to `params`."""
        views, start = [], 0
        for units, columns in self.shapes:
            views.append(params[..., start : start + units * columns].reshape(*params.shape[:-1], units, columns))
            start += units * columns
        return views

    def has_weight(self, layer: int, unit: int, column: int) -> bool:
        return layer < len(self.shapes) and unit < self.shapes[layer][0] and column < self.shapes[layer][1]

    def position(self, layer: int, unit: int, column: int) -> int:
        """Where that weight is in `params`."""
        return sum(units * columns for units, columns in self.shapes[:layer]) + unit * self.shapes[layer][1] + column

    def starting_params(self, start: Start, seeds: randomness.Seeds, scale: float = 1.0) -> Floats:
        """`uniform` draws weights and biases in ±scale. Xavier and He fit the range to each layer, with zero biases."""
        params = 2 * randomness.uniform(seeds, "weights", self.size) - 1
        if start == "zeros":
            return np.zeros_like(params)
        if start == "uniform":
            return params * scale
        for layer, (units, columns) in zip(self.layers(params), self.shapes, strict=True):
            fan_in = columns - 1
            layer *= sqrt(6 / (fan_in + units if start == "xavier" else fan_in))
            layer[..., -1] = 0
        return params


def with_ones(x: Floats) -> Floats:
    """The bias trick: give each row of x one more input, always 1."""
    return np.concatenate([x, np.ones((*x.shape[:-1], 1), dtype=x.dtype)], axis=-1)
