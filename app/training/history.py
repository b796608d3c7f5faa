"""The record that the curves are drawn from: a row for an epoch."""

import hashlib
from typing import NamedTuple

from app.engine.arrays import Floats

WHOLE_UP_TO = 2000
_KEPT_PER_DOUBLING_BITS = 7


class Record(NamedTuple):
    """NaN stands for a score that does not exist."""

    epoch: float
    updates: float
    train_loss: float
    validation_loss: float
    train_error: float
    validation_error: float
    weight_norm: float
    fingerprint: float


def is_recorded(epoch: int) -> bool:
    """Every epoch at first, then 128 for each doubling. A row is never dropped later, so going back is exact."""
    if epoch <= WHOLE_UP_TO:
        return True
    stride = 1 << (epoch.bit_length() - 1 - _KEPT_PER_DOUBLING_BITS)
    stretch, offset = divmod(epoch, stride)
    # Unevenly spaced, or a loss that swings to and fro every epoch would be drawn flat.
    return offset == stretch * (stretch + 1) // 2 % stride


def fingerprint(params: Floats) -> float:
    """53 bits that are equal for equal weights. Adding 0 turns −0 into 0."""
    return float(int.from_bytes(hashlib.sha1((params + 0.0).tobytes(), usedforsecurity=False).digest()[:7]) >> 3)


def column(history: Floats, name: str) -> Floats:
    return history[:, Record._fields.index(name)]
