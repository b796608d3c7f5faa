"""POST /compare."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import Field

from app.base.errors import Refusal
from app.experiments.replies import (
    PARTIAL,
    Curves,
    Outcome,
    StandingReply,
    curves_of,
    outcome_of,
    standing_of,
    training_deadline,
)
from app.experiments.side_by_side.study import MOST_VARIANTS, side_by_side
from app.experiments.study import Changes
from app.runs.points import dataset_of
from app.runs.setup import Setup, Whole
from app.training.lockstep import Clock

router = APIRouter()


class Comparing(Setup):
    variants: list[Changes] = Field(min_length=1, max_length=MOST_VARIANTS, description=PARTIAL)
    epochs: Whole | None = None
    evaluations: Whole | None = Field(None, description="Instead of `epochs`: each ends the epoch that reaches this.")


EXAMPLES = [
    {
        "data": {"name": "outlier"},
        "epochs": 100,
        "variants": [{"training": {"rule": rule}} for rule in ("perceptron", "delta", "logistic")],
    },
    {
        "data": {"name": "circle", "points": 100},
        "model": {"hidden": [4]},
        "evaluations": 500,
        "variants": [{"training": {"optimizer": optimizer}} for optimizer in ("sgd", "lbfgs", "genetic")],
    },
]


class Variant(StandingReply):
    history: Curves


class Compared(Outcome):
    results: list[Variant]


@router.post("/compare")
def compare(question: Annotated[Comparing, Body(examples=EXAMPLES)]) -> Compared:
    """Train variants of one set-up on the same points, for the same number of epochs or of evaluations."""
    deadline = training_deadline()
    if (question.epochs is None) == (question.evaluations is None):
        raise Refusal("epochs", "Give either epochs or evaluations.")
    last, settings = question.epochs or question.evaluations or 0, question.settings()
    clock: Clock = "evaluations" if question.epochs is None else "epoch"
    study = side_by_side(settings, dataset_of(question.data), question.variants, last, clock)
    study.finish_by(deadline)
    results = [
        Variant(history=curves_of(study, index), **standing_of(study, index, standing))
        for index, standing in enumerate(study.standings)
    ]
    return Compared(**outcome_of(study), results=results)
