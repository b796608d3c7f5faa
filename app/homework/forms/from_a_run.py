"""“Set this as a problem”: a playground run as it stands, made into a card for the homework form."""

from typing import Any, NamedTuple

from app.base.errors import Refusal
from app.homework.problems.kinds import KindName, ProblemOptions
from app.homework.problems.own_setups import (
    MOST_CELLS,
    MOST_STEPS,
    next_batches,
    own_problem,
    plain_setup,
    require_handwork,
    usual_steps,
    why_no_more,
)
from app.runs.entries import with_entries
from app.runs.run import Run


class Offer(NamedTuple):
    """It holds the numbers themselves, so the run may change or go afterwards."""

    kind: KindName
    setup: dict[str, Any]
    steps: int
    most_steps: int
    first_step: int
    is_rounded: bool


def offer_of(run: Run, is_forward: bool = False) -> Offer:
    """Refuses, with the cause, a run that cannot be set."""
    run = with_entries(run)
    kind: KindName = "forward" if is_forward else run.plan.recipe.rule
    require_handwork(kind, run)
    if not (batches := next_batches(kind, run, MOST_STEPS)):
        raise Refusal("steps", why_no_more(run.plan, 0))
    if is_forward:
        batches = batches[: MOST_CELLS // (2 * sum(units for units, _ in run.plan.network.shapes))]
    setup = plain_setup(kind, run, batches)
    one_step = own_problem(1, ProblemOptions(kind=kind, setup=setup, steps=1), "b")
    most = min(len(batches), MOST_CELLS // len(one_step.outline.cells))
    rows = [row for batch in batches for row in batch][: len(setup["data"]["x"])]
    exact = [*run.progress.params, *run.plan.task.examples.inputs[rows, :-1].ravel()]
    printed = [*one_step.plan.starting_params(), *(value for row in setup["data"]["x"] for value in row)]
    is_rounded = any(abs(one - other) > 1e-9 for one, other in zip(exact, printed, strict=True))
    return Offer(kind, setup, min(usual_steps(kind, run.plan), most), most, run.progress.step + 1, is_rounded)
