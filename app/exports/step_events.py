"""What happened over a stretch of a run, a step or an edit at a time, for the tables of steps."""

from collections.abc import Iterator
from time import monotonic

from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.runs.recent import Event, events_between
from app.runs.run import Run


def events_of(run: Run, first: int | None, count: int) -> Iterator[Event]:
    """`count` steps from step `first`, or else up to the present, after the position that they start from."""
    present = run.timeline.now.step
    if first is not None and first > present:
        raise Refusal("first", f"The run has only reached step {present:,}.")
    start = max(present - count if first is None else first - 1, run.timeline.marks[0].step)
    return _in_time(run, start, min(present, start + count))


def _in_time(run: Run, start: int, end: int) -> Iterator[Event]:
    deadline, reached = monotonic() + 0.8 * MAX_WORK_SECONDS, -1
    for event in events_between(run, start, end, deadline):
        reached = event.after.step
        yield event
    if reached < end and has_passed(deadline):
        raise Refusal("count", "Replaying these steps takes longer than the limit for one request. Ask for fewer.")
