"""A large file between its preview and its use, so that it is sent and read only once.

It waits in this machine's temporary folder. In the database it would reach the backups, and a file can hold columns,
such as names, that its owner never meant to store. Whatever is not here (it expired, or it is on another replica) is
simply sent again.
"""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "halfplane-upload-"
_SERVERS_PREFIX = "HALFPLANE_UPLOAD_PREFIX"  # In the environment, which all of a server's processes inherit.
_KEPT_SECONDS = 15 * 60
_MOST_BYTES = 500 * 2**20


def _prefix() -> str:
    return os.environ.get(_SERVERS_PREFIX, _PREFIX)


@contextmanager
def deleted_afterwards() -> Iterator[None]:
    """Around a server's life, since nothing expires once it has stopped. Another server's files are left alone."""
    prefix = os.environ[_SERVERS_PREFIX] = f"{_PREFIX}{os.getpid()}-"
    try:
        yield
    finally:
        del os.environ[_SERVERS_PREFIX]
        for path in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
            with suppress(OSError):
                path.unlink()


def _path(name: str) -> Path:
    return Path(tempfile.gettempdir(), _prefix() + hashlib.sha256(name.encode()).hexdigest())


def keep(name: str, content: bytes) -> bool:
    """The name must be a secret. False if there was no room."""
    sweep(room=len(content))
    with suppress(OSError):
        # Only this user can read it, and nobody ever reads half of it.
        handle, draft = tempfile.mkstemp(prefix=_prefix())
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
            Path(draft).replace(_path(name))
        finally:
            Path(draft).unlink(missing_ok=True)
        return True
    return False


def holds(name: str) -> bool:
    return os.access(_path(name), os.R_OK)


def recall(name: str) -> bytes | None:
    with suppress(OSError):
        return _path(name).read_bytes()
    return None


def drop(name: str) -> None:
    with suppress(OSError):
        _path(name).unlink()


def sweep(room: int = 0) -> None:
    """Delete what has expired, and then the oldest until there is that much room."""
    found = []
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            status = path.lstat()
            found.append((status.st_mtime, status.st_size, path))
    for written_at, size, path in sorted(found, reverse=True):
        room += size
        if room > _MOST_BYTES or written_at < time.time() - _KEPT_SECONDS:
            with suppress(OSError):
                path.unlink()
