"""A worker: a process that shares the listening socket, and serves everything but heavy requests itself."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from functools import cache
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from app.settings import ServerSettings

if TYPE_CHECKING:
    from fastapi import FastAPI

    from app.serving.nursery import Nursery


@cache
def prepare() -> "Nursery | None":
    """Import the application, and fork while this process has no thread at work and no database connection open."""
    # What is imported lives for ever. Searching it for garbage would slow the start, and later stall everyone.
    gc.disable()
    from app.playground.feature import FEATURE as PLAYGROUND
    from app.processes import background
    from app.serving.nursery import Nursery

    PLAYGROUND.routers()  # The first page needs these anyway, and now a forked process has them too.
    gc.freeze()
    gc.enable()
    # Windows cannot fork, and on a Mac the system's libraries may crash in a forked process.
    return Nursery(background.serve, background.warming()) if sys.platform == "linux" else None


def create_worker() -> "FastAPI":
    nursery = prepare()
    from app.main import create_app
    from app.serving.pool import Pool

    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_follow, args=[supervisor], daemon=True).start()
    # A short request gives up the interpreter at every query, and by default waits 5 ms each time to get it back.
    sys.setswitchinterval(0.001)
    settings = ServerSettings()
    pool = Pool(settings, nursery)
    if not nursery:
        pool.start_one()
    return create_app(settings, pool)


def _follow(supervisor: BaseProcess) -> None:
    """A worker that outlived a killed supervisor would keep the port, and the server could not be started again."""
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)
