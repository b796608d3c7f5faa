"""Everything that can be done to a run. The API sends these commands, and the page's are built on them."""

import secrets
from time import monotonic
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.base.crowding import fair_share
from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_MAGNITUDE, MAX_ROWS, MAX_WORK_SECONDS
from app.base.numerals import counted
from app.data.builtin import BUILTINS
from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.runs import presets
from app.runs.configuring import configure, load
from app.runs.planning import Plan, layers_of, params_of
from app.runs.points import dataset_of, sorted_classes
from app.runs.refitting import with_refitted_axes
from app.runs.run import Run
from app.runs.setup import MAX_COUNT, BuiltinName, Label, Layers, Row, Seed, Strict, Whole
from app.runs.time_budget import hindrance, training_seconds
from app.runs.view import View
from app.training.loop import Goal


def _deadline(run: Run, seconds: float) -> float:
    return monotonic() + min(seconds, training_seconds(run.plan))


class Entered(NamedTuple):
    """All that a command can overwrite."""

    plan: Plan
    weights: str  # Names those of the edit in force, so it changes when they are set, and not when they are trained.
    answer: str | None

    @property
    def everything(self) -> object:
        return self.plan.settings, points_in(self.plan), self.weights, self.answer


class Command(Strict):
    can_be_undone: ClassVar[bool] = True  # On the page, one Undo takes back all the edits that it made.
    sees_to_the_tick: ClassVar[bool] = False  # Otherwise a lesson step's tick is made safe before it.
    can_void_a_task: ClassVar[bool] = False  # It may change weights that a lesson step's controls cannot put back.

    @property
    def only_looks(self) -> bool:
        """If so, a copy that it makes does not take the place of the student's work."""
        return False

    def replaces(self, entered: Entered) -> object:
        """The entry that it overwrites. If that is no longer as its sender saw it, the command goes to a copy."""
        return None

    def apply(self, run: Run) -> None:
        raise NotImplementedError


def points_in(plan: Plan) -> object:
    dataset = plan.dataset
    return dataset.x.tobytes(), dataset.targets.tobytes(), dataset.held_out.tobytes()


class Step(Command):
    unit: Literal["example", "mistake", "epoch"] = Field("example", description="A batch counts as one example.")
    count: int = Field(1, strict=True, ge=-MAX_COUNT, le=MAX_COUNT, description="A negative count goes back.")
    seconds: float = Field(MAX_WORK_SECONDS, gt=0, le=MAX_WORK_SECONDS, description="Stop after this long.")

    def apply(self, run: Run) -> None:
        if not self.count:
            return
        before = run.timeline.now
        if self.count > 0 and (refusal := hindrance(run.plan)):
            raise refusal
        # In a crowd, a frame of Play trains for less time, so that frames still come often for everyone.
        deadline = _deadline(run, fair_share(self.seconds) if self.count > 1 else self.seconds)
        run.travel(self._goal(run, deadline), deadline)
        after = run.timeline.now
        if after.step > before.step and after.updates > before.updates:
            run.head.ghost = before.progress

    def _goal(self, run: Run, deadline: float) -> Goal:
        """Going back from part of the way through a unit, its beginning counts as the first."""
        progress, back = run.progress, self.count < 0
        if self.unit == "example":
            return Goal("step", progress.step + self.count)
        if self.unit == "epoch":
            part_way = not progress.between_epochs or progress.status == "diverged"
            return Goal("epoch", progress.epoch + self.count + (back and part_way))
        if back and progress.step:
            probe = run.fork()
            probe.travel(Goal("step", progress.step - 1), (monotonic() + deadline) / 2)
            if (
                probe.arrived
                and probe.timeline.now.updates == progress.updates
                and probe.timeline.now != run.timeline.now
            ):
                return Goal("updates", progress.updates + self.count + 1)
        return Goal("updates", progress.updates + self.count, or_clean_after=progress.step)


class Seek(Command):
    step: int | None = Field(None, strict=True, ge=0, le=2**53)
    epoch: Whole | None = None
    seconds: float = Field(MAX_WORK_SECONDS, gt=0, le=MAX_WORK_SECONDS)
    snap: bool = Field(False, description="If time runs out, settle for the nearest checkpoint.")

    def apply(self, run: Run) -> None:
        if (self.step is None) == (self.epoch is None):
            raise Refusal("step", "Give either a step or an epoch.")
        goal = Goal("epoch", self.epoch or 0) if self.step is None else Goal("step", self.step)
        run.travel(goal, _deadline(run, self.seconds))
        if self.snap and not run.arrived:
            nearest = min(run.timeline.marks, key=lambda mark: abs(mark.at(goal.counter) - goal.value))
            run.travel(Goal("step", nearest.step), 0)


class Reset(Command):
    """Back to the starting weights, with the present points and settings."""

    def replaces(self, entered: Entered) -> object:
        return entered.weights

    def apply(self, run: Run) -> None:
        run.restart(run.plan.settings, run.plan.dataset)


class Reseed(Command):
    seed: Seed | None = Field(None, description="Drawn at random if left out.")

    def replaces(self, entered: Entered) -> object:
        return entered.weights

    def apply(self, run: Run) -> None:
        plan = run.plan
        seed = (plan.settings.seed + 1 + secrets.randbelow(9999)) % 10_000 if self.seed is None else self.seed
        # A new seed that changed nothing would look broken, so a start that it cannot affect becomes a random one.
        unaffected = plan.init == "zeros" and not plan.task.shuffles and plan.recipe.order != "random_mistake"
        model = {"layers": None} | ({"init": "uniform"} if unaffected else {})
        run.restart(plan.settings.merged({"seed": seed, "model": model}), plan.dataset)


class Undo(Command):
    can_be_undone = False

    def replaces(self, entered: Entered) -> object:
        return entered.everything

    def apply(self, run: Run) -> None:
        run.undo()


class Configure(Command):
    changes: dict[str, Any]

    def replaces(self, entered: Entered) -> object:
        return entered.everything

    def apply(self, run: Run) -> None:
        configure(run, self.changes)


class Preset(Command):
    name: BuiltinName
    model: Literal["suggested", "kept", "auto"] = Field(
        "suggested", description="`auto` keeps a model that was changed by hand, and otherwise takes the suggested one."
    )

    def replaces(self, entered: Entered) -> object:
        return entered.everything

    def apply(self, run: Run) -> None:
        settings, name = run.plan.settings, str(self.name)
        setup = presets.suggested(name) if self.model == "suggested" else presets.opening(name)
        # Points of the user's own may have replaced any built-in set's, and left its model.
        origins = [settings.data.name] if settings.data.name else BUILTINS
        offered = (make(origin) for origin in origins for make in (presets.suggested, presets.opening))
        untouched = any((settings.model, settings.training) == (one.model, one.training) for one in offered)
        dataset = dataset_of(setup.data)
        same_kind = bool(dataset.classes) == bool(run.plan.dataset.classes)
        if self.model == "kept" or (self.model == "auto" and same_kind and not untouched):
            return load(run, setup.data)
        run.restart(setup.settings(), dataset)
        run.head.view = View(**{name: getattr(run.head.view, name) for name in ("threshold", "panel")})
        return None


class Suggest(Command):
    """Keep the points, and take the model that their data set suggests."""

    def apply(self, run: Run) -> None:
        settings = run.plan.settings
        if not settings.data.name:
            raise Refusal("data.name", "Only built-in data sets suggest a model.")
        setup = presets.suggested(settings.data.name)
        model = setup.model.model_copy(update={"layers": None})
        run.restart(settings.model_copy(update={"model": model, "training": setup.training}), run.plan.dataset)


class PointChange(Command):
    x: Row | None = None
    y: Label | None = Field(None, description="The class, or the target if there is one real target.")
    targets: Row | None = None
    validation: bool | None = Field(None, description="Whether the point is held out.")
    new_class: bool = Field(False, description="Allow a class that the run does not have yet, which restarts it.")

    def put(self, run: Run, row: int) -> None:
        settings, old = run.plan.settings, run.plan.dataset
        dataset, is_new = self._with_its_class(old), row == len(old.x)
        if self.x is not None and len(self.x) != len(old.columns):
            raise Refusal("x", f"This run's points have {counted(len(old.columns), 'number')}, not {len(self.x)}.")
        target = self._target(dataset)
        if is_new and target is None:
            raise Refusal("y", "A new point needs a class." if dataset.classes else "A new point needs its targets.")
        dataset = dataset.with_point(
            row,
            dataset.x[row] if self.x is None else np.array(self.x),
            dataset.targets[row] if target is None else target,
            (not is_new and bool(dataset.held_out[row])) if self.validation is None else self.validation,
        )
        if dataset.classes == old.classes:
            run.edit(settings, dataset)
        else:
            run.restart(settings.merged({"model": {"layers": None}}), dataset)

    def _with_its_class(self, dataset: Dataset) -> Dataset:
        if not dataset.classes or self.y is None or self.y in dataset.classes:
            return dataset
        if not self.new_class:
            known = ", ".join(map(str, dataset.classes))
            raise Refusal("y", f"“{self.y}” is not one of this run's classes ({known}). To add it, set new_class.")
        sorted_classes("y", [*dataset.classes, self.y])
        return dataset.with_class(self.y)

    def _target(self, dataset: Dataset) -> Floats | None:
        if dataset.classes:
            if self.targets is not None:
                raise Refusal("targets", "This run has classes. Give the point's class as y.")
            return None if self.y is None else np.array([float(dataset.classes.index(self.y))])
        if isinstance(self.y, str):
            raise Refusal("y", "This run has real targets, so y must be a number.")
        given = self.targets if self.y is None else [float(self.y)]
        if given is not None and len(given) != dataset.targets.shape[1]:
            raise Refusal("targets", f"This run's points have {counted(dataset.targets.shape[1], 'target')}.")
        return None if given is None else np.array(given)


class AddPoint(PointChange):
    x: Row

    def apply(self, run: Run) -> None:
        rows, columns = run.plan.dataset.x.shape
        if rows >= MAX_ROWS or (rows + 1) * columns > MAX_CELLS:
            raise Refusal("x", f"The run is at the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
        self.put(run, rows)


class ChangePoint(Command):
    row: Whole
    change: PointChange

    def apply(self, run: Run) -> None:
        self.change.put(run, _existing(run, self.row))


class ErasePoints(Command):
    row: Whole | None = Field(None, description="Every point, if left out.")

    def apply(self, run: Run) -> None:
        settings, dataset = run.plan.settings, run.plan.dataset
        if self.row is None:
            run.restart(settings, dataset.keeping(np.arange(0)))
        else:
            left = dataset.keeping(np.arange(len(dataset.x)) != _existing(run, self.row))
            run.edit(settings, left if settings.data.source else with_refitted_axes(dataset, left))


def _existing(run: Run, row: int) -> int:
    if row >= len(run.plan.dataset.x):
        raise Refusal("row", f"There is no row {row}: the {len(run.plan.dataset.x)} rows count from 0.", 404)
    return row


class SetWeights(Command):
    layers: Layers

    def apply(self, run: Run) -> None:
        set_params(run, params_of(run.plan.network, self.layers, "layers"))


def set_params(run: Run, params: Floats) -> None:
    """Before the first step they become the start that Reset returns to; later they are an edit."""
    plan, settings = run.plan, run.plan.settings
    if not (np.abs(params) <= MAX_MAGNITUDE).all():
        raise Refusal("layers", f"A weight is larger than the limit of {MAX_MAGNITUDE:g}.")
    if run.timeline.now.step == 0:
        model = settings.model.model_copy(update={"layers": layers_of(plan.network, params)})
        settings = settings.model_copy(update={"model": model})
    run.edit(settings, plan.dataset, params)


class Look(Command):
    changes: dict[str, Any]

    @property
    def only_looks(self) -> bool:
        return True

    def apply(self, run: Run) -> None:
        implied = {"projection": "columns"} if "axes" in self.changes else {}
        run.head.view = View.read(run.head.view.model_dump() | implied | self.changes)
