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
from app.engine.cohort import Standing
from app.engine.progress import Progress, Status
from app.errors import Refusal
from app.experiments.study import Study
from app.runs.parts import DATASET

MOST_BYTES = 3 * 1024 * 1024
_COUNTERS = ("epoch", "step", "updates", "evaluations", "cursor", "updates_this_epoch", "best_epoch")
_STATUSES = get_args(Status)
# These follow from the start, so a fresh study has them already.
_DERIVED_MEMORY = ("limit", "counts_per_one")
_SEAL = 16


def _arrays(study: Study) -> Iterator[Floats]:
    for member in study.cohort.members:
        yield member.params
        if member.best_params is not None:
            yield member.best_params
        yield from (values for name, values in sorted(member.memory.items()) if name not in _DERIVED_MEMORY)


def _seal(study: Study, content: bytes) -> bytes:
    seal = hashlib.sha256(f"{study.cohort.marks} {study.cohort.clock}".encode())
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
    cohort = study.cohort
    counts = [
        [_STATUSES.index(member.status), len(seen), *(getattr(member, name) for name in _COUNTERS)]
        for member, seen in zip(cohort.members, cohort.seen, strict=True)
    ]
    best_losses = [member.best_loss for member in cohort.members if member.best_loss is not None]
    pieces: list[ArrayLike] = [[cohort.passed], counts, best_losses, *_arrays(study), *map(list, cohort.seen)]
    drawn = np.minimum(cohort.curves[:, : cohort.passed, _columns(curves)], 1e38)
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
    return study if study.cohort.position <= until else begin()


def _unpack(study: Study, content: bytes, columns: list[int]) -> None:
    cohort, offset = study.cohort, 0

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

    [cohort.passed] = take_counts(1)
    sizes = [_restore(member, take_counts(2 + len(_COUNTERS))) for member in cohort.members]
    for member in cohort.members:
        member.best_loss = None if member.best_loss is None else take(1).item()
    for values in _arrays(study):
        values[...] = take(values.size).reshape(values.shape)
    cohort.seen = [set(take(size).tolist()) for size in sizes]
    shape = len(cohort.members), cohort.passed, len(columns)
    if not 0 < cohort.passed <= len(cohort.marks):
        raise ValueError
    cohort.curves[:, : cohort.passed, columns] = take(int(np.prod(shape)), "<f4").reshape(shape)
    cohort.statuses = [member.status for member in cohort.members]
    for task, member in zip(cohort.tasks, cohort.members, strict=True):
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
