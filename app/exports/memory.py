"""An optimizer's memory in a document. The learner itself says which entries it keeps, and their shapes."""

from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.errors import Refusal
from app.runs.planning import Plan
from app.training.fast.optimizers import LASTING_MEMORY
from app.training.loop import make_learner
from app.training.progress import Progress

# JSON has no such numbers, but a search does remember that the loss somewhere overflowed.
_WORDS = {"Infinity": np.inf, "-Infinity": -np.inf, "NaN": np.nan}
_WEIGHTS, _COUNT = (-1e140, 1e140), (0, 2**53)
# Whatever the other entries hold, the learners' own guards keep it out of the weights.
_RANGES = {
    "limit": (1, 1e153),
    "turns": _COUNT,
    "age": _COUNT,
    "stale": _COUNT,
    "restarts": _COUNT,
    "settled": (0, 1),
    "square": (0, np.inf),
    "damping": (0, np.inf),
    "stride": (0, 1e6),
    "temperature": (0, 1e300),
    "climber": _WEIGHTS,
    "population": _WEIGHTS,
    "counts_per_one": (0, 1e200),
}
_START_AFRESH = "If the set-up was edited by hand, leave the memory out."


def saved_memory(memory: dict[str, Floats]) -> dict[str, list[Any]]:
    return {name: _listed(memory[name]) for name in sorted(memory)}


def _listed(values: Floats) -> list[Any]:
    cells = values.astype(object)
    cells[np.isnan(values)], cells[values == np.inf], cells[values == -np.inf] = "NaN", "Infinity", "-Infinity"
    return list(cells.tolist())


def memory_of(saved: dict[str, list[Any]], plan: Plan, params: Floats, field: str) -> dict[str, Floats]:
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(LASTING_MEMORY, params.shape) | {"turns": (1,)}
    if saved.keys() - shapes.keys() and not plan.obstacle:
        kept = _shapes_kept(plan)
        if missing := sorted(kept.keys() - saved.keys()):
            raise Refusal(field, f"It lacks “{missing[0]}”. {_START_AFRESH}")
        shapes |= kept
    memory = {}
    for name, values in saved.items():
        if name not in shapes:
            raise Refusal(field, f"This optimizer keeps no {name[:40]!a}. {_START_AFRESH}")
        memory[name] = _array(values, shapes[name], f"{field}.{name}")
        low, high = _RANGES.get(name, (0, 0))
        if name in _RANGES and not ((memory[name] >= low) & (memory[name] <= high)).all():
            raise Refusal(f"{field}.{name}", f"Should be from {low:g} to {high:g}.")
    if "counts_per_one" in memory and not _counts_fit(memory["counts_per_one"], plan, params):
        raise Refusal(f"{field}.counts_per_one", f"It does not fit these points, weights and rate. {_START_AFRESH}")
    return memory


def _shapes_kept(plan: Plan) -> dict[str, tuple[int, ...]]:
    blank = Progress.at_start(np.zeros(plan.network.size))
    with np.errstate(all="ignore"):
        make_learner(plan.task, blank)
    return {name: values.shape for name, values in blank.memory.items()}


def _array(values: list[Any], shape: tuple[int, ...], field: str) -> Floats:
    rows = values if len(shape) == 2 else [values]
    if len(values) != shape[0] or not all(isinstance(row, list) and len(row) == shape[-1] for row in rows):
        raise Refusal(field, f"Wrong shape: it needs {' rows of '.join(map(str, shape))} numbers. {_START_AFRESH}")
    cells = [_WORDS.get(cell) if isinstance(cell, str) else cell for row in rows for cell in row]
    if not all(type(cell) is float or (type(cell) is int and abs(cell) < 1e300) for cell in cells):
        raise Refusal(field, "Should hold only numbers.")
    return np.array(cells, dtype=float).reshape(shape)


def _counts_fit(counts: Floats, plan: Plan, params: Floats) -> bool:
    """The perceptron rounds its steps to these units. Units left over from another rate would change them silently."""
    scale, start_is_whole = counts

    def are_whole(values: Floats, slack: Floats) -> bool:
        return bool((np.abs(np.rint(values) - values) <= 1e-9 * slack).all())

    with np.errstate(all="ignore"):
        steps = plan.task.examples.training_inputs * (plan.recipe.learning_rate * scale)
        weights = plan.network.layers(params)[0] * scale * (start_is_whole != 0)
        largest = np.abs(steps).max(axis=0)
        is_usable = ((scale >= 1e-150) & (largest < 1e16)).all()
        # Steps too tiny for any unit are counted in the finest one there is.
        slack = np.where(scale > 1e180, np.inf, largest)
        return bool(is_usable) and are_whole(steps, slack) and are_whole(weights, np.abs(weights))
