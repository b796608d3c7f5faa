"""How much of a request's time can go to training, once the work that cannot be interrupted is set aside."""

from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.runs.planning import Plan

# What is left of a request's allowance goes to saving and replying.
TRAINING_SECONDS = 0.85 * MAX_WORK_SECONDS
# For one row on one core of a laptop. Fixed figures, so that a set-up is refused everywhere or nowhere.
_SECONDS_PER_WEIGHT, _SECONDS_PER_UNIT = 1.8e-10, 1.2e-8
_PASSES_IN_A_GRADIENT = 2.3


def _seconds_after_the_deadline(plan: Plan) -> float:
    """The last step and its trace, then scoring every row for the epoch's record and again for the reply."""
    network = plan.network
    per_row = network.size * _SECONDS_PER_WEIGHT + (sum(network.hidden) + network.outputs) * _SECONDS_PER_UNIT
    passes = _PASSES_IN_A_GRADIENT * (2 if plan.recipe.dropout else 1)
    return 2 * per_row * (passes * plan.task.batch_size + len(plan.dataset.x))


def training_seconds(plan: Plan) -> float:
    return max(0.0, TRAINING_SECONDS - _seconds_after_the_deadline(plan))


def hindrance(plan: Plan) -> Refusal | None:
    """Why no step can be taken: an obstacle in the plan, or that a single step would not fit in a request."""
    if plan.obstacle or _seconds_after_the_deadline(plan) <= MAX_WORK_SECONDS:
        return plan.obstacle
    step = f"One step of this network over {plan.task.batch_size:,} rows"
    cause = f"{step} would take more than the limit of {MAX_WORK_SECONDS:g} s. Use smaller batches or fewer units."
    return Refusal("training.batch_size", cause)
