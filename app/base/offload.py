"""The only calls that may abandon a request, so that it is begun again somewhere better.

A request starts in the worker that everyone shares. If it turns out to be heavy before it has stored anything, it is
begun again in a background process. If its answer is the same for all who ask, it waits for the first of them instead.
Each `restart_` function does that by raising an exception, which `serving/dispatch.py` catches. Where nothing is there
to catch it (in a test, in a server with no pool) they do nothing.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from app.base.deadlines import processor_seconds

# Processor time, so that a request does not look heavy merely because the machine is busy.
_LIGHT_SECONDS, _LIGHT_AT_A_STRETCH = 0.08, 0.05
# One long gap between a loop's turns may be only a template's first compilation, which is no reason to move.
_LONGEST_GAP = 0.03


class Question(NamedTuple):
    kind: str  # Such as "diagnosis". No one kind may take every background process.
    digest: str
    is_heavy: bool


class TooHeavy(BaseException):
    """Like a cancellation, this is no error, and `except Exception` must not swallow it."""


class Shareable(BaseException):
    """The attempt has found its question, and someone else may have the answer."""


@dataclass
class Attempt:
    """One try at a request: what it may do, and what it came to."""

    may_move: bool = False
    may_share: bool = False
    question: Question | None = None
    is_cut_short: bool = False
    timed_at: float | None = None
    seconds: float = 0.0


_attempt: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


@contextmanager
def making(attempt: Attempt) -> Iterator[None]:
    token = _attempt.set(attempt)
    try:
        yield
    finally:
        _attempt.reset(token)


def restart_if_slow() -> None:
    """Call this between the turns of a loop that may go on for long."""
    if (attempt := _attempt.get()) and attempt.may_move:
        before, attempt.timed_at = attempt.timed_at, processor_seconds()
        if before is not None:
            attempt.seconds += min(abs(attempt.timed_at - before), _LONGEST_GAP)
        if attempt.seconds > _LIGHT_SECONDS:
            raise TooHeavy


def count_afresh() -> None:
    """Call this after a turn of work that keeps to a time limit of its own, so that its turns do not add up."""
    if attempt := _attempt.get():
        attempt.timed_at, attempt.seconds = None, 0.0


def restart_if_costly(seconds: float) -> None:
    """Call this with an estimate, before work that cannot be interrupted."""
    if seconds > _LIGHT_AT_A_STRETCH:
        restart_in_background()


def restart_if_large(*, rows: int = 0, cells: int = 0, stored_bytes: int = 0) -> None:
    """The same for the usual work: making rows, writing cells as text, and loading a run's parts."""
    restart_if_costly(5e-6 * rows + 1e-6 * cells + 2.5e-8 * stored_bytes)


def restart_in_background() -> None:
    """Call this before work that is known to be heavy."""
    if (attempt := _attempt.get()) and attempt.may_move:
        raise TooHeavy


def restart_to_share(kind: str, *facts: object, is_heavy: bool = False) -> None:
    """Everyone with the same facts gets the very same reply, so it must be made from those facts and nothing else.

    They are hashed by their `repr`. Call this once the caller is known to have the right to see them all.
    """
    if attempt := _attempt.get():
        attempt.question = Question(kind, hashlib.sha256(repr(facts).encode()).hexdigest(), is_heavy)
        if attempt.may_share:
            raise Shareable
        if is_heavy:
            restart_in_background()


def note_cut_short() -> None:
    """Time ran out, so this answer will do for those who are waiting, but the next to ask may get a better one."""
    if attempt := _attempt.get():
        attempt.is_cut_short = True


def forbid_restart() -> None:
    """Something was stored or sent, so the request must finish where it is."""
    if attempt := _attempt.get():
        attempt.may_move = attempt.may_share = False
