"""The steps that led to the present, found again by replay rather than stored."""

from collections.abc import Iterator
from dataclasses import replace
from threading import Lock
from time import monotonic
from typing import Literal, NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from app.runs.moment import Moment
from app.runs.parts import PROGRESS
from app.runs.planning import Plan
from app.runs.run import Run
from app.runs.timeline import Mark
from app.training.loop import Goal
from app.training.progress import Progress
from app.training.replay import replay

_SECONDS_FOR_ONE_STEP = 0.25
# Weights times rows. A step cannot be interrupted, so a larger one is not taken again just to be shown.
_LARGEST_STEP = 5_000_000


class Event(NamedTuple):
    kind: Literal["start", "update", "no update", "diverged", "edit"]
    epoch: int
    plan: Plan  # The one in force just after it, like the progress.
    after: Progress


def events_between(run: Run, start: int, end: int, deadline: float) -> Iterator[Event]:
    """The position at step `start`, and each step and edit from there to `end`. They stop short if time runs out."""
    run = run.fork()
    run.travel(Goal("step", start), deadline)
    if not run.arrived:
        return
    plan, progress = run.plan, run.progress
    epoch = progress.epoch + (not progress.between_epochs)
    yield Event("start", epoch, plan, progress)
    while not plan.obstacle:
        edit = run.timeline.next_edit(progress.step)
        for past in replay(plan.task, progress, Goal("step", min(end, edit.step) if edit else end), deadline):
            epoch, progress = past.epoch, past.after
            is_diverged = progress.status == "diverged"
            yield Event("diverged" if is_diverged else "update" if past.updated else "no update", epoch, plan, progress)
        if not edit or edit.step != progress.step:
            return
        plan, progress = run.parts.plan(*edit.entries), run.parts.get(PROGRESS, edit.progress)
        yield Event("edit", epoch, plan, progress)


def recent_events(run: Run, steps: int, seconds: float) -> list[Event]:
    """Over the last few steps, oldest first. Empty if they cannot be replayed in time."""
    last = run.timeline.now.step
    events = list(events_between(run, max(last - steps, run.timeline.marks[0].step), last, monotonic() + seconds))
    return events if events and events[-1].after.step == last else []


def worked_moment(run: Run) -> Moment:
    """The moment whose arithmetic is shown. Just after an edit, it is the step before, with that step's own plan.

    Weights that were set by hand are not that step's result, so then it is the present.
    """
    timeline, present = run.timeline, run.moment
    if not (earlier := timeline.edit_just_ended):
        return present
    recorded = timeline.as_recorded.now
    progress = _step_before_the_edit(run, earlier) if recorded.is_edit else run.parts.get(PROGRESS, recorded.progress)
    if not progress or progress.last_rows is None or not np.array_equal(progress.params, present.progress.params):
        return present
    plan, origin = run.parts.plan(*earlier.entries), run.parts.get(PROGRESS, earlier.progress)
    return replace(present, plan=plan, progress=progress, origin=origin)


@cached(LRUCache(32), key=lambda run, earlier: (earlier, run.timeline.now.step), lock=Lock())
def _step_before_the_edit(run: Run, earlier: Mark) -> Progress | None:
    """Remembered, since every move of a drag asks for the same one."""
    task = run.parts.plan(*earlier.entries).task
    events = recent_events(run, 1, _SECONDS_FOR_ONE_STEP) if task.batch_size * task.network.size < _LARGEST_STEP else []
    return events[1].after if len(events) > 1 else None
