"""Noticing that a request is heavy.

A request starts in the worker that everyone shares. If it turns out to be heavy before it has stored anything, it is
abandoned there and begun again in a background process. Anywhere else (in that process, in a test) these do nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import thread_time

# Processor time, so that a request does not look heavy merely because the machine is busy.
_SECONDS = 0.08
# One long gap between checks may be only a template's first compilation, which is no reason to move.
_LONGEST_GAP = 0.03
_CROWD = 5
_ROWS = 5_000
_CELLS = 60_000
_WEIGHTS = 5_000
_BYTES = 1024 * 1024


class TooHeavy(BaseException):
    """Like a cancellation, this is no error, and `except Exception` must not swallow it."""


@dataclass
class _Trial:
    crowd: Callable[[], int]
    checked_at: float | None = None
    spent: float = 0.0
    settled: bool = False


_trial: ContextVar[_Trial | None] = ContextVar("trial", default=None)


@contextmanager
def on_trial(crowd: Callable[[], int] = lambda: 1) -> Iterator[None]:
    """`crowd` tells how many requests share the worker at the moment."""
    token = _trial.set(_Trial(crowd))
    try:
        yield
    finally:
        _trial.reset(token)


def check() -> None:
    """Call this in any loop that may go on for long."""
    if trial := _trial.get():
        before, trial.checked_at = trial.checked_at, thread_time()
        if before is not None:
            trial.spent += min(abs(trial.checked_at - before), _LONGEST_GAP)
        if trial.spent > _SECONDS:
            heavy()


def expect(*, rows: int = 0, cells: int = 0, weights: int = 0, stored_bytes: int = 0) -> None:
    """Call this before working on something whose size the user chose."""
    if rows > _ROWS or cells > _CELLS or weights > _WEIGHTS or stored_bytes > _BYTES:
        heavy()


def heavy() -> None:
    """Call this before work that is always slow, or whose cost cannot be told in advance."""
    if (trial := _trial.get()) and not trial.settled:
        raise TooHeavy


def settle() -> None:
    """Something was stored, so the request must not be begun again."""
    if trial := _trial.get():
        trial.settled = True


def fair_share(seconds: float) -> float:
    """A frame's slice of training time, which shrinks as more requests wait so that all are slowed evenly."""
    trial = _trial.get()
    return seconds / max(trial.crowd(), 1) if trial and seconds <= _SECONDS else seconds


def is_crowded() -> bool:
    """Whether enough requests are waiting in this worker that each should be made cheaper."""
    trial = _trial.get()
    return trial is not None and trial.crowd() >= _CROWD
