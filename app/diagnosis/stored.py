"""Diagnosis of a stored run: asked for often, by everyone who is looking at it, and never urgent."""

import numpy as np

from app.base import offload
from app.base.deadlines import has_passed
from app.diagnosis.search import FoundCause, diagnose, is_worth_a_look
from app.diagnosis.symptoms import Symptoms
from app.runs.anonymous import anonymous
from app.runs.run import Run
from app.runs.time_budget import training_seconds
from app.training.loop import Goal, record_of

_ROUND_EPOCHS = [first * 10**power for power in range(10) for first in (1, 2, 5)]


def diagnosis_of(run: Run, asked_at: float, reader: str, *, may_go_back: bool = False) -> tuple[Run, list[FoundCause]]:
    """The run as it was diagnosed, and the causes. A `reader`'s reply is shared, so it must be made from these alone.

    No two in a room that plays one network ask at the same epoch. If they `may_go_back` to a round one, most do.
    """
    run, deadline = anonymous(run), asked_at + training_seconds(run.plan)
    if not is_worth_a_look(Symptoms(run.moment)):
        return run, []
    if may_go_back and (earlier := _at_a_round_epoch(run, reader, deadline)):
        run = earlier
    else:
        _share(run, reader, run.timeline.now.parts, run.timeline.now.epoch)
    findings = diagnose(run.moment, deadline)
    if has_passed(deadline):
        offload.note_cut_short()
    return run, findings


def _share(run: Run, reader: str, position: object, epoch: int) -> None:
    history = run.records(epoch).tobytes()
    offload.restart_to_share("diagnosis", reader, run.timeline.last_edit.parts, position, history, is_heavy=True)


def _at_a_round_epoch(run: Run, reader: str, deadline: float) -> Run | None:
    edited, now = run.timeline.last_edit.epoch, run.timeline.now.epoch
    passed = [edited + epochs for epochs in _ROUND_EPOCHS if edited + epochs <= now]
    if not passed or run.progress.status != "running":
        return None
    record = run.records(passed[-1])[-1]
    if (epoch := int(record[0])) <= edited:
        return None
    _share(run, reader, epoch, epoch)
    earlier = run.fork()
    earlier.travel(Goal("epoch", epoch), deadline)
    # An imported run can hold checkpoints that its history does not lead to, and others must not be told of those.
    is_as_recorded = np.allclose(record_of(earlier.plan.task, earlier.progress), record, equal_nan=True)
    return earlier if is_as_recorded else None
