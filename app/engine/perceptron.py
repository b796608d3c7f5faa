"""The perceptron rule: on a mistake, w ← w ± η·x, towards the right answer. With several classes, one unit each.

Most examples are not mistakes and change nothing, so instead of visiting them one at a time this looks ahead for the
next mistake. A step is still one example, or one batch.
"""

from math import lcm

import numpy as np

from app.engine import chance
from app.engine.activations import NEGLIGIBLE, settle_ties
from app.engine.arrays import Flags, Floats, Indices
from app.engine.progress import Progress
from app.engine.task import Task
from app.engine.whole_numbers import counts_per_one

_UPDATES_IN_A_STRETCH = 500
_CELLS_IN_A_LOOK = 2048


class PerceptronRule:
    def __init__(self, task: Task, progress: Progress) -> None:
        self._task, self._progress = task, progress
        recipe, x = task.recipe, task.examples.training_inputs
        self._rows, self._size = len(x), task.batch_size
        self._weights = task.network.layers(progress.params)[0]
        if "counts_per_one" not in progress.memory:
            divisor = lcm(self._size, self._rows % self._size or 1) if recipe.reduction == "mean" else 1
            progress.memory["counts_per_one"] = counts_per_one(x, self._weights, recipe.learning_rate, divisor)
        self._scale, start_is_whole = progress.memory["counts_per_one"]
        counted = self._weights * self._scale
        self._counted: Floats = np.where(start_is_whole, np.rint(counted), counted)
        self._steps = np.rint(x * (recipe.learning_rate * self._scale))
        if recipe.frozen_bias:
            self._steps[:, -1] = 0
        self._x = x
        self._signs = np.where(task.examples.training_targets > task.network.off, 1.0, -1.0)
        self._per_count = x / self._scale
        # No row's terms can add up to more than counted·reach, and no update adds more than `growth` to that.
        self._reach = np.abs(self._per_count).max(axis=0) * (2 * NEGLIGIBLE)
        self._growth = float(np.abs(self._steps).max(axis=0) @ self._reach) * self._size
        self._doubt = 0.0
        self._look = max(16, _CELLS_IN_A_LOOK // self._weights.size)
        self._change: Floats | None = None
        self._arrange(progress.epoch)

    def learn(self, steps: int, updates: int) -> bool:
        progress = self._progress
        if self._task.shuffles and self._arranged_for != progress.epoch:
            self._arrange(progress.epoch)
        self._doubt = float(np.abs(self._counted).dot(self._reach).max())
        if self._task.recipe.order == "random_mistake":
            ended = self._correct_a_random_mistake()
        else:
            ended = self._go_through(steps, min(updates, max(1, _UPDATES_IN_A_STRETCH // self._size)))
        before = self._counted if self._change is None else self._counted - self._change
        progress.previous = (before / self._scale).ravel()
        np.divide(self._counted, self._scale, self._weights)
        return ended

    def _arrange(self, epoch: int) -> None:
        self._arranged_for, self._order = epoch, self._task.order(epoch)
        rows = self._order if self._task.shuffles else slice(None)
        self._per_count_in_order, self._signs_in_order = self._per_count[rows], self._signs[rows]

    def _go_through(self, steps: int, updates: int) -> bool:
        progress, size, rows = self._progress, self._size, self._rows
        starts_again = self._task.recipe.order == "first_mistake"
        if starts_again:
            updates = min(updates, max(1, rows - progress.updates_this_epoch))
        cursor, taken, made = progress.cursor, 0, 0
        while taken < steps and made < updates and cursor < rows:
            stop = min(rows, cursor + (steps - taken) * size)
            suspect, plainly_wrong = self._next_suspect(cursor, stop)
            passed = (min(suspect, stop - 1) - cursor) // size
            first = cursor + passed * size
            if suspect == stop:
                self._change = None
            elif plainly_wrong and size == 1 and len(self._counted) == 1:
                self._change = self._steps[self._order[suspect]] * self._signs_in_order[suspect]
            else:
                self._change = self._change_for(self._order[first : first + size])
            taken += passed + 1
            cursor = first + size
            if self._change is not None:
                self._counted += self._change
                self._doubt += self._growth
                made += 1
                if starts_again:
                    cursor = 0
        progress.last_rows = self._order[:0] if first == 0 and size == rows > 1 else self._order[first : first + size]
        progress.cursor = cursor
        progress.add_steps(taken, made)
        return cursor >= rows or (starts_again and progress.updates_this_epoch >= rows)

    def _next_suspect(self, start: int, stop: int) -> tuple[int, bool]:
        """The first position that is wrong or too close to call (else `stop`), and whether it is plainly wrong."""
        look = self._look
        while start < stop:
            end = min(start + look, stop)
            margins = self._per_count_in_order[start:end].dot(self._counted.T)
            margins *= self._signs_in_order[start:end]
            first = int((margins <= self._doubt).argmax())
            margin = margins.item(first)
            if margin <= self._doubt:
                return start + first // len(self._counted), margin < -self._doubt
            start, look = end, look * 2
        return stop, False

    def _mistakes(self, rows: Indices | slice) -> Flags:
        """(units, rows): which unit is wrong about which row."""
        weights, x, signs = self._counted / self._scale, self._x[rows].T, self._signs[rows].T
        z = weights @ x
        settle_ties(z, weights, x)
        side_of_a_tie = {"fires": 1, "silent": -1, "mistake": 0}[self._task.network.tie]
        wrong: Flags = np.where(z == 0, side_of_a_tie, z) * signs <= 0
        return wrong

    def _change_for(self, rows: Indices) -> Floats | None:
        """Σ (y − ŷ)·η·x over a batch, or None if it holds no mistake."""
        wrong = self._mistakes(rows)
        if not wrong.any():
            return None
        change: Floats = (wrong * self._signs[rows].T) @ self._steps[rows]
        return change / len(rows) if self._task.recipe.reduction == "mean" else change

    def _correct_a_random_mistake(self) -> bool:
        """One step picks one mistake, or finds that none is left."""
        progress = self._progress
        wrong = np.flatnonzero(self._mistakes(slice(None)).any(axis=0))
        if not len(wrong):
            self._change, progress.last_rows, progress.cursor = None, None, self._rows
            progress.add_steps(1, 0)
            return True
        pick = int(chance.uniform(self._task.seed, "mistake", 1, progress.updates).item() * len(wrong))
        progress.last_rows = wrong[pick : pick + 1]
        self._change = self._change_for(progress.last_rows)
        if self._change is not None:
            self._counted += self._change
        progress.add_steps(1, 1)
        return progress.updates_this_epoch >= self._rows
