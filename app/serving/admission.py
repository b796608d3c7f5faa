"""Where a request is served: here, in a background process, or not just now.

Nothing is rationed by address, because a whole class shares one.
"""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import effort
from app.errors import Refusal
from app.limits import MAX_BODY_BYTES
from app.serving.exchange import WholeReply, WholeRequest
from app.serving.pool import Pool, busy

# Parsing this much JSON takes a few milliseconds, all of them in the event loop.
_LIGHT_BODY_BYTES = 64 * 1024
_MOST_HELD_BYTES = 6 * MAX_BODY_BYTES
_TRANSFER_SECONDS = 120
_MOST_WAITING = 400
# A small file can be a workbook that unpacks to millions of cells.
_ALWAYS_HEAVY = re.compile(r"/api/v1/tables$")


class Admission:
    def __init__(self, app: ASGIApp, pool: Pool | None) -> None:
        """Without a pool, every request is served here."""
        self._app, self._pool = app, pool
        self._held_bytes = 0
        self._crowd = 0  # Requests that are being worked on here, or waiting for a thread.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            with self._holding() as body, suppress(ClientDisconnect):
                await self._read(Request(scope, receive), body)
                await self._serve(WholeRequest.of(scope, body), scope, receive, send)
        except Refusal as refusal:
            response = await scope["app"].exception_handlers[Refusal](Request(scope), refusal)
            await response(scope, receive, send)
        return None

    @contextmanager
    def _holding(self) -> Iterator[list[bytes]]:
        body: list[bytes] = []
        try:
            yield body
        finally:
            self._held_bytes -= sum(map(len, body))

    async def _read(self, request: Request, body: list[bytes]) -> None:
        size, announced = 0, _announced_size(request.headers)
        _within_the_limit(announced)
        try:
            async with asyncio.timeout(_TRANSFER_SECONDS):
                async for chunk in request.stream():
                    size += len(chunk)
                    _within_the_limit(size)
                    if size > _LIGHT_BODY_BYTES and self._held_bytes + len(chunk) > _MOST_HELD_BYTES:
                        raise busy()
                    body.append(chunk)
                    self._held_bytes += len(chunk)
        except TimeoutError:
            raise Refusal("body", f"It did not arrive within {_TRANSFER_SECONDS} s.", 408) from None

    async def _serve(self, request: WholeRequest, scope: Scope, receive: Receive, send: Send) -> None:
        if self._pool is None:
            return await self._app(scope, request.receiver(receive), send)
        if self._crowd >= _MOST_WAITING and not scope["path"].endswith("/healthz"):
            raise busy()
        if sum(map(len, request.body)) <= _LIGHT_BODY_BYTES and not _ALWAYS_HEAVY.search(scope["path"]):
            with suppress(effort.TooHeavy):
                return await self._try_here(scope, request.receiver(receive), send)
        if self._held_bytes > _MOST_HELD_BYTES:
            raise busy()
        return await self._deliver(await self._pool.answer(request, Request(scope, receive).is_disconnected), send)

    async def _deliver(self, reply: WholeReply, send: Send) -> None:
        """A large reply stays in memory for as long as its client takes to read it."""
        size = sum(len(message.get("body", b"")) for message in reply)
        self._held_bytes += size
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_TRANSFER_SECONDS):
                    for message in reply:
                        await send(message)
        finally:
            self._held_bytes -= size

    async def _try_here(self, scope: Scope, receive: Receive, send: Send) -> None:
        waiting = 1
        self._crowd += 1

        def leave() -> None:
            nonlocal waiting
            self._crowd, waiting = self._crowd - waiting, 0

        async def send_for_good(message: Message) -> None:
            # From here on it waits only for its client, and a slow one must not count against the rest.
            leave()
            effort.settle()
            await send(message)

        try:
            with effort.on_trial(lambda: self._crowd):
                await self._app(scope, receive, send_for_good)
        finally:
            leave()


def _announced_size(headers: Headers) -> int:
    length = headers.get("content-length", "")
    return int(length) if length.isdecimal() else 0


def _within_the_limit(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal("body", f"It is larger than the limit of {MAX_BODY_BYTES // 2**20} MB.", 413)
