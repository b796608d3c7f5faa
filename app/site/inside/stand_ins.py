"""Pyodide has one thread. These take the place of what the application would use with more."""

import sys
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import anyio.to_thread


async def _run_here(function: Callable[..., object], *arguments: object, **_: object) -> object:
    return function(*arguments)


def install() -> None:
    """Before the application is imported."""
    threadpoolctl: Any = SimpleNamespace(threadpool_limits=lambda _: None)
    sys.modules["threadpoolctl"] = threadpoolctl
    vars(time).update(thread_time=time.monotonic)
    limiter = SimpleNamespace(total_tokens=1)
    vars(anyio.to_thread).update(run_sync=_run_here, current_default_thread_limiter=lambda: limiter)
