"""POST /restarts."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import Field

from app.experiments.replies import Outcome, StandingReply, outcome_of, plan_for, standing_of, training_deadline
from app.experiments.starts.study import MOST_STARTS, many_starts, seed_matters
from app.runs.setup import Setup, Whole

router = APIRouter()


class Restarting(Setup):
    epochs: Whole
    count: int = Field(20, strict=True, ge=1, le=MOST_STARTS)


EXAMPLES = [
    {"data": {"name": "xor"}, "model": {"hidden": [2]}, "training": {"learning_rate": 1}, "epochs": 500, "count": 20}
]


class Start(StandingReply):
    seed: int
    updates: int = Field(description="Changes to the weights. A perceptron makes one for each mistake.")


class Restarted(Outcome):
    results: list[Start]


@router.post("/restarts")
def restarts(question: Annotated[Restarting, Body(examples=EXAMPLES)]) -> Restarted:
    """Train one set-up under `count` consecutive seeds. `/train` with a result's seed gives that result again."""
    deadline, plan = training_deadline(), plan_for(question)
    study = many_starts(plan, question.count, question.epochs)
    study.finish_by(deadline)
    note = "" if seed_matters(plan) else " They are all alike, because neither the start nor the order is random."
    results = [
        Start(seed=study.plans[index].settings.seed, **standing_of(study, index, standing))
        for index, standing in enumerate(study.standings)
    ]
    return Restarted(**outcome_of(study, note), results=results)
