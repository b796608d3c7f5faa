"""One reply for everyone who follows a run from the same place.

Hundreds of followers ask for a run's frame several times a second. Those who hold the same picture need the same
reply, so for a moment they are given the one that the first of them got. Its owner always gets the present.
"""

import asyncio
import re
from dataclasses import dataclass
from time import monotonic

from cachetools import LRUCache, TTLCache
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from app.base.errors import Refusal
from app.serving.exchange import WholeReply, WholeRequest, keeping_in
from app.storage.access import holds_key

_FRAME = re.compile(r"/runs/([a-z2-7]{20})/frame")
_FRESH_SECONDS = 0.1
# With fewer requests a second than this, there is too little to save to be worth any staleness.
_CROWD = 30


@dataclass
class _Audience:
    stamp: asyncio.Task[tuple[int, str | None]] | None = None  # The latest look at who owns the run.
    second: int = 0
    requests_this_second: int = 0
    requests_last_second: int = 0

    def is_a_crowd_with_one_more(self) -> bool:
        now = int(monotonic())
        if now != self.second:
            self.requests_last_second = self.requests_this_second if now == self.second + 1 else 0
            self.second, self.requests_this_second = now, 0
        self.requests_this_second += 1
        return max(self.requests_this_second, self.requests_last_second) > _CROWD


class SharedFrames:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._audiences: LRUCache[str, _Audience] = LRUCache(1024)
        self._replies: TTLCache[tuple[object, ...], asyncio.Task[WholeReply]] = TTLCache(256, _FRESH_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        frame = is_get and _FRAME.fullmatch(scope["path"].removeprefix(scope.get("root_path", "")))
        if not frame or not await self._is_one_of_a_crowd(scope, frame[1]):
            return await self._app(scope, receive, send)
        headers = [(name, value) for name, value in scope["headers"] if name in (b"if-none-match", b"accept-encoding")]
        question = (frame[1], scope["query_string"], *sorted(headers))
        if not (reply := self._replies.get(question)):
            reply = self._replies[question] = asyncio.create_task(self._ask({**scope, "headers": headers}))
        for message in await asyncio.shield(reply):
            await send(dict(message))
        return None

    async def _is_one_of_a_crowd(self, scope: Scope, run_id: str) -> bool:
        audience = self._audiences.setdefault(run_id, _Audience())
        if not audience.is_a_crowd_with_one_more():
            return False
        # A run can pass to another key, so only those who come while the database is being asked share its answer.
        if audience.stamp is None or audience.stamp.done():
            audience.stamp = asyncio.create_task(run_in_threadpool(scope["app"].state.runs.stamp, run_id))
        try:
            _, key_hash = await asyncio.shield(audience.stamp)
        except Refusal:
            return False
        key = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").partition(" ")[2].strip()
        return not holds_key(key_hash, key)

    async def _ask(self, scope: Scope) -> WholeReply:
        reply: WholeReply = []
        await self._app(scope, WholeRequest(dict(scope), []).receiver(), keeping_in(reply))
        return reply
