"""What goes on inside each layer: the size of its gradient, and which of its units have stopped learning."""

from typing import Literal, NamedTuple

import numpy as np

from app.engine.arrays import Flags, Floats
from app.engine.backprop import backward
from app.engine.network import LayerValues, Network, forward
from app.training.fast.backprop import widest_pass
from app.training.task import Task

Condition = Literal["dead", "saturated"]

_MOST_ROWS = 300
# A unit is saturated if its slope is below this share of its steepest, on at least that share of the points.
FLAT_SLOPE, MOST_POINTS = 0.05, 0.9
_STEEPEST = {"tanh": 1.0, "sigmoid": 0.25}


class LayerState(NamedTuple):
    activation: str
    a: Floats  # (units, sampled points)
    gradient_size: float  # The root mean square of one example's ∂loss/∂w, over the weights and the examples.
    flat: Floats  # For each unit, the share of the points at which a sigmoid or tanh is nearly flat.
    dead: Flags  # ReLUs that no training point switches on.

    @property
    def saturated(self) -> Flags:
        return self.flat >= MOST_POINTS


def sample_of(task: Task) -> tuple[Floats, Floats]:
    """The inputs and targets, as columns, of training points from all through the data set."""
    examples = task.examples
    # An odd stride, since generated classes take turns.
    rows = slice(0, examples.training_count, -(-examples.training_count // _MOST_ROWS) | 1)
    return examples.inputs[rows].T, examples.targets[rows].T


@np.errstate(all="ignore")
def layer_states(task: Task, params: Floats) -> list[LayerState]:
    """One for each layer, the output's last. There must be a training point."""
    network, (x, y) = task.network, sample_of(task)
    values = forward(network, params, x)
    deltas, dead = backward(network, params, values, y), _dead(task, params, values)
    return [
        LayerState(name, layer.a, _gradient_size(layer.inputs, delta), _flat(network, index, layer.a), dead[index])
        for index, (name, layer, delta) in enumerate(zip(network.activations, values, deltas, strict=True))
    ]


@np.errstate(all="ignore")
def gradient_sizes(task: Task, params: Floats) -> list[float]:
    x, y = sample_of(task)
    values = forward(task.network, params, x)
    deltas = backward(task.network, params, values, y)
    return [_gradient_size(layer.inputs, delta) for layer, delta in zip(values, deltas, strict=True)]


@np.errstate(all="ignore")
def conditions(task: Task, params: Floats) -> dict[tuple[int, int], Condition]:
    """By (layer, unit), the hidden units that pass next to no gradient back."""
    network, found = task.network, dict[tuple[int, int], Condition]()
    if not (network.hidden and task.examples.training_count):
        return found
    values = forward(network, params, sample_of(task)[0])
    for layer, dead in enumerate(_dead(task, params, values)[:-1]):
        saturated = _flat(network, layer, values[layer].a) >= MOST_POINTS
        for unit in np.flatnonzero(dead | saturated).tolist():
            found[layer, unit] = "dead" if dead[unit] else "saturated"
    return found


def _gradient_size(inputs: Floats, delta: Floats) -> float:
    """Each example's gradient is δ × input, so its mean square is the product of theirs."""
    return float(np.sqrt(np.mean(np.square(delta).mean(axis=0) * np.square(inputs).mean(axis=0))))


def _flat(network: Network, layer: int, a: Floats) -> Floats:
    if not (steepest := _STEEPEST.get(network.activations[layer])):
        return np.zeros(len(a))
    return np.asarray((network.activation(layer).slope(a) < FLAT_SLOPE * steepest).mean(axis=1))


def _is_silent(layer: LayerValues) -> Flags:
    return np.asarray(~layer.a.any(axis=1))


def _dead(task: Task, params: Floats, sampled: list[LayerValues]) -> list[Flags]:
    """Units that the sample leaves silent are checked on every training point."""
    network, x = task.network, task.examples.training_inputs
    dead = [_is_silent(layer) & (name == "relu") for name, layer in zip(network.activations, sampled, strict=True)]
    if len(x) > _MOST_ROWS:
        most = widest_pass(network, params)
        for start in range(0, len(x), most):
            if any(flags.any() for flags in dead):
                values = forward(network, params, x[start : start + most].T)
                dead = [flags & _is_silent(layer) for flags, layer in zip(dead, values, strict=True)]
    return dead
