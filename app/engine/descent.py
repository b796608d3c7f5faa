"""Gradient descent, batch by batch: the delta rule, logistic regression and back-propagation are all this loop."""

import numpy as np

from app.engine.arrays import Floats, Indices
from app.engine.backprop import Model
from app.engine.objective import Objective
from app.engine.optimizers import make_update
from app.engine.progress import Progress
from app.engine.task import Task

# Weights this many times the size of the start and of the targets are not coming back.
_RUNAWAY = 1e12
# Roughly the multiplications between two looks at the clock.
_WORK_IN_A_STRETCH = 20_000_000
_STEPS_IN_A_STRETCH = 500


class Batches:
    """Takes descent steps on `params`, which may be a stack of networks, each with its own order or data."""

    def __init__(self, task: Task, params: Floats, memory: dict[str, Floats]) -> None:
        self._task = task
        model = Model(task.network, params)
        self._gradient = Objective(model, task.recipe).gradient
        self._update = make_update(params, model.gradient, task.recipe, memory)
        self._size = task.batch_size
        self._arranged_for: int | None = None
        self.order: Indices = np.arange(0)

    def arrange(self, epoch: int) -> None:
        """Lay the examples out in that epoch's order, one a column."""
        task = self._task
        if self._arranged_for == epoch or (self._arranged_for is not None and not task.shuffles):
            return
        self._arranged_for, self.order = epoch, task.order(epoch)
        x, y = task.examples.training_inputs, task.examples.training_targets
        if task.shuffles:
            x, y = _in_order(x, self.order), _in_order(y, self.order)
        self._x, self._y = x.mT, y.mT

    def descend(self, start: int, stop: int) -> None:
        """One step for each batch that begins in [start, stop) of the arranged order."""
        x, y, size, gradient, update = self._x, self._y, self._size, self._gradient, self._update
        for first in range(start, stop, size):
            batch = (..., slice(first, first + size))
            gradient(x[batch], y[batch])
            update()


def _in_order(rows: Floats, order: Indices) -> Floats:
    if rows.ndim > 2 and order.ndim > 1:
        return np.take_along_axis(rows, order[..., None], axis=-2)
    return rows.take(order, axis=-2)


class Descent:
    """The learner for one network. It stops at the very step that runs away, and keeps the weights from before."""

    def __init__(self, task: Task, progress: Progress) -> None:
        self._progress = progress
        self._rows, self._size = task.examples.training_count, task.batch_size
        self._batches = Batches(task, progress.params, progress.memory)
        self._stretch = max(1, min(_STEPS_IN_A_STRETCH, _WORK_IN_A_STRETCH // (task.network.size * self._size)))
        if "limit" not in progress.memory:
            largest = max(1.0, np.abs(progress.params).max(), np.abs(task.examples.training_targets).max())
            progress.memory["limit"] = np.array([_RUNAWAY * largest])
        self._squared_limit = progress.memory["limit"].item() ** 2
        self._changing = [progress.params, *progress.memory.values()]

    def learn(self, steps: int, updates: int) -> bool:
        progress = self._progress
        self._batches.arrange(progress.epoch)
        count = min(steps, updates, self._stretch, -((progress.cursor - self._rows) // self._size))
        if not self._try(count):
            # Checking every step would slow them all, so the stretch that ran away is taken again, a step at a time.
            while self._try(1):
                pass
            progress.step += 1
            progress.status = "diverged"
            progress.last_rows = None
            return False
        return progress.cursor >= self._rows

    def _try(self, count: int) -> bool:
        """Take `count` steps, or none if the weights would run away."""
        progress, params = self._progress, self._progress.params
        saved = [values.copy() for values in self._changing]
        last = progress.cursor + (count - 1) * self._size
        self._batches.descend(progress.cursor, last)
        previous = params.copy()
        self._batches.descend(last, last + 1)
        if not params.dot(params) <= self._squared_limit:
            for values, before in zip(self._changing, saved, strict=True):
                values[...] = before
            return False
        progress.previous = previous
        progress.cursor = last + self._size
        whole = last == 0 and self._size == self._rows
        progress.last_rows = self._batches.order[:0] if whole else self._batches.order[last : progress.cursor]
        progress.add_steps(count, count)
        return True
