"""How much is stored, and whether more may be."""

import logging
import shutil
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection, Engine, func, select

from app.storage.database import storage_full
from app.storage.tables import metadata

NEARLY_FULL = 0.8
# Left free on SQLite's disk, because opening and pruning a database both write a little.
_FREE_DISK_BYTES = 32 * 1024 * 1024
_SECONDS_BETWEEN_LOOKS = 2.0
_SECONDS_BETWEEN_WARNINGS = 3600
_ADVICE = "Run `halfplane prune`, or start with --auto-prune or a larger --max-storage-mb."

_log = logging.getLogger(__name__)


class Usage(NamedTuple):
    used: int
    limit: float  # The quota, or less where the disk allows less.

    def is_past(self, share: float) -> bool:
        return self.used >= share * self.limit


def stored_bytes(connection: Connection) -> int:
    sizes = [table.c.size for table in metadata.tables.values() if "size" in table.c]
    return sum(int(connection.scalar(select(func.sum(size))) or 0) for size in sizes)


class Quota:
    """Each process looks every few seconds and counts its own writes meanwhile, so the cap can be passed slightly."""

    def __init__(self, engine: Engine, cap: float) -> None:
        self.engine, self._cap = engine, cap
        self._usage, self._next_look = Usage(0, cap), 0.0
        self._next_warning: dict[str, float] = {}

    def claim(self, size: int) -> None:
        if size <= 0:
            return
        if (began := monotonic()) > self._next_look:
            self._usage = self.usage()
            # Adding up a large PostgreSQL database takes a while, so it is done less often.
            self._next_look = began + _SECONDS_BETWEEN_LOOKS * max(1, 50 * (monotonic() - began))
        after = self._usage._replace(used=self._usage.used + size)
        if after.used > after.limit:
            self._warn("Storage is full, and new work is being refused", self._usage)
            raise storage_full()
        self._usage = after
        self.warn_if_nearly_full(after)

    def usage(self) -> Usage:
        with self.engine.connect() as connection:
            if self.engine.dialect.name != "sqlite":
                # Not the tables' size on disk, which pruning does not bring down.
                return Usage(stored_bytes(connection), self._cap)
            pages, free_pages, page_size = connection.exec_driver_sql(
                "SELECT * FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).one()
        on_disk = shutil.disk_usage(Path(self.engine.url.database or "").parent).free - _FREE_DISK_BYTES
        return Usage((pages - free_pages) * page_size, max(0, min(self._cap, pages * page_size + on_disk)))

    def warn_if_nearly_full(self, usage: Usage) -> None:
        if usage.is_past(NEARLY_FULL):
            self._warn(f"Storage is over {NEARLY_FULL:.0%} full", usage)

    def _warn(self, news: str, usage: Usage) -> None:
        if monotonic() >= self._next_warning.get(news, 0):
            self._next_warning[news] = monotonic() + _SECONDS_BETWEEN_WARNINGS
            advice = _ADVICE if usage.limit == self._cap else "That is all the disk has. Free some space, or prune."
            _log.warning("%s: %.1f of %.1f MB are used. %s", news, usage.used / 2**20, usage.limit / 2**20, advice)
