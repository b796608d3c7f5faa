"""A whole request and a whole reply, as values that can be begun again or sent to another process."""

import asyncio
from typing import Any, NamedTuple

from starlette.types import Message, Receive, Scope, Send

from app.base import offload

_CHUNK_BYTES = 256 * 1024
_PLAIN_KEYS = ("type", "asgi", "http_version", "method", "scheme", "server", "root_path", "path", "query_string")


class WholeRequest(NamedTuple):
    scope: dict[str, Any]
    body: list[bytes]  # In the chunks that it came in: joining 25 MB would hold up the event loop.

    @classmethod
    def of(cls, scope: Scope, body: list[bytes]) -> "WholeRequest":
        """Before routing, which writes to the scope."""
        return cls({key: scope.get(key) for key in _PLAIN_KEYS} | {"headers": list(scope["headers"])}, body)

    def receiver(self, afterwards: Receive | None = None) -> Receive:
        unread = True

        async def receive() -> Message:
            nonlocal unread
            if unread:
                unread = False
                return {"type": "http.request", "body": b"".join(self.body)}
            return await (afterwards() if afterwards else asyncio.Future[Message]())

        return receive


WholeReply = list[Message]


class Job(NamedTuple):
    request: WholeRequest
    attempt: offload.Attempt
    crowd: int  # How many requests its worker had in hand.


class Outcome(NamedTuple):
    reply: WholeReply  # Empty if the attempt stopped at its question.
    attempt: offload.Attempt


def size_of(reply: WholeReply) -> int:
    return sum(len(message.get("body", b"")) for message in reply)


def keeping_in(reply: WholeReply) -> Send:
    async def keep(message: Message) -> None:
        """In chunks, so that the worker never stops to copy a large reply at once."""
        body = memoryview(message.get("body", b""))
        while len(body) > _CHUNK_BYTES:
            reply.append({"type": message["type"], "body": bytes(body[:_CHUNK_BYTES]), "more_body": True})
            body = body[_CHUNK_BYTES:]
        reply.append({**message, "body": bytes(body)})

    return keep
