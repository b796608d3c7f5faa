"""The bulky pieces of a run, each stored once under a hash of its bytes.

A name always means the same bytes, so any worker may cache what it has read and never be out of date.
"""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache

from app.base import offload
from app.base.packing import pack, unpack
from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.runs.planning import Plan, plan_of
from app.runs.setup import Settings
from app.training.codec import decode, encode
from app.training.history import Record
from app.training.progress import Progress

T = TypeVar("T")
Fetch = Callable[[Collection[str]], dict[str, bytes]]

_CACHE_BYTES = 128 * 1024 * 1024
# Python's objects weigh more than their bytes, so that many small entries cannot outgrow the cache's limit.
_LEAST_WEIGHT = 32 * 1024
_cache: LRUCache[str, tuple[Any, int]] = LRUCache(_CACHE_BYTES, getsizeof=lambda entry: entry[1])
_lock = Lock()


class PartGone(Exception):
    """Someone changed the run after it was loaded, and this part went with the change. Load it again."""


@dataclass(frozen=True)
class Codec(Generic[T]):
    encode: Callable[[T], bytes]
    decode: Callable[[bytes], T]


def size_of(name: str) -> int:
    return int(name.partition(".")[2])


def _remember(key: str, value: T, size: int) -> T:
    with _lock:
        _cache[key] = value, min(size + _LEAST_WEIGHT, _CACHE_BYTES // 2)
    return value


def _recall(key: str) -> Any:
    with _lock:
        return _cache.get(key, (None,))[0]


class Parts:
    """One run's parts. What `get` returns is shared, and must not be changed."""

    def __init__(self, fetch: Fetch = lambda names: {}) -> None:
        self._fetch = fetch
        self._new: dict[str, bytes] = {}

    def put(self, codec: Codec[T], value: T) -> str:
        content = codec.encode(value)
        name = f"{hashlib.sha256(content).hexdigest()[:24]}.{len(content)}"
        self._new[name] = content
        if _recall(name) is None:
            _remember(name, value, len(content))
        return name

    def get(self, codec: Codec[T], name: str) -> T:
        value: T | None = _recall(name)
        return _remember(name, codec.decode(self.contents([name])[name]), size_of(name)) if value is None else value

    def contents(self, names: Collection[str]) -> dict[str, bytes]:
        offload.restart_if_large(stored_bytes=sum(map(size_of, names)))
        found = {name: self._new[name] for name in names if name in self._new}
        if missing := [name for name in names if name not in found]:
            found |= self._fetch(missing)
        if len(found) < len(names):
            raise PartGone
        return found

    def fork(self) -> "Parts":
        """Parts that can see these, and whose own additions go nowhere else."""
        return Parts(self.contents)

    def plan(self, settings: str, dataset: str) -> Plan:
        plan: Plan | None = _recall(settings + dataset)
        if plan is None:
            plan = plan_of(self.get(SETTINGS, settings), self.get(DATASET, dataset))
            _remember(settings + dataset, plan, plan.task.examples.inputs.nbytes + size_of(dataset))
        return plan


def _encode_dataset(dataset: Dataset) -> bytes:
    return pack({f.name: value for f in fields(dataset) if (value := getattr(dataset, f.name)) is not None})


def _decode_dataset(content: bytes) -> Dataset:
    values = unpack(content)
    values.update(classes=tuple(values["classes"]), columns=tuple(values["columns"]))
    return Dataset(**values)


SETTINGS = Codec[Settings](
    lambda value: value.model_dump_json(exclude_none=True).encode(), Settings.model_validate_json
)
DATASET = Codec[Dataset](_encode_dataset, _decode_dataset)
PROGRESS = Codec[Progress](encode, decode)
RECORDS = Codec[Floats](
    lambda rows: rows.astype("<f8").tobytes(),
    lambda content: np.frombuffer(content, "<f8").reshape(-1, len(Record._fields)),
)
