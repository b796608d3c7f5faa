"""How long work may go on. A deadline is a time on the monotonic clock."""

from time import monotonic

from app.base import offload

NEVER = float("inf")


def has_passed(deadline: float) -> bool:
    """Any loop that may go on for long asks this between its turns."""
    offload.check_time()
    return monotonic() > deadline
