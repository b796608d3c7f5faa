"""POST /resample."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.engine.arrays import Floats
from app.experiments.replies import Outcome, outcome_of, training_deadline
from app.experiments.resampling.study import FRESH_POINTS, MOST_SAMPLES, Source, resampled
from app.experiments.study import WORK_IN_A_SECOND, Study, check_room
from app.runs.planning import work_for_a_row
from app.runs.setup import Setup, Whole
from app.training.progress import Status

router = APIRouter()

# Finding the true errors comes after training. Each takes this long to draw its points, and then the network's work.
_SECONDS_TO_DRAW, _MOST_SECONDS_TO_SCORE = 1.5e-3, 5


class Resampling(Setup):
    epochs: Whole
    count: int = Field(100, strict=True, ge=1, le=MOST_SAMPLES)


EXAMPLES = [
    {
        "data": {"name": "random_line", "points": 10},
        "training": {"order": "random_mistake"},
        "epochs": 1000,
        "count": 100,
    }
]


class Sample(BaseModel):
    """For real targets, which cannot be miscounted, both errors are the loss."""

    data_seed: int = Field(description="`/train` with this as `data.seed` gives the same model.")
    status: Status
    epoch: int
    updates: int
    train_error: float
    true_error: float = Field(description=f"On {FRESH_POINTS:,} fresh points from the same source.")


class Resampled(Outcome):
    results: list[Sample]


@router.post("/resample")
def resample(question: Annotated[Resampling, Body(examples=EXAMPLES)]) -> Resampled:
    """Train one set-up on `count` generated data sets, whose seeds count up from `data.seed`."""
    deadline, source = training_deadline(), Source(question.settings(), question.data)
    first = source.plan(0)
    seconds_each = _SECONDS_TO_DRAW + FRESH_POINTS * work_for_a_row(first.network) / WORK_IN_A_SECOND
    if question.count * seconds_each > _MOST_SECONDS_TO_SCORE:
        most = int(_MOST_SECONDS_TO_SCORE / seconds_each)
        raise Refusal(
            "count", f"There is time to score {most:,} networks of this size. Ask for fewer, or smaller ones."
        )
    check_room(first, question.count, "count")
    study = resampled(map(source.plan, range(question.count)), question.epochs)
    weights = _weights_at_the_last_milestone(study, deadline - question.count * seconds_each)
    results, first_losses = [], study.lockstep.curve("train_loss")[:, 0]
    for index, (plan, standing) in enumerate(zip(study.plans, study.standings, strict=True)):
        status = study.lockstep.statuses[index]
        score = source.score(index, plan, weights[index], standing, first_losses[index], status)
        results.append(
            Sample.model_validate(score._asdict() | {"data_seed": plan.settings.data.seed, "status": status})
        )
    return Resampled(**outcome_of(study), results=results)


def _weights_at_the_last_milestone(study: Study, deadline: float) -> list[Floats]:
    """If time runs out, some have gone on past the place where all were scored."""
    lockstep = study.lockstep
    for mark in lockstep.marks:
        study.finish_by(deadline, until=mark)
        if not lockstep.has_reached(mark):
            break
        weights = [member.kept.copy() for member in lockstep.members]
        if lockstep.is_done or has_passed(deadline):
            break
    return weights
