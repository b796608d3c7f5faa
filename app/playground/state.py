"""The state of a run, as replies give it."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from app.data.dataset import Label
from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.runs.planning import layers_of
from app.runs.separability import mistake_bound
from app.runs.setup import Weights
from app.runs.status_line import status_line
from app.training.history import column
from app.training.progress import Status
from app.training.scores import confusion


class History(BaseModel):
    """Whole up to epoch 2,000, then thinned. A score that does not exist, such as a regression's error, is empty."""

    epoch: list[int]
    updates: list[int] = Field(description="In that epoch alone.")
    train_loss: list[float | None]
    train_error: list[float | None]
    validation_loss: list[float | None]
    validation_error: list[float | None]
    weight_norm: list[float] = Field(description="Without the biases.")


class Score(BaseModel):
    loss: float
    error: float | None
    confusion: list[list[int]] | None = Field(description="Counts by [true class][predicted class].")


class Scores(BaseModel):
    """Of the present weights, or the kept ones, even in the middle of an epoch."""

    train: Score | None
    validation: Score | None


class State(BaseModel):
    status: Status | Literal["out_of_time"]
    message: str
    epoch: int = Field(description="Finished passes.")
    step: int = Field(description="Examples or batches seen.")
    updates: int
    evaluations: int = Field(description="Passes over the training rows, each for a loss or a gradient.")
    layers: list[Weights]
    kept: list[Weights] | None = Field(
        None,
        exclude_if=lambda kept: kept is None,
        description="Under `keep`, the average or the pocket. Scores and predictions use these, and not `layers`.",
    )
    history: History
    classes: list[Label] = Field(description="Sorted; empty for real targets.")
    scores: Scores
    mistake_bound: int | None = Field(description="The most updates that an online perceptron can need in all.")


def state_of(moment: Moment, in_time: bool = True) -> dict[str, Any]:
    progress, dataset = moment.progress, moment.plan.dataset
    late = f"Time ran out at epoch {progress.epoch:,}. A run carries on when asked again."
    return {
        "status": progress.status if in_time else "out_of_time",
        "message": status_line(moment).text if in_time else late,
        "epoch": progress.epoch,
        "step": progress.step,
        "updates": progress.updates,
        "evaluations": progress.evaluations,
        "layers": _layers(moment, progress.params),
        **({} if moment.plan.recipe.keep == "last" else {"kept": _layers(moment, progress.kept)}),
        "history": {name: _series(moment, name) for name in History.model_fields},
        "classes": dataset.classes,
        "scores": {"train": _score(moment, 0), "validation": _score(moment, 1)},
        "mistake_bound": mistake_bound(moment),
    }


def _layers(moment: Moment, params: Floats) -> list[dict[str, Any]]:
    return [dict(layer) for layer in layers_of(moment.plan.network, params)]


def _series(moment: Moment, name: str) -> list[float | None]:
    values = column(moment.history, name)
    missing = np.isnan(values)
    if missing[-1]:
        return []
    # Rows can be held out, or erased, part of the way through. Before that there was nothing to score.
    return list(np.where(missing, None, values)) if missing.any() else values.tolist()  # type: ignore[call-overload]


def _score(moment: Moment, group: int) -> Score | None:
    dataset, (loss, error) = moment.plan.dataset, moment.scores
    rows = (dataset.training_rows, dataset.validation_rows)[group]
    if not len(rows):
        return None
    if not dataset.classes:
        return Score(loss=loss[group], error=None, confusion=None)
    counts = confusion(dataset.labels[rows], moment.predicted[rows], len(dataset.classes))
    return Score(loss=loss[group], error=error[group], confusion=counts.tolist())
