"""The parts of all runs. Each is stored once, whole or as a patch, and stays while a run or a patch needs it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import CTE, Connection, Engine, Insert, Select, bindparam, delete, select

from app.storage import blobs
from app.storage.tables import parts, run_parts

_NAMED = parts.c.name.in_(bindparam("names", expanding=True))
_patch = parts.alias("patch")
IS_UNUSED = ~select(run_parts).where(run_parts.c.name == parts.c.name).exists() & (
    ~select(_patch.c.name).where(_patch.c.base == parts.c.name).exists()
)


def with_their_bases(chosen: Select[Any, Any]) -> CTE:
    """`chosen` selects parts' names and bases."""
    chain = chosen.cte("chain", recursive=True)
    return chain.union(select(parts.c.name, parts.c.base).join(chain, parts.c.name == chain.c.base))


# Built once, because a frame runs most of them and building costs more than running.
_READ = select(parts).where(
    parts.c.name.in_(select(with_their_bases(select(parts.c.name, parts.c.base).where(_NAMED)).c.name))
)
_CHAIN_COSTS = select(parts.c.name, parts.c.chain_cost).where(_NAMED)
# On PostgreSQL, a locked part is one that another transaction is about to use or to delete.
_UNUSED = select(parts.c.name, parts.c.base, parts.c.blob_id).where(_NAMED, IS_UNUSED).with_for_update(skip_locked=True)
_DELETE = delete(parts).where(_NAMED)


@dataclass
class NewPart:
    name: str
    content: bytes
    size: int
    base: str | None = None
    chain_cost: int = 0
    blob_id: str | None = None


def chains(engine: Engine, names: Collection[str]) -> dict[str, list[bytes]]:
    """For each, a whole content and then the patches to it. A part that was deleted meanwhile is left out."""
    with engine.connect() as connection:
        rows = {row.name: row for row in connection.execute(_READ, {"names": list(names)})}
        stored = {
            name: blobs.read(connection, row.blob_id) if row.blob_id else row.content for name, row in rows.items()
        }
    found = {}
    for name in rows.keys() & set(names):
        chain = [rows[name]]
        while chain[-1].base:
            chain.append(rows[chain[-1].base])
        if all(len(stored[row.name]) == row.size for row in chain):
            found[name] = [stored[row.name] for row in reversed(chain)]
    return found


def chain_costs(engine: Engine, names: Collection[str]) -> dict[str, int]:
    """Of those that are stored."""
    with engine.connect() as connection:
        return {row.name: row.chain_cost for row in connection.execute(_CHAIN_COSTS, {"names": list(names)})}


@cache
def _adding(dialect: str) -> Insert:
    """Only the dialect in use is imported."""
    statement: Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(parts).on_conflict_do_nothing()
    return statement


def add(connection: Connection, new: Collection[NewPart]) -> None:
    """A base before its patches, and otherwise in one order for everyone, so that two writers cannot deadlock."""
    if new:
        in_order = sorted(new, key=lambda part: (part.chain_cost, part.name))
        connection.execute(_adding(connection.dialect.name), [vars(part) for part in in_order])


def release(connection: Connection, names: Collection[str]) -> list[str]:
    """Delete those that nothing needs any more, then their bases likewise. Gives the blobs to drop after the commit."""
    blob_ids: list[str] = []
    while names and (unused := connection.execute(_UNUSED, {"names": list(names)}).all()):
        connection.execute(_DELETE, {"names": [row.name for row in unused]})
        blob_ids += [row.blob_id for row in unused if row.blob_id]
        names = {row.base for row in unused if row.base}
    return blob_ids
