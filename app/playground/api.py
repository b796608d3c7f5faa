"""Routes for stored runs."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Body, Depends, Header, Path, Query
from pydantic import Field

from app.base.errors import Refusal
from app.http.dependencies import Key, Root, TheRuns
from app.playground.state import State, state_of
from app.playground.trace import StepTrace, step_trace
from app.playground.training_api import AND_GATE
from app.runs import commands
from app.runs.points import data_fields
from app.runs.run import Run
from app.runs.setup import MAX_COUNT, Setup
from app.runs.view import View
from app.storage.access import Runs, Submission, copy_of, new_key
from app.training.trace import WeightWork

router = APIRouter(prefix="/runs", tags=["runs"])

T = TypeVar("T")
RowNumber = Annotated[int, Path(ge=0, le=MAX_COUNT)]
Index = Annotated[int, Query(ge=0, le=MAX_COUNT)]
_ONE_STEP, _ANY_SEED = commands.Step(), commands.Reseed()


class Created(State):
    id: str
    key: str = Field(description="Changes the run. It is given once, and only its hash is stored.")
    url: str = Field(description="The run's page, as a path on this server.")


class Described(State):
    id: str
    setup: Setup = Field(description="With the actual points, and every default filled in.")
    view: View


class Stepped(State):
    trace: StepTrace | None


def plain_state(run: Run) -> State:
    return State(**state_of(run.moment, run.arrived))


def _stepped(run: Run) -> Stepped:
    return Stepped(**state_of(run.moment, run.arrived), trace=step_trace(run.moment))


def created(runs: Runs, run: Run, root: str, parent: str | None = None) -> Created:
    """Store a run under a new key."""
    key, state = new_key(), state_of(run.moment)
    runs.create(run, key, parent)
    return Created(**state, id=run.id, key=key, url=f"{root}/runs/{run.id}")


def setup_fields(run: Run) -> dict[str, Any]:
    """The set-up that starts this run again, with its present points and settings."""
    plan = run.plan
    return plan.resolved.model_dump() | {"data": data_fields(plan.dataset, plan.settings.data)}


class Changing:
    """The run in the address, to be changed with the caller's key."""

    def __init__(
        self,
        run_id: str,
        runs: TheRuns,
        key: Key,
        idempotency_key: Annotated[
            str | None, Header(description="A repeat of this value is not applied again.")
        ] = None,
    ) -> None:
        self._run_id, self._runs, self._key, self._command_id = run_id, runs, key, idempotency_key

    def presenting(self, command: commands.Command, present: Callable[[Run], T]) -> T:
        return self._runs.change(self._run_id, self._key, Submission(command, self._command_id), present)

    def __call__(self, command: commands.Command) -> State:
        return self.presenting(command, plain_state)


Change = Annotated[Changing, Depends()]


@router.post("", status_code=201)
def create(setup: Annotated[Setup, Body(examples=[{"data": AND_GATE}])], runs: TheRuns, root: Root) -> Created:
    """Start a run. Anyone with its address can see it."""
    return created(runs, Run.from_setup(setup), root)


@router.get("/{run_id}", response_model_exclude_unset=True)
def describe(run_id: str, runs: TheRuns, key: Key) -> Described:
    """A run's state and set-up."""

    def described(run: Run) -> Described:
        return Described(**state_of(run.moment), id=run.id, setup=setup_fields(run), view=run.head.view.model_dump())

    return runs.read(run_id, described, key)


@router.post("/{run_id}/copy", status_code=201)
def copy(run_id: str, runs: TheRuns, root: Root, key: Key) -> Created:
    """A run of your own that carries on from where this one is. Without the key, it starts after the last erasure."""
    return runs.read(run_id, lambda run: created(runs, copy_of(run, key), root, parent=run_id), key)


@router.post("/{run_id}/step")
def step(
    change: Change, step: Annotated[commands.Step, Body(examples=[{"unit": "epoch", "count": 1}])] = _ONE_STEP
) -> Stepped:
    """Train, or go back. `trace` works through the step that led to the new position."""
    return change.presenting(step, _stepped)


@router.post("/{run_id}/seek")
def seek(change: Change, seek: Annotated[commands.Seek, Body(examples=[{"epoch": 2}])]) -> Stepped:
    """Go to a step or an epoch, as the scrubber does."""
    return change.presenting(seek, _stepped)


@router.get("/{run_id}/gradient")
def gradient(run_id: str, runs: TheRuns, key: Key, layer: Index = 0, unit: Index = 0, column: Index = 0) -> WeightWork:
    """One weight's gradient in the last step, beside a finite difference. A unit's last column is its bias."""

    def check(run: Run) -> WeightWork:
        if run.moment.trace is None or run.plan.recipe.rule == "perceptron":
            raise Refusal("step", "There is no gradient to check: take a step of gradient descent first.", 409)
        if not run.plan.network.has_weight(layer, unit, column):
            raise Refusal("layer", "The network has no weight at that layer, unit and column.", 404)
        return run.moment.trace.weight(layer, unit, column)

    return runs.read(run_id, check, key)


@router.post("/{run_id}/points")
def add_point(change: Change, point: Annotated[commands.AddPoint, Body(examples=[{"x": [0.5, 1], "y": 1}])]) -> State:
    """Add a point. Training carries on from the present weights."""
    return change(point)


@router.patch("/{run_id}/points/{row}")
def change_point(
    change: Change, row: RowNumber, point: Annotated[commands.PointChange, Body(examples=[{"y": 0}])]
) -> State:
    """Move a point, relabel it, or hold it out."""
    return change(commands.ChangePoint(row=row, change=point))


@router.delete("/{run_id}/points/{row}")
def erase_point(change: Change, row: RowNumber) -> State:
    """Later rows move up by one."""
    return change(commands.ErasePoints(row=row))


@router.delete("/{run_id}/points")
def erase_all_points(change: Change) -> State:
    return change(commands.ErasePoints())


@router.patch("/{run_id}/setup")
def configure(
    change: Change, changes: Annotated[dict[str, Any], Body(examples=[{"training": {"learning_rate": 0.5}}])]
) -> State:
    """Lay part of a set-up over the run's; null restores a default. `data.x` or `data.name` replaces all of `data`.

    Training carries on where the weights still mean the same, and starts again where they do not.
    """
    return change(commands.Configure(changes=changes))


@router.put("/{run_id}/weights")
def set_weights(
    change: Change,
    weights: Annotated[commands.SetWeights, Body(examples=[{"layers": [{"weights": [[0.5, 0.5]], "bias": [-0.75]}]}])],
) -> State:
    """Before the first step, these become the starting weights."""
    return change(weights)


@router.patch("/{run_id}/view")
def look(change: Change, changes: Annotated[dict[str, Any], Body(examples=[{"threshold": True}])]) -> View:
    """Change what the run's page shows."""
    return change.presenting(commands.Look(changes=changes), lambda run: run.head.view)


@router.post("/{run_id}/reset")
def reset(change: Change) -> State:
    """Back to the start, with the present points and settings."""
    return change(commands.Reset())


@router.post("/{run_id}/reseed")
def reseed(change: Change, seed: commands.Reseed = _ANY_SEED) -> State:
    """Start again from another seed."""
    return change(seed)


@router.post("/{run_id}/undo")
def undo(change: Change) -> State:
    """Take back the last edit, change of settings or reset."""
    return change(commands.Undo())
