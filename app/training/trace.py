"""The arithmetic of one step, worked again by the plain engine from the weights before it, to be shown and checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.engine import backprop, perceptron
from app.engine.activations import argmax, exact_sum
from app.engine.arrays import Floats, Indices
from app.engine.losses import example_losses
from app.engine.network import Network, forward
from app.training.objective import Objective
from app.training.progress import Progress
from app.training.task import Task


@dataclass(frozen=True, eq=False)
class LayerWork:
    """One layer on one example."""

    inputs: Floats  # What the layer read, ending in the bias's 1.
    z: Floats
    a: Floats
    slope: Floats  # f′(z)
    delta: Floats  # ∂loss/∂z; for the perceptron, −1, 0 or 1 in the place of it.
    mask: Floats  # Dropout's factor for each unit, or 1.


@dataclass(frozen=True, eq=False)
class ExampleWork:
    position: int  # Among the training rows.
    target: Floats
    layers: list[LayerWork]
    answer: Floats  # The outputs as the rule counts them: the wrong ones, at a tie that is a mistake.
    loss: float


@dataclass(frozen=True)
class WeightWork:
    """One weight's share of a step."""

    before: float
    data_gradient: float  # The batch's mean or sum of δ·a.
    penalty_gradient: float
    gradient: float
    nudge: float
    loss_above: float  # The batch's objective with the weight raised by `nudge`, and lowered by it.
    loss_below: float
    finite_difference: float
    change: float
    after: float


class Trace:
    """The last step of `progress`, which must have one."""

    def __init__(self, task: Task, progress: Progress) -> None:
        assert progress.last_rows is not None
        self._task = task
        self.rows: Indices = progress.last_rows if len(progress.last_rows) else np.arange(task.examples.training_count)
        self.before, self.after = progress.previous, progress.params
        x, y = task.examples.inputs[self.rows].T, task.examples.targets[self.rows].T
        self._objective = Objective(task, x, y, progress.step)

    def example(self, index: int) -> ExampleWork:
        masks = self._task.masks(self._objective.step, range(index, index + 1))
        return work_through(self._task, self.before, int(self.rows[index]), masks)

    @np.errstate(all="ignore")
    def gradient(self) -> Floats:
        """What the optimizer was given. For the perceptron it is −Σ(y − ŷ)·x, which plays the same part."""
        task, x, y = self._task, self._objective.x, self._objective.y
        if task.recipe.rule != "perceptron":
            return np.nan_to_num(self._objective.gradient(self.before))
        values = forward(task.network, self.before, x)
        total = backprop.gradient(values, [_step_delta(task.network, values[0].z, y)])
        return total * task.share(len(self.rows)) * task.movable + 0.0

    @np.errstate(all="ignore")
    def weight(self, layer: int, unit: int, column: int) -> WeightWork:
        """Back-propagation's answer for one weight, beside the slope found by nudging it both ways."""
        index = self._task.network.position(layer, unit, column)
        before, after = self.before[index], self.after[index]
        from_loss = self._objective.loss_gradient(self.before)[index]
        from_penalty = self._task.penalty.added_to_gradient(0, self.before)[index]
        nudge = np.zeros_like(self.before)
        nudge[index] = size = 1e-5 * max(1.0, abs(before))
        above, below = self._objective.value(self.before + nudge), self._objective.value(self.before - nudge)
        gradients = from_loss, from_penalty, from_loss + from_penalty
        numbers = [before, *gradients, size, above, below, (above - below) / (2 * size), after - before, after]
        return WeightWork(*np.nan_to_num(np.array(numbers)).tolist())


def _finite(values: Floats) -> Floats:
    """`nan_to_num` alone would take longer than the arithmetic, and is seldom needed."""
    return values if np.isfinite(values).all() else np.nan_to_num(values)


def _step_delta(network: Network, z: Floats, y: Floats) -> Floats:
    """The perceptron's ŷ − y, counted as −1, 0 or 1 under either coding."""
    target = np.where(y > network.off, 1.0, 0.0)
    return (argmax(z) if network.argmax else perceptron.predict(z, target, network.tie)) - target


@np.errstate(all="ignore")
def work_through(task: Task, params: Floats, position: int, masks: Sequence[Floats] = ()) -> ExampleWork:
    """Every number of one example's way forward and back."""
    network = task.network
    x, y = task.examples.inputs[position][:, None], task.examples.targets[position][:, None]
    values = forward(network, params, x, masks)
    deltas, answered = backprop.backward(network, params, values, y), values[-1].a
    if network.output == "step":
        deltas[-1] = _step_delta(network, values[-1].z, y) if task.examples.are_classes else np.sign(answered - y)
        answered = y + deltas[-1] * (1 - network.off) if task.examples.are_classes else answered
    layers = []
    for index, (W, (inputs, z, a, mask), delta) in enumerate(zip(network.layers(params), values, deltas, strict=True)):
        shown_z = z if network.activations[index] == "step" else exact_sum(W, inputs)
        columns = inputs, shown_z, a, network.activation(index).slope(a), delta, mask * np.ones_like(a)
        layers.append(LayerWork(*(_finite(column[:, 0]) for column in columns)))
    loss = _finite(example_losses(network.loss, network.output, values[-1].z, answered, y))
    return ExampleWork(position, y[:, 0], layers, _finite(answered[:, 0]), loss.item())
