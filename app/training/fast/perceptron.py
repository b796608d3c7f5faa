"""engine/perceptron.py's rule as a learner: in whole numbers, so that it stays exact, and a mistake at a time.

Most examples are not mistakes and change nothing, so instead of visiting them one at a time this looks ahead for the
next mistake. A step is still one example, or one batch.
"""

from functools import lru_cache
from math import lcm

import numpy as np

from app.base import randomness
from app.engine.activations import argmax, exact_scores, exact_sum
from app.engine.arrays import Flags, Floats, Indices
from app.training.fast.lookahead import ArgmaxLookahead, Lookahead
from app.training.fast.whole_numbers import counts_per_one
from app.training.keeping import Average, Pocket
from app.training.memory import PerceptronMemory
from app.training.progress import Progress
from app.training.task import Task

_UPDATES_IN_A_STRETCH, _CELLS_IN_A_STRETCH = 500, 500_000


class PerceptronRule:
    def __init__(self, task: Task, progress: Progress) -> None:
        self._task, self._progress = task, progress
        recipe, x = task.recipe, task.examples.training_inputs
        self._rows, self._size = len(x), task.batch_size
        self._weights = task.network.layers(progress.params)[0]
        if not isinstance(progress.memory, PerceptronMemory):
            progress.memory = PerceptronMemory(counts_per_one=self._counts_per_one())
        self._scale, start_is_whole = progress.memory.counts_per_one
        counted = self._weights * self._scale
        self._counted: Floats = np.where(start_is_whole, np.rint(counted), counted)
        self._steps = np.rint(x * (recipe.learning_rate * self._scale))
        if recipe.frozen_bias:
            self._steps[:, -1] = 0
        self._x = x
        self._signs = np.where(task.examples.training_targets > task.network.off, 1.0, -1.0)
        self._change: Floats | None = None
        self._most_updates = max(1, _UPDATES_IN_A_STRETCH // self._size)
        lookahead = ArgmaxLookahead if task.network.argmax else Lookahead
        self._ahead = lookahead(x, self._signs, self._counted, self._scale, self._steps)
        self._arranged_for: int | None = None
        self._average = self._pocket = None
        if recipe.keep == "average":
            self._average = Average(progress, progress.memory, self._counted, self._scale)
        elif recipe.keep == "best":
            self._pocket = Pocket(task, progress)
            # Each of its updates looks at every row.
            self._most_updates = max(1, min(self._most_updates, _CELLS_IN_A_STRETCH // (len(x) * self._counted.size)))

    def _counts_per_one(self) -> Floats:
        recipe, size, rows = self._task.recipe, self._size, self._rows
        # An edit can leave the cursor between two batches, which changes the size of that epoch's last one.
        sizes = size, rows % size or 1, (rows - self._progress.cursor) % size or 1
        divisor, summed = (lcm(*sizes), 1) if recipe.reduction == "mean" else (1, size)
        x = self._task.examples.training_inputs
        return counts_per_one(x, self._weights, recipe.learning_rate, divisor, summed)

    def learn(self, steps: int, updates: int) -> bool:
        progress, task = self._progress, self._task
        if self._arranged_for is None or (self._arranged_for != progress.epoch and task.shuffles):
            self._arranged_for, self._order = progress.epoch, task.order(progress.epoch)
            self._ahead.arrange(self._order if task.shuffles else slice(None))
        if task.recipe.order == "random_mistake":
            # Each of these updates looks at every row.
            most = max(1, min(self._most_updates, _CELLS_IN_A_STRETCH // self._x.size))
            ended = self._correct_random_mistakes(min(steps, updates, most))
        else:
            ended = self._go_through(steps, min(updates, self._most_updates))
        np.divide(self._counted, self._scale, self._weights)
        before = self._weights.copy() if self._change is None else (self._counted - self._change) / self._scale
        progress.previous = before.ravel()
        if self._average:
            self._average.bring_up_to_date()
        return ended

    def _keep(self, change: Floats, step: int) -> None:
        """That step has just made this change."""
        if self._average:
            self._average.note(change, step)
        elif self._pocket:
            self._pocket.offer((self._counted / self._scale).ravel(), step)

    def _go_through(self, steps: int, updates: int) -> bool:
        progress, size, rows, order = self._progress, self._size, self._rows, self._order
        starts_again = self._task.recipe.order == "first_mistake"
        if starts_again:
            updates = min(updates, max(1, rows - progress.updates_this_epoch))
        self._ahead.allow_for(updates * size)
        next_suspect, is_plain = self._ahead.next_suspect, size == 1 and len(self._counted) == 1
        counted = self._counted[0] if len(self._counted) == 1 else self._counted
        cursor, taken, made, keeps = progress.cursor, 0, 0, progress.kept_params is not None
        while taken < steps and made < updates and cursor < rows:
            stop = rows if steps - taken >= rows else min(rows, cursor + (steps - taken) * size)
            suspect, plainly_wrong = next_suspect(cursor, stop)
            passed = (suspect - (suspect == stop) - cursor) // size
            first = cursor + passed * size
            cursor, taken = first + size, taken + passed + 1
            if suspect == stop:
                change = None
            elif plainly_wrong and is_plain:
                change = self._ahead.corrections[suspect]
            else:
                change = self._change_for(order[first:cursor])
            if change is not None:
                counted += change
                made += 1
                if keeps:
                    self._keep(change, progress.step + taken)
                if starts_again:
                    cursor = 0
        whole = first == 0 and size == rows > 1
        progress.last_rows = order[first : 0 if whole else first + size].copy()
        self._change, progress.cursor = change, cursor
        progress.add_steps(taken, made)
        return cursor >= rows or (starts_again and progress.updates_this_epoch >= rows)

    def _mistakes(self, rows: Indices | slice) -> Flags:
        """(units, rows): which unit is wrong about which row."""
        weights, x, signs = self._counted / self._scale, self._x[rows].T, self._signs[rows].T
        if self._task.network.argmax:
            return np.not_equal(argmax(exact_scores(weights, x), off=-1), signs)
        z = exact_sum(weights, x)
        side_of_a_tie = {"fires": 1, "silent": -1, "mistake": 0}[self._task.network.tie]
        wrong: Flags = np.where(z == 0, side_of_a_tie, z) * signs <= 0
        return wrong

    def _change_for(self, rows: Indices) -> Floats | None:
        """Σ (y − ŷ)·η·x over a batch, or None if it holds no mistake."""
        wrong = self._mistakes(rows)
        if not wrong.any():
            return None
        change: Floats = ((wrong * self._signs[rows].T) @ self._steps[rows]).squeeze()
        return change / len(rows) if self._task.recipe.reduction == "mean" else change

    def _correct_random_mistakes(self, most: int) -> bool:
        """Each step picks one mistake, or finds that none is left."""
        progress, ahead, is_one_unit = self._progress, self._ahead, len(self._counted) == 1
        most = min(most, max(1, self._rows - progress.updates_this_epoch))
        ahead.allow_for(most)
        for _ in range(most):
            plain = ahead.plain_mistakes() if is_one_unit else None
            wrong = np.flatnonzero(self._mistakes(slice(None)).any(axis=0)) if plain is None else plain
            if not len(wrong):
                self._change, progress.last_rows, progress.cursor = None, None, self._rows
                progress.add_steps(1, 0)
                return True
            pick = int(_draw_for(self._task.seed, progress.updates) * len(wrong))
            progress.last_rows = wrong[pick : pick + 1]
            self._change = self._change_for(progress.last_rows) if plain is None else ahead.corrections[wrong[pick]]
            if self._change is not None:
                self._counted += self._change
                self._keep(self._change, progress.step + 1)
            progress.add_steps(1, 1)
        return progress.updates_this_epoch >= self._rows


@lru_cache(maxsize=8192)
def _draw_for(seed: int, update: int) -> float:
    """Remembered, because one draw costs more than the update that it picks, and many models may share a seed."""
    return float(randomness.uniform(seed, "mistake", 1, update).item())
