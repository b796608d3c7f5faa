"""Reading a request, and delivering its reply, within limits on time and memory.

Nothing is rationed by address, because a whole class shares one.
"""

import asyncio
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from app.base import crowding
from app.base.errors import Refusal
from app.base.limits import MAX_ANSWERS, MAX_ANSWERS_BYTES, MAX_BODY_BYTES, MAX_DOCUMENT_BYTES
from app.serving.answers import SharedAnswers
from app.serving.dispatch import LIGHT_BODY_BYTES, Dispatch
from app.serving.exchange import WholeReply, WholeRequest, size_of
from app.serving.pool import Pool
from app.serving.turns import Busy

_MOST_HELD_BYTES = MAX_DOCUMENT_BYTES + 40 * 2**20
_TRANSFER_SECONDS = 120
_MOST_WAITING = 400
_TAKING_DOCUMENTS = ("/api/v1/runs/import", "/importing/open", "/work/opened")


def _body_limit(path: str) -> int:
    if path.endswith("/answers"):
        return MAX_ANSWERS_BYTES
    return MAX_DOCUMENT_BYTES if path.endswith(_TAKING_DOCUMENTS) else MAX_BODY_BYTES


def with_body_limit(app: ASGIApp) -> ASGIApp:
    """Not FastAPI's `max_body_size`, which puts it outside every handler, where its refusal would be plain text."""
    return lambda scope, *channel: RequestBodyLimitMiddleware(app, _body_limit(scope.get("path", "")))(scope, *channel)


class Admission:
    def __init__(self, app: ASGIApp, pool: Pool | None) -> None:
        """Without a pool, every request is served here."""
        self._app, self._pool = app, pool
        self._answers, self._held_bytes = SharedAnswers(), 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body: list[bytes] = []
        try:
            with suppress(ClientDisconnect):
                request = Request(scope, receive)
                await self._read(request, body)
                await self._serve(request, body, send)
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
                    if size > LIGHT_BODY_BYTES and self._held_bytes + len(chunk) > _MOST_HELD_BYTES:
                        raise Busy
                    body.append(chunk)
                    self._held_bytes += len(chunk)
        except TimeoutError:
            raise Refusal("body", f"It did not arrive within {_TRANSFER_SECONDS} s.", 408) from None
        except HTTPException:  # From Starlette's limit on a body's size.
            limit = _body_limit(request.scope["path"])
            why = f", which is room for the limit of {MAX_ANSWERS:,} answers" * (limit == MAX_ANSWERS_BYTES)
            raise Refusal("body", f"It is larger than the limit of {limit // 2**20} MB{why}.", 413) from None

    async def _serve(self, request: Request, body: list[bytes], send: Send) -> None:
        if self._pool is None:
            return await self._app(request.scope, WholeRequest.of(request.scope, body).receiver(request.receive), send)
        if len(crowding.requests) >= _MOST_WAITING and not request.scope["path"].endswith("/healthz"):
            raise Busy(len(crowding.requests))
        has_room = self._held_bytes <= _MOST_HELD_BYTES
        if reply := await Dispatch(self._app, self._pool, self._answers, request, body, has_room).answer(send):
            await self._deliver(reply, send)
        return None

    async def _deliver(self, reply: WholeReply, send: Send) -> None:
        """A large reply stays in memory for as long as its client takes to read it."""
        size = size_of(reply)
        self._held_bytes += size
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_TRANSFER_SECONDS):
                    for message in reply:
                        await send(dict(message))  # Others may get the same one, and headers are added to it.
        finally:
            self._held_bytes -= size
