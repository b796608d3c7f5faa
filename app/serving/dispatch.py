"""Who answers a request: this worker, a background process, or another request that asked the same thing first."""

from contextlib import AsyncExitStack, suppress
from functools import partial
from time import monotonic

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Send

from app.base import crowding, offload
from app.http.lanes import reading_lane
from app.serving.answers import Asked, SharedAnswers
from app.serving.exchange import Job, Outcome, WholeReply, WholeRequest, keeping_in
from app.serving.pool import Pool
from app.serving.turns import Busy, Patience

# Parsing this much JSON takes a few milliseconds, all of them in the event loop.
LIGHT_BODY_BYTES = 64 * 1024


class Dispatch:
    """One request's way. Each attempt begins from the start, which is safe because none has stored anything."""

    def __init__(
        self, app: ASGIApp, pool: Pool, answers: SharedAnswers, incoming: Request, body: list[bytes], has_room: bool
    ) -> None:
        self._app, self._pool, self._answers, self._has_room = app, pool, answers, has_room
        self._incoming, self._request = incoming, WholeRequest.of(incoming.scope, body)
        self._is_light = _is_short_text(body)
        self._patience = Patience.of(incoming.headers, is_an_upload=not self._is_light)

    async def answer(self, send: Send) -> WholeReply:
        """What is left to deliver. A light request sends its own reply as it goes."""
        while True:
            reply, attempt = await self._first_attempt(send)
            if reply or not attempt.question or not attempt.may_share:
                return reply
            asked = Asked(attempt.question, "gzip" in self._incoming.headers.get("accept-encoding", ""))
            shared = await self._answers.reply_to(asked, partial(self._work_out, attempt.question))
            if isinstance(shared, list):
                return shared
            if shared and monotonic() > self._patience.until:
                raise Busy(int(shared.headers["X-Ahead"]), self._patience.retry_after)

    async def _first_attempt(self, send: Send) -> Outcome:
        if self._is_light:
            attempt = offload.Attempt(may_move=True, may_share=True)
            with suppress(offload.TooHeavy):
                with suppress(offload.Shareable):
                    await self._try_here(attempt, send)
                return Outcome([], attempt)
            self._is_light = False
        return await self._try_in_background(None, offload.Attempt(may_share=True))

    async def _work_out(self, question: offload.Question) -> Outcome:
        if self._is_light and not question.is_heavy:
            outcome = Outcome([], offload.Attempt(may_move=True))
            with suppress(offload.TooHeavy):
                await self._try_here(outcome.attempt, keeping_in(outcome.reply))
                return outcome
        return await self._try_in_background(question.kind, offload.Attempt())

    async def _try_here(self, attempt: offload.Attempt, send: Send) -> None:
        async def send_for_good(message: Message) -> None:
            # From here on it waits only for its client, and a slow one must not count against the rest.
            await in_hand.aclose()
            offload.forbid_restart()
            await send(message)

        scope = dict(self._incoming.scope)  # Routing writes to it.
        async with AsyncExitStack() as in_hand:
            crowding.requests.add(self)
            in_hand.callback(crowding.requests.discard, self)
            if scope["method"] == "GET" and not scope["path"].endswith("/healthz"):
                await in_hand.enter_async_context(reading_lane())
            with offload.making(attempt):
                await self._app(scope, self._request.receiver(self._incoming.receive), send_for_good)

    async def _try_in_background(self, kind: str | None, attempt: offload.Attempt) -> Outcome:
        if not self._has_room:
            raise Busy
        job = Job(self._request, attempt, crowd=len(crowding.requests) + self._pool.load + 1)
        return await self._pool.answer(job, kind, self._patience, self._incoming.is_disconnected)


def _is_short_text(body: list[bytes]) -> bool:
    """A short file that is not text can be a workbook that unpacks to millions of cells."""
    return sum(map(len, body)) <= LIGHT_BODY_BYTES and not any(b"\0" in chunk for chunk in body)
