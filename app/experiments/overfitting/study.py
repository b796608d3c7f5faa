"""Overfitting: one long training, with the epoch of its lowest validation loss kept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.base.errors import Refusal
from app.experiments.study import Study, trainable
from app.runs.assessment.learning import Learning
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.training.history import Record, column
from app.training.lockstep import milestones
from app.training.loop import UNLIMITED, record_of
from app.training.progress import Progress


def watch_validation(plans: Sequence[Plan], epochs: int) -> Study:
    """Each member's `best_epoch`, `best_loss` and `best_params` are exact: every epoch is looked at."""
    return Study.of(map(_watched, plans), milestones(epochs, evenly=150, growth=0.03), "model.hidden")


def assessed(study: Study, index: int) -> Learning:
    """From a member's milestones, its best epoch and its present, as the playground would from every epoch."""
    plan, member, lockstep = study.plans[index], study.lockstep.members[index], study.lockstep
    assert member.best_params is not None
    # A record has the same columns, and a fingerprint that only a search for cycles reads.
    passed = np.column_stack(
        [*(lockstep.curve(name)[index] for name in Record._fields[:-1]), np.zeros(lockstep.passed)]
    )
    best = replace(Progress.at_start(member.best_params), epoch=member.best_epoch)
    rows = np.vstack([record_of(plan.task, best), passed])
    recorded = rows[np.unique(column(rows, "epoch"), return_index=True)[1]]
    return Learning(Moment(plan, member, recorded, Progress.at_start(plan.starting_params())))


def _watched(plan: Plan) -> Plan:
    if not len(trainable(plan).dataset.validation_rows):
        raise Refusal("data.validation", "Overfitting shows only on points that training never sees. Hold some out.")
    # Endless patience remembers the best epoch without ever stopping for it.
    recipe = replace(plan.recipe, patience=plan.recipe.patience or UNLIMITED)
    return replace(plan, task=replace(plan.task, recipe=recipe))
