"""What a step of descent minimises on its batch, worked out by the plain engine."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.engine import backprop
from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.engine.network import LayerValues, forward
from app.training.fast.backprop import widest_pass
from app.training.task import Task


@dataclass(frozen=True, eq=False)
class Objective:
    """The batch's mean or summed loss, plus the penalty."""

    task: Task
    x: Floats
    y: Floats
    step: int = 0  # Decides which units dropout silences.

    def value(self, params: Floats) -> Floats:
        network = self.task.network
        total = sum(
            example_losses(network.loss, network.output, values[-1].z, values[-1].a, y).sum(axis=-1)
            for values, y in self._forward(params)
        )
        return self.task.penalty.added_to_loss(total * self.task.share(self.x.shape[-1]), params)

    def loss_gradient(self, params: Floats) -> Floats:
        """Without the penalty, and whether or not the biases are frozen."""
        total = np.zeros_like(params)
        for values, y in self._forward(params):
            total += backprop.gradient(values, backprop.backward(self.task.network, params, values, y))
        return total * self.task.share(self.x.shape[-1])

    def gradient(self, params: Floats) -> Floats:
        """What the optimizer is given."""
        return self.task.penalty.added_to_gradient(self.loss_gradient(params) * self.task.movable, params)

    def _forward(self, params: Floats) -> Iterator[tuple[list[LayerValues], Floats]]:
        """A part of the batch at a time, which bounds the memory."""
        task, examples, most = self.task, range(self.x.shape[-1]), widest_pass(self.task.network, params)
        for start in examples[::most]:
            part = slice(start, start + most)
            masks = task.masks(self.step, examples[part])
            yield forward(task.network, params, self.x[..., part], masks), self.y[..., part]
