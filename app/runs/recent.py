"""The steps that led to the present, found again by replay rather than stored."""

from time import monotonic

from app.runs.run import Run
from app.training.loop import Goal
from app.training.replay import PastStep, replay


def recent_steps(run: Run, count: int, seconds: float) -> list[PastStep]:
    """Up to `count` steps since the last edit, oldest first. Empty if they cannot be replayed in time."""
    deadline, last = monotonic() + seconds, run.timeline.now.step
    first = max(last - count, run.timeline.last_edit.step)
    probe = run.fork()
    probe.travel(Goal("step", first), deadline)
    if first == last or not probe.arrived:
        return []
    steps = list(replay(run.plan.task, probe.progress, Goal("step", last), deadline))
    return steps if len(steps) == last - first else []
