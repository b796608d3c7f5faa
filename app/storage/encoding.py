"""How a run's parts are stored: not at all if they are there already, and as a patch if that is much smaller."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

from sqlalchemy import Engine

from app.runs.parts import DATASET, PROGRESS, Codec, Parts, size_of
from app.runs.run import Run
from app.runs.timeline import TIMELINE
from app.storage import patches, shared_parts
from app.storage.shared_parts import NewPart

# Below this it is quicker to write than to ask what is there already.
_FEW_BYTES = 12 * 1024
_LONGEST_CHAIN = 1000


def contents(engine: Engine, names: Collection[str]) -> dict[str, bytes]:
    chains = shared_parts.chains(engine, names)
    return {name: patches.applied(whole, rest) if rest else whole for name, (whole, *rest) in chains.items()}


def missing(engine: Engine, run: Run, names: set[str]) -> list[NewPart]:
    """Those of these parts that may not be stored yet."""
    if sum(map(size_of, names)) < _FEW_BYTES:
        return [NewPart(name, content, len(content)) for name, content in run.parts.contents(names).items()]
    origins = {name: origin for name, origin in _origins(run).items() if name in names}
    costs = shared_parts.chain_costs(engine, [*names, *(base for _, base in origins.values())])
    wholes, new = run.parts.contents(names - costs.keys()), []
    for name in [*(wholes.keys() - origins.keys()), *(name for name in origins if name in wholes)]:
        part = NewPart(name, wholes[name], size_of(name))
        if name in origins and origins[name][1] in costs:
            codec, base = origins[name]
            part = _as_a_patch(part, codec, run.parts.get(codec, base), base, costs[base]) or part
        costs[name] = part.chain_cost
        new.append(part)
    return new


def _origins(run: Run) -> dict[str, tuple[Codec[Any], str]]:
    """The part that each edit's points and weights were made from, earliest edit first."""
    now, origins = run.timeline.now, dict[str, tuple[Codec[Any], str]]()
    for earlier, later in pairwise(mark for mark in run.timeline.marks if mark.is_edit):
        if later.dataset != earlier.dataset:
            origins.setdefault(later.dataset, (DATASET, earlier.dataset))
    if now.is_edit and run.head.undo:
        before = run.parts.get(TIMELINE, run.head.undo[-1]).now
        origins |= {now.dataset: (DATASET, before.dataset), now.progress: (PROGRESS, before.progress)}
    return origins


def _as_a_patch(part: NewPart, codec: Codec[Any], old: object, base: str, cost_so_far: int) -> NewPart | None:
    # Encoding the cached value is quicker than reading it. If an earlier version wrote it, the bytes may differ.
    encoded = Parts()
    if encoded.put(codec, old) != base:
        return None
    patch = patches.between(encoded.contents([base])[base], part.content, most_bytes=part.size // 2)
    if patch is None:
        return None
    # A chain ends once reading it would cost as much as the part itself.
    cost = cost_so_far + len(patch) + part.size // _LONGEST_CHAIN
    return NewPart(part.name, patch, len(patch), base, cost) if cost < part.size else None
