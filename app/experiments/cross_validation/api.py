"""POST /cross-validate."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from app.experiments.cross_validation.study import MOST_CANDIDATES, MOST_FOLDS, CrossValidation
from app.experiments.replies import PARTIAL, Outcome, outcome_of, training_deadline
from app.experiments.study import Changes
from app.runs.points import dataset_of
from app.runs.setup import Setup, Whole
from app.training.progress import Status

router = APIRouter()


class CrossValidating(Setup):
    epochs: Whole
    folds: int = Field(5, strict=True, ge=2, le=MOST_FOLDS)
    candidates: list[Changes] = Field([{}], min_length=1, max_length=MOST_CANDIDATES, description=PARTIAL)


EXAMPLES = [
    {
        "data": {"name": "circle", "points": 100, "validation": 0.2, "scale": "standard"},
        "epochs": 200,
        "folds": 5,
        "candidates": [{"model": {"hidden": [units]}} for units in (1, 4, 8)],
    }
]


class Candidate(BaseModel):
    """For real targets, which cannot be miscounted, every error here is the loss."""

    mean_error: float
    standard_error: float = Field(description="The sample deviation of `errors` over the root of their number.")
    errors: list[float] = Field(description="On each fold, when it was the one held out.")
    mean_loss: float = Field(description="On the folds held out.")
    mean_train_error: float
    weights: int = Field(description="How many it has, with the biases.")
    statuses: list[Status] = Field(description="One a fold.")
    test_error: float | None = Field(description="For the best and the simplest alone, trained again on all the folds.")


class CrossValidated(Outcome):
    results: list[Candidate]
    best: int = Field(description="The first with the lowest mean error.")
    tied: list[int] = Field(description="Every candidate with that mean error, the best included.")
    simplest: int = Field(
        description="Within a standard error of the best: fewest weights, then strongest penalty, then earliest stop."
    )
    folds: list[list[int]] = Field(description="The rows of each fold.")


@router.post("/cross-validate")
def cross_validate(
    question: Annotated[CrossValidating, Body(examples=EXAMPLES)],
) -> CrossValidated:
    """Score each candidate by stratified k-fold cross-validation, with scaling fitted inside each fold.

    Rows held out by `data.validation` are the test share: they are in no fold, and give `test_error` at the end.
    """
    deadline, dataset = training_deadline(), dataset_of(question.data)
    validation = CrossValidation.of(
        question.settings(), dataset, question.candidates, question.folds, question.epochs, bool(dataset.held_out.any())
    )
    study = validation.study
    study.finish_by(deadline)
    fold_scores = validation.fold_scores(np.array(study.standings))
    results = [
        Candidate(
            mean_error=fold_scores.means[index],
            standard_error=fold_scores.standard_errors[index],
            errors=fold_scores.errors[index].tolist(),
            mean_loss=fold_scores.losses[index],
            mean_train_error=fold_scores.train_errors[index],
            weights=validation.weights(index),
            statuses=[study.lockstep.statuses[member] for member in validation.members_of(index)],
            test_error=validation.test_score(index) if index in (fold_scores.best, fold_scores.simplest) else None,
        )
        for index in range(len(question.candidates))
    ]
    folds = [dataset.training_rows[validation.folds == fold].tolist() for fold in range(question.folds)]
    return CrossValidated(
        **outcome_of(study),
        results=results,
        best=fold_scores.best,
        tied=fold_scores.tied,
        simplest=fold_scores.simplest,
        folds=folds,
    )
