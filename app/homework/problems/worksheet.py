"""A problem worked by the engine one block at a time, so that a student's numbers can stand in for any of its own."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from app.engine import perceptron
from app.engine.activations import exact_scores, exact_sum
from app.engine.arrays import Floats
from app.engine.backprop import hidden_delta, layer_gradient
from app.engine.losses import output_delta
from app.engine.network import with_ones
from app.engine.optimizers import descend, momentum
from app.homework.problems.problem import Block, Cell, Problem, Quantity, rows_of_step
from app.training.task import Task


class Worksheet:
    """`params`, and the task's examples, may be a stack: many candidates, or several readings of one paper."""

    def __init__(self, task: Task, params: Floats) -> None:
        self.task, self.network, self.rate = task, task.network, task.recipe.learning_rate
        self.values = {Block(0, "weight", layer): W for layer, W in enumerate(task.network.layers(params))}

    def filled(self, blocks: Iterable[Block]) -> Self:
        for block in blocks:
            self.values[block] = self.work_out(block)
        return self

    def get(self, step: int, quantity: Quantity, layer: int) -> Floats:
        return self.values[Block(step, quantity, layer)]

    def rows(self, step: int) -> list[int]:
        return rows_of_step(step, self.task.batch_size, self.task.examples.training_count)

    def targets(self, step: int) -> Floats:
        return self.task.examples.targets[..., self.rows(step), :].mT

    def inputs(self, step: int, layer: int) -> Floats:
        if layer:
            return with_ones(self.get(step, "a", layer - 1).mT).mT
        return self.task.examples.inputs[..., self.rows(step), :].mT

    def weights_before(self, step: int, layer: int) -> Floats:
        return self.get(step - 1, "weight", layer)

    def work_out(self, block: Block) -> Floats:
        """From whatever the sheet holds for the blocks before it."""
        step, quantity, layer = block
        network = self.network
        match quantity:
            case "z":
                add_up = exact_scores if network.argmax and layer == len(network.hidden) else exact_sum
                return add_up(self.weights_before(step, layer), self.inputs(step, layer))
            case "a" if network.activations == ("step",) and not network.argmax:
                is_positive = np.where(self.targets(step) > network.off, 1.0, 0.0)
                return np.where(perceptron.predict(self.get(step, "z", 0), is_positive, network.tie), 1.0, network.off)
            case "a":
                return self.activated(step, layer)
            case "delta" if layer == len(network.hidden):
                return output_delta(network.loss, network.output, self.get(step, "a", layer), self.targets(step))
            case "delta":
                return self.sent_back(step, layer, self.slope(step, layer), self.weights_before(step, layer + 1))
            case "gradient":
                return self.gradient(step, layer, self.get(step, "delta", layer))
            case "weight" if network.output == "step":
                return self.updated(step, layer, self.gradient(step, layer, self.perceptron_error(step)))
        return self.updated(step, layer, self.get(step, "gradient", layer))

    def activated(self, step: int, layer: int) -> Floats:
        """This differs from ŷ only at a tie that counts as a mistake."""
        return self.network.activation(layer).function(self.get(step, "z", layer))

    def slope(self, step: int, layer: int) -> Floats:
        return self.network.activation(layer).slope(self.get(step, "a", layer))

    def sent_back(self, step: int, layer: int, slope: Floats, W_next: Floats) -> Floats:
        return hidden_delta(slope, W_next[..., :-1], self.get(step, "delta", layer + 1))

    def gradient(self, step: int, layer: int, delta: Floats) -> Floats:
        gradient = layer_gradient(delta, self.inputs(step, layer)) * self.task.share(self.task.batch_size)
        return gradient + self.decay(step, layer) if self.task.recipe.l2 else gradient

    def decay(self, step: int, layer: int) -> Floats:
        """The L2 penalty's part of the gradient."""
        return self.network.layers(self.task.penalty.l2)[layer] * self.weights_before(step, layer)

    def last_change(self, step: int, layer: int) -> Floats:
        """What momentum carries into this step."""
        return self.weights_before(step, layer) - self.weights_before(max(step - 1, 1), layer)

    def updated(self, step: int, layer: int, gradient: Floats) -> Floats:
        before, gradient = self.weights_before(step, layer), gradient * self.network.layers(self.task.movable)[layer]
        if mu := self.task.recipe.momentum:
            return momentum(before, gradient, self.rate, mu, self.last_change(step, layer))[0]
        # Rounded, so that three steps of 0.1 leave the same tie as they do on paper.
        return descend(before, gradient, self.rate).round(12) + 0.0

    def perceptron_error(self, step: int) -> Floats:
        """ŷ − y, counted as −1, 0 or 1 under either coding."""
        return (self.get(step, "a", 0) - self.targets(step)) / (1 - self.network.off)


def solved(problem: Problem) -> Worksheet:
    sheet = Worksheet(problem.plan.task, problem.plan.starting_params())
    if solution := problem.numbers.solution:
        sheet.values[Block(1, "weight", 0)] = np.array([solution])
        return sheet
    return sheet.filled(problem.outline.blocks)


def written(problem: Problem, sheet: Worksheet, cell: Cell) -> float:
    """The cell's number as a student would write it."""
    return problem.sign(cell.layer, cell.column) * float(sheet.values[cell.block][problem.index(cell)]) + 0.0
