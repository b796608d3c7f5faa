"""Which steps of a run its notebook repeats."""

from dataclasses import dataclass
from time import monotonic
from typing import Literal

from app.base.limits import MAX_WORK_SECONDS
from app.runs.planning import Plan, passes_in_an_epoch, work_for_a_row
from app.runs.run import Run
from app.training.loop import Goal, make_learner
from app.training.progress import Progress

# The notebook's plain loop on a modest computer. Fixed figures, so that every server writes the same notebook.
_MOST_SECONDS = 30
_SECONDS_PER_LAYER, _SECONDS_PER_MULTIPLICATION = 5e-5, 2e-10


@dataclass(frozen=True)
class Stretch:
    start: Progress
    steps: int
    begins_at: Literal["start", "edit", "late", "end"]  # "late" in a long run, and "end" for a randomised search.


def stretch_of(run: Run) -> Stretch:
    plan, start = run.plan, run.moment.origin
    if plan.recipe.is_search and run.progress.step > start.step:
        return Stretch(run.progress, 0, "end")
    # The step that ran away was not kept.
    end = run.progress.step - (run.progress.status == "diverged")
    first = end - max(1, int(_MOST_SECONDS / _seconds_for_a_step(plan)))
    if first > start.step:
        goal = Goal("step", first)
        if plan.recipe.patience:
            # It may have to go back to the best epoch, so it must not begin after that.
            goal = Goal("epoch", min(run.progress.best_epoch, run.progress.epoch * first // end))
        if not goal.is_met(start):
            earlier = run.fork()
            earlier.travel(goal, monotonic() + MAX_WORK_SECONDS / 2)
            start = earlier.progress
    if start.status != "running":
        return Stretch(start, 0, "late")
    start = start.copy()
    if not plan.obstacle and not plan.recipe.is_search:
        make_learner(plan.task, start)  # Gives it the memory that its first step starts from.
    return Stretch(
        start, end - start.step, "late" if start.step > run.moment.origin.step else "edit" if start.step else "start"
    )


def _seconds_for_a_step(plan: Plan) -> float:
    """With its share of scoring every row at the epoch's end."""
    task, layers = plan.task, len(plan.network.shapes)
    rows = max(task.examples.training_count, 1)
    share = task.batch_size / rows
    passes = passes_in_an_epoch(plan.recipe, plan.network)
    worked = passes * task.batch_size + share * len(plan.dataset.x) + rows * (plan.recipe.order == "random_mistake")
    calls = layers * (passes / 3 + share) + 2 * share
    return calls * _SECONDS_PER_LAYER + worked * work_for_a_row(plan.network) * _SECONDS_PER_MULTIPLICATION
