"""A background process: the whole application, at low priority, serving requests that come down a pipe."""

import asyncio
import gc
import logging
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, BinaryIO, NoReturn

from starlette.types import ASGIApp

from app.base import crowding, offload
from app.base.limits import MAX_WORK_SECONDS
from app.lessons.library import Library
from app.main import create_app
from app.serving.application import Application
from app.serving.exchange import Job, Outcome, keeping_in
from app.serving.process import NICENESS, OUT_OF_MEMORY
from app.settings import ServerSettings
from app.storage.database import Unusable

# Work stops itself at its deadline. These are for whatever fails to.
_PROCESSOR_SECONDS = 2 * MAX_WORK_SECONDS
_MEMORY_BYTES = 1536 * 1024 * 1024

MakeApp = Callable[[ServerSettings], Application]


def main() -> NoReturn:
    """For a process that was started afresh."""
    if sys.platform != "win32":
        os.nice(NICENESS)  # Only after the imports, which on a busy machine would keep the first request waiting.
    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _run(sys.stdin.buffer, outcomes, create_app)


def serve(channel: socket.socket) -> NoReturn:
    """For one that was forked."""
    _run(channel.makefile("rb"), channel.makefile("wb"), lambda settings: _nurserys_app())


@cache
def _nurserys_app() -> Application:
    """With its worker's settings, which are in the environment. It opens no database until it is started."""
    return create_app()


def warming() -> Iterator[None]:
    """What a start leaves for later, in short steps, so that every process that is forked afterwards has it."""
    app = _nurserys_app()
    while app.take_in_a_feature():
        yield
        app.prepare_routes()
        yield
    Library().warm_up()
    gc.freeze()


def _run(jobs: BinaryIO, outcomes: BinaryIO, make_app: MakeApp) -> NoReturn:
    _set_limits()
    # A large table is a hundred thousand lists, none of them garbage, and the usual threshold has them searched often.
    gc.set_threshold(200_000)
    try:
        asyncio.run(_serve(jobs, outcomes, make_app))
    except Unusable as error:
        logging.warning("The database failed: %s", error)
    except BaseException:
        logging.exception("A background process failed.")
    # An orderly exit would abort on the thread that is reading the pipe, which would look like a lack of memory.
    os._exit(1)


def _set_limits() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the worker, which then ends this process.
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already, or this system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


async def _serve(jobs: BinaryIO, outcomes: BinaryIO, make_app: MakeApp) -> None:
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[jobs, inbox], daemon=True).start()
    app = make_app(inbox.get())
    async with app.router.lifespan_context(app):
        while True:
            job = inbox.get()
            with _limited_time():
                outcome = await _answer(app, job)
            pickle.dump(outcome, outcomes)
            outcomes.flush()
            del job, outcome


def _listen(jobs: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """The pipe closes when the worker dies, however it dies. Then nobody is waiting for this work."""
    try:
        while True:
            inbox.put(pickle.load(jobs))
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


async def _answer(app: ASGIApp, job: Job) -> Outcome:
    outcome = Outcome([], job.attempt)
    crowding.requests = set(range(job.crowd))
    try:
        with offload.making(job.attempt), suppress(offload.Shareable):
            await app(job.request.scope, job.request.receiver(), keeping_in(outcome.reply))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception:
        logging.exception("A request failed in a background process.")  # Its 500 is in the reply already.
    return outcome


if __name__ == "__main__":
    main()
