"""The model's answers for new rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_MAGNITUDE
from app.base.numerals import counted
from app.data.dataset import Label
from app.data.rows import numbers_in
from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.training.scores import predictions


def predict(moment: Moment, rows: Sequence[Any]) -> tuple[Floats, list[Label] | None]:
    """The outputs (rows, outputs) for rows as their file would have them, and their classes if the model has any."""
    plan = moment.plan
    width, classes = len(plan.dataset.columns), plan.dataset.classes
    if len(rows) * max(width, plan.network.inputs, plan.network.outputs) > MAX_CELLS:
        raise Refusal("x", f"That makes more inputs or outputs than the limit of {MAX_CELLS:,} cells.", 413)
    numbers = [_numbers(plan, row, f"x[{index}]") for index, row in enumerate(rows)]
    with np.errstate(all="ignore"):
        inputs = plan.inputs_for(np.array(numbers, dtype=float).reshape(len(rows), width))
    if not (np.abs(inputs) <= MAX_MAGNITUDE).all():
        raise Refusal("x", f"An input comes out larger than the limit of {MAX_MAGNITUDE:g}.")
    z, outputs = moment.answers_to(inputs)
    return outputs.T, [classes[label] for label in predictions(plan.network, z)] if classes else None


def example_row(plan: Plan) -> list[float | str | None]:
    """The first point, with its words in their places. None is a missing word."""
    numbers = iter(plan.dataset.x[0].tolist() if len(plan.dataset.x) else [0.0] * len(plan.dataset.columns))
    cells: list[float | str | None] = []
    for column in plan.file_columns:
        present = [word for word in column.marked if next(numbers) > 0.5]
        otherwise = column.words[0] if len(column.words) == 2 else None
        cells.append(next(iter(present), otherwise) if column.words else next(numbers))
    return cells


def _numbers(plan: Plan, row: Any, field: str) -> list[float]:
    width = len(plan.dataset.columns)
    if isinstance(row, list) and {*map(type, row)} == {float}:
        # A cell for each of the file's columns is read as the file's, where 1 may be a word.
        if len(row) == width and (width != len(plan.file_columns) or not plan.settings.data.words):
            return row
        if len(row) != width == len(plan.file_columns):
            raise Refusal(field, f"This run's points have {counted(width, 'number')}, not {len(row)}.")
    try:
        return numbers_in(row, plan.file_columns)
    except ValueError as error:
        raise Refusal(field, str(error)) from None
