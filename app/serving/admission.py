"""Where a request is served: here, in a background process, or not just now.

Nothing is rationed by address, because a whole class shares one.
"""

import asyncio
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.base import crowding, offload
from app.base.errors import Refusal
from app.base.limits import MAX_BODY_BYTES, MAX_DOCUMENT_BYTES
from app.serving.exchange import WholeReply, WholeRequest
from app.serving.pool import Pool, busy

# Parsing this much JSON takes a few milliseconds, all of them in the event loop.
_LIGHT_BODY_BYTES = 64 * 1024
_MOST_HELD_BYTES = MAX_DOCUMENT_BYTES + 40 * 2**20
_TRANSFER_SECONDS = 120
_MOST_WAITING = 400
_TAKING_DOCUMENTS = ("/api/v1/runs/import", "/importing/open")


def _body_limit(path: str) -> int:
    return MAX_DOCUMENT_BYTES if path.endswith(_TAKING_DOCUMENTS) else MAX_BODY_BYTES


def with_body_limit(app: ASGIApp) -> ASGIApp:
    """Not FastAPI's `max_body_size`, which puts it outside every handler, where its refusal would be plain text."""
    return lambda scope, *channel: RequestBodyLimitMiddleware(app, _body_limit(scope.get("path", "")))(scope, *channel)


class Admission:
    def __init__(self, app: ASGIApp, pool: Pool | None) -> None:
        """Without a pool, every request is served here."""
        self._app, self._pool = app, pool
        self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body: list[bytes] = []
        try:
            with suppress(ClientDisconnect):
                await self._read(Request(scope, receive), body)
                await self._serve(WholeRequest.of(scope, body), scope, receive, send)
        except asyncio.CancelledError:  # uvicorn has waited long enough to stop, and would answer 500.
            raise Refusal("server", "It is stopping. Try again in a moment.", 503) from None
        finally:
            self._held_bytes -= sum(map(len, body))
        return None

    async def _read(self, request: Request, body: list[bytes]) -> None:
        size = 0
        try:
            async with asyncio.timeout(_TRANSFER_SECONDS):
                async for chunk in request.stream():
                    size += len(chunk)
                    if size > _LIGHT_BODY_BYTES and self._held_bytes + len(chunk) > _MOST_HELD_BYTES:
                        raise busy()
                    body.append(chunk)
                    self._held_bytes += len(chunk)
        except TimeoutError:
            raise Refusal("body", f"It did not arrive within {_TRANSFER_SECONDS} s.", 408) from None
        except HTTPException:  # From Starlette's limit on a body's size.
            megabytes = _body_limit(request.scope["path"]) // 2**20
            raise Refusal("body", f"It is larger than the limit of {megabytes} MB.", 413) from None

    async def _serve(self, request: WholeRequest, scope: Scope, receive: Receive, send: Send) -> None:
        if self._pool is None:
            return await self._app(scope, request.receiver(receive), send)
        if len(crowding.requests) >= _MOST_WAITING and not scope["path"].endswith("/healthz"):
            raise busy()
        if _is_short_text(request.body):
            with suppress(offload.TooHeavy):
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
        async def send_for_good(message: Message) -> None:
            # From here on it waits only for its client, and a slow one must not count against the rest.
            crowding.requests.discard(receive)
            offload.forbid_restart()
            await send(message)

        crowding.requests.add(receive)
        try:
            with offload.if_heavy():
                await self._app(scope, receive, send_for_good)
        finally:
            crowding.requests.discard(receive)


def _is_short_text(body: list[bytes]) -> bool:
    """A short file that is not text can be a workbook that unpacks to millions of cells."""
    return sum(map(len, body)) <= _LIGHT_BODY_BYTES and not any(b"\0" in chunk for chunk in body)
