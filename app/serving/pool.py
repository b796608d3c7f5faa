"""A few background processes, each serving one heavy request at a time. They start on demand, and one stays.

No library's pool fits. `ProcessPoolExecutor` fails every request when one process dies, and cannot say which limit it
met. Pebble keeps all its processes in memory, and stops working when the kernel kills an idle one.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from starlette.requests import ClientDisconnect

from app.serving.exchange import Job, Outcome
from app.serving.process import Process
from app.serving.turns import Busy, Patience, Turns
from app.settings import ServerSettings

if TYPE_CHECKING:  # Not every Python has what it imports.
    from app.serving.nursery import Nursery

_SIZE = 3
# By the clock. A process also limits its own processor time, which does not depend on how busy the machine is.
_ANSWER_SECONDS = 45.0
_IDLE_SECONDS = 600.0

_log = logging.getLogger(__name__)


class Pool:
    def __init__(self, settings: ServerSettings, nursery: "Nursery | None" = None) -> None:
        self._settings, self._nursery = settings, nursery
        self._turns = Turns(_SIZE)
        self._idle: dict[Process, asyncio.TimerHandle | None] = {}  # With its retirement. The last was used last.
        self._working: set[Process] = set()
        self.load = 0  # Requests at work or waiting.
        # Threads of its own, to wait on pipes without taking any from ordinary requests.
        self._threads = ThreadPoolExecutor(2 * _SIZE)

    def start_one(self) -> None:
        """Ahead of need, for where starting one takes seconds."""
        self._idle[Process(self._settings, self._nursery)] = None

    async def answer(
        self, job: Job, kind: str | None, patience: Patience, has_left: Callable[[], Awaitable[bool]]
    ) -> Outcome:
        self.load += 1
        try:
            async with self._turns.turn(kind, patience):
                if await has_left():
                    raise ClientDisconnect
                return await self._answer_with(await self._take(), job)
        finally:
            self.load -= 1

    async def _take(self) -> Process:
        """The one used last, whose caches are warmest, so that the others can retire."""
        while self._idle:
            process, retirement = self._idle.popitem()
            if retirement:
                retirement.cancel()
            if process.is_waiting():
                return process
            self._threads.submit(process.end)
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._threads, Process, self._settings, self._nursery)
        except OSError as error:
            _log.warning("A background process could not be started: %s", error)
            raise Busy from None

    async def _answer_with(self, process: Process, job: Job) -> Outcome:
        loop = asyncio.get_running_loop()
        self._working.add(process)
        overdue = loop.call_later(_ANSWER_SECONDS, self._threads.submit, process.end)
        try:
            outcome = await loop.run_in_executor(self._threads, process.answer, job)
        except BaseException:
            process.end()
            raise
        finally:
            overdue.cancel()
            self._working.discard(process)
        self._idle[process] = loop.call_later(_IDLE_SECONDS, self._retire, process)
        return outcome

    def _retire(self, process: Process) -> None:
        if len(self._idle) + len(self._working) > 1:
            del self._idle[process]
            self._threads.submit(process.end)

    def close(self) -> None:
        for retirement in filter(None, self._idle.values()):
            retirement.cancel()
        for process in [*self._idle, *self._working]:
            process.end()
        self._threads.shutdown()
        if self._nursery:
            self._nursery.close()
