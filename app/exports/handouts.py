"""The table of steps and the last step's arithmetic, as LaTeX and as Markdown.

Inputs go by their symbols and classes by their targets, so neither file holds any of the user's text.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from app.base.errors import Refusal
from app.exports.step_events import events_of
from app.exports.templating import render_text
from app.plots.arithmetic import MOST_UNITS, Arithmetic
from app.plots.formulas import Equation
from app.plots.naming import conventions, is_single_unit, source_name, unit_name
from app.plots.phases import Phase, phases_of
from app.plots.steps import StepColumns
from app.runs.recent import worked_moment
from app.runs.run import Run
from app.training.trace import ExampleWork

Markup = Literal["tex", "md"]

MOST_STEPS, USUAL_STEPS = 1_000, 100
_TITLES = {
    "forward": "Forward through layer {}",
    "error": "The loss",
    "backward": "Error sent to layer {}",
    "update": "The update",
}


class Section(NamedTuple):
    title: str
    lines: list[Equation]
    subject: str = ""  # A formula that ends the title.


def steps_text(run: Run, markup: Markup, first: int | None = None, count: int = USUAL_STEPS) -> str:
    columns = StepColumns(run.plan, run.head.view.threshold)
    rows = []
    for event, epoch, plan, after in events_of(run, first, count):
        is_step = event not in ("start", "edit")
        cells = columns.cells(epoch, plan, after if is_step else replace(after, last_rows=None))
        rows.append([f"{after.step:,}" if is_step else event, *cells])
    headings = ["step", *columns.headings]
    return render_text(f"exports/steps.{markup}.jinja", headings=headings, rows=rows, conventions=conventions(run.plan))


def arithmetic_text(run: Run, markup: Markup) -> str:
    sums = Arithmetic(worked_moment(run), run.head.view.fitted(run.plan))
    with np.errstate(all="ignore"):
        if sums.work is None:
            raise Refusal("run", "There is no step to work through here. Take a step, or go back to one.", 409)
        return render_text(
            f"exports/arithmetic.{markup}.jinja",
            step=run.timeline.now.step if sums.moment.trace else None,
            point=int(sums.plan.rows[sums.work.position]) + 1,
            given=sums.given(sums.work),
            batch=sums.choices if sums.moment.trace else 1,
            sections=[section for section in _sections(sums, sums.work) if section.lines],
            first_units=MOST_UNITS if max(units for units, _ in run.plan.network.shapes) > MOST_UNITS else None,
            conventions=conventions(sums.plan),
        )


def _sections(sums: Arithmetic, work: ExampleWork) -> list[Section]:
    """Every phase, and the chain rule of the weight that is chosen on the page."""
    plan = sums.plan
    if is_single_unit(plan):
        return [Section("", [*sums.single_unit(work), *sums.kept])]
    if plan.network.argmax and not plan.network.hidden:
        return [Section("", [*sums.contest(work), *sums.kept])]
    sections = [Section(_title(phase), sums.of_phase(work, phase)) for phase in phases_of(plan.network)]
    if sums.view.weight:
        layer, unit, column = sums.view.weight
        edge = f"{source_name(plan, layer, column)} → {unit_name(plan, layer, unit)}"
        sections.append(Section("The chain rule for", sums.of_weight(work, layer, unit, column), edge))
    return [*sections, Section("The kept weights", sums.kept)]


def _title(phase: Phase) -> str:
    return _TITLES[phase.kind].format(phase.layer + 1)
