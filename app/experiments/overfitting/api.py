"""POST /overfitting."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.experiments.overfitting.study import assessed, watch_validation
from app.experiments.replies import Curves, Outcome, curves_of, outcome_of, plan_for, training_deadline
from app.runs.assessment.findings import Verdict
from app.runs.planning import layers_of
from app.runs.setup import Setup, Weights, Whole

router = APIRouter()


class Overfitting(Setup):
    epochs: Whole


EXAMPLES = [
    {
        "data": {"name": "overlap", "validation": 0.75},
        "model": {"hidden": [10]},
        "training": {"learning_rate": 1, "batch_size": "all"},
        "epochs": 2000,
    }
]


class Minimum(BaseModel):
    epoch: int
    validation_loss: float
    layers: list[Weights]


class Overfitted(Outcome):
    history: Curves
    best: Minimum
    verdict: Verdict = Field(description="What the two losses show at the end.")


@router.post("/overfitting")
def overfitting(question: Annotated[Overfitting, Body(examples=EXAMPLES)]) -> Overfitted:
    """Train, find the very epoch at which the validation loss was lowest, and say how the run ends."""
    deadline, plan = training_deadline(), plan_for(question)
    study = watch_validation([plan], question.epochs)
    study.finish_by(deadline)
    member = study.lockstep.members[0]
    assert member.best_params is not None
    layers = [dict(layer) for layer in layers_of(plan.network, member.best_params)]
    best = Minimum.model_validate({"epoch": member.best_epoch, "validation_loss": member.best_loss, "layers": layers})
    return Overfitted(**outcome_of(study), history=curves_of(study, 0), best=best, verdict=assessed(study, 0).verdict)
