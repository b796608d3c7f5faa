"""The arithmetic of one step, worked again from the weights before it, to be shown and checked."""

from dataclasses import dataclass

import numpy as np

from app.engine.activations import activation, settle_ties
from app.engine.arrays import Floats, Indices
from app.engine.losses import example_losses
from app.training.fast.backprop import Model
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


@dataclass(frozen=True, eq=False)
class ExampleWork:
    position: int  # Among the training rows.
    target: Floats
    layers: list[LayerWork]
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
        self._x, self._y = task.examples.inputs[self.rows].T, task.examples.targets[self.rows].T

    def example(self, index: int) -> ExampleWork:
        return work_through(self._task, self.before, int(self.rows[index]))

    def gradient(self) -> Floats:
        """What the optimizer was given. For the perceptron it is −Σ(y − ŷ)·x, which plays the same part."""
        task = self._task
        objective = Objective(Model(task.network, self.before), task.recipe)
        if task.recipe.rule != "perceptron":
            with np.errstate(all="ignore"):
                return np.nan_to_num(objective.gradient(self._x, self._y))
        errors = step_errors(task, *objective.model.forward(self._x), self._y)
        gradient: Floats = -(errors @ self._x.T).ravel() * objective.share(len(self.rows)) + 0.0
        return gradient * task.network.is_weight if task.recipe.frozen_bias else gradient

    def weight(self, layer: int, unit: int, column: int) -> WeightWork:
        """Back-propagation's answer for one weight, beside the slope found by nudging it both ways."""
        network, recipe = self._task.network, self._task.recipe
        index = network.position(layer, unit, column)
        params, before = self.before.copy(), float(self.before[index])
        objective = Objective(Model(network, params), recipe)
        nudge = 1e-5 * max(1.0, abs(before))
        with np.errstate(all="ignore"):
            objective.model.differentiate(self._x, self._y)
            from_data = objective.model.gradient[index] * objective.share(len(self.rows))
            penalty = (recipe.l1 * np.sign(before) + recipe.l2 * before) * network.is_weight[index]
            params[index] = before + nudge
            above = objective.value(self._x, self._y)
            params[index] = before - nudge
            below = objective.value(self._x, self._y)
            slope, after = (above - below) / (2 * nudge), self.after[index]
            numbers = [
                before,
                from_data,
                penalty,
                from_data + penalty,
                nudge,
                above,
                below,
                slope,
                after - before,
                after,
            ]
        return WeightWork(*np.nan_to_num(np.array(numbers)).tolist())


def step_errors(task: Task, z: Floats, a: Floats, y: Floats) -> Floats:
    """The perceptron's y − ŷ, counted as −1, 0 or 1 under either coding."""
    errors = np.sign(y - a)
    if task.network.tie == "mistake":
        return np.where(z == 0, np.where(y > task.network.off, 1.0, -1.0), errors)
    return errors


def work_through(task: Task, params: Floats, position: int) -> ExampleWork:
    """Every number of one example's way forward and back."""
    network = task.network
    x, y = task.examples.inputs[position][:, None], task.examples.targets[position][:, None]
    work = Model(network, params).pass_for(1)
    with np.errstate(all="ignore"):
        work.forward(x)
        work.backward(x, y)
        output_slope = np.empty_like(work.outputs)
        activation(network.output).slope(work.outputs, output_slope)
        answered = work.outputs
        if network.output == "step":
            work.deltas[-1][...] = 0.0 - step_errors(task, work.z, work.outputs, y)
            answered = y + work.deltas[-1] * (1 - network.off)
        layers = []
        feeds, outputs, slopes = [x, *work.feeds], [*work.activations, work.outputs], [*work.slopes, output_slope]
        for weights, feed, a, slope, delta in zip(
            network.layers(params), feeds, outputs, slopes, work.deltas, strict=True
        ):
            z = weights @ feed
            settle_ties(z, weights, feed)
            layers.append(LayerWork(*(np.nan_to_num(values[:, 0]) for values in (feed, z, a, slope, delta))))
        loss = np.nan_to_num(example_losses(network.loss, network.output, work.z, answered, y))
    return ExampleWork(position, y[:, 0], layers, loss.item())
