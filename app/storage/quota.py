"""How much is stored, and whether more may be."""

import shutil
from pathlib import Path
from time import monotonic

from sqlalchemy import Engine, func, select

from app.storage.database import storage_full
from app.storage.tables import runs

# Left free on SQLite's disk, because opening and pruning a database both write a little.
_FREE_DISK_BYTES = 32 * 1024 * 1024
_SECONDS_BETWEEN_LOOKS = 2.0


class Quota:
    """Each process looks every few seconds and counts its own writes meanwhile, so the cap can be passed slightly."""

    def __init__(self, engine: Engine, cap: float) -> None:
        self._engine, self._cap = engine, cap
        self._left, self._next_look = 0.0, 0.0

    def claim(self, size: int) -> None:
        if size <= 0:
            return
        if monotonic() > self._next_look:
            self._left, self._next_look = self._look(), monotonic() + _SECONDS_BETWEEN_LOOKS
        if size > self._left:
            raise storage_full()
        self._left -= size

    def _look(self) -> float:
        with self._engine.connect() as connection:
            if self._engine.dialect.name != "sqlite":
                # Not the tables' size on disk, which pruning does not bring down.
                return self._cap - int(connection.scalar(select(func.sum(runs.c.size))) or 0)
            pages, free_pages, page_size = connection.exec_driver_sql(
                "SELECT * FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).one()
        on_disk = shutil.disk_usage(Path(self._engine.url.database or "").parent).free - _FREE_DISK_BYTES
        return float(min(self._cap - (pages - free_pages) * page_size, on_disk + free_pages * page_size))
