"""A background process: the whole application, at low priority, serving requests that come down a pipe."""

import asyncio
import logging
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from starlette.types import ASGIApp, Message

from app.base.limits import MAX_WORK_SECONDS
from app.main import create_app
from app.serving.exchange import WholeReply, WholeRequest
from app.serving.pool import OUT_OF_MEMORY
from app.storage.database import Unusable

# Work stops itself at its deadline. These are for whatever fails to.
_PROCESSOR_SECONDS = 2 * MAX_WORK_SECONDS
_MEMORY_BYTES = 1536 * 1024 * 1024
_CHUNK_BYTES = 256 * 1024


def main() -> None:
    _keep_out_of_the_way()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        asyncio.run(_serve(replies))
    except Unusable as error:
        logging.warning("The database failed: %s", error)
    except BaseException:
        logging.exception("A background process failed.")
    # An orderly exit would abort on the thread that is reading the pipe, which would look like a lack of memory.
    os._exit(1)


def _keep_out_of_the_way() -> None:
    """Only after the imports: at low priority on a busy machine they would keep the first request waiting."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the worker, which then ends this process.
    if sys.platform != "win32":
        import resource

        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already, or this system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


async def _serve(replies: BinaryIO) -> None:
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    app = create_app(inbox.get())
    async with app.router.lifespan_context(app):
        while True:
            request = inbox.get()
            with _limited_time():
                reply = await _answer(app, request)
            pickle.dump(reply, replies)
            replies.flush()
            del request, reply


def _listen(inbox: SimpleQueue[Any]) -> None:
    """The pipe closes when the worker dies, however it dies. Then nobody is waiting for this work."""
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


@contextmanager
def _limited_time() -> Iterator[None]:
    """SIGPROF ends a process even in the middle of a library's call."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, _PROCESSOR_SECONDS)
    yield
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 0)


async def _answer(app: ASGIApp, request: WholeRequest) -> WholeReply:
    reply: WholeReply = []

    async def keep(message: Message) -> None:
        """In chunks, so that the worker never stops to copy a large reply at once."""
        body = memoryview(message.get("body", b""))
        while len(body) > _CHUNK_BYTES:
            reply.append({"type": message["type"], "body": bytes(body[:_CHUNK_BYTES]), "more_body": True})
            body = body[_CHUNK_BYTES:]
        reply.append({**message, "body": bytes(body)})

    try:
        await app(request.scope, request.receiver(), keep)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception:
        logging.exception("A request failed in a background process.")  # Its 500 is in the reply already.
    return reply


if __name__ == "__main__":
    main()
