"""Noticing that a request is heavy.

A request starts in the worker that everyone shares. If it turns out to be heavy before it has stored anything, it is
abandoned there and begun again in a background process. The `restart_` functions do that by raising `TooHeavy`, which
`serving/admission.py` catches. Anywhere else (in that process, in a test) they do nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from app.base.deadlines import processor_seconds

# Processor time, so that a request does not look heavy merely because the machine is busy.
_LIGHT_SECONDS = 0.08
# One long gap between a loop's turns may be only a template's first compilation, which is no reason to move.
_LONGEST_GAP = 0.03


class TooHeavy(BaseException):
    """Like a cancellation, this is no error, and `except Exception` must not swallow it."""


@dataclass
class _Attempt:
    timed_at: float | None = None
    seconds: float = 0.0
    can_restart: bool = True


_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


@contextmanager
def if_heavy() -> Iterator[None]:
    """Heavy work within this block raises `TooHeavy`."""
    token = _attempt.set(_Attempt())
    try:
        yield
    finally:
        _attempt.reset(token)


def restart_if_slow() -> None:
    """Call this between the turns of a loop that may go on for long."""
    if (attempt := _attempt.get()) and attempt.can_restart:
        before, attempt.timed_at = attempt.timed_at, processor_seconds()
        if before is not None:
            attempt.seconds += min(abs(attempt.timed_at - before), _LONGEST_GAP)
        if attempt.seconds > _LIGHT_SECONDS:
            raise TooHeavy


def restart_if_large(*, rows: int = 0, cells: int = 0, weights: int = 0, stored_bytes: int = 0) -> None:
    """Call this before work that cannot be interrupted, and whose size the user chose."""
    if rows > 5_000 or cells > 60_000 or weights > 5_000 or stored_bytes > 2**20:
        restart_in_background()


def restart_in_background() -> None:
    """Call this before work that is known to be heavy."""
    if (attempt := _attempt.get()) and attempt.can_restart:
        raise TooHeavy


def forbid_restart() -> None:
    """Something was stored or sent, so the request must finish where it is."""
    if attempt := _attempt.get():
        attempt.can_restart = False
