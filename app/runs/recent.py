"""The steps that led to the present, found again by replay rather than stored."""

from dataclasses import dataclass
from time import monotonic

from app.runs.run import Run
from app.training.loop import Goal, Trainer
from app.training.progress import Progress


@dataclass(frozen=True)
class PastStep:
    epoch: int  # The epoch that it belongs to, counting from 1.
    updated: bool
    after: Progress


def recent_steps(run: Run, count: int, seconds: float) -> list[PastStep]:
    """Up to `count` steps since the last edit, oldest first. Empty if they cannot be replayed in time."""
    deadline, last = monotonic() + seconds, run.timeline.now.step
    first = max(last - count, run.timeline.last_edit.step)
    probe = run.fork()
    probe.travel(Goal("step", first), deadline)
    if first == last or not probe.arrived:
        return []
    progress, steps = probe.progress.copy(), []
    trainer = Trainer(run.plan.task, progress)
    for step in range(first + 1, last + 1):
        if monotonic() > deadline:
            return []
        epoch, updates = progress.epoch + 1, progress.updates
        trainer.advance(Goal("step", step))
        steps.append(PastStep(epoch, progress.updates > updates, progress.copy()))
    return steps
