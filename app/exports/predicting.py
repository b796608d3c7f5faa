"""The model's answers for new inputs."""

import numpy as np

from app.data.dataset import Label
from app.engine.arrays import Floats
from app.errors import Refusal
from app.limits import MAX_CELLS, MAX_MAGNITUDE
from app.numerals import counted
from app.runs.moment import Moment
from app.training.scores import predictions


def predict(moment: Moment, rows: list[list[float]]) -> tuple[Floats, list[Label] | None]:
    """The outputs (rows, outputs) for unscaled rows, and their classes if the model has any."""
    plan = moment.plan
    width, classes = len(plan.dataset.columns), plan.dataset.classes
    for index, row in enumerate(rows):
        if len(row) != width:
            raise Refusal(f"x[{index}]", f"This run's points have {counted(width, 'number')}, not {len(row)}.")
    if len(rows) * max(plan.network.inputs, plan.network.outputs) > MAX_CELLS:
        raise Refusal("x", f"That makes more inputs or outputs than the limit of {MAX_CELLS:,} cells.", 413)
    with np.errstate(all="ignore"):
        inputs = plan.inputs_for(np.array(rows, dtype=float).reshape(len(rows), width))
    if not (np.abs(inputs) <= MAX_MAGNITUDE).all():
        raise Refusal("x", f"An input comes out larger than the limit of {MAX_MAGNITUDE:g}.")
    z, outputs = moment.answers_to(inputs)
    return outputs.T, [classes[label] for label in predictions(plan.network, z)] if classes else None
