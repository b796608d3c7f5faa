"""Dealing an epoch's batches into one buffer, so that the same list of calls can learn from each."""

from collections.abc import Callable

import numpy as np

from app.engine.arrays import Floats, Indices
from app.training.draws_ahead import DrawsAhead
from app.training.fast.backprop import Calls, run
from app.training.task import Task


class Batches:
    """`calls_for(x, y)` gives the calls of one step. In a stack, each network may have its own order or data."""

    def __init__(self, task: Task, calls_for: Callable[[Floats, Floats], Calls]) -> None:
        self._task, self._calls_for, self._size = task, calls_for, task.batch_size
        self._steps: dict[int, tuple[Floats, Floats, Calls]] = {}
        self._arranged_for: int | None = None
        self._orders = DrawsAhead(task.order)
        self.order: Indices = np.arange(0)

    def arrange(self, epoch: int) -> None:
        """Lay the examples out in that epoch's order."""
        task = self._task
        if self._arranged_for == epoch or (self._arranged_for is not None and not task.shuffles):
            return
        self._arranged_for, self.order = epoch, self._orders.at(epoch) if task.shuffles else task.order(epoch)
        x, y = task.examples.training_inputs, task.examples.training_targets
        if task.shuffles:
            x, y = _in_order(x, self.order), _in_order(y, self.order)
        elif self._size < x.shape[-2]:
            x, y = np.ascontiguousarray(x), np.ascontiguousarray(y)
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
        elif x.ndim == y.ndim == 2:
            # A memoryview copies a few rows in a third of numpy's time.
            x_buffer, y_buffer, xs, ys = map(_flat, (x, y, self._x, self._y))
            x_size, y_size = x.shape[1], y.shape[1]
            for row in range(start, start + count * width, width):
                x_buffer[:] = xs[row * x_size : (row + width) * x_size]
                y_buffer[:] = ys[row * y_size : (row + width) * y_size]
                for call in step:
                    call()
        else:
            batches = _cut(self._x, start, count, width), _cut(self._y, start, count, width)
            for x[...], y[...] in zip(*batches, strict=True):
                run(step)

    def _write_step(self, width: int) -> tuple[Floats, Floats, Calls]:
        """A buffer, and the calls that learn from whatever batch is put there. A full batch is used where it is."""
        x, y = self._x, self._y
        if width < x.shape[-2]:
            x, y = x[..., :width, :].copy(), y[..., :width, :].copy()
        self._steps[width] = x, y, self._calls_for(x.mT, y.mT)
        return self._steps[width]


def _flat(rows: Floats) -> memoryview:
    return rows.ravel().data


def _cut(rows: Floats, start: int, count: int, width: int) -> Floats:
    """`count` batches from `start` on, along the first axis."""
    batches = rows[..., start : start + count * width, :].reshape(*rows.shape[:-2], count, width, -1)
    return batches if rows.ndim == 2 else np.moveaxis(batches, -3, 0)


def _in_order(rows: Floats, order: Indices) -> Floats:
    if rows.ndim > 2 and order.ndim > 1:
        return np.take_along_axis(rows, order[..., None], axis=-2)
    return rows.take(order, axis=-2)
