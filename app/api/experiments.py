"""Routes that train many models to answer one question. They store nothing."""

from math import isnan
from time import monotonic
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body

from app.api import experiment_models as models
from app.errors import Refusal
from app.experiments import surface
from app.experiments.comparison import side_by_side
from app.experiments.cross_validation import CrossValidation
from app.experiments.overfitting import watch_validation
from app.experiments.starts import many_starts, seed_matters
from app.experiments.study import Study
from app.limits import MAX_WORK_SECONDS
from app.numerals import counted
from app.runs.planning import Plan, layers_of, plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup
from app.training.lockstep import Standing

router = APIRouter(tags=["experiments"])

# The rest is for the reply.
_SECONDS = 0.8 * MAX_WORK_SECONDS
_WORK_IN_A_SURFACE = 1.2e10


def _plan(setup: Setup) -> Plan:
    return plan_of(setup.settings(), dataset_of(setup.data))


def _outcome(study: Study, note: str = "") -> dict[str, Any]:
    trained = f"Trained {counted(len(study.plans), 'model')} as far as epoch {study.epoch:,}."
    late = f"Time ran out. Every figure is from the last point that all had reached, epoch {study.epoch:,}."
    return {
        "status": study.status,
        "epoch": study.epoch,
        "message": f"{trained if study.lockstep.is_done else late}{note}",
    }


def _standing(study: Study, index: int, standing: Standing) -> dict[str, Any]:
    scores = {name: None if isnan(value) else value for name, value in standing._asdict().items()}
    return scores | {"status": study.lockstep.statuses[index]}


def _curves(study: Study, index: int) -> models.Curves:
    """A member that has ended stands still, and is listed there once."""
    _, moved = np.unique(study.lockstep.curve("epoch")[index], return_index=True)
    series = {name: study.lockstep.curve(name)[index, moved] for name in Standing._fields}
    return models.Curves(**{name: [] if np.isnan(values).any() else values.tolist() for name, values in series.items()})


@router.post("/cross-validate")
def cross_validate(
    question: Annotated[models.CrossValidating, Body(examples=models.CROSS_VALIDATING)],
) -> models.CrossValidated:
    """Score each candidate by stratified k-fold cross-validation, with scaling fitted inside each fold.

    Rows held out by `data.validation` are the test share: they are in no fold, and give `test_error` at the end.
    """
    deadline, dataset = monotonic() + _SECONDS, dataset_of(question.data)
    trial = CrossValidation.of(
        question.settings(), dataset, question.candidates, question.folds, question.epochs, bool(dataset.held_out.any())
    )
    study = trial.study
    study.finish_by(deadline)
    tally = trial.tally(np.array(study.standings))
    results = [
        models.Candidate(
            mean_error=tally.means[index],
            standard_error=tally.standard_errors[index],
            errors=tally.errors[index].tolist(),
            mean_loss=tally.losses[index],
            mean_train_error=tally.train_errors[index],
            weights=trial.weights(index),
            statuses=[study.lockstep.statuses[member] for member in trial.members_of(index)],
            test_error=trial.test_score(index) if index in (tally.best, tally.simplest) else None,
        )
        for index in range(len(question.candidates))
    ]
    folds = [dataset.training_rows[trial.folds == fold].tolist() for fold in range(question.folds)]
    return models.CrossValidated(
        **_outcome(study), results=results, best=tally.best, simplest=tally.simplest, folds=folds
    )


@router.post("/restarts")
def restarts(question: Annotated[models.Restarting, Body(examples=models.RESTARTING)]) -> models.Restarted:
    """Train one set-up under `count` consecutive seeds. `/train` with a result's seed gives that result again."""
    deadline, plan = monotonic() + _SECONDS, _plan(question)
    study = many_starts(plan, question.count, question.epochs)
    study.finish_by(deadline)
    note = "" if seed_matters(plan) else " They are all alike, because neither the start nor the order is random."
    results = [
        models.Start(seed=study.plans[index].settings.seed, **_standing(study, index, standing))
        for index, standing in enumerate(study.standings)
    ]
    return models.Restarted(**_outcome(study, note), results=results)


@router.post("/compare")
def compare(question: Annotated[models.Comparing, Body(examples=models.COMPARING)]) -> models.Compared:
    """Train variants of one set-up on the same points, for the same number of epochs or of evaluations."""
    deadline = monotonic() + _SECONDS
    if (question.epochs is None) == (question.evaluations is None):
        raise Refusal("epochs", "Give either epochs or evaluations.")
    last = question.epochs or question.evaluations or 0
    study = side_by_side(
        question.settings(),
        dataset_of(question.data),
        question.variants,
        last,
        "evaluations" if question.epochs is None else "epoch",
    )
    study.finish_by(deadline)
    results = [
        models.Variant(history=_curves(study, index), **_standing(study, index, standing))
        for index, standing in enumerate(study.standings)
    ]
    return models.Compared(**_outcome(study), results=results)


@router.post("/overfitting")
def overfitting(question: Annotated[models.Overfitting, Body(examples=models.OVERFITTING)]) -> models.Overfitted:
    """Train, and find the very epoch at which the validation loss was lowest."""
    deadline, plan = monotonic() + _SECONDS, _plan(question)
    study = watch_validation(plan, question.epochs)
    study.finish_by(deadline)
    member = study.lockstep.members[0]
    assert member.best_loss is not None
    assert member.best_params is not None
    layers = [dict(layer) for layer in layers_of(plan.network, member.best_params)]
    best = models.Minimum.model_validate(
        {"epoch": member.best_epoch, "validation_loss": member.best_loss, "layers": layers}
    )
    return models.Overfitted(**_outcome(study), history=_curves(study, 0), best=best)


@router.post("/error-surface")
def error_surface(question: Annotated[models.Surveying, Body(examples=models.SURVEYING)]) -> models.Surveyed:
    """Train, then map the penalised training loss over two weights, with the others as training left them."""
    deadline, plan = monotonic() + _SECONDS / 2, _plan(question)
    first, second = (surface.index_of(plan.network, one, f"weights[{i}]") for i, one in enumerate(question.weights))
    size = surface.resolution_for(plan, _WORK_IN_A_SURFACE, question.resolution)
    path = surface.walk(plan, (first, second), question.epochs, deadline)
    window = surface.window_around(path.points) if question.window is None else np.array(question.window)
    if not (window[:, 0] < window[:, 1]).all():
        raise Refusal("window", "Each range needs its lower end first.")
    found, end = surface.survey(plan, (first, second), path, path.end.params, window, size), path.end
    return models.Surveyed(
        status="out_of_time" if end.status == "running" and end.epoch < question.epochs else end.status,
        message=f"The path {'lies on this surface' if found.is_whole else 'is a shadow: other weights moved too'}.",
        epoch=end.epoch,
        x=found.across.tolist(),
        y=found.up.tolist(),
        loss=found.heights.tolist(),
        path=path.points.tolist(),
        gradient=found.gradients[1].tolist(),
    )
