"""A few background processes, each serving one heavy request at a time. They start on demand and end when idle.

No library's pool fits. `ProcessPoolExecutor` fails every request when one process dies, and cannot say which limit it
met. Pebble keeps all its processes in memory, and stops working when the kernel kills an idle one.
"""

import asyncio
import logging
import pickle
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext, suppress

from starlette.requests import ClientDisconnect

from app.base.errors import Refusal
from app.serving.exchange import WholeReply, WholeRequest
from app.settings import ServerSettings

OUT_OF_MEMORY = 86  # An exit status.

_SIZE = 3
_MOST_WAITING = 64
_WAITING_SECONDS = 15.0
# By the clock. A process also limits its own processor time, which does not depend on how busy the machine is.
_ANSWER_SECONDS = 45.0
_IDLE_SECONDS = 600.0

_log = logging.getLogger(__name__)


def busy() -> Refusal:
    return Refusal("server", "It is busy with other work. Try again in a moment.", 503)


class _Process:
    def __init__(self, settings: ServerSettings) -> None:
        # -P, so that a folder named app in the working directory is not taken for this package.
        command = [sys.executable, "-P", "-m", "app.processes.background"]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.retirement: asyncio.TimerHandle | None = None
        self._send(settings)

    def _send(self, value: object) -> None:
        assert self._child.stdin
        pickle.dump(value, self._child.stdin)
        self._child.stdin.flush()

    def answer(self, request: WholeRequest) -> WholeReply:
        assert self._child.stdout
        try:
            self._send(request)
            reply: WholeReply = pickle.load(self._child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise _cause_of_death(self._child.wait()) from None
        return reply

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        self._child.kill()

    def end(self) -> None:
        with suppress(OSError), self._child:
            self.kill()


def _cause_of_death(status: int) -> Refusal:
    _log.warning("A background process ended with status %d.", status)
    # Libraries written in Rust abort when they cannot have memory.
    if status in (OUT_OF_MEMORY, -signal.SIGABRT):
        return Refusal("request", "It needs more memory than one request may have. Make it smaller.", 413)
    if sys.platform != "win32" and status == -signal.SIGPROF:
        return Refusal("request", "It needs more time than one request may have. Make it smaller.", 413)
    return Refusal("server", "The work was interrupted. Try again.", 503)


class _Queue:
    def __init__(self, slots: int) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._waiting = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise busy()
        self._waiting += 1
        try:
            async with asyncio.timeout(_WAITING_SECONDS):
                await self._slots.acquire()
        except TimeoutError:
            raise busy() from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._slots.release()


class Pool:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._queue, self._diagnoses = _Queue(_SIZE), _Queue(1)
        self._idle: list[_Process] = []
        self._working: set[_Process] = set()
        # Threads of its own, to wait on pipes without taking any from ordinary requests.
        self._threads = ThreadPoolExecutor(2 * _SIZE)

    async def answer(self, request: WholeRequest, has_left: Callable[[], Awaitable[bool]]) -> WholeReply:
        # Pages ask for diagnoses unbidden, so all of those share one process, and the rest stay free for Play.
        is_a_diagnosis = request.scope["path"].endswith("/diagnosis")
        async with self._diagnoses.turn() if is_a_diagnosis else nullcontext(), self._queue.turn():
            if await has_left():
                raise ClientDisconnect
            return await self._answer_with(self._take(), request)

    def _take(self) -> _Process:
        """The one used last, whose caches are warmest, so that the others can retire."""
        while self._idle:
            process = self._idle.pop()
            if process.retirement:
                process.retirement.cancel()
            if process.is_alive():
                return process
            process.end()
        try:
            return _Process(self._settings)
        except OSError as error:
            _log.warning("A background process could not be started: %s", error)
            raise busy() from None

    async def _answer_with(self, process: _Process, request: WholeRequest) -> WholeReply:
        loop = asyncio.get_running_loop()
        self._working.add(process)
        overdue = loop.call_later(_ANSWER_SECONDS, process.kill)
        try:
            reply = await loop.run_in_executor(self._threads, process.answer, request)
        except BaseException:
            process.end()
            raise
        finally:
            overdue.cancel()
            self._working.discard(process)
        process.retirement = loop.call_later(_IDLE_SECONDS, self._retire, process)
        self._idle.append(process)
        return reply

    def _retire(self, process: _Process) -> None:
        self._idle.remove(process)
        self._threads.submit(process.end)

    def close(self) -> None:
        for process in [*self._idle, *self._working]:
            if process.retirement:
                process.retirement.cancel()
            process.end()
        self._threads.shutdown()
