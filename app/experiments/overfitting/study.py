"""Overfitting: one long training, with the epoch of its lowest validation loss kept."""

from collections.abc import Sequence
from dataclasses import replace

from app.errors import Refusal
from app.experiments.study import Study, trainable
from app.runs.planning import Plan
from app.training.lockstep import milestones
from app.training.loop import UNLIMITED


def watch_validation(plans: Sequence[Plan], epochs: int) -> Study:
    """Each member's `best_epoch`, `best_loss` and `best_params` are exact: every epoch is looked at."""
    return Study.of(map(_watched, plans), milestones(epochs, evenly=150, growth=0.03), "model.hidden")


def _watched(plan: Plan) -> Plan:
    if not len(trainable(plan).dataset.validation_rows):
        raise Refusal("data.validation", "Overfitting shows only on points that training never sees. Hold some out.")
    # Endless patience remembers the best epoch without ever stopping for it.
    recipe = replace(plan.recipe, patience=plan.recipe.patience or UNLIMITED)
    return replace(plan, task=replace(plan.task, recipe=recipe))
