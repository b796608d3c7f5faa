"""The table of the latest steps, laid out as a student would keep it by hand."""

from typing import NamedTuple

import numpy as np

from app.numerals import show, subscript
from app.plots.arithmetic import is_single_unit
from app.plots.formulas import number, plain, vector
from app.runs.planning import Plan
from app.runs.recent import recent_steps
from app.runs.run import Run
from app.training.replay import PastStep
from app.training.scores import Scorer, weight_norm
from app.training.trace import work_through

_ROWS, _SECONDS = 24, 0.06
_MOST_INPUTS_LISTED = 4


class StepRow(NamedTuple):
    step: int
    updated: bool
    cells: list[str]


class StepTable(NamedTuple):
    headings: list[str]
    rows: list[StepRow]  # The latest first.


def step_table(run: Run) -> StepTable:
    plan, threshold = run.plan, run.head.view.threshold
    lists_weights = is_single_unit(plan) and plan.network.inputs <= _MOST_INPUTS_LISTED
    by_example = lists_weights and plan.task.batch_size == 1
    headings = (
        ["x", "y", "z", "ŷ" if plan.network.output == "step" else "a"] if by_example else ["points", "loss after"]
    )
    weights = [*(f"w{subscript(i + 1)}" for i in range(plan.network.inputs)), "θ" if threshold else "b"]
    count = _ROWS if plan.network.size * plan.task.examples.training_count < 500_000 else 3
    rows = []
    for past in reversed(recent_steps(run, count, _SECONDS)):
        params = past.after.params
        cells = [f"{past.epoch:,}", *(_example(plan, past) if by_example else _batch(plan, past))]
        if lists_weights:
            cells += [*map(number, params[:-1].tolist()), number(-params[-1] if threshold else params[-1])]
        else:
            cells.append(show(float(weight_norm(plan.network, params))))
        rows.append(StepRow(past.after.step, past.updated, [plain(cell) for cell in cells]))
    return StepTable(["epoch", *headings, *(weights if lists_weights else ["‖w‖"])], rows)


def _example(plan: Plan, past: PastStep) -> list[str]:
    rows = past.after.last_rows
    if rows is None:
        return ["–"] * 4
    work = work_through(plan.task, past.after.previous, int(rows[0]) if len(rows) else 0)
    layer = work.layers[0]
    return [vector(layer.inputs[:-1]), number(work.target[0]), number(layer.z[0]), number(work.answer[0])]


def _batch(plan: Plan, past: PastStep) -> list[str]:
    rows, examples = past.after.last_rows, plan.task.examples
    with np.errstate(all="ignore"):
        loss, _ = Scorer(plan.network, past.after.params, examples)()
    return ["–" if rows is None else f"{len(rows) or examples.training_count:,}", show(loss[0], 5)]
