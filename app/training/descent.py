"""Gradient descent, batch by batch: the delta rule, logistic regression and back-propagation are all this loop."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import ddot

from app.engine.arrays import Floats, Indices
from app.training.fast.backprop import Calls, Model, run
from app.training.fast.optimizers import make_update
from app.training.objective import Objective
from app.training.progress import Progress
from app.training.symmetry import twin_places
from app.training.task import Task

# Weights this many times the size of the start and of the targets are not coming back.
_RUNAWAY = 1e12
# Roughly the multiplications between two looks at the clock.
_WORK_IN_A_STRETCH = 20_000_000
_STEPS_IN_A_STRETCH = 500


class Batches:
    """Takes descent steps on `params`, which may be a stack of networks, each with its own order or data."""

    def __init__(
        self, task: Task, params: Floats, memory: dict[str, Floats], *after_each_step: Callable[[], None]
    ) -> None:
        self._task = task
        model = Model(task.network, params)
        self._objective = Objective(model, task.recipe)
        self._update = [make_update(params, model.gradient, task.recipe, memory), *after_each_step]
        self._steps: dict[int, tuple[Floats, Floats, Calls]] = {}
        self._size = task.batch_size
        self._arranged_for: int | None = None
        self.order: Indices = np.arange(0)

    def arrange(self, epoch: int) -> None:
        """Lay the examples out in that epoch's order."""
        task = self._task
        if self._arranged_for == epoch or (self._arranged_for is not None and not task.shuffles):
            return
        self._arranged_for, self.order = epoch, task.order(epoch)
        x, y = task.examples.training_inputs, task.examples.training_targets
        if task.shuffles:
            x, y = _in_order(x, self.order), _in_order(y, self.order)
        self._x, self._y = x, y

    def descend(self, start: int, stop: int) -> None:
        """One step for each batch that begins in [start, stop) of the arranged order."""
        size, left = self._size, self._x.shape[-2] - start
        wanted, whole = len(range(start, stop, size)), left // size
        self._go_through(start, min(wanted, whole), size)
        if wanted > whole:
            self._go_through(start + whole * size, 1, left % size)

    def _go_through(self, start: int, count: int, width: int) -> None:
        if not count:
            return
        x, y, step = self._steps.get(width) or self._write_step(width)
        if x is self._x:
            run(step)
            return
        for x[...], y[...] in zip(_cut(self._x, start, count, width), _cut(self._y, start, count, width), strict=True):
            for call in step:
                call()

    def _write_step(self, width: int) -> tuple[Floats, Floats, Calls]:
        """Room for a batch, and the calls that learn from whatever is put there. A full batch is used where it is."""
        x, y = self._x, self._y
        if width < x.shape[-2]:
            x, y = x[..., :width, :].copy(), y[..., :width, :].copy()
        self._steps[width] = x, y, self._objective.gradient_calls(x.mT, y.mT) + self._update
        return self._steps[width]


def _cut(rows: Floats, start: int, count: int, width: int) -> Floats:
    """`count` batches from `start` on, along the first axis."""
    batches = rows[..., start : start + count * width, :].reshape(*rows.shape[:-2], count, width, -1)
    return batches if rows.ndim == 2 else np.moveaxis(batches, -3, 0)


def _in_order(rows: Floats, order: Indices) -> Floats:
    if rows.ndim > 2 and order.ndim > 1:
        return np.take_along_axis(rows, order[..., None], axis=-2)
    return rows.take(order, axis=-2)


class Descent:
    """The learner for one network. It stops at the very step that runs away, and keeps the weights from before."""

    def __init__(self, task: Task, progress: Progress) -> None:
        self._progress = progress
        self._rows, self._size = task.examples.training_count, task.batch_size
        self._twins = twin_places(task.network, progress.params)
        # Decided once, so that units which merely grow alike are treated the same however the run is stepped.
        started_alike = progress.memory.setdefault("alike", np.array([float(self._twins is not None)])).item()
        after_each_step = [self._keep_alike] if started_alike and self._twins is not None else []
        self._batches = Batches(task, progress.params, progress.memory, *after_each_step, self._check)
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
            # Saving the weights at every step would slow them all, so the stretch is taken again, a step at a time.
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
        try:
            self._batches.descend(progress.cursor, last)
            previous = params.copy()
            self._batches.descend(last, last + 1)
        except OverflowError:
            for values, before in zip(self._changing, saved, strict=True):
                values[...] = before
            return False
        progress.previous = previous
        progress.cursor = last + self._size
        whole = last == 0 and self._size == self._rows
        progress.last_rows = self._batches.order[last : 0 if whole else progress.cursor].copy()
        progress.add_steps(count, count)
        return True

    def _keep_alike(self) -> None:
        params = self._progress.params
        params[...] = params[self._twins]

    def _check(self) -> None:
        """At every step, or weights that went out and came back would be caught by Step and missed by Play."""
        params = self._progress.params
        if not ddot(params, params) <= self._squared_limit:
            raise OverflowError
