"""Disk space set aside beside a SQLite database, which needs a little even to be read, and more to be pruned."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine

_BYTES = 6 * 1024 * 1024


def _file(engine: Engine) -> Path | None:
    return Path(f"{engine.url.database}-reserve") if engine.dialect.name == "sqlite" else None


def keep(engine: Engine) -> None:
    with suppress(OSError):  # Most often, it is there already.
        if (path := _file(engine)) and shutil.disk_usage(path.parent).free > 4 * _BYTES:
            with path.open("xb") as file:
                file.write(os.urandom(_BYTES))  # Zeros would take no space on a disk that compresses.


def give_up_if_the_disk_is_full(engine: Engine) -> bool:
    with suppress(OSError):
        if (path := _file(engine)) and shutil.disk_usage(path.parent).free < _BYTES:
            path.unlink()
            return True
    return False
