"""Gradient descent, batch by batch: the delta rule, logistic regression and back-propagation are all this learner."""

from functools import partial

import numpy as np

from app.engine import optimizers
from app.engine.arrays import Floats
from app.training.fast.backprop import Calls, Model
from app.training.fast.batches import Batches
from app.training.memory import DescentMemory
from app.training.objective import Objective
from app.training.progress import Progress
from app.training.symmetry import first_unit_places
from app.training.task import Task

# Weights this many times the size of the start and of the targets are not coming back.
_RUNAWAY = 1e12
# Roughly the multiplications between two looks at the clock.
_WORK_IN_A_STRETCH = 20_000_000
_STEPS_IN_A_STRETCH = 100


def is_symmetric(progress: Progress) -> bool:
    return isinstance(progress.memory, DescentMemory) and bool(progress.memory.alike)


class Descent:
    """It stops at the very step that runs away, and keeps the weights from before."""

    def __init__(self, task: Task, progress: Progress) -> None:
        self._task, self._progress, self._params = task, progress, progress.params
        self._memory = memory = progress.memory_or(DescentMemory())
        self._rows, self._size, self._step = task.examples.training_count, task.batch_size, progress.step
        self._stretch = max(1, min(_STEPS_IN_A_STRETCH, _WORK_IN_A_STRETCH // (self._params.size * self._size)))
        self._model = Model(task.network, self._params)
        self._batches = Batches(task, self._calls_for)
        self._update = self._update_calls()
        # Dropout tells equal units apart.
        places = None if task.recipe.dropout else first_unit_places(task.network, self._params)
        if memory.alike is None:
            # Decided once, so that units which merely grow alike are treated the same however the run is stepped.
            memory.alike = places is not None
        if memory.alike and places is not None:
            self._update.append(lambda: np.copyto(self._params, self._params[..., places]))
        if memory.limit is None:
            largest = max(1.0, np.abs(self._params).max(), np.abs(task.examples.training_targets).max())
            memory.limit = np.array([_RUNAWAY * largest])
        self._flat, self._squared_limits = self._params.ravel(), np.square(memory.limit[..., 0])
        self._lowest_squared_limit = float(self._squared_limits.min())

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
        progress, params, self._step = self._progress, self._params, self._progress.step
        params_before, memory_before = params.copy(), vars(self._memory).copy()
        last = progress.cursor + (count - 1) * self._size
        try:
            self._batches.descend(progress.cursor, last)
            previous = params.copy()
            self._batches.descend(last, last + 1)
        except OverflowError:
            params[...] = params_before
            vars(self._memory).update(memory_before)
            return False
        progress.previous = previous
        progress.cursor = last + self._size
        whole = last == 0 and self._size == self._rows
        progress.last_rows = self._batches.order[..., last : 0 if whole else progress.cursor].copy()
        progress.add_steps(count, count)
        return True

    def _calls_for(self, x: Floats, y: Floats) -> Calls:
        return [*self._gradient_calls(x, y), *self._update, self._check]

    def _gradient_calls(self, x: Floats, y: Floats) -> Calls:
        """A setting that the fast pass does not know runs on the plain engine."""
        task, g = self._task, self._model.gradient
        if task.recipe.dropout:
            return [partial(self._plain_gradient, x, y)]
        calls, share = self._model.gradient_calls(x, y), task.share(x.shape[-1]) * task.movable
        # Not in one multiplication with η: that rounds differently, and a stored link could not retrace its steps.
        if np.any(share != 1):
            calls.append(partial(np.multiply, g, share, g))
        if task.recipe.l1 or task.recipe.l2:
            calls.append(lambda: np.copyto(g, task.penalty.added_to_gradient(g, self._params)))
        return calls

    def _plain_gradient(self, x: Floats, y: Floats) -> None:
        self._step += 1
        self._model.gradient[...] = Objective(self._task, x, y, self._step).gradient(self._params)

    def _update_calls(self) -> Calls:
        recipe, memory, w, g = self._task.recipe, self._memory, self._params, self._model.gradient
        eta, zeros = recipe.learning_rate, np.zeros_like(w)

        def or_zeros(values: Floats | None) -> Floats:
            return zeros if values is None else values

        def momentum() -> None:
            w[...], memory.velocity = optimizers.momentum(w, g, eta, recipe.momentum, or_zeros(memory.velocity))

        def adam() -> None:
            memory.turns = (memory.turns or 0) + 1
            m, v = or_zeros(memory.mean), or_zeros(memory.square)
            w[...], memory.mean, memory.square = optimizers.adam(w, g, eta, m, v, memory.turns)

        if recipe.optimizer == "adam":
            memory.mean, memory.square, memory.turns = or_zeros(memory.mean), or_zeros(memory.square), memory.turns or 0
            return [adam]
        if recipe.momentum:
            memory.velocity = or_zeros(memory.velocity)
            return [momentum]
        # optimizers.descend, in place.
        return [partial(np.multiply, g, np.array(eta), g), partial(np.subtract, w, g, w)]

    def _check(self) -> None:
        """At every step, or weights that went out and came back would be caught by Step and missed by Play."""
        if self._flat.dot(self._flat) <= self._lowest_squared_limit:
            return
        if not (np.vecdot(self._params, self._params) <= self._squared_limits).all():
            raise OverflowError
