"""Play asks again as soon as it is answered, so a room that plays is a queue that never ends. Others go past it."""

from asyncio import Semaphore

from anyio.lowlevel import RunVar
from anyio.to_thread import current_default_thread_limiter

_lane = RunVar[Semaphore]("streaming lane")


def streaming_lane() -> Semaphore:
    """Such requests hold this while they work, and so take at most half of the worker's threads."""
    try:
        return _lane.get()
    except LookupError:
        _lane.set(Semaphore(max(int(current_default_thread_limiter().total_tokens) // 2, 1)))
        return _lane.get()
