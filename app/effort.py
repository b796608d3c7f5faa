"""Earlier names, for the loops that do not ask `deadlines` yet."""

from app.crowding import fair_share
from app.offload import check_size
from app.offload import check_time as check

__all__ = ["check", "fair_share", "heavy"]


def heavy() -> None:
    check_size(rows=10**9)
