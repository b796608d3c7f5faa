"""The queue for background processes. Whoever is told to come back keeps their place in it."""

import asyncio
from bisect import insort
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple, Self

from starlette.datastructures import Headers

from app.base.errors import Refusal

_MOST_WAITING = 400
# How long one request is held in the queue. A program has nothing to show meanwhile, and may not try again.
_PROGRAM_SECONDS, _NAVIGATION_SECONDS = 45.0, 8.0
# A page's script shows its place and asks again. But it should seldom have to send a large body twice.
_FIRST_SECONDS, _LATER_SECONDS, _UPLOAD_SECONDS = 1.0, 3.0, 25.0
_LONGEST_CLAIM_SECONDS = 600


class Busy(Refusal):
    """Nothing was begun, so any request may be sent again."""

    def __init__(self, ahead: int = 0, retry_after: int = 1) -> None:
        super().__init__("server", "It is busy with other work. Try again in a moment.", 503)
        self.headers = {"X-Ahead": str(ahead), "Retry-After": str(retry_after)}


class Patience(NamedTuple):
    since: float
    until: float
    retry_after: int = 1

    @classmethod
    def of(cls, headers: Headers, is_an_upload: bool) -> Self:
        now, claim = monotonic(), headers.get("x-waited", "")
        if not (claim.isdecimal() and len(claim) < 10):
            is_navigation = "text/html" in headers.get("accept", "")
            return cls(now, now + (_NAVIGATION_SECONDS if is_navigation else _PROGRAM_SECONDS))
        waited = min(int(claim) / 1000, _LONGEST_CLAIM_SECONDS)
        seconds = _UPLOAD_SECONDS if is_an_upload else _LATER_SECONDS if waited else _FIRST_SECONDS
        return cls(now - waited, now + seconds, retry_after=0)


@dataclass(eq=False)
class _Waiter:
    kind: str | None
    since: float
    called: asyncio.Event = field(default_factory=asyncio.Event)


class Turns:
    """A free process goes to the kind of work that has fewest, so that a room's replays hold up nobody's Play."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._waiting: list[_Waiter] = []  # The longest first.
        self._working = Counter[str | None]()

    @asynccontextmanager
    async def turn(self, kind: str | None, patience: Patience) -> AsyncIterator[None]:
        """Work of no named kind may take every process. Any other leaves one free."""
        if len(self._waiting) >= _MOST_WAITING:
            raise Busy(len(self._waiting))
        waiter = _Waiter(kind, patience.since)
        insort(self._waiting, waiter, key=lambda one: one.since)
        self._call_the_next()
        try:
            await self._wait(waiter, patience)
            yield
        finally:
            if waiter.called.is_set():
                self._working[kind] -= 1
                self._call_the_next()
            else:
                self._waiting.remove(waiter)

    async def _wait(self, waiter: _Waiter, patience: Patience) -> None:
        try:
            await asyncio.wait_for(waiter.called.wait(), patience.until - monotonic())
        except TimeoutError:
            if not waiter.called.is_set():
                ahead = sum(other.kind == waiter.kind for other in self._waiting[: self._waiting.index(waiter)])
                raise Busy(ahead + self._working[waiter.kind], patience.retry_after) from None

    def _call_the_next(self) -> None:
        most = max(self._slots - 1, 1)
        while self._working.total() < self._slots:
            allowed = (one for one in self._waiting if one.kind is None or self._working[one.kind] < most)
            if not (chosen := min(allowed, key=lambda one: self._working[one.kind], default=None)):
                return
            self._waiting.remove(chosen)
            self._working[chosen.kind] += 1
            chosen.called.set()
