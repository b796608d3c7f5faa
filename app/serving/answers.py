"""Runs are deterministic, and a class asks the same question. So one request works it out, and all get its reply.

A question is a hash of contents that the asker has been found free to see (`offload.restart_to_share`). So the reply
can tell them nothing that they could not have worked out for themselves.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from cachetools import TTLCache

from app.base import crowding
from app.base.errors import Refusal
from app.base.offload import Question
from app.serving.exchange import Outcome, WholeReply, size_of
from app.serving.turns import Busy

_MOST_BYTES = 64 * 2**20
_LARGEST_KEPT = _MOST_BYTES // 8
_KEPT_SECONDS = 600
_BYTES_FOR_AN_ENTRY = 2000  # So that many small replies cannot outgrow the limit.


class Asked(NamedTuple):
    question: Question
    accepts_gzip: bool


class SharedAnswers:
    def __init__(self) -> None:
        self._kept: TTLCache[Asked, WholeReply] = TTLCache(
            _MOST_BYTES, _KEPT_SECONDS, getsizeof=lambda reply: size_of(reply) + _BYTES_FOR_AN_ENTRY
        )
        self._under_way: dict[Asked, asyncio.Future[WholeReply | Refusal | None]] = {}

    async def reply_to(self, asked: Asked, work_out: Callable[[], Awaitable[Outcome]]) -> WholeReply | Busy | None:
        """If another request was working on it and brought no answer, this gives None, or that one's `Busy`."""
        if reply := self._kept.get(asked):
            return reply
        if asked not in self._under_way:
            return await self._lead(asked, work_out)
        crowding.sharers.add(work_out)
        try:
            shared = await asyncio.shield(self._under_way[asked])
        finally:
            crowding.sharers.discard(work_out)
        # Work that killed one process would kill the next.
        if isinstance(shared, Refusal) and not isinstance(shared, Busy):
            raise Refusal(shared.field, shared.cause, shared.status)
        return shared

    async def _lead(self, asked: Asked, work_out: Callable[[], Awaitable[Outcome]]) -> WholeReply:
        promise = self._under_way[asked] = asyncio.get_running_loop().create_future()
        shared: WholeReply | Refusal | None = None
        try:
            reply, attempt = await work_out()
            # Its run may have changed meanwhile. Then the reply answers another question, and is not for these others.
            if attempt.question and reply[0]["status"] < 300:
                shared = reply if attempt.question == asked.question else None
                if not attempt.is_cut_short and size_of(reply) <= _LARGEST_KEPT:
                    self._kept[asked._replace(question=attempt.question)] = reply
        except Refusal as refusal:
            shared = refusal
            raise
        finally:
            del self._under_way[asked]
            promise.set_result(shared)
        return reply
