"""The worker's hold on one background process. `app/processes/background.py` is what runs at the other end."""

import logging
import pickle
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import IO, TYPE_CHECKING, NamedTuple

from app.base.errors import Refusal
from app.serving.exchange import Job, Outcome
from app.settings import ServerSettings

if TYPE_CHECKING:  # Not every Python has what it imports.
    from app.serving.nursery import Nursery

OUT_OF_MEMORY = 86  # An exit status.
# A quarter of a core beside a busy worker. With much less, a room that is playing would wait long for its diagnosis.
NICENESS = 5

_log = logging.getLogger(__name__)


class _Child(NamedTuple):
    jobs: IO[bytes]
    outcomes: IO[bytes]
    is_waiting: Callable[[], bool]
    end: Callable[[], int]  # Gives its exit status.


def _forked(nursery: "Nursery") -> _Child:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        pid, watch = nursery.fork(theirs), select.poll()
        watch.register(ours, select.POLLIN)  # An idle one says nothing, unless it has died.
        return _Child(ours.makefile("wb"), ours.makefile("rb"), lambda: not watch.poll(0), partial(nursery.end, pid))


def _spawned() -> _Child:
    # -P, so that a folder named app in the working directory is not taken for this package.
    command = [sys.executable, "-P", "-m", "app.processes.background"]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin
    assert child.stdout

    def end() -> int:
        child.kill()
        return child.wait()

    return _Child(child.stdin, child.stdout, lambda: child.poll() is None, end)


def _started(nursery: "Nursery | None") -> _Child:
    if nursery:
        with suppress(OSError, EOFError):
            return _forked(nursery)
        _log.warning("The process that forks background processes has gone, so each now takes seconds to start.")
    return _spawned()


class Process:
    def __init__(self, settings: ServerSettings, nursery: "Nursery | None") -> None:
        self._child, self._ending = _started(nursery), Lock()
        self._status: int | None = None
        self._send(settings)

    def _send(self, value: object) -> None:
        pickle.dump(value, self._child.jobs)
        self._child.jobs.flush()

    def answer(self, job: Job) -> Outcome:
        try:
            self._send(job)
            outcome: Outcome = pickle.load(self._child.outcomes)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise _cause_of_death(self.end()) from None
        return outcome

    def is_waiting(self) -> bool:
        return self._status is None and self._child.is_waiting()

    def end(self) -> int:
        """Any thread may call this, any number of times."""
        with self._ending:
            if self._status is None:
                self._status = self._child.end()
                for stream in (self._child.jobs, self._child.outcomes):
                    with suppress(OSError):
                        stream.close()
            return self._status


def _cause_of_death(status: int) -> Refusal:
    _log.warning("A background process ended with status %d.", status)
    # Libraries written in Rust abort when they cannot have memory.
    if status in (OUT_OF_MEMORY, -signal.SIGABRT):
        return Refusal("request", "It needs more memory than one request may have. Make it smaller.", 413)
    if sys.platform != "win32" and status == -signal.SIGPROF:
        return Refusal("request", "It needs more time than one request may have. Make it smaller.", 413)
    return Refusal("server", "The work was interrupted. Try again.", 503)
