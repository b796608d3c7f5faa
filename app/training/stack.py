"""Gradient descent for many networks of one shape at once, on a leading array axis.

A small network's step costs numpy's overhead and almost no arithmetic, so forty cost little more than one. The steps
are `Batches`, as they are for one network, and each member ends where it would have ended alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

import numpy as np

from app import effort
from app.engine.arrays import Floats
from app.training.descent import Batches
from app.training.loop import Goal, Trainer, stop_if_asked
from app.training.progress import Progress
from app.training.scores import Scorer
from app.training.task import Task

# Between two looks at the clock.
_WORK_IN_A_STRETCH = 20_000_000
_STEPS_IN_A_STRETCH = 100


def stacked(tasks: Sequence[Task]) -> Task:
    """One task for them all. They may differ in their seeds and in their rows, but not in how many rows they have."""
    task, examples = tasks[0], tasks[0].examples
    if any(other.examples is not examples for other in tasks):
        inputs = np.stack([other.examples.inputs for other in tasks])
        examples = replace(examples, inputs=inputs, targets=np.stack([other.examples.targets for other in tasks]))
    seeds = [other.seed for other in tasks if isinstance(other.seed, int)]
    return replace(task, examples=examples, seed=seeds if len(set(seeds)) > 1 else task.seed)


class Stack:
    """Moves several progresses forward in place. They stand at one position, and a `Trainer` has set up their memory.

    Once one of them has ended, the stack is spent, and the others need a new one.
    """

    def __init__(self, tasks: Sequence[Task], members: Sequence[Progress]) -> None:
        self._tasks, self._members, self._task = tasks, members, stacked(tasks)
        self._params = np.stack([member.params for member in members])
        self._squared_limits = np.square([member.memory["limit"].item() for member in members])
        # What an optimizer keeps for each weight is stacked. Its count of turns is the same for all.
        self._memory = {
            name: np.stack([member.memory[name] for member in members]) if values.size > 1 else values.copy()
            for name, values in members[0].memory.items()
            if name != "limit"
        }
        self._batches = Batches(self._task, self._params, self._memory)
        self._score = Scorer(self._task.network, self._params, self._task.examples)
        work = self._params.size * self._task.batch_size
        self._stretch = max(1, min(_STEPS_IN_A_STRETCH, _WORK_IN_A_STRETCH // work))
        self._epoch, self._cursor, self._untold_steps = members[0].epoch, members[0].cursor, 0
        self.is_spent = False

    def scores(self) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            return self._score()

    def advance(self, epoch: int, deadline: float) -> None:
        """Train to that epoch, the deadline, or a member's ending. Even a past deadline allows some work."""
        recipe = self._task.recipe
        last = recipe.stop_epoch if recipe.stop_epoch and self._epoch < recipe.stop_epoch < epoch else epoch
        with np.errstate(all="ignore"):
            while self._epoch < last and not self.is_spent:
                effort.check()
                self._take_a_stretch(self._epoch + 1 if recipe.watches_loss else last)
                if not self.is_spent and not self._cursor and (recipe.watches_loss or self._epoch == recipe.stop_epoch):
                    self._stop_those_that_asked()
                if monotonic() > deadline:
                    break
        if not self.is_spent:
            self._tell_members()

    def _take_a_stretch(self, last_epoch: int) -> None:
        rows, size = self._task.examples.training_count, self._task.batch_size
        changing = [self._params, *self._memory.values()]
        saved = [values.copy() for values in changing]
        epoch, cursor, steps, peaks = self._epoch, self._cursor, 0, np.zeros(len(self._params))
        while steps < self._stretch and epoch < last_epoch:
            count = min(self._stretch - steps, -((cursor - rows) // size))
            self._batches.arrange(epoch)
            self._batches.descend(cursor, cursor + (count - 1) * size + 1)
            np.maximum(peaks, np.vecdot(self._params, self._params), out=peaks)
            steps, cursor = steps + count, cursor + count * size
            if cursor >= rows:
                epoch, cursor = epoch + 1, 0
        if (peaks <= self._squared_limits).all():
            self._epoch, self._cursor, self._untold_steps = epoch, cursor, self._untold_steps + steps
            return
        # Some member ran away. Each takes the stretch again alone, which stops it at the very step.
        for values, before in zip(changing, saved, strict=True):
            values[...] = before
        self._tell_members()
        for task, member in zip(self._tasks, self._members, strict=True):
            Trainer(task, member, keeps_history=False).advance(Goal("step", member.step + steps))
        self.is_spent = True

    def _stop_those_that_asked(self) -> None:
        self._tell_members()
        for member, losses in zip(self._members, self._score()[0], strict=True):
            stop_if_asked(self._task.recipe, member, losses)
            self.is_spent |= member.status != "running"

    def _tell_members(self) -> None:
        for index, member in enumerate(self._members):
            member.params[...] = self._params[index]
            for name, values in self._memory.items():
                member.memory[name][...] = values[index] if values.ndim > 1 else values
            member.add_steps(self._untold_steps, self._untold_steps)
            member.evaluations += self._epoch - member.epoch
            member.epoch, member.cursor = self._epoch, self._cursor
            member.updates_this_epoch = self._cursor // self._task.batch_size
        self._untold_steps = 0
