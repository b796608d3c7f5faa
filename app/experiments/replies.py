"""What the experiments' routes have in common. They store nothing."""

from math import isnan
from time import monotonic
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from app.base.limits import MAX_WORK_SECONDS
from app.base.numerals import counted
from app.experiments.study import Study
from app.runs.planning import Plan, plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup
from app.training import lockstep
from app.training.progress import Status

# For training. The rest is for the reply.
_SECONDS = 0.8 * MAX_WORK_SECONDS
PARTIAL = "Partial set-ups, each laid over the rest field by field before defaults apply."


class Outcome(BaseModel):
    status: Status | Literal["out_of_time"] = Field(description="`running` unless all ended in the same way.")
    message: str
    epoch: int


class StandingReply(BaseModel):
    """A score that does not exist, such as a regression's error, is null."""

    status: Status
    epoch: int
    evaluations: int = Field(description="Passes over the training rows.")
    train_loss: float
    train_error: float | None
    validation_loss: float | None
    validation_error: float | None
    weight_norm: float


class Curves(BaseModel):
    """At a few hundred epochs at most, densest at the start. A score that does not exist is empty."""

    epoch: list[int]
    evaluations: list[int]
    train_loss: list[float]
    train_error: list[float]
    validation_loss: list[float]
    validation_error: list[float]
    weight_norm: list[float]


def training_deadline(share: float = 1) -> float:
    return monotonic() + share * _SECONDS


def plan_for(setup: Setup) -> Plan:
    return plan_of(setup.settings(), dataset_of(setup.data))


def outcome_of(study: Study, note: str = "") -> dict[str, Any]:
    trained = f"Trained {counted(len(study.plans), 'model')} as far as epoch {study.epoch:,}."
    late = f"Time ran out. Every figure is from the last point that all had reached, epoch {study.epoch:,}."
    return {
        "status": study.status,
        "epoch": study.epoch,
        "message": f"{trained if study.lockstep.is_done else late}{note}",
    }


def standing_of(study: Study, index: int, standing: lockstep.Standing) -> dict[str, Any]:
    scores = {name: None if isnan(value) else value for name, value in standing._asdict().items()}
    return scores | {"status": study.lockstep.statuses[index]}


def curves_of(study: Study, index: int) -> Curves:
    """A member that has ended stands still, and is listed there once."""
    _, moved = np.unique(study.lockstep.curve("epoch")[index], return_index=True)
    series = {name: study.lockstep.curve(name)[index, moved] for name in Curves.model_fields}
    return Curves(**{name: [] if np.isnan(values).any() else values.tolist() for name, values in series.items()})
