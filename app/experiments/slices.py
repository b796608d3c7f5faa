"""Long work, a slice at a time. The browser carries a study's state between requests, so any worker can go on with it.

A checkpoint that belongs to another study, or is damaged, is ignored, and the work starts again.
"""

import base64
import hashlib
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from app.base import packing
from app.base.deadlines import NEVER, has_passed
from app.base.errors import Refusal
from app.experiments.study import Study
from app.runs.parts import DATASET
from app.training import codec
from app.training.lockstep import Lockstep, Standing

MOST_BYTES = 3 * 1024 * 1024
DAMAGE = (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error)
_CHECKSUM_BYTES = 32
# A stride may run this far over its slice before it is cut short, to go on in the next.
_OVERTIME = 4


class Slice(NamedTuple):
    figure: Any  # None while the models stand at different places.
    checkpoint: str = ""
    position: int = 0
    last: int = 0
    is_done: bool = True


def encoded(arrays: Mapping[str, object], identity: bytes) -> str:
    """`identity` says which work the arrays belong to."""
    content = packing.pack(dict(arrays))
    if len(content) > MOST_BYTES:
        raise Refusal("model.hidden", "These are too many weights to train from a page. Use fewer or smaller networks.")
    content = zlib.compress(content, 1)
    return base64.b64encode(hashlib.sha256(identity + content).digest() + content).decode()


def decoded(checkpoint: str, identity: bytes) -> dict[str, Any]:
    """Raises one of `DAMAGE` unless it was encoded for this identity."""
    received = base64.b64decode(checkpoint)
    checksum, content = received[:_CHECKSUM_BYTES], received[_CHECKSUM_BYTES:]
    if checksum != hashlib.sha256(identity + content).digest():
        raise ValueError
    return packing.unpack(zlib.decompressobj().decompress(content, MOST_BYTES))


def _identity(study: Study) -> bytes:
    identity = hashlib.sha256(f"{study.lockstep.marks} {study.lockstep.clock}".encode())
    for plan in study.plans:
        identity.update(plan.settings.model_dump_json().encode())
    for dataset in dict.fromkeys(plan.dataset for plan in study.plans):
        identity.update(DATASET.encode(dataset))
    return identity.digest()


def _columns(curves: Sequence[str]) -> list[int]:
    return [Standing._fields.index(name) for name in curves]


class Span(NamedTuple):
    """Where all the models last stood together, and where they are heading. The two differ in mid-stride."""

    reached: int = 0
    target: int = 0


def pack(study: Study, curves: Sequence[str], span: Span) -> str:
    """Weights are exact. Only the named curves go along, and only as precisely as a chart needs."""
    lockstep = study.lockstep
    drawn = np.minimum(lockstep.curves[:, : lockstep.passed, _columns(curves)], 1e38)
    arrays: dict[str, object] = {"curves": drawn.astype("<f4"), "span": np.array(span)}
    arrays["next epoch ends"] = np.array([lockstep.next_epoch_ends.get(member, 0) for member in lockstep.members])
    for index, (member, seen) in enumerate(zip(lockstep.members, lockstep.seen, strict=True)):
        # No study shows its last step, so that need not travel.
        state = codec.encode(replace(member, previous=member.params, epoch_params=member.params, last_rows=None))
        arrays |= {f"state {index}": np.frombuffer(state, np.uint8), f"seen {index}": np.array(sorted(seen))}
    return encoded(arrays, _identity(study))


def resumed(begin: Callable[[], Study], checkpoint: str, curves: Sequence[str], until: int) -> tuple[Study, Span]:
    """The study as the checkpoint left it, unless that is past `until`: going back is starting again."""
    study, is_fresh = begin(), True
    with suppress(*DAMAGE):
        arrays = decoded(checkpoint, _identity(study))
        span = Span(*map(int, arrays["span"]))
        if 0 <= span.target <= until:
            is_fresh = False
            _unpack(study, arrays, _columns(curves))
            return study, span
    return study if is_fresh else begin(), Span()


def advance_together(lockstep: Lockstep, span: Span, goal: int, seconds: float) -> Span:
    """In doubling strides, so that the time runs out with every model at one place, whatever the machine's speed."""
    started, stride = monotonic(), 1
    lockstep.advance(NEVER, 0)
    while span.reached < goal and not lockstep.is_done:
        target = span.target if span.target > span.reached else min(goal, span.reached + stride)
        lockstep.advance(started + _OVERTIME * seconds, target)
        if not lockstep.has_reached(target):
            return Span(span.reached, target)
        span, stride = Span(target, target), 2 * stride
        if lockstep.has_ended:
            lockstep.advance(NEVER)
        if has_passed(started + seconds / 2):
            break
    return span


def _unpack(study: Study, arrays: dict[str, Any], columns: list[int]) -> None:
    lockstep = study.lockstep
    for index, (task, start) in enumerate(zip(lockstep.tasks, lockstep.members, strict=True)):
        lockstep.members[index] = codec.decode_like(np.asarray(arrays[f"state {index}"]).tobytes(), start, task)
        lockstep.seen[index] = set(map(float, arrays[f"seen {index}"]))
    lockstep.next_epoch_ends = dict(zip(lockstep.members, map(int, arrays["next epoch ends"]), strict=True))
    _, lockstep.passed, _ = np.shape(arrays["curves"])
    if not 0 < lockstep.passed <= len(lockstep.marks):
        raise ValueError
    lockstep.curves[:, : lockstep.passed, columns] = arrays["curves"]
    lockstep.statuses = [member.status for member in lockstep.members]
