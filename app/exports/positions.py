"""Between the engine's progress and history, and a document's."""

from itertools import pairwise
from typing import Any

import numpy as np

from app.base.errors import Refusal
from app.engine.arrays import Floats, Indices
from app.exports.schema import LastStep, Position, SavedHistory, SavedLayer
from app.runs.planning import Plan, layers_of, params_of
from app.runs.setup import Layer
from app.training.codec import START_AFRESH, checked_memory
from app.training.history import Record, column
from app.training.memory import entries_of
from app.training.progress import Progress

Fields = dict[str, Any]

_COUNTED_COLUMNS = ("epoch", "updates", "fingerprint")
# JSON has no such numbers, but a search does remember that the loss somewhere overflowed.
_WORDS = {"Infinity": np.inf, "-Infinity": -np.inf, "NaN": np.nan}


def saved_position(plan: Plan, progress: Progress) -> Fields:
    """Whatever has its default is left out."""

    def layers(params: Floats) -> list[Fields]:
        return [dict(layer) for layer in layers_of(plan.network, params)]

    def if_other(params: Floats) -> list[Fields] | None:
        return None if np.array_equal(params, progress.params) else layers(params)

    fields: Fields = {name: getattr(progress, name) for name in ("status", "epoch", "step", "updates")}
    fields |= filled(
        evaluations=progress.evaluations,
        layers=layers(progress.params),
        this_epoch=filled(
            rows_done=progress.cursor, updates=progress.updates_this_epoch, began_with=if_other(progress.epoch_params)
        ),
        last_epoch_updates=progress.updates_last_epoch,
        unedited_since=progress.first_whole_epoch,
        memory={name: _listed(values) for name, values in entries_of(progress.memory).items()},
    )
    if progress.last_rows is not None:
        fields["last_step"] = filled(rows=plan.rows[progress.last_rows].tolist(), before=if_other(progress.previous))
    if progress.kept_params is not None:
        fields["kept"] = {"layers": layers(progress.kept_params), "step": progress.kept_step}
    if progress.best_params is not None:
        best = {"epoch": progress.best_epoch, "validation_loss": progress.best_loss}
        fields["best"] = best | {"layers": layers(progress.best_params)}
    return fields


def filled(**fields: Any) -> Fields:
    return {name: value for name, value in fields.items() if value}


def _listed(values: Floats) -> list[Any]:
    cells = values.astype(object)
    cells[np.isnan(values)], cells[values == np.inf], cells[values == -np.inf] = "NaN", "Infinity", "-Infinity"
    return list(cells.tolist())


def _array(values: list[Any], field: str) -> Floats:
    has_rows = bool(values) and all(isinstance(row, list) and len(row) == len(values[0]) for row in values)
    cells = [cell for row in values for cell in row] if has_rows else values
    numbers = [_WORDS.get(cell) if isinstance(cell, str) else cell for cell in cells]
    if not all(type(cell) is float or (type(cell) is int and abs(cell) < 1e300) for cell in numbers):
        raise Refusal(field, "Should hold only numbers, or rows of numbers of one length.")
    return np.array(numbers, dtype=float).reshape((len(values), len(values[0])) if has_rows else len(values))


def progress_of(position: Position, plan: Plan, field: str) -> Progress:
    def params(layers: list[SavedLayer] | None, name: str) -> Floats:
        given = position.layers if layers is None else layers
        return params_of(plan.network, [Layer.model_construct(**dict(layer)) for layer in given], f"{field}.{name}")

    _check_counters(position, plan, field)
    now, last, part, best = params(None, "layers"), position.last_step, position.this_epoch, position.best
    entries = {
        name: _array(values, f"{field}.memory.{ascii(name[:40])[1:-1]}") for name, values in position.memory.items()
    }
    return Progress(
        params=now,
        previous=params(last.before if last else None, "last_step.before"),
        epoch_params=params(part.began_with, "this_epoch.began_with"),
        last_rows=None if last is None else _training_positions(last, plan, f"{field}.last_step"),
        memory=checked_memory(entries, plan.task, now, not plan.obstacle, f"{field}.memory"),
        status=position.status,
        epoch=position.epoch,
        step=position.step,
        updates=position.updates,
        evaluations=position.evaluations,
        cursor=part.rows_done,
        updates_this_epoch=part.updates,
        updates_last_epoch=position.last_epoch_updates,
        first_whole_epoch=position.unedited_since,
        best_epoch=best.epoch if best else 0,
        best_loss=best.validation_loss if best else None,
        best_params=params(best.layers, "best.layers") if best else None,
        kept_params=params(position.kept.layers, "kept.layers") if position.kept else None,
        kept_step=position.kept.step if position.kept else 0,
    )


def _check_counters(position: Position, plan: Plan, field: str) -> None:
    rows, part = plan.task.examples.training_count, position.this_epoch
    if max(position.epoch, position.updates) > position.step:
        raise Refusal(f"{field}.step", "There cannot be fewer steps than epochs or updates.")
    if max(part.updates, position.last_epoch_updates) > position.updates:
        raise Refusal(f"{field}.updates", "The total cannot be less than the updates of one epoch.")
    if part.rows_done >= max(rows, 1):
        raise Refusal(f"{field}.this_epoch.rows_done", f"Should be less than the {rows:,} training rows.")
    if position.unedited_since > position.epoch + 1 or (position.best and position.best.epoch > position.epoch):
        raise Refusal(f"{field}.epoch", "It is earlier than `unedited_since` or the best epoch.")
    if position.kept and (plan.recipe.keep == "last" or plan.network.hidden):
        raise Refusal(f"{field}.kept", "Only a perceptron whose training.keep is average or best has kept weights.")
    if position.kept and position.kept.step > position.step:
        raise Refusal(f"{field}.kept.step", "It cannot be later than the position's step.")
    if "lag" in position.memory and not position.kept:
        raise Refusal(f"{field}.kept", f"The memory is that of an average, which is missing. {START_AFRESH}")
    if position.status == "cycling" and plan.recipe.rule != "perceptron":
        raise Refusal(f"{field}.status", "Only a perceptron cycles.")
    if position.status != "running" and (plan.obstacle or not position.step):
        raise Refusal(f"{field}.status", "A run that has not trained, or cannot, has no ending.")


def _training_positions(last: LastStep, plan: Plan, field: str) -> Indices:
    training, rows = plan.dataset.training_rows, np.array(last.rows or [], dtype=np.intp)
    if plan.obstacle:
        raise Refusal(field, f"This set-up cannot have taken a step. {plan.obstacle.cause}")
    if not np.isin(rows, training).all() or len(rows) > plan.task.batch_size:
        raise Refusal(f"{field}.rows", "These should be one batch of training rows.")
    return training.searchsorted(rows)


def saved_history(records: Floats) -> Fields:
    saved: Fields = {}
    for name in SavedHistory.model_fields:
        values = column(records, name)
        if name in _COUNTED_COLUMNS:
            saved[name] = values.astype(np.int64).tolist()
        elif not np.isnan(values).all():
            saved[name] = [None if value != value else value for value in values.tolist()]
    if not any(saved["fingerprint"]):
        del saved["fingerprint"]
    return saved


def records_of(history: SavedHistory) -> Floats:
    count = len(history.epoch)
    if history.epoch[0] or any(later <= earlier for earlier, later in pairwise(history.epoch)):
        raise Refusal("history.epoch", "It should start at 0 and rise.")
    columns = []
    for name in Record._fields:
        values = getattr(history, name)
        if not values and not SavedHistory.model_fields[name].is_required():
            values = [0 if name == "fingerprint" else None] * count
        if len(values) != count:
            raise Refusal(f"history.{name}", f"It has {len(values):,} entries for {count:,} epochs.")
        columns.append(np.array(values, dtype=float))
    return np.stack(columns, axis=1)
