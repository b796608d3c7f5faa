"""Patience that is set late still means the lowest validation loss of the whole run, and not just of what follows."""

from itertools import takewhile
from time import monotonic

import numpy as np

from app.base.limits import MAX_WORK_SECONDS
from app.runs.planning import Plan
from app.runs.run import BestEpoch, Run
from app.runs.timeline import Mark
from app.training.history import column
from app.training.loop import Goal
from app.training.scores import Scorer


def best_so_far(run: Run, new: Plan) -> BestEpoch | None:
    """For an edit that sets the patience. It looks back as far as the points and the network are the same."""
    if not new.recipe.patience or new.recipe.patience == run.plan.recipe.patience or new.obstacle:
        return None
    now = run.timeline.now

    def is_comparable(mark: Mark) -> bool:
        return mark.dataset == now.dataset and run.parts.plan(mark.settings, mark.dataset).network == new.network

    edits = [mark for mark in reversed(run.timeline.marks) if mark.is_edit and mark.step <= now.step]
    first = min((mark.epoch + bool(mark.step) for mark in takewhile(is_comparable, edits)), default=now.epoch + 1)
    records = run.records(now.epoch)
    records = records[column(records, "epoch") >= first]
    if not len(records):
        return None
    earlier, epoch = run.fork(), int(column(records, "epoch")[column(records, "validation_loss").argmin()])
    earlier.travel(Goal("epoch", epoch), monotonic() + MAX_WORK_SECONDS / 2)
    params = earlier.progress.kept.copy()
    with np.errstate(all="ignore"):
        losses, _ = Scorer(new.network, params, new.task.examples)()
    return BestEpoch(earlier.progress.epoch, float(losses[1]), params)
