"""What was entered: the points and settings of a run's last edit. On the page, going back never takes them away.

The API goes back to the run as it was. The page goes back in the same way, and then makes the entries an edit at the
step that it has reached. Beside that edit it keeps the recorded timeline, in which the next Back or the scrubber moves.
Training on from there, or another edit, lets the recorded timeline go.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from app.runs.patience import best_so_far
from app.runs.run import Run


def keep_entries(run: Run) -> None:
    """Put the entries in force, if the run stands before an edit that changed them. Undo has nothing to take back."""
    recorded, undo = run.timeline, run.head.undo
    now, last = recorded.now, recorded.marks[-1]
    if all(mark.entries == last.entries for mark in recorded.marks if mark.step >= now.step):
        return
    if now.entries == last.entries:
        run.forget_the_future()
    else:
        entered = run.parts.plan(*last.entries)
        run.edit(entered.settings, entered.dataset, best=best_so_far(run, entered))
    run.head.timeline, run.head.undo = replace(run.timeline, recorded=recorded), undo


@contextmanager
def moving_only_the_training(run: Run) -> Iterator[None]:
    """Around a move to another step of the run as it was recorded."""
    run.head.timeline = run.timeline.as_recorded
    yield
    keep_entries(run)


def with_entries(run: Run) -> Run:
    """The run as a page shows it, even if a program or an earlier release left it standing before an edit."""
    if run.timeline.next_edit(run.timeline.now.step):
        run = run.fork()
        keep_entries(run)
    return run


def as_recorded(run: Run) -> Run:
    """To be read or moved without touching `run`."""
    run = run.fork()
    run.head.timeline = run.timeline.as_recorded
    return run
