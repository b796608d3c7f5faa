"""A worker: a process that shares the listening socket, and serves everything but heavy requests itself."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.process import BaseProcess

from fastapi import FastAPI

from app.settings import ServerSettings


def create_worker() -> FastAPI:
    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_follow, args=[supervisor], daemon=True).start()
    # A short request gives up the interpreter at every query, and by default waits 5 ms each time to get it back.
    sys.setswitchinterval(0.001)
    # What is imported lives for ever. Searching it for garbage would slow the start, and later stall everyone.
    gc.disable()
    from app.main import create_app
    from app.serving.pool import Pool

    settings = ServerSettings()
    app = create_app(settings, Pool(settings))
    gc.freeze()
    gc.enable()
    return app


def _follow(supervisor: BaseProcess) -> None:
    """A worker that outlived a killed supervisor would keep the port, and the server could not be started again."""
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)
