"""How many requests share this worker, so that a crowd is slowed evenly."""

_CROWD = 5
_LONGEST_FRAME_SECONDS = 0.08

# Being worked on, or waiting for a thread. Only the event loop changes this. A background process is told the number.
requests: set[object] = set()


def fair_share(seconds: float) -> float:
    """A frame's slice of training time, which shrinks as more requests wait."""
    return seconds / max(len(requests), 1) if seconds <= _LONGEST_FRAME_SECONDS else seconds


def is_crowded() -> bool:
    """Whether each request should be made cheaper."""
    return len(requests) >= _CROWD
