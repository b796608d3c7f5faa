"""The two clocks by which work is limited. A deadline is a time on the monotonic one."""

import time

NEVER = float("inf")


def has_passed(deadline: float) -> bool:
    return time.monotonic() > deadline


def processor_seconds() -> float:
    """What this thread has used, which does not depend on how busy the machine is. Only differences mean anything."""
    return time.thread_time()
