"""Going over training again a step at a time, for the tables and paths that show more than its end."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.base.deadlines import NEVER, has_passed
from app.training.loop import Goal, Trainer
from app.training.progress import Progress
from app.training.task import Task


class PastStep(NamedTuple):
    epoch: int  # The epoch that it belongs to, counting from 1.
    updated: bool
    after: Progress


def replay(
    task: Task, start: Progress, goal: Goal, deadline: float = NEVER, stride: Callable[[int], int] = lambda step: 1
) -> Iterator[PastStep]:
    """Each step up to the goal, an ending or the deadline. `stride` says how many steps to take as one."""
    progress, trainer = start.copy(), None
    while progress.status == "running" and not goal.is_met(progress) and not has_passed(deadline):
        epoch, updates = progress.epoch + 1, progress.updates
        trainer = trainer or Trainer(task, progress, keeps_history=False)
        trainer.advance(goal, deadline, progress.step + stride(progress.step))
        yield PastStep(epoch, progress.updates > updates, progress.copy())
