"""How far a model that cannot bend could get on a run's points, however well it were trained."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from time import monotonic

import numpy as np

from app.analysis.separability import Overlap, separate
from app.diagnosis.fit import Fit, fit_of
from app.runs.moment import Moment
from app.runs.planning import Plan, plan_of
from app.runs.setup import ModelOptions, TrainingOptions
from app.runs.verdict import divider

_SECONDS, _ITERATIONS = 0.5, 40


def best_linear_fit(plan: Plan) -> Fit:
    """Logistic regression for classes, and least squares for real targets, on the same inputs."""
    model = ModelOptions(features=plan.settings.model.features, degree=plan.settings.model.degree)
    training = TrainingOptions(rule="logistic" if plan.dataset.classes else "delta", optimizer="lbfgs")
    linear = plan_of(plan.settings.model_copy(update={"model": model, "training": training}), plan.dataset)
    examples = linear.task.examples
    if not plan.dataset.classes:
        return fit_of(linear, np.linalg.lstsq(examples.training_inputs, examples.training_targets)[0].T.ravel())
    # Standardising changes nothing that a linear model can do, only how soon it gets there.
    x, inputs = examples.training_inputs[:, :-1], examples.inputs.copy()
    inputs[:, :-1] = (inputs[:, :-1] - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    linear = replace(linear, task=replace(linear.task, examples=replace(examples, inputs=inputs)))
    return fit_of(linear, Moment.trained(linear, _ITERATIONS, monotonic() + _SECONDS).progress.params)


def overlapping_classes(plan: Plan) -> str | None:
    """A sentence on classes that are proved inseparable. Each unit of a perceptron faces all the other classes."""
    x, labels = plan.task.examples.training_inputs[:, :-1], plan.dataset.labels[plan.dataset.training_rows]
    names, present, deadline = plan.dataset.classes, np.unique(labels).tolist(), monotonic() + _SECONDS
    none = f"No {divider(plan)}"
    with suppress(TimeoutError):
        if plan.recipe.rule == "perceptron" and len(present) > 2:
            for one in present:
                if isinstance(separate(x, labels == one, deadline), Overlap):
                    return f"{none} cuts class {names[one]} off from all the others."
            return None
        for one, other in combinations(present, 2):
            rows = np.isin(labels, (one, other))
            if isinstance(separate(x[rows], labels[rows] == one, deadline), Overlap):
                return f"{none} has class {names[one]} on one side and class {names[other]} on the other."
    return None
