"""Long work, a slice at a time. The browser carries a study's state between requests, so any worker can go on with it.

A checkpoint that belongs to another study, or is damaged, is ignored, and the work starts again.
"""

import base64
import hashlib
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app import packing
from app.errors import Refusal
from app.experiments.study import Study
from app.runs.parts import DATASET
from app.training import codec
from app.training.lockstep import Standing

MOST_BYTES = 3 * 1024 * 1024
_CHECKSUM_BYTES = 16


def _checksum(study: Study, content: bytes) -> bytes:
    checksum = hashlib.sha256(f"{study.lockstep.marks} {study.lockstep.clock}".encode())
    for plan in study.plans:
        checksum.update(plan.settings.model_dump_json().encode())
    for dataset in dict.fromkeys(plan.dataset for plan in study.plans):
        checksum.update(DATASET.encode(dataset))
    checksum.update(content)
    return checksum.digest()[:_CHECKSUM_BYTES]


def _columns(curves: Sequence[str]) -> list[int]:
    return [Standing._fields.index(name) for name in curves]


def pack(study: Study, curves: Sequence[str]) -> str:
    """Weights are exact. Only the named curves go along, and only as precisely as a chart needs."""
    lockstep = study.lockstep
    drawn = np.minimum(lockstep.curves[:, : lockstep.passed, _columns(curves)], 1e38)
    arrays: dict[str, object] = {"curves": drawn.astype("<f4")}
    for index, (member, seen) in enumerate(zip(lockstep.members, lockstep.seen, strict=True)):
        # No study shows its last step, so that need not travel.
        state = codec.encode(replace(member, previous=member.params, epoch_params=member.params, last_rows=None))
        arrays |= {f"state {index}": np.frombuffer(state, np.uint8), f"seen {index}": np.array(sorted(seen))}
    content = packing.pack(arrays)
    if len(content) > MOST_BYTES:
        raise Refusal("model.hidden", "These are too many weights to train from a page. Use fewer or smaller networks.")
    content = zlib.compress(content, 1)
    return base64.b64encode(_checksum(study, content) + content).decode()


def resumed(begin: Callable[[], Study], checkpoint: str, curves: Sequence[str], until: int) -> Study:
    """The study as the checkpoint left it, unless that is past `until`: going back is starting again."""
    study = begin()
    try:
        received = base64.b64decode(checkpoint)
        if received[:_CHECKSUM_BYTES] == _checksum(study, received[_CHECKSUM_BYTES:]):
            _unpack(study, received[_CHECKSUM_BYTES:], _columns(curves))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error):
        return begin()
    return study if study.lockstep.position <= until else begin()


def _unpack(study: Study, content: bytes, columns: list[int]) -> None:
    lockstep, arrays = study.lockstep, packing.unpack(zlib.decompressobj().decompress(content, MOST_BYTES))
    for index, (task, start) in enumerate(zip(lockstep.tasks, lockstep.members, strict=True)):
        lockstep.members[index] = codec.decode_like(np.asarray(arrays[f"state {index}"]).tobytes(), start, task)
        lockstep.seen[index] = set(map(float, arrays[f"seen {index}"]))
    _, lockstep.passed, _ = np.shape(arrays["curves"])
    if not 0 < lockstep.passed <= len(lockstep.marks):
        raise ValueError
    lockstep.curves[:, : lockstep.passed, columns] = arrays["curves"]
    lockstep.statuses = [member.status for member in lockstep.members]
