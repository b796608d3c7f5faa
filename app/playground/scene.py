"""A run as the templates see it. Everything is worked out when first asked for, and once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.data.builtin import BUILTINS, Builtin
from app.engine.arrays import Floats, Indices
from app.playground.tutor import Tutor
from app.plots.arithmetic import Arithmetic
from app.plots.curves import Curves, curves_of
from app.plots.diagram import Diagram
from app.plots.flow.numbers import Flow, flow_of
from app.plots.naming import is_single_unit
from app.plots.plane import Plane
from app.plots.steps import StepTable, step_table
from app.plots.worked_example import worked_position
from app.runs import handwork, presets
from app.runs.entries import as_recorded
from app.runs.moment import Moment
from app.runs.parts import PROGRESS
from app.runs.planning import Plan
from app.runs.recent import worked_moment
from app.runs.run import Run
from app.runs.seen import Seen
from app.runs.status_line import StatusLine, status_line
from app.runs.timeline import Mark
from app.runs.view import View
from app.training.progress import Progress
from app.training.scores import confusion
from app.training.trace import LayerWork, work_through


class GroupScore(NamedTuple):
    name: str
    points: int
    loss: float
    error: float
    confusion: Indices | None


@dataclass(frozen=True, eq=False)
class Scene:
    run: Run
    tutor: Tutor | None = None  # Only a lesson's panels need it.
    rough: bool = False  # A frame of Play in a crowd, whose shading is sampled more coarsely.
    is_playing: bool = False  # Another frame will follow at once, so nothing is said to a screen reader.
    is_recorded: bool = False  # For a replay or slides, where nothing can be clicked.

    @property
    def now(self) -> Mark:
        return self.run.timeline.now

    @cached_property
    def plan(self) -> Plan:
        return self.run.plan

    @property
    def moment(self) -> Moment:
        return self.run.moment

    @cached_property
    def worked(self) -> Moment:
        """What the arithmetic shows."""
        return worked_moment(self.run)

    @cached_property
    def diagrammed(self) -> Moment:
        """The diagram follows the arithmetic, unless that is of a network or of pictures that are no longer here."""
        then, now = self.worked.plan, self.plan
        is_same = (then.network, then.dataset.columns) == (now.network, now.dataset.columns)
        return self.worked if is_same and (not now.image or then.dataset is now.dataset) else self.moment

    @property
    def progress(self) -> Progress:
        return self.moment.progress

    @cached_property
    def view(self) -> View:
        return self.run.head.view.fitted(self.plan)

    @property
    def stage(self) -> object | None:
        """The lesson step that the run belongs to."""
        return self.tutor.find_stage(self.run) if self.tutor else None

    @cached_property
    def ghost(self) -> Floats | None:
        """The weights before the last move forward, or else before the last step if it changed them."""
        if self.run.head.ghost:
            return self.run.parts.get(PROGRESS, self.run.head.ghost).params
        trace = self.worked.trace
        return trace.before if trace and (trace.before != trace.after).any() else None

    @property
    def update_sign(self) -> str:
        """Whether ηx was added or taken away, if the ghost is just one perceptron update behind."""
        rows, plan = self.progress.last_rows, self.plan
        if plan.recipe.rule != "perceptron" or rows is None or len(rows) != 1 or self.ghost is None:
            return ""
        if self.ghost.tobytes() != self.progress.previous.tobytes():
            return ""
        return "+" if plan.task.examples.targets[rows[0], 0] > 0 else "−"

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.moment, self.view, self.ghost, self.rough)

    @property
    def rings(self) -> tuple[Floats | None, Floats]:
        """Around the worked example where it stood then, if the plane still has the axes that it had."""
        if self.worked is self.moment:
            return self.plane.rings
        then, now = self.worked.plan.dataset, self.plan.dataset
        is_same = then is now or (len(now.columns) <= 2 and np.array_equal(then.extent, now.extent))
        return Plane(self.worked, self.view).rings if is_same else (None, np.empty((0, 2)))

    @property
    def seen(self) -> str:
        return Seen.of(self.run).token

    @property
    def has_lost_hand_set_weights(self) -> bool:
        """Whether the run has started again from other weights, though the hand-set ones would fit."""
        weights = None if self.now.step else handwork.hand_set_weights(self.run)
        return weights is not None and bool((weights != self.progress.params).any())

    @cached_property
    def diagram(self) -> Diagram:
        return Diagram(self.diagrammed, self.view, has_controls=True)

    @cached_property
    def plain_diagram(self) -> Diagram:
        return Diagram(self.diagrammed, self.view)

    @property
    def is_walking(self) -> bool:
        """Whether the flow has the diagram's place. A network that reads pictures is walked in its own diagram."""
        return self.view.phase is not None and not is_single_unit(self.plan) and not self.plan.has_weight_pictures

    @cached_property
    def flow(self) -> Flow | None:
        return flow_of(self.diagrammed, self.view)

    @property
    def has_long_working(self) -> bool:
        """Whether the working needs more room than it usually has."""
        view = self.view
        if view.panel == "arithmetic":
            return view.phase is not None or view.weight is not None
        if view.panel == "steps":
            return self.plan.network.argmax
        return view.panel == "scores" and len(self.plan.dataset.classes) > 4

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return Arithmetic(self.worked, self.view)

    @property
    def unit_work(self) -> LayerWork | None:
        """The worked example under the present weights, which are the ones that a single unit's diagram shows."""
        position, task = worked_position(self.diagrammed, self.view), self.diagrammed.plan.task
        return None if position is None else work_through(task, self.progress.params, position).layers[0]

    @cached_property
    def curves(self) -> Curves:
        return curves_of(self.moment, self.view, as_recorded(self.run).records())

    @property
    def steps(self) -> StepTable:
        return step_table(self.run)

    @cached_property
    def status_line(self) -> StatusLine:
        return status_line(self.moment)

    @property
    def builtin(self) -> Builtin | None:
        return BUILTINS.get(self.plan.settings.data.name or "")

    @cached_property
    def suggestion(self) -> str | None:
        """Words for the data set's own network, if it has one and this run has no hidden layer or another."""
        name = self.plan.settings.data.name
        hidden = presets.suggested(name).model.hidden if name else []
        if not hidden or list(self.plan.network.hidden) == hidden:
            return None
        return "-".join(map(str, [self.plan.features.columns, *hidden, self.plan.network.outputs]))

    @property
    def scores(self) -> list[GroupScore]:
        dataset, (loss, error), classes = self.plan.dataset, self.moment.scores, len(self.plan.dataset.classes)
        return [
            GroupScore(
                name,
                len(rows),
                loss[group],
                error[group],
                confusion(dataset.labels[rows], self.moment.predicted[rows], classes) if classes else None,
            )
            for group, (name, rows) in enumerate(
                [("train", dataset.training_rows), ("validation", dataset.validation_rows)]
            )
            if len(rows)
        ]
