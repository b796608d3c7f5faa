"""How far a model of some shape could get on a run's points, however well it were trained."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from time import monotonic
from typing import NamedTuple

import numpy as np

from app.analysis.separability import Overlap, separate
from app.diagnosis.trials import epoch_seconds
from app.runs.assessment.fit import Fit, Standard, fit_of
from app.runs.moment import Moment
from app.runs.planning import Plan, plan_of
from app.runs.separability import divider
from app.runs.setup import ModelOptions, TrainingOptions
from app.training.loop import Goal, Trainer
from app.training.progress import Progress

_SECONDS, _ITERATIONS = 0.5, 40
_MOST_STARTS, _ITERATIONS_A_START, _SECONDS_FOR_STARTS = 4, 100, 0.3


class Best(NamedTuple):
    fit: Fit
    starts: int


def _standardised(plan: Plan) -> Plan:
    """This changes nothing that a model can represent, only how soon it gets there."""
    examples = plan.task.examples
    x, inputs = examples.training_inputs[:, :-1], examples.inputs.copy()
    inputs[:, :-1] = (inputs[:, :-1] - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    return replace(plan, task=replace(plan.task, examples=replace(examples, inputs=inputs)))


def best_fit_of_the_shape(plan: Plan, standard: Standard) -> Best | None:
    """By L-BFGS with nothing holding it back, from new starts until one is good. None if it cannot tell."""
    if "step" in plan.network.activations:
        return None
    # Hidden sigmoids can represent just what tanh units can, and those are easier to train.
    names = ["tanh" if name == "sigmoid" else name for name in plan.network.activations[:-1]]
    model = {"activation": names, "bias": None, "init": None, "init_scale": None, "layers": None}
    training = TrainingOptions(optimizer="lbfgs", loss=plan.network.loss, coding=plan.settings.training.coding)
    settings, fits = plan.settings.model_copy(update={"training": training}), list[Fit]()
    for seed in range(_MOST_STARTS):
        free = _standardised(plan_of(settings.merged({"model": model, "seed": seed}), plan.dataset))
        if (seed + 1) * _ITERATIONS_A_START * epoch_seconds(free) > _SECONDS_FOR_STARTS:
            break
        progress = Progress.at_start(free.starting_params())
        Trainer(free.task, progress, keeps_history=False).advance(Goal("epoch", _ITERATIONS_A_START))
        fits.append(fit_of(free, progress.params))
        if standard.is_met_by(fits[-1]):
            break
    return Best(min(fits, key=lambda fit: fit.unexplained), len(fits)) if fits else None


def best_linear_fit(plan: Plan) -> Fit:
    """Logistic regression for classes, and least squares for real targets, on the same inputs."""
    model = ModelOptions(features=plan.settings.model.features, degree=plan.settings.model.degree)
    training = TrainingOptions(rule="logistic" if plan.dataset.classes else "delta", optimizer="lbfgs")
    linear = plan_of(plan.settings.model_copy(update={"model": model, "training": training}), plan.dataset)
    examples = linear.task.examples
    if not plan.dataset.classes:
        return fit_of(linear, np.linalg.lstsq(examples.training_inputs, examples.training_targets)[0].T.ravel())
    linear = _standardised(linear)
    return fit_of(linear, Moment.trained(linear, _ITERATIONS, monotonic() + _SECONDS).progress.params)


def overlapping_classes(plan: Plan) -> str | None:
    """A sentence on classes that are proved inseparable. One against the rest, a unit faces all other classes."""
    x, labels = plan.task.examples.training_inputs[:, :-1], plan.dataset.labels[plan.dataset.training_rows]
    names, present, deadline = plan.dataset.classes, np.unique(labels).tolist(), monotonic() + _SECONDS
    none = f"No {divider(plan)}"
    with suppress(TimeoutError):
        if plan.recipe.rule == "perceptron" and len(present) > 2 and plan.settings.training.multiclass != "argmax":
            for one in present:
                if isinstance(separate(x, labels == one, deadline), Overlap):
                    return f"{none} cuts class {names[one]} off from all the others."
            return None
        for one, other in combinations(present, 2):
            rows = np.isin(labels, (one, other))
            if isinstance(separate(x[rows], labels[rows] == one, deadline), Overlap):
                return f"{none} has class {names[one]} on one side and class {names[other]} on the other."
    return None
