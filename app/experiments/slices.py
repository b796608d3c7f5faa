"""Long work, a slice at a time. The browser carries a study's state between requests, so any worker can go on with it.

The parcel holds only numbers, in the order of a fresh study's own arrays. One that belongs to another study, or is
damaged, is ignored, and the work starts again.
"""

import base64
import binascii
import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from app.engine.arrays import Floats
from app.errors import Refusal
from app.experiments.study import Study
from app.runs.parts import DATASET
from app.training.lockstep import Standing
from app.training.progress import Progress, Status

MOST_BYTES = 3 * 1024 * 1024
_COUNTERS = ("epoch", "step", "updates", "evaluations", "cursor", "updates_this_epoch", "best_epoch")
_STATUSES = get_args(Status)
# These follow from the start, so a fresh study has them already.
_DERIVED_MEMORY = ("limit", "counts_per_one")
_SEAL = 16


def _arrays(study: Study) -> Iterator[Floats]:
    for member in study.lockstep.members:
        yield member.params
        if member.best_params is not None:
            yield member.best_params
        yield from (values for name, values in sorted(member.memory.items()) if name not in _DERIVED_MEMORY)


def _seal(study: Study, content: bytes) -> bytes:
    seal = hashlib.sha256(f"{study.lockstep.marks} {study.lockstep.clock}".encode())
    for plan in study.plans:
        seal.update(plan.settings.model_dump_json().encode())
    for dataset in dict.fromkeys(plan.dataset for plan in study.plans):
        seal.update(DATASET.encode(dataset))
    seal.update(content)
    return seal.digest()[:_SEAL]


def _columns(curves: Sequence[str]) -> list[int]:
    return [Standing._fields.index(name) for name in curves]


def pack(study: Study, curves: Sequence[str]) -> str:
    """Weights are exact. Only the named curves go along, and only as precisely as a chart needs."""
    lockstep = study.lockstep
    counts = [
        [_STATUSES.index(member.status), len(seen), *(getattr(member, name) for name in _COUNTERS)]
        for member, seen in zip(lockstep.members, lockstep.seen, strict=True)
    ]
    best_losses = [member.best_loss for member in lockstep.members if member.best_loss is not None]
    pieces: list[ArrayLike] = [[lockstep.passed], counts, best_losses, *_arrays(study), *map(list, lockstep.seen)]
    drawn = np.minimum(lockstep.curves[:, : lockstep.passed, _columns(curves)], 1e38)
    content = (
        np.concatenate([np.ravel(piece) for piece in pieces]).astype("<f8").tobytes() + drawn.astype("<f4").tobytes()
    )
    if len(content) > MOST_BYTES:
        raise Refusal("model.hidden", "These are too many weights to train from a page. Use fewer or smaller networks.")
    return base64.b64encode(_seal(study, content) + content).decode()


def resumed(begin: Callable[[], Study], parcel: str, curves: Sequence[str], until: int) -> Study:
    """The study as the parcel left it, unless that is past `until`: going back is starting again."""
    study = begin()
    try:
        sealed = base64.b64decode(parcel)
    except (binascii.Error, ValueError):
        return study
    if sealed[:_SEAL] != _seal(study, sealed[_SEAL:]):
        return study
    try:
        _unpack(study, sealed[_SEAL:], _columns(curves))
    except ValueError:
        return begin()
    return study if study.lockstep.position <= until else begin()


def _unpack(study: Study, content: bytes, columns: list[int]) -> None:
    lockstep, offset = study.lockstep, 0

    def take(count: int, kind: str = "<f8") -> Floats:
        nonlocal offset
        values: Floats = np.frombuffer(content, kind, count, offset)
        offset += values.nbytes
        return values

    def take_counts(count: int) -> list[int]:
        values = take(count)
        if not ((values >= 0) & (values <= 2**53)).all():
            raise ValueError
        return [int(value) for value in values]

    [lockstep.passed] = take_counts(1)
    sizes = [_restore(member, take_counts(2 + len(_COUNTERS))) for member in lockstep.members]
    for member in lockstep.members:
        member.best_loss = None if member.best_loss is None else take(1).item()
    for values in _arrays(study):
        values[...] = take(values.size).reshape(values.shape)
    lockstep.seen = [set(take(size).tolist()) for size in sizes]
    shape = len(lockstep.members), lockstep.passed, len(columns)
    if not 0 < lockstep.passed <= len(lockstep.marks):
        raise ValueError
    lockstep.curves[:, : lockstep.passed, columns] = take(int(np.prod(shape)), "<f4").reshape(shape)
    lockstep.statuses = [member.status for member in lockstep.members]
    for task, member in zip(lockstep.tasks, lockstep.members, strict=True):
        if member.cursor >= task.examples.training_count or not np.isfinite(member.params).all():
            raise ValueError


def _restore(member: Progress, counts: list[int]) -> int:
    """Returns how many fingerprints it has seen."""
    status, seen, *counters = counts
    if status >= len(_STATUSES):
        raise ValueError
    member.status = _STATUSES[status]
    for name, value in zip(_COUNTERS, counters, strict=True):
        setattr(member, name, value)
    return seen
