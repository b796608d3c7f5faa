"""What every experiment's page does: read its controls, work a slice, draw, and hand one model to the playground."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from fastapi import APIRouter

from app.base.deadlines import processor_seconds
from app.base.errors import Refusal
from app.data.scaling import suggests_scaling
from app.experiments import slices
from app.experiments.form import Form
from app.experiments.slices import Slice
from app.experiments.study import Changes, Study
from app.runs.configuring import configure
from app.runs.planning import Plan
from app.runs.run import Run
from app.runs.setup import Setup
from app.runs.view import View
from app.training.loop import UNLIMITED

NO_STOPS: Changes = {"training": {"patience": None, "stop_epoch": None, "stop_loss": None}}
AS_IT_IS = "same"
_ROWS_TO_JUDGE_SIZES_BY = 500


@dataclass
class Example:
    """A set-up that shows an experiment's effect."""

    title: str
    setup: dict[str, Any]
    options: dict[str, str]  # The page's controls, as in its address.

    @cached_property
    def run(self) -> Run:
        return Run.from_setup(Setup.read(self.setup))


class Experiment:
    """Making one only reads the controls. Whatever may be slow, or be refused for the data's sake, comes later."""

    slug: ClassVar[str]
    title: ClassVar[str]
    question: ClassVar[str]
    examples: ClassVar[dict[str, Example]]
    router: ClassVar[APIRouter | None] = None
    clock: ClassVar[str | None] = "Epoch"  # What the transport counts; None for a figure that is drawn at once.
    curves: ClassVar[tuple[str, ...]] = ()  # The scores whose history the figure draws.
    milestones_a_frame = 5
    slice_seconds = 0.05  # As short as a frame of Play, unless there are many models to set up for each slice.
    opening_view: ClassVar[dict[str, Any]] = {}  # How the playground should show a model from here.
    follows_a_gradient: ClassVar[bool] = False  # Whether every model here is trained by one.
    draws_its_points: ClassVar[bool] = False  # Whether it trains on other points than the run's.
    adds_units: ClassVar[bool] = False  # Whether it trains networks of its own, which lopsided inputs would saturate.

    def __init__(self, run: Run, form: Form) -> None:
        self.run, self.form = run, form
        self.view = View(axes=run.head.view.axes)
        self.notes: list[str] = []  # Shown under the controls.
        if run.plan.dataset.target_scaling is not None:
            self.notes.append("The targets are standardised, so losses are in scaled units.")
        if self.follows_a_gradient and self.with_a_gradient:
            stand_in = "tanh units are" if run.plan.network.hidden else "a sigmoid is"
            self.notes.append(f"A step has no gradient, so {stand_in} used instead.")
        self._scaling = self._ask_for_scaling(form)

    def begin(self) -> Study:
        raise NotImplementedError

    def draw(self, study: Study) -> Any:
        """The `figure` of the folder's figure.html."""
        raise NotImplementedError

    def plans(self) -> list[Plan]:
        """Those that can be opened."""
        return self.begin().plans

    def work(self, checkpoint: str, until: int | None, seconds: float) -> Slice:
        """Go on from the checkpoint: towards `until`, or at a pace that can be watched if that is None."""
        started = processor_seconds()
        study, span = slices.resumed(self.begin, checkpoint, self.curves, UNLIMITED if until is None else until)
        lockstep, marks = study.lockstep, study.lockstep.marks
        goal = marks[min(lockstep.passed + self.milestones_a_frame, len(marks)) - 1] if until is None else until
        # On large data, setting up outlasts a slice. Training then gets as long, so that half the work is useful.
        span = slices.advance_together(lockstep, span, goal, max(seconds, 2 * (processor_seconds() - started)))
        if lockstep.is_done:
            # A budget is used up even if the last epoch that fits ends short of it.
            is_spent = any(member.status == "running" and not member.is_settled for member in lockstep.members)
            end = marks[-1] if is_spent else lockstep.position
            span = slices.Span(end, end)
        figure = self.draw(study) if span.reached == span.target else None
        return Slice(figure, slices.pack(study, self.curves, span), span.reached, marks[-1], lockstep.is_done)

    def plan_to_open(self, index: int) -> Plan:
        plans = self.plans()
        if index >= len(plans):
            raise Refusal("index", "This experiment has no such model.", 404)
        return plans[index]

    def opened(self, index: int) -> Run:
        """A new run at the start of that plan."""
        self.form.check()
        plan = self.plan_to_open(index)
        return Run.at_start(plan.settings, plan.dataset, self.view.model_copy(update=self.opening_view))

    def changed(self, *changes: Changes) -> Plan:
        """As if the playground's controls had been changed so, one after another, with what follows from each."""
        run = self.run.fork()
        run.restart(run.plan.settings, run.plan.dataset)
        for change in filter(None, (self._scaling, *changes)):
            configure(run, change)
        return run.plan

    @property
    def with_a_gradient(self) -> Changes:
        """The change, if any, that lets the model on the plane be trained by a gradient."""
        network = self.run.plan.network
        if network.hidden and "step" in network.activations:
            return {"model": {"activation": "tanh", "output": None, "layers": None}, "training": {"rule": "backprop"}}
        return {"training": {"rule": "logistic"}} if self.run.plan.recipe.rule == "perceptron" else {}

    @property
    def made_trainable(self) -> Changes:
        """The same for hidden steps alone, since a perceptron has a rule of its own."""
        return self.with_a_gradient if self.run.plan.network.hidden else {}

    def _ask_for_scaling(self, form: Form) -> Changes:
        """Only where the inputs' sizes would keep a network from learning anything."""
        dataset = self.run.plan.dataset
        sample = dataset.x[:: len(dataset.x) // _ROWS_TO_JUDGE_SIZES_BY | 1]
        if dataset.is_scaled or not len(sample) or not suggests_scaling(sample):
            return {}
        self.notes.append("The inputs are far from ±1 in size, so scaling them may help.")
        choices = {"standard": "Scaled", "none": "Unscaled"}
        scale = form.one(
            "scale", "Inputs", choices, "standard" if self.adds_units and not self.run.plan.network.hidden else "none"
        )
        return {"data": {"scale": scale}} if scale == "standard" else {}

    def ask_for_units(self, form: Form, default: str = AS_IT_IS) -> Changes:
        hidden = ", ".join(map(str, self.run.plan.network.hidden)) or "None"
        choices = {AS_IT_IS: f"{hidden}, as it is"} | {str(units): str(units) for units in (1, 2, 3, 4, 6, 10, 20)}
        units = form.one("units", "Hidden units", choices, default)
        return {} if units == AS_IT_IS else {"model": {"hidden": [int(units)]}}

    def ask_for_a_share(self, form: Form, label: str, shares: dict[str, str], otherwise: str) -> Changes:
        held_out = self.run.plan.dataset.held_out.sum() / max(len(self.run.plan.dataset.x), 1)
        choices = ({AS_IT_IS: f"{held_out:.0%}, as it is"} if held_out else {}) | shares
        share = form.one("share", label, choices, AS_IT_IS if held_out else otherwise)
        return {} if share == AS_IT_IS else {"data": {"validation": float(share)}}
