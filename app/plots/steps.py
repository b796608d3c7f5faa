"""The table of the latest steps, laid out as a student would keep it by hand."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.base.numerals import show, subscript
from app.plots.formulas import number, plain, vector, with_threshold
from app.plots.naming import is_single_unit, unit_name
from app.runs.commands import points_in
from app.runs.planning import Plan
from app.runs.recent import Event, recent_events
from app.runs.run import Run
from app.training.progress import Progress
from app.training.scores import Scorer, weight_norm
from app.training.trace import work_through

_ROWS, _SECONDS = 24, 0.06
_MOST_INPUTS_LISTED = _MOST_UNITS_LISTED = 4


class StepRow(NamedTuple):
    step: int
    updated: bool
    cells: list[str]
    edit: str = ""  # What was changed after this step. Such a row has no cells.


class StepTable(NamedTuple):
    headings: list[str]
    rows: list[StepRow]  # The latest first.


class StepColumns(NamedTuple):
    """Which columns suit a plan, and what goes in them."""

    plan: Plan
    threshold: bool

    @property
    def lists_weights(self) -> bool:
        network = self.plan.network
        is_a_few_rivals = network.argmax and not network.hidden and network.outputs <= _MOST_UNITS_LISTED
        return (is_single_unit(self.plan) or is_a_few_rivals) and network.inputs <= _MOST_INPUTS_LISTED

    @property
    def by_example(self) -> bool:
        return self.lists_weights and self.plan.task.batch_size == 1

    @property
    def headings(self) -> list[str]:
        network = self.plan.network
        work = (
            ["x", "y", "z", "ŷ" if network.output == "step" else "a"] if self.by_example else ["points", "loss after"]
        )
        if not self.lists_weights:
            return ["epoch", *work, "‖w‖", *["kept ‖w‖"] * self._keeps]
        bias = "θ" if self.threshold else "b"
        if network.argmax:
            weights = units = [f"{unit_name(self.plan, 0, unit)} (w, {bias})" for unit in range(network.outputs)]
        else:
            weights, units = [*(f"w{subscript(i + 1)}" for i in range(network.inputs)), bias], [f"(w, {bias})"]
        return ["epoch", *work, *weights, *(f"kept {unit}" for unit in units if self._keeps)]

    @property
    def _keeps(self) -> bool:
        return self.plan.recipe.keep != "last"

    def cells(self, epoch: int, plan: Plan, after: Progress) -> list[str]:
        """`plan` is the one in force at that step."""
        cells = [f"{epoch:,}", *(_example(plan, after) if self.by_example else _batch(plan, after))]
        if self.lists_weights:
            working, kept = (
                with_threshold(plan.network.layers(w)[0], self.threshold) for w in (after.params, after.kept)
            )
            cells += map(vector, working) if plan.network.argmax else map(number, working[0].tolist())
            cells += map(vector, kept) if self._keeps else []
        else:
            cells += [show(float(weight_norm(plan.network, w))) for w in [after.params, *[after.kept] * self._keeps]]
        return [plain(cell) for cell in cells]


def step_table(run: Run) -> StepTable:
    plan, columns = run.plan, StepColumns(run.plan, run.head.view.threshold)
    count = _ROWS if plan.network.size * plan.task.examples.training_count < 500_000 else 3
    rows = []
    for before, event in pairwise(recent_events(run, count, _SECONDS)):
        if event.kind == "edit":
            rows.append(StepRow(event.after.step, False, [], _what_changed(before, event)))
        else:
            cells = columns.cells(event.epoch, event.plan, event.after)
            rows.append(StepRow(event.after.step, event.after.updates > before.after.updates, cells))
    return StepTable(columns.headings, rows[::-1])


def _what_changed(before: Event, edit: Event) -> str:
    old, new = before.plan, edit.plan
    rates = old.recipe.learning_rate, new.recipe.learning_rate
    changes = {
        "the weights": not np.array_equal(before.after.params, edit.after.params),
        "the points": points_in(old) != points_in(new),
        "η from {} to {}".format(*(plain(number(rate)) for rate in rates)): rates[0] != rates[1],
        "the settings": (old.network, replace(old.recipe, learning_rate=rates[1])) != (new.network, new.recipe),
    }
    said = " and ".join(words for words, is_changed in changes.items() if is_changed)
    return f"Changed here: {said}." if said else "An edit was made here."


def _example(plan: Plan, after: Progress) -> list[str]:
    rows = after.last_rows
    if rows is None or plan.task.batch_size > 1:
        return ["–"] * 4
    work = work_through(plan.task, after.previous, int(rows[0]) if len(rows) else 0)
    layer = work.layers[0]
    y, y_hat = (
        unit_name(plan, 0, int(values.argmax())) if plan.network.argmax else number(values[0])
        for values in (work.target, work.answer)
    )
    return [vector(layer.inputs[:-1]), y, vector(layer.z), y_hat]


def _batch(plan: Plan, after: Progress) -> list[str]:
    rows, examples = after.last_rows, plan.task.examples
    with np.errstate(all="ignore"):
        loss, _ = Scorer(plan.network, after.kept, examples)()
    return ["–" if rows is None else f"{len(rows) or examples.training_count:,}", show(loss[0], 5)]
