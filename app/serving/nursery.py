"""Background processes that start at once, because they are forked with the whole application already imported.

A worker cannot be forked while it serves: a child would inherit its threads' locks and its database connections. So
before it has any, it forks one idle copy of itself, the nursery, and that forks the rest. It is for Linux only.
`multiprocessing`'s fork server does the same, but would first spend seconds importing everything again.
"""

import os
import signal
import socket
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from threading import Lock
from typing import NoReturn

from app.serving.process import NICENESS

Serve = Callable[[socket.socket], object]
_SECONDS_BEFORE_WARMING = 3.0  # Its worker warms up first.


class Nursery:
    def __init__(self, serve: Serve, warming: Iterator[object]) -> None:
        """It takes the steps of `warming` while it has no orders. A new process calls `serve` with its socket."""
        self._orders, theirs = Pipe()
        self._lock = Lock()
        if not (pid := os.fork()):
            _to_the_end(lambda: _take_orders(theirs, serve, warming))
        self._pid = pid
        theirs.close()

    def fork(self, channel: socket.socket) -> int:
        """The new process's id. If the nursery has been killed, this raises `OSError` or `EOFError`."""
        with self._lock:
            self._orders.send(None)
            send_handle(self._orders, channel.fileno(), self._pid)
            return int(self._orders.recv())

    def end(self, pid: int) -> int:
        """Its exit status, which is its own if it had died already."""
        with self._lock, suppress(OSError, EOFError):
            os.kill(pid, signal.SIGKILL)
            self._orders.send(pid)
            return int(self._orders.recv())
        return -signal.SIGKILL

    def close(self) -> None:
        self._orders.close()
        os.waitpid(self._pid, 0)


def _to_the_end(work: Callable[[], object]) -> NoReturn:
    """A forked process must never return into the code that its parent was running."""
    try:
        work()
    except (EOFError, ConnectionError):  # The worker has gone.
        pass
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def _take_orders(orders: Connection, serve: Serve, warming: Iterator[object]) -> None:
    """A child is not reaped until the worker asks, so its id cannot pass to another process before then."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The listening socket above all, which would keep the port.
    os.closerange(3, orders.fileno())
    os.closerange(orders.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
    os.nice(NICENESS)
    while orders.poll(_SECONDS_BEFORE_WARMING):
        _take_an_order(orders, serve)
    for _ in warming:
        while orders.poll():
            _take_an_order(orders, serve)
    while True:
        _take_an_order(orders, serve)


def _take_an_order(orders: Connection, serve: Serve) -> None:
    if ended := orders.recv():
        orders.send(os.waitstatus_to_exitcode(os.waitpid(ended, 0)[1]))
    else:
        orders.send(_fork(orders, serve))


def _fork(orders: Connection, serve: Serve) -> int:
    with socket.socket(fileno=recv_handle(orders)) as channel:
        if not (pid := os.fork()):
            orders.close()
            _to_the_end(lambda: serve(channel))
    return pid
