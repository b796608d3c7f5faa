"""How many of a worker's threads each kind of request may hold, so that a click never stands in a long queue."""

from asyncio import Semaphore
from collections.abc import Callable

from anyio.lowlevel import RunVar
from anyio.to_thread import current_default_thread_limiter

_streaming, _reading = RunVar[Semaphore]("streaming lane"), RunVar[Semaphore]("reading lane")


def streaming_lane() -> Semaphore:
    """Play and experiments ask again as soon as they are answered, so a room of them is a queue that never ends."""
    return _lane(_streaming, lambda threads: threads // 2)


def reading_lane() -> Semaphore:
    """A whole room opens a page at once. One thread is left for changes."""
    return _lane(_reading, lambda threads: threads - 1)


def _lane(of_this_loop: RunVar[Semaphore], share: Callable[[int], int]) -> Semaphore:
    try:
        return of_this_loop.get()
    except LookupError:
        of_this_loop.set(Semaphore(max(share(int(current_default_thread_limiter().total_tokens)), 1)))
        return of_this_loop.get()
