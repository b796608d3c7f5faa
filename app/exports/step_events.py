"""What happened over a stretch of a run, a step or an edit at a time, for the tables of steps."""

from collections.abc import Iterator
from time import monotonic

from app.deadlines import has_passed
from app.errors import Refusal
from app.limits import MAX_WORK_SECONDS
from app.runs.parts import PROGRESS
from app.runs.planning import Plan
from app.runs.run import Run
from app.training.loop import Goal
from app.training.progress import Progress
from app.training.replay import PastStep, replay

Event = tuple[str, int, Plan, Progress]  # What it was, its epoch, and the plan and the progress just after it.


def events_of(run: Run, first: int | None, count: int) -> Iterator[Event]:
    """`count` steps from step `first`, or else up to the present, after the position that they start from."""
    present = run.timeline.now.step
    if first is not None and first > present:
        raise Refusal("first", f"The run has only reached step {present:,}.")
    start = max(present - count if first is None else first - 1, run.timeline.marks[0].step)
    return _events(run.fork(), start, min(present, start + count))


def _events(run: Run, start: int, end: int) -> Iterator[Event]:
    deadline = monotonic() + 0.8 * MAX_WORK_SECONDS
    too_slow = Refusal("count", "Replaying these steps takes longer than the limit for one request. Ask for fewer.")
    run.travel(Goal("step", start), deadline)
    if not run.arrived:
        raise too_slow
    plan, progress = run.plan, run.progress
    yield "start", progress.epoch + (not progress.between_epochs), plan, progress
    while progress.step < end and progress.status == "running" and not plan.obstacle:
        if has_passed(deadline):
            raise too_slow
        edit, epoch = run.timeline.next_edit(progress.step), progress.epoch
        for past in replay(plan.task, progress, Goal("step", min(end, edit.step) if edit else end), deadline):
            epoch, progress = past.epoch, past.after
            yield _event(past), epoch, plan, progress
        if edit and edit.step == progress.step:
            plan, progress = run.parts.plan(edit.settings, edit.dataset), run.parts.get(PROGRESS, edit.progress)
            yield "edit", epoch, plan, progress


def _event(past: PastStep) -> str:
    return "diverged" if past.after.status == "diverged" else "update" if past.updated else "no update"
