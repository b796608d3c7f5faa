"""How many requests share this worker, so that a crowd is slowed evenly."""

_CROWD, _FEWEST_IN_A_ROOM = 5, 2
_LONGEST_FRAME_SECONDS = 0.08

# Being worked on, or waiting for a thread. Only the event loop changes this. A background process is told the number.
requests: set[object] = set()
# Waiting for an answer that another request is working out.
sharers: set[object] = set()


def a_room_is_waiting() -> bool:
    """For one answer, on a worker that is too busy to leave its background process much of a core."""
    return len(sharers) >= _FEWEST_IN_A_ROOM and is_crowded()


def fair_share(seconds: float) -> float:
    """A frame's slice of training time, which shrinks as more requests wait."""
    return seconds / max(len(requests), 1) if seconds <= _LONGEST_FRAME_SECONDS else seconds


def is_crowded() -> bool:
    """Whether each request should be made cheaper."""
    return len(requests) >= _CROWD
