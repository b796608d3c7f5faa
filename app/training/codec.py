"""The training state as bytes, for the database and for the browser, and the checks on one that came from outside."""

from dataclasses import fields
from typing import get_args

import numpy as np

from app.base.errors import Refusal
from app.base.packing import pack, unpack
from app.engine.arrays import Floats
from app.training.loop import make_learner
from app.training.memory import RANGES, DescentMemory, Memory, PerceptronMemory, entries_of, memory_of
from app.training.progress import Progress, Status
from app.training.task import Task

_MEMORY = "memory."
_OFTEN_THE_SAME_AS_PARAMS = ("previous", "epoch_params")
START_AFRESH = "If the set-up was edited by hand, leave the memory out."


def encode(progress: Progress) -> bytes:
    values = {field.name: getattr(progress, field.name) for field in fields(Progress) if field.name != "memory"}
    for name in _OFTEN_THE_SAME_AS_PARAMS:
        if np.array_equal(values[name], progress.params):
            del values[name]
    if progress.kept_params is None:
        del values["kept_params"], values["kept_step"]
    return pack(values | {_MEMORY + name: entry for name, entry in entries_of(progress.memory).items()})


def decode(content: bytes) -> Progress:
    values = unpack(content)
    entries = {name.removeprefix(_MEMORY): values.pop(name) for name in list(values) if name.startswith(_MEMORY)}
    same = {name: values["params"].copy() for name in _OFTEN_THE_SAME_AS_PARAMS if name not in values}
    return Progress(**values, **same, memory=memory_of(entries))


def decode_like(content: bytes, start: Progress, task: Task) -> Progress:
    """For bytes from outside. Raises ValueError unless `task` can carry on from them as it can from `start`."""

    def form(value: object) -> object:
        return (value.dtype, value.shape) if isinstance(value, np.ndarray) else type(value)

    try:
        progress = decode(content)
        _check_memory(entries_of(progress.memory), _shapes(start.memory), "memory")
    except (Refusal, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError from error
    pairs = [(getattr(progress, field.name), getattr(start, field.name)) for field in fields(Progress)]
    if not (
        all(form(given) == form(usual) and (type(given) is not int or 0 <= given <= 2**53) for given, usual in pairs)
        and progress.status in get_args(Status)
        and progress.cursor < task.examples.training_count
        and np.isfinite([progress.params, progress.kept]).all()
        and progress.kept_step <= progress.step
    ):
        raise ValueError
    return progress


def checked_memory(entries: dict[str, Floats], task: Task, params: Floats, can_train: bool, field: str) -> Memory:
    """A document's. It holds either all that its learner keeps, or no more than an edit leaves."""
    lasting = _shapes(DescentMemory(velocity=params, mean=params, square=params, turns=0))
    needed = {}
    if can_train and entries.keys() - lasting.keys():
        blank = Progress.at_start(np.zeros_like(params))
        with np.errstate(all="ignore"):
            make_learner(task, blank)
        needed = _shapes(blank.memory)
    _check_memory(entries, needed | {name: lasting[name] for name in entries.keys() & lasting.keys()}, field)
    is_descent = not needed or "limit" in needed
    memory = memory_of({name: values for name, values in entries.items() if is_descent or name in needed})
    if isinstance(memory, PerceptronMemory) and not _counts_fit(memory.counts_per_one, task, params):
        raise Refusal(f"{field}.counts_per_one", f"It does not fit these points, weights and rate. {START_AFRESH}")
    return memory


def _shapes(memory: Memory) -> dict[str, tuple[int, ...]]:
    return {name: values.shape for name, values in entries_of(memory).items()}


def _check_memory(entries: dict[str, Floats], shapes: dict[str, tuple[int, ...]], field: str) -> None:
    if missing := sorted(shapes.keys() - entries.keys()):
        raise Refusal(field, f"It lacks “{missing[0]}”. {START_AFRESH}")
    for name, values in entries.items():
        if name not in shapes:
            raise Refusal(field, f"This optimizer keeps no {name[:40]!a}. {START_AFRESH}")
        if values.shape != shapes[name]:
            needs = " rows of ".join(map(str, shapes[name]))
            raise Refusal(f"{field}.{name}", f"Wrong shape: it needs {needs} numbers. {START_AFRESH}")
        if (within := RANGES.get(name)) and not ((values >= within[0]) & (values <= within[1])).all():
            raise Refusal(f"{field}.{name}", f"Should be from {within[0]:g} to {within[1]:g}.")


@np.errstate(all="ignore")
def _counts_fit(counts: Floats, task: Task, params: Floats) -> bool:
    """The perceptron rounds its steps to these units. Units left over from another rate would change them silently."""
    scale, start_is_whole = counts

    def are_whole(values: Floats, slack: Floats) -> bool:
        return bool((np.abs(np.rint(values) - values) <= 1e-9 * slack).all())

    steps = task.examples.training_inputs * (task.recipe.learning_rate * scale)
    weights = task.network.layers(params)[0] * scale * (start_is_whole != 0)
    largest = np.abs(steps).max(axis=0)
    is_usable = ((scale >= 1e-150) & (largest < 1e16)).all()
    # Steps too tiny for any unit are counted in the finest one there is.
    slack = np.where(scale > 1e180, np.inf, largest)
    return bool(is_usable) and are_whole(steps, slack) and are_whole(weights, np.abs(weights))
