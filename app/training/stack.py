"""Many networks of one shape as one, on a leading array axis.

A small network's step costs numpy's overhead and almost no arithmetic, so forty cost little more than one. The stack
goes through the same `Trainer` as a single network. This only puts it together, and hands the results back.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.base.deadlines import has_passed
from app.training.loop import Goal, Trainer, stop_if_asked
from app.training.memory import DescentMemory
from app.training.progress import Progress
from app.training.task import Task

_EACH_HAS_ITS_OWN = ("limit", "velocity", "mean", "square")


def _stacked_task(tasks: Sequence[Task]) -> Task:
    """They may differ in their seeds and in their rows, but not in how many rows they have."""
    task, examples = tasks[0], tasks[0].examples
    if any(other.examples is not examples for other in tasks):
        inputs = np.stack([other.examples.inputs for other in tasks])
        examples = replace(examples, inputs=inputs, targets=np.stack([other.examples.targets for other in tasks]))
    seeds = [other.seed for other in tasks if isinstance(other.seed, int)]
    # These stop each member at a time of its own.
    recipe = replace(task.recipe, patience=None, stop_loss=None)
    return Task(examples, task.network, recipe, seeds if len(set(seeds)) > 1 else task.seed)


def _stacked_progress(members: Sequence[Progress]) -> Progress:
    params, first = np.stack([member.params for member in members]), members[0]
    memories = {
        name: np.stack([getattr(member.memory, name) for member in members])
        for name in _EACH_HAS_ITS_OWN
        if getattr(first.memory, name) is not None
    }
    return replace(first, params=params, previous=params, epoch_params=params, memory=replace(first.memory, **memories))


class Stack:
    """Moves several descents forward in place. They stand at one position, and a `Trainer` has set up their memory.

    Once one of them has ended, the stack is spent, and the others need a new one.
    """

    def __init__(self, tasks: Sequence[Task], members: Sequence[Progress]) -> None:
        self._tasks, self._members = tasks, members
        self.trainer = Trainer(_stacked_task(tasks), _stacked_progress(members), keeps_history=False)
        self.is_spent = False

    def advance(self, epoch: int, deadline: float) -> None:
        """Train to that epoch, the deadline, or a member's ending. Even a past deadline allows some work."""
        whole, recipe = self.trainer.progress, self._tasks[0].recipe
        while whole.epoch < epoch and not self.is_spent:
            self.trainer.advance(Goal("epoch", whole.epoch + 1 if recipe.watches_loss else epoch), deadline)
            self._hand_back()
            if whole.status == "diverged":
                # Someone ran away. Each takes that step alone, to find out who.
                for task, member in zip(self._tasks, self._members, strict=True):
                    member.step -= 1
                    Trainer(task, member, keeps_history=False).advance(Goal("step", whole.step))
            elif whole.between_epochs and (recipe.watches_loss or whole.status != "running"):
                with np.errstate(all="ignore"):
                    for member, losses in zip(self._members, self.trainer.score()[0], strict=True):
                        stop_if_asked(recipe, member, losses)
            self.is_spent = whole.status != "running" or any(member.status != "running" for member in self._members)
            if has_passed(deadline):
                return

    def _hand_back(self) -> None:
        whole = self.trainer.progress
        entries = vars(whole.memory)
        own = [name for name in _EACH_HAS_ITS_OWN if entries[name] is not None]
        for index, member in enumerate(self._members):
            member.params[...] = whole.params[index]
            member.memory = DescentMemory(**entries | {name: entries[name][index] for name in own})
            member.epoch, member.step, member.updates = whole.epoch, whole.step, whole.updates
            member.evaluations, member.cursor = whole.evaluations, whole.cursor
            member.updates_this_epoch, member.updates_last_epoch = whole.updates_this_epoch, whole.updates_last_epoch
