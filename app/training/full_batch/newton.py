"""Damped Newton: w ← w − (|H| + μ·I)⁻¹·g, where H is the matrix of second derivatives.

With μ = 0 this jumps to the bottom of the bowl that fits the loss here. A step that fails to lower the loss is tried
again with more damping μ, which shortens it and turns it towards plain descent. |H| has H's curvatures without their
signs, so that the step leads away from a saddle instead of into it.
"""

import numpy as np

from app.engine.arrays import Floats
from app.training.full_batch.landscape import FullBatch, Landscape
from app.training.memory import NewtonMemory
from app.training.progress import Progress
from app.training.task import Task

MOST_WEIGHTS = 500
_NUDGE = 1e-7
_TRIES = 30
# Curvatures below this share of the largest are rounding error.
_FLAT = 1e-8


def hessian(landscape: Landscape, params: Floats, gradient: Floats) -> Floats:
    """Row i is how the gradient changes when weight i is nudged. All the nudged networks go through as one stack."""
    nudges = _NUDGE * np.maximum(landscape.reach, np.abs(params))
    rows = (landscape.gradient(params + np.diag(nudges)) - gradient) / nudges[:, None]
    return (rows + rows.T) / 2


class Newton(FullBatch[NewtonMemory]):
    def __init__(self, task: Task, progress: Progress) -> None:
        # Damping is a share of the largest curvature. One layer's loss is close to a bowl, so it starts with none.
        super().__init__(task, progress, NewtonMemory(damping=0.1 if task.network.hidden else 0.0))

    def iterate(self) -> bool:
        landscape, network, params, memory = self.landscape, self.task.network, self.params, self.memory
        if not memory.age:
            memory.loss = float(landscape.loss(params))
        gradient = landscape.gradient(params, with_its_loss=True)
        slope = landscape.slope(params, gradient)
        free = landscape.movable & ((params != 0) | (slope != 0) | (landscape.l1 == 0))
        # Each weight is measured by its reach, so that one damping suits inputs of any size.
        reach = landscape.reach[free]
        curvature = hessian(landscape, params, gradient)[np.ix_(free, free)] * np.outer(reach, reach)
        if not slope.any() or not np.isfinite(curvature).all():
            return False
        curvatures, directions = np.linalg.eigh(curvature)
        largest = np.abs(curvatures).max() or 1.0
        curvatures = np.maximum(np.abs(curvatures), _FLAT * largest)
        along, step = (slope[free] * reach) @ directions, np.zeros_like(params)
        for _ in range(_TRIES):
            step[free] = -reach * (directions @ (along / (curvatures + memory.damping * largest)))
            if network.output == "softmax":
                # Raising all its biases alike changes nothing, so rounding error must not be left to do it.
                biases = network.layers(step)[-1][:, -1]
                biases -= biases.mean()
            tried = landscape.moved(params, step, slope)
            if (loss := float(landscape.loss(tried))) < memory.loss:
                params[...], memory.loss, memory.damping = tried, loss, memory.damping / 3
                return not landscape.is_certain(loss)
            memory.damping = max(5 * memory.damping, _FLAT)
        return False
