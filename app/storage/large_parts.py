"""Large parts, written a piece at a time.

SQLite has one writer at a time, so a 40 MB data set in one transaction would hold up everybody's next step. Its pieces
go in first, under a name that nothing refers to. The save itself then only points to them.
"""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, delete, insert, select

from app.storage.tables import parts, pieces

PIECE_BYTES = 512 * 1024
_LONGEST_NAP = 0.11
# Far longer than any request lives.
_ABANDONED_SECONDS = 3600


def new_name() -> str:
    return secrets.token_hex(16)


def write(engine: Engine, bundle: str, content: bytes) -> None:
    for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
        piece = content[start : start + PIECE_BYTES]
        with _a_turn_at_writing(engine) as connection:
            connection.execute(
                insert(pieces), {"bundle": bundle, "number": number, "written_at": time.time(), "content": piece}
            )


def read(connection: Connection, bundle: str) -> bytes:
    return b"".join(
        connection.scalars(select(pieces.c.content).where(pieces.c.bundle == bundle).order_by(pieces.c.number))
    )


def drop(engine: Engine, bundles: Iterable[str]) -> None:
    for bundle in bundles:
        its = pieces.c.bundle == bundle
        first_few = select(pieces.c.number).where(its).limit(4).correlate(None)
        while True:
            with _a_turn_at_writing(engine) as connection:
                if not connection.execute(delete(pieces).where(its, pieces.c.number.in_(first_few))).rowcount:
                    break


def abandoned(connection: Connection) -> list[str]:
    """Bundles whose writer died before it could point to them, or drop them."""
    in_use = select(parts.c.bundle).where(parts.c.bundle.is_not(None))
    old = pieces.c.written_at < time.time() - _ABANDONED_SECONDS
    return list(connection.scalars(select(pieces.c.bundle).distinct().where(old, pieces.c.bundle.not_in(in_use))))


@contextmanager
def _a_turn_at_writing(engine: Engine) -> Iterator[Connection]:
    """SQLite keeps no queue. A waiting writer naps for about as long as it has waited, and needs a gap to land in."""
    began = time.monotonic()
    with engine.begin() as connection:
        yield connection
    time.sleep(min(0.005 + time.monotonic() - began, _LONGEST_NAP))
