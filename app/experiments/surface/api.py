"""POST /error-surface."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Body
from pydantic import Field

from app.base.errors import Refusal
from app.experiments.replies import Outcome, plan_for, training_deadline
from app.experiments.surface import study
from app.runs.setup import Number, Setup, Whole

router = APIRouter()

_WORK_IN_A_SURFACE = 1.2e10
_Weight = Annotated[tuple[Whole, Whole, Whole], Field(description="[layer, to, from]; the bias comes last.")]


class Surveying(Setup):
    epochs: Whole
    weights: tuple[_Weight, _Weight] = ((0, 0, 0), (0, 0, 1))
    window: tuple[tuple[Number, Number], tuple[Number, Number]] | None = Field(
        None, description="[low, high] for each of the two. Around the path, if left out."
    )
    resolution: int = Field(
        41, strict=True, ge=study.COARSEST, le=study.FINEST, description="Points along an axis; fewer if that is slow."
    )


EXAMPLES = [{"data": {"name": "line"}, "training": {"rule": "delta"}, "epochs": 50}]


class Surveyed(Outcome):
    x: list[float] = Field(description="Values of the first weight.")
    y: list[float] = Field(description="Values of the second.")
    loss: list[list[float]] = Field(description="[y][x], with the penalties, and summed if the reduction is `sum`.")
    path: list[list[float]] = Field(description="The two weights from the start on: each step at first, then fewer.")
    gradient: list[float] = Field(description="At the path's end.")


@router.post("/error-surface")
def error_surface(question: Annotated[Surveying, Body(examples=EXAMPLES)]) -> Surveyed:
    """Train, then map the penalised training loss over two weights, with the others as training left them."""
    deadline, plan = training_deadline(share=0.5), plan_for(question)
    first, second = (study.index_of(plan.network, one, f"weights[{i}]") for i, one in enumerate(question.weights))
    size = study.resolution_for(plan, _WORK_IN_A_SURFACE, question.resolution)
    path = study.path_of(plan, (first, second), question.epochs, deadline)
    window = study.window_around(path.points) if question.window is None else np.array(question.window)
    if not (window[:, 0] < window[:, 1]).all():
        raise Refusal("window", "Each range needs its lower end first.")
    found, end = study.surface_of(plan, (first, second), path, path.end.params, window, size), path.end
    return Surveyed(
        status="out_of_time" if end.status == "running" and end.epoch < question.epochs else end.status,
        message=f"The path {'lies on this surface' if found.is_whole else 'is a shadow: other weights moved too'}.",
        epoch=end.epoch,
        x=found.across.tolist(),
        y=found.up.tolist(),
        loss=found.losses.tolist(),
        path=path.points.tolist(),
        gradient=found.gradients[1].tolist(),
    )
