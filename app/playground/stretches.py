"""The training of one frame of Play, done once for everyone who stands at the same place.

A class opens one set-up and presses Play. Training is deterministic, so whoever is in front trains, and the others take
the result. Their frames then have the same keys, so those are drawn once too.
"""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from app.base.deadlines import processor_seconds
from app.engine.arrays import Floats
from app.runs.commands import Step
from app.runs.parts import size_of
from app.runs.run import Run
from app.training.history import Record, column
from app.training.progress import Progress

_BYTES, _LEAST_BYTES = 24 * 1024 * 1024, 8 * 1024


class _Stretch(NamedTuple):
    progress: Progress
    records: Floats
    ghost: str | None
    arrived: bool
    seconds: float
    size: int


_taken: LRUCache[object, _Stretch] = LRUCache(_BYTES, getsizeof=lambda stretch: stretch.size)
_lock = Lock()


def take_a_stretch(run: Run, command: Step, is_crowded: bool) -> float:
    """Carry the command out, and return the processor time that training it takes."""
    start = run.timeline.now
    # A perceptron notices a cycle by its history, which is no part of where it stands.
    can_share = command.count > 0 and run.plan.recipe.rule != "perceptron" and not run.timeline.next_edit(start.step)
    key = start.parts, command.unit, command.count
    with _lock:
        known = _taken.get(key) if can_share else None
    # One that ran out of time would hold back a player who has more of it.
    if known and (known.arrived or is_crowded):
        run.carry_on_to(known.progress, [Record(*row) for row in known.records.tolist()])
        run.head.ghost, run.arrived = known.ghost, known.arrived
        return known.seconds
    # Checkpoints and history that lie ahead are reused, and may have come from a document or a link's thinned curves.
    is_new_ground = run.timeline.marks[-1] == start and column(run.records(), "epoch")[-1] <= start.epoch
    began = processor_seconds()
    command.apply(run)
    seconds, end = processor_seconds() - began, run.timeline.now
    if can_share and is_new_ground and end.step > start.step and (run.arrived or is_crowded):
        history = run.records(end.epoch)
        records = history[column(history, "epoch") > start.epoch]
        if (size := 2 * size_of(end.progress) + records.nbytes + _LEAST_BYTES) < _BYTES:
            with _lock:
                _taken[key] = _Stretch(run.progress, records, run.head.ghost, run.arrived, seconds, size)
    return seconds
