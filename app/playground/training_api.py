"""Routes that answer and store nothing."""

from time import monotonic
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.analysis.separability import Overlap, guarantee, separate
from app.base.errors import Refusal
from app.data.builtin import BUILTINS
from app.data.dataset import Dataset, Label
from app.playground.state import State, state_of
from app.runs import presets
from app.runs.moment import Moment
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.setup import Data, Setup, Strict, Whole
from app.runs.time_budget import TRAINING_SECONDS, training_seconds

router = APIRouter(tags=["training"])

# Reading the body comes before the clock starts.
_SECONDS_FOR_THE_BODY, _SECONDS_PER_CELL = 1, 3e-7
# One round of the search for a separator, which cannot be interrupted.
_SECONDS_PER_COLUMN_CUBED = 3e-9

AND_GATE = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 0, 0, 1]}
TRAINING_EXAMPLES = [
    {"data": AND_GATE, "epochs": 100},
    {"data": {"name": "circle", "validation": 0.3}, "model": {"hidden": [4]}, "epochs": 200},
]


class Training(Setup):
    epochs: Whole


class Trained(State):
    outputs: list[list[float]] = Field(description="For every row of `x`.")
    predictions: list[Label] | None = Field(None, description="For classes only.")


class SeparabilityQuestion(Strict):
    data: Data


class Separability(BaseModel):
    """About the training rows, after scaling."""

    separable: bool
    weights: list[float] | None = Field(None, description="Of the widest separator, with length 1.")
    bias: float | None = None
    margin: float | None = Field(None, description="Its distance to the nearest point.")
    mistake_bound: float | None = Field(None, description="(R/γ)², on inputs extended by 1.")
    witness: list[float] | None = Field(None, description="A point in both classes' convex hulls.")


class BuiltinData(BaseModel):
    name: str
    title: str
    credit: str
    suggested: dict[str, Any] = Field(description="A set-up that learns it.")


def _overhead(dataset: Dataset) -> float:
    return _SECONDS_FOR_THE_BODY + _SECONDS_PER_CELL * dataset.x.size


@router.post("/train", response_model_exclude_unset=True)
def train(training: Annotated[Training, Body(examples=TRAINING_EXAMPLES)]) -> Trained:
    """Train from a set-up for a number of epochs, or until it ends."""
    start, dataset = monotonic(), dataset_of(training.data)
    plan = plan_of(training.settings(), dataset)
    moment = Moment.trained(plan, training.epochs, start + training_seconds(plan) - _overhead(dataset))
    in_time = moment.progress.status != "running" or moment.progress.epoch >= training.epochs
    answers: dict[str, Any] = {"outputs": moment.outputs.tolist()}
    if dataset.classes:
        answers["predictions"] = [dataset.classes[label] for label in moment.predicted]
    return Trained(**state_of(moment, in_time), **answers)


@router.post("/separability", response_model_exclude_unset=True)
def separability(question: Annotated[SeparabilityQuestion, Body(examples=[{"data": AND_GATE}])]) -> Separability:
    """Decide whether a hyperplane separates two classes, with the evidence either way."""
    start, dataset = monotonic(), dataset_of(question.data)
    deadline = start + TRAINING_SECONDS - _overhead(dataset) - _SECONDS_PER_COLUMN_CUBED * len(dataset.columns) ** 3
    rows = dataset.training_rows
    if len(dataset.classes) != 2 or len(np.unique(labels := dataset.labels[rows])) != 2:
        raise Refusal("data.y", "Separability is a question about exactly two classes, each with a training point.")
    x = dataset.scaled(dataset.x[rows])
    try:
        finding = separate(x, labels == 1, deadline)
        if isinstance(finding, Overlap):
            return Separability(separable=False, witness=finding.witness.tolist())
        promise = guarantee(x, labels == 1, deadline)
    except TimeoutError:
        raise Refusal("data.x", "This is too large to decide within the limit of 10 s. Use fewer columns.") from None
    bound = promise.most_updates(np.zeros(1), 1) if promise else None
    return Separability(
        separable=True, weights=finding.weights.tolist(), bias=finding.bias, margin=finding.margin, mistake_bound=bound
    )


@router.get("/datasets")
def datasets() -> list[BuiltinData]:
    """The built-in data sets."""
    return [
        BuiltinData(
            name=name,
            title=builtin.title,
            credit=builtin.credit,
            suggested=presets.suggested(name).model_dump(exclude_defaults=True),
        )
        for name, builtin in BUILTINS.items()
    ]
