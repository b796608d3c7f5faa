"""Large contents, written a piece at a time.

SQLite has one writer at a time, so a 40 MB data set in one transaction would hold up everybody's next step. Its pieces
go in first, under an id that nothing refers to. The save itself then only points to them.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, Engine, delete, insert, select

from app.base.errors import Refusal
from app.storage.tables import parts, pieces

PIECE_BYTES = 512 * 1024
_LONGEST_SLEEP = 0.11
# Far longer than any request lives.
_ABANDONED_SECONDS = 3600


def write(engine: Engine, blob_id: str, content: bytes) -> None:
    for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
        piece = content[start : start + PIECE_BYTES]
        with leaving_a_gap(), engine.begin() as connection:
            connection.execute(
                insert(pieces), {"blob_id": blob_id, "number": number, "written_at": time.time(), "content": piece}
            )


def read(connection: Connection, blob_id: str) -> bytes:
    return b"".join(
        connection.scalars(select(pieces.c.content).where(pieces.c.blob_id == blob_id).order_by(pieces.c.number))
    )


def drop_unused(engine: Engine, blob_ids: Collection[str]) -> None:
    """This must not fail a request whose change is saved. Tidying finds whatever it leaves."""
    for blob_id in blob_ids:
        its = pieces.c.blob_id == blob_id
        first_few = select(pieces.c.number).where(its).limit(4).correlate(None)
        is_used = select(parts.c.name).where(parts.c.blob_id == blob_id).exists()
        deletion = delete(pieces).where(its, pieces.c.number.in_(first_few), ~is_used)
        with suppress(Refusal):
            while True:
                with leaving_a_gap(), engine.begin() as connection:
                    if not connection.execute(deletion).rowcount:
                        break


def abandoned(connection: Connection) -> list[str]:
    """Blobs whose writer died before it could point to them, or drop them."""
    is_used = select(parts.c.name).where(parts.c.blob_id == pieces.c.blob_id).exists()
    is_old = pieces.c.written_at < time.time() - _ABANDONED_SECONDS
    return list(connection.scalars(select(pieces.c.blob_id).distinct().where(is_old, ~is_used)))


@contextmanager
def leaving_a_gap() -> Iterator[None]:
    """SQLite keeps no queue. A waiting writer sleeps for about as long as it has waited, and needs a gap to land in."""
    began = time.monotonic()
    yield
    time.sleep(min(0.005 + time.monotonic() - began, _LONGEST_SLEEP))
