"""Deleting what has grown old, in steps small enough to do while a class is at work."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Engine, Table, delete, func, select, true
from sqlalchemy.exc import IntegrityError

from app.base.numerals import counted
from app.storage import blobs, shared_parts, sqlite_file
from app.storage.quota import stored_bytes
from app.storage.tables import parts, run_parts, runs

_ROWS_AT_A_TIME = 10
_PARTS_AT_A_TIME = 500


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of stored thing. Each is a row with a `key_hash`, which owns it, and a `size`."""

    singular: str
    plural: str
    id: Column[str]
    aged_from: ColumnElement[Any]  # While this is null, it does not age.
    rows: ColumnElement[bool] = true()  # noqa: RUF009 (a constant)
    people: tuple[Table, ...] = ()  # Where the names of its students are.

    def is_older_than(self, cutoff: float) -> ColumnElement[bool]:
        return self.rows & (self.aged_from < cutoff)


RUNS = Kind("run", "runs", runs.c.id, runs.c.changed_at, ~runs.c.is_frozen)
FROZEN_COPIES = Kind("frozen copy", "frozen copies", runs.c.id, runs.c.changed_at, runs.c.is_frozen)


class Amount(NamedTuple):
    counts: dict[Kind, int]
    size: int


def in_words(counts: dict[Kind, int]) -> str:
    """Such as "3 runs and 1 class". With nothing at all, "0 runs"."""
    some = [counted(count, kind.singular, kind.plural) for kind, count in counts.items() if count]
    *others, last = some or [counted(0, RUNS.singular)]
    return f"{', '.join(others)} and {last}" if others else last


def stored(engine: Engine, kinds: Sequence[Kind]) -> Amount:
    with engine.connect() as connection:
        counts = {kind: connection.execute(select(func.count(kind.id)).where(kind.rows)).scalar_one() for kind in kinds}
        return Amount(counts, stored_bytes(connection))


def prunable(engine: Engine, cutoff: float, kinds: Sequence[Kind] = (RUNS,)) -> Amount:
    """What `prune` would delete, with the parts that no other runs need. `kinds` must include `RUNS`."""
    in_use = select(run_parts.c.name).join(runs).where(~RUNS.is_older_than(cutoff))
    needed = shared_parts.with_their_bases(select(parts.c.name, parts.c.base).where(parts.c.name.in_(in_use)))
    everything, counts = select(func.coalesce(func.sum(parts.c.size), 0)), {}
    with engine.connect() as connection:
        of_all, of_needed = (
            connection.execute(query).scalar_one()
            for query in (everything, everything.where(parts.c.name.in_(select(needed.c.name))))
        )
        size = int(of_all - of_needed)
        for kind in kinds:
            query = select(func.count(), func.sum(kind.id.table.c.size)).where(kind.is_older_than(cutoff))
            counts[kind], own = connection.execute(query).one()
            size += int(own or 0)
    return Amount(counts, size)


def prune(
    engine: Engine, cutoff: float, kinds: Sequence[Kind] = (RUNS,), is_enough: Callable[[], bool] = lambda: False
) -> dict[Kind, int]:
    """Only the kinds that are named, one after another, and the oldest first. Gives how many of each were deleted."""
    counts = dict.fromkeys(kinds, 0)
    for kind in kinds:
        is_old = kind.is_older_than(cutoff)
        with engine.connect() as connection:
            candidates = list(connection.scalars(select(kind.id).where(is_old).order_by(kind.aged_from)))
        for start in range(0, len(candidates), _ROWS_AT_A_TIME):
            if is_enough():
                break
            # Their age is asked again, in case an owner has come back meanwhile.
            counts[kind] += _delete(engine, kind, candidates[start : start + _ROWS_AT_A_TIME], is_old)
        if counts[kind]:
            clear_traces(engine, kind)
    return counts


def erase(engine: Engine, kind: Kind, its_id: str) -> bool:
    """Delete one thing, from the disk too. False if there was no such thing."""
    was_there = bool(_delete(engine, kind, [its_id], kind.rows))
    clear_traces(engine, kind)
    return was_there


def clear_traces(engine: Engine, kind: Kind) -> None:
    """After a deletion, so that SQLite's files no longer hold what was deleted."""
    for table in kind.people:
        sqlite_file.write_afresh(engine, table)
    sqlite_file.empty_the_log(engine)


def _delete(engine: Engine, kind: Kind, ids: Collection[str], condition: ColumnElement[bool]) -> int:
    """With the parts that no other run uses, and by ON DELETE CASCADE whatever else is keyed by them."""
    their_parts = select(run_parts.c.name).where(run_parts.c.run_id.in_(ids))
    with engine.begin() as connection:
        names = set(connection.scalars(their_parts) if kind.id.table is runs else ())
        count = connection.execute(delete(kind.id.table).where(kind.id.in_(ids), condition)).rowcount
    _release(engine, names)
    return count


def _release(engine: Engine, names: Collection[str]) -> None:
    with suppress(IntegrityError):  # A run has just taken one of them up. The rest can wait for the next tidying.
        with blobs.leaving_a_gap(), engine.begin() as connection:
            blob_ids = shared_parts.release(connection, names)
        blobs.drop_unused(engine, blob_ids)


def tidy(engine: Engine) -> None:
    """Clear away what interrupted requests left behind, and give SQLite's free space back to the disk."""
    with engine.connect() as connection:
        unused = list(connection.scalars(select(parts.c.name).where(shared_parts.IS_UNUSED)))
        abandoned = blobs.abandoned(connection)
    for start in range(0, len(unused), _PARTS_AT_A_TIME):
        _release(engine, unused[start : start + _PARTS_AT_A_TIME])
    blobs.drop_unused(engine, abandoned)
    sqlite_file.shrink(engine)
