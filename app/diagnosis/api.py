"""Routes that say why a run is in trouble."""

from time import monotonic
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.diagnosis.causes.suspect import Cause
from app.diagnosis.search import FoundCause, diagnose
from app.diagnosis.stored import diagnosis_of
from app.http.dependencies import TheRuns
from app.playground.training_api import Training
from app.runs.moment import Moment
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.run import Run
from app.runs.time_budget import training_seconds

router = APIRouter(tags=["diagnosis"])

_EXAMPLE = {"data": {"name": "circle"}, "model": {"hidden": [1]}, "epochs": 100}
_SHARE_FOR_THE_RUN = 0.55


class Found(BaseModel):
    cause: Cause
    message: str = Field(description="The evidence, then the cure and what it did.")
    cure: dict[str, Any] = Field(
        description="Part of a set-up, merged as `PATCH /setup` does. Tried from the start; empty if none helped."
    )


class Diagnosis(BaseModel):
    epoch: int = Field(description="Where the run stood. It is short of `epochs` if the run ended, or time ran out.")
    causes: list[Found] = Field(description="The likeliest first. Empty if all is well.")


def _reply(moment: Moment, findings: list[FoundCause]) -> Diagnosis:
    causes = [Found(cause=one.cause, message=one.message, cure=one.changes) for one in findings]
    return Diagnosis(epoch=moment.progress.epoch, causes=causes)


@router.post("/diagnose")
def of_a_setup(training: Annotated[Training, Body(examples=[_EXAMPLE])]) -> Diagnosis:
    """Train from a set-up, and say why it is stuck, slow or overfitting, with a cure that was tried."""
    start = monotonic()
    plan = plan_of(training.settings(), dataset_of(training.data))
    seconds = training_seconds(plan)
    moment = Moment.trained(plan, training.epochs, start + _SHARE_FOR_THE_RUN * seconds)
    return _reply(moment, diagnose(moment, start + seconds))


@router.get("/runs/{run_id}/diagnosis")
def of_a_run(run_id: str, runs: TheRuns) -> Diagnosis:
    """The same for a stored run, where it stands."""
    start = monotonic()

    def reply(now: Run) -> Diagnosis:
        run, findings = diagnosis_of(now, start, "program")
        return _reply(run.moment, findings)

    return runs.read(run_id, reply)
