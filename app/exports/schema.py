"""The run document, format 1. It is a promise: fields may be added, but none may change its meaning.

docs/sharing.md specifies it, and tests/exports/format-1.json is a sample that must always open.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from app.base.limits import MAX_COLUMNS, MAX_HIDDEN_LAYERS, MAX_UNITS
from app.runs.setup import DataOptions, Label, PerRow, Row, Scaling, Setup, Strict, Whole
from app.runs.view import View

FORMAT = 1
MOST_EDITS, MOST_CHECKPOINTS = 200, 64
_MOST_RECORDS = 10_000

# Training can carry a weight past what a set-up may start from, until it is declared to have diverged.
Weight = Annotated[float, Field(strict=True, ge=-1e140, le=1e140)]
Count = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Size = Annotated[float, Field(strict=True, ge=0)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
Counts = Annotated[list[Count], Field(max_length=_MOST_RECORDS, fail_fast=True)]
Losses = Annotated[list[Annotated[float, Field(strict=True)] | None], Field(max_length=_MOST_RECORDS, fail_fast=True)]
Errors = Annotated[list[Share | None], Field(max_length=_MOST_RECORDS, fail_fast=True)]


class SavedLayer(Strict):
    weights: list[Annotated[list[Weight], Field(max_length=MAX_COLUMNS + MAX_UNITS, fail_fast=True)]] = Field(
        max_length=MAX_UNITS, fail_fast=True, description="[to][from]"
    )
    bias: list[Weight] = Field(max_length=MAX_UNITS)


SavedLayers = Annotated[list[SavedLayer], Field(max_length=MAX_HIDDEN_LAYERS + 1)]


class LastStep(Strict):
    rows: PerRow[Whole] | None = Field(None, description="Its rows of `x`. Left out for the full batch.")
    before: SavedLayers | None = Field(None, description="The weights before it, if it changed them.")


class PartEpoch(Strict):
    """How far the present epoch has got."""

    rows_done: Whole = Field(0, description="Where in the epoch's order the next step begins.")
    updates: Count = 0
    began_with: SavedLayers | None = Field(
        None, description="The weights that were scored as it began, if not `layers`."
    )


class BestEpoch(Strict):
    epoch: Count
    validation_loss: float = Field(strict=True)
    layers: SavedLayers


class Kept(Strict):
    layers: SavedLayers
    step: Count = Field(
        0, description="The pocket holds the weights after this step. The average is of the later ones."
    )


class Position(Strict):
    """Where training stands."""

    status: Literal["running", "converged", "cycling", "diverged", "stopped_early"] = "running"
    epoch: Count = 0
    step: Count = 0
    updates: Count = 0
    evaluations: Count = Field(0, description="The optimizer's count of its work.")
    layers: SavedLayers
    kept: Kept | None = Field(
        None, description="A perceptron's average or pocket, which predicts in place of `layers`."
    )
    last_step: LastStep | None = Field(None, description="Left out at the start and after an edit.")
    this_epoch: PartEpoch = PartEpoch()
    last_epoch_updates: Count = 0
    unedited_since: Count = Field(0, description="Only epochs after this one can prove convergence or a cycle.")
    best: BestEpoch | None = Field(None, description="The lowest validation loss so far, for `patience`.")
    memory: dict[str, list[Any]] = Field({}, description="What the optimizer carries from step to step, by name.")


class Splice(Strict):
    """Take `remove` rows out at row `at`, and put these in their place."""

    at: Whole
    remove: Whole = 0
    x: PerRow[Row] = Field([])
    y: PerRow[Label] = Field([])
    targets: PerRow[Row] = Field([])
    validation: PerRow[Whole] = Field([], description="Which of the new rows are held out, counting from `at`.")


class Extent(Strict):
    """What the axes were fitted to: a number for each column, then for each target or for the class."""

    low: list[Weight] = Field(max_length=MAX_COLUMNS + MAX_UNITS)
    high: list[Weight] = Field(max_length=MAX_COLUMNS + MAX_UNITS)


class Edit(Strict):
    """The start, or a place where the run was changed. Training from it gives all that follows, up to the next."""

    position: Position
    settings: dict[str, Any] = Field({}, description="The part of `model` and `training` that differs from `setup`.")
    points: Splice | None = Field(
        None, description="What gives its points from those of the neighbouring edit that is nearer the present."
    )
    extent: Extent | None = Field(None, description="Left out if it is that of the points.")
    scaling: Scaling | None = Field(None, description="Left out if it is that of the same neighbour.")
    target_scaling: Scaling | None = None


class SavedHistory(Strict):
    """An entry for each recorded epoch. A null, or a list left out, is a score that does not exist."""

    epoch: Counts = Field(min_length=1)
    updates: Counts
    train_loss: Losses = Field([])
    train_error: Errors = Field([])
    validation_loss: Losses = Field([])
    validation_error: Errors = Field([])
    weight_norm: list[Size] = Field(max_length=_MOST_RECORDS, fail_fast=True)
    fingerprint: Counts = Field([], description="A hash of a perceptron's weights, by which it notices a cycle.")


class Recorded(Strict):
    """The run as it was trained, when the page has gone back past an edit. Its last edit has the set-up's entries."""

    position: Position
    history: SavedHistory
    edits: list[Edit] = Field(min_length=1, max_length=MOST_EDITS + 1)
    checkpoints: list[Position] = Field([], max_length=MOST_CHECKPOINTS)


class RunDocument(Strict):
    """All that it takes to carry a run on, and to go back in it. It holds no key."""

    format: Literal[1]
    setup: Setup = Field(description="In force at `position`, with the actual points and every default filled in.")
    automatic: list[Annotated[str, Field(max_length=60)]] = Field(
        [], max_length=60, description="The settings that nobody chose, which follow the others when those change."
    )
    origin: DataOptions | None = Field(None, description="The built-in set and the share that gave the points.")
    position: Position | None = Field(None, description="Left out, the run is at its start.")
    history: SavedHistory | None = None
    edits: list[Edit] = Field([], max_length=MOST_EDITS + 1, description="By step. Some may lie ahead of `position`.")
    checkpoints: list[Position] = Field(
        [], max_length=MOST_CHECKPOINTS, description="Positions on the way, which only make going back quicker."
    )
    recorded: Recorded | None = None
    view: View = View()
