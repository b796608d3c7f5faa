"""What each way of learning carries from one step to the next.

Stored, a memory is a set of named arrays. Those names and shapes are part of the run document: see docs/sharing.md.
"""

from dataclasses import dataclass, fields, replace
from math import inf
from typing import Any, Self

import numpy as np

from app.engine.arrays import Floats

# What a document may give an entry. Whatever the others hold, the learners keep it out of the weights.
RANGES = {
    "counts_per_one": (0, 1e200),
    "limit": (1, 1e153),
    "settled": (0, 1),
    "stride": (0, 1e6),
    "temperature": (0, 1e300),
    **dict.fromkeys(["square", "damping"], (0, inf)),
    **dict.fromkeys(["turns", "age", "stale", "restarts"], (0, 2**53)),
    **dict.fromkeys(["climber", "population"], (-1e140, 1e140)),
    "lag": (-1e280, 1e280),
}
_STORED_AS = {"loss": "height", "best_loss": "best_height", "losses": "heights"}


@dataclass(eq=False, kw_only=True)
class Memory:
    """Empty before the first step. A learner replaces its arrays and never writes into them, so copies share them."""

    def copy(self) -> Self:
        return replace(self)

    def after_an_edit(self) -> "Memory":
        """What still makes sense once the points or the rate have changed."""
        return Memory()


@dataclass(eq=False, kw_only=True)
class PerceptronMemory(Memory):
    counts_per_one: Floats
    lag: Floats | None = None  # For the average: see keeping.py.


@dataclass(eq=False, kw_only=True)
class DescentMemory(Memory):
    limit: Floats | None = None  # Weights longer than this have diverged.
    alike: bool | None = None  # Whether the hidden units started equal.
    velocity: Floats | None = None
    mean: Floats | None = None  # Adam's m, v and t.
    square: Floats | None = None
    turns: int | None = None

    def after_an_edit(self) -> Memory:
        return replace(self, limit=None, alike=None)


@dataclass(eq=False, kw_only=True)
class FullBatchMemory(Memory):
    age: int = 0  # Iterations since the last edit.
    settled: bool = False  # No step helps any more, so later epochs cost nothing.


@dataclass(eq=False, kw_only=True)
class NewtonMemory(FullBatchMemory):
    damping: float
    loss: float = 0.0


@dataclass(eq=False, kw_only=True)
class LbfgsMemory(FullBatchMemory):
    moves: Floats
    changes: Floats
    gradient: Floats
    loss: float = 0.0


@dataclass(eq=False, kw_only=True)
class ClimbingMemory(FullBatchMemory):
    climber: Floats
    loss: float = 0.0
    best_loss: float = 0.0
    milestone: float = 0.0  # The loss at the last worthwhile gain, and the iterations since.
    stale: int = 0
    stride: float = 0.0
    restarts: int = 0


@dataclass(eq=False, kw_only=True)
class AnnealingMemory(FullBatchMemory):
    loss: float = 0.0
    temperature: float = 0.0
    stride: float = 0.0


@dataclass(eq=False, kw_only=True)
class GeneticMemory(FullBatchMemory):
    population: Floats
    losses: Floats


_KINDS: list[type[Memory]] = [Memory, PerceptronMemory, DescentMemory, *FullBatchMemory.__subclasses__()]
_FIELDS = {kind: {_STORED_AS.get(field.name, field.name): field for field in fields(kind)} for kind in _KINDS}
_SCALARS = {float: float, int: int, bool: bool, int | None: int, bool | None: bool}


def entries_of(memory: Memory) -> dict[str, Floats]:
    values = {name: getattr(memory, field.name) for name, field in sorted(_FIELDS[type(memory)].items())}
    return {
        name: np.array(value, dtype=float, ndmin=1, copy=None) for name, value in values.items() if value is not None
    }


def memory_of(entries: dict[str, Floats]) -> Memory:
    """The names tell which kind it is."""
    for kind, stored in _FIELDS.items():
        if entries.keys() <= stored.keys():
            return kind(**{stored[name].name: _typed(values, stored[name].type) for name, values in entries.items()})
    raise ValueError(f"No learner keeps {sorted(entries)}")


def _typed(values: Floats, annotation: Any) -> Any:
    return _SCALARS[annotation](values.item()) if annotation in _SCALARS else values
