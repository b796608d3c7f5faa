"""What the page can send. Each command is the API's own, or turns typing and pointing into those."""

import re
from contextlib import nullcontext
from typing import Any, Literal

import numpy as np
from pydantic import Field

from app.base import numerals
from app.base.errors import Refusal
from app.data.features import Features
from app.engine.activations import HiddenName
from app.playground import gestures, transport
from app.playground.controls import CONTROLS, control_for
from app.playground.typed_points import TypePoints
from app.runs import commands, handwork
from app.runs.commands import Command, Configure, Entered, Look
from app.runs.configuring import brings_points
from app.runs.planning import Plan
from app.runs.run import Run
from app.runs.setup import Label, Name
from app.runs.view import Index

_GENERATING = ("data.noise", "data.points", "data.margin", "data.seed")
# Left empty, these are switched off. Any other would go back to a default that nobody asked for.
_MAY_BE_EMPTY = {
    f"training.{name}" for name in ("momentum", "l1", "l2", "dropout", "patience", "stop_epoch", "stop_loss")
}


def _number(field: str, text: str) -> float | int:
    try:
        value = numerals.parse(text)
    except ValueError as error:
        raise Refusal(field, str(error)) from None
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def _hidden_layers(text: str, plan: Plan) -> list[float | int]:
    """With dashes, as in 2-4-2-1, it is the whole network's shape if its ends are the inputs and the outputs."""
    sizes = [_number("model.hidden", units) for units in re.split(r"[-–,;\s]+", text) if units not in ("", "0", "none")]
    has_inputs = sizes[:1] in ([plan.network.inputs], [len(plan.dataset.columns)])
    is_whole = re.search(r"\d\s*[-–]\s*\d", text) and has_inputs and sizes[-1] == plan.network.outputs
    return sizes[1:-1] if is_whole else sizes


class Set(Command):
    """One control's new value, chosen or typed. A field is a setting, or `view.` and a field of the view."""

    do: Literal["set"] = "set"
    field: Name
    value: Any = None
    text: Name | None = None

    @property
    def only_looks(self) -> bool:
        return self.field.startswith("view.")

    def replaces(self, entered: Entered) -> object:
        section, _, name = self.field.rpartition(".")
        settings = entered.plan.settings.model_dump()
        values = settings.get(section) if section else settings
        return values.get(name) if isinstance(values, dict) else None

    def apply(self, run: Run) -> None:
        value = self.value if self.text is None else self._typed(self.text.strip(), run.plan)
        section, _, name = self.field.rpartition(".")
        if self.only_looks:
            return Look(changes={name: value}).apply(run)
        with handwork.keeping_placed_points(run) if self.field in _GENERATING else nullcontext():
            Configure(changes={section: {name: value}} if section else {name: value}).apply(run)
        if self.field == "data.validation" and isinstance(share := run.plan.settings.data.validation, float):
            run.head.chosen_share = share
        return None

    def _typed(self, text: str, plan: Plan) -> Any:
        if self.field == "model.hidden":
            return _hidden_layers(text, plan)
        if self.field == "training.batch_size" and text.lower() in ("all", "full"):
            return "all"
        if not text and self.field not in _MAY_BE_EMPTY:
            raise Refusal(self.field, "This needs a number. The one before is still in use.")
        return _number(self.field, text) if text else None


class Toggle(Command):
    """Switch one item of a list on or off."""

    do: Literal["toggle"] = "toggle"
    field: Literal["model.features", "data.classes", "data.columns"]
    item: Label
    value: bool

    def apply(self, run: Run) -> None:
        control = control_for(run.plan, self.field) if self.field in CONTROLS else None
        choices = control.choices if control else []
        chosen = [choice.value for choice in choices if (self.value if choice.value == self.item else choice.chosen)]
        fewest = 2 if self.field == "data.classes" else 1
        if len(chosen) < fewest:
            raise Refusal(self.field, f"At least {fewest} must stay on. Switch another on first.")
        if self.field == "model.features":
            chosen = Features.of(run.plan.features.columns, chosen).chosen
        Set(field=self.field, value=chosen).apply(run)


class Pick(Command):
    """One number of a pair or triple in the view. Choosing the other axis's column swaps the two."""

    do: Literal["pick"] = "pick"
    field: Literal["axes", "space_axes", "weight"]
    index: int = Field(ge=0, le=2)
    value: Index

    @property
    def only_looks(self) -> bool:
        return True

    def apply(self, run: Run) -> None:
        view = run.head.view.fitted(run.plan)
        picked = list(getattr(view, self.field) or (view.layer, 0, 0))
        if self.index >= len(picked):
            raise Refusal("index", "There are only two axes.")
        if self.field != "weight" and picked[1 - self.index] == self.value:
            picked.reverse()
        picked[self.index] = self.value
        Look(changes={self.field: picked, "pivot": None}).apply(run)


class Resize(Command):
    """Add or take away a hidden layer, or a unit of one. It is relative, so that every quick click counts."""

    can_void_a_task = True

    do: Literal["resize"] = "resize"
    by: Literal[1, -1]
    layer: Index | None = None

    def apply(self, run: Run) -> None:
        hidden = list(run.plan.network.hidden)
        if self.layer is None:
            hidden = [*hidden, hidden[-1] if hidden else 4] if self.by > 0 else hidden[:-1]
        elif self.layer < len(hidden):
            hidden[self.layer] += self.by
        model: dict[str, object] = {"hidden": [units for units in hidden if units]}
        if 0 in hidden and len(hidden) > 1:
            names = run.plan.network.activations
            model["activation"] = _one_if_alike([name for name, units in zip(names, hidden, strict=False) if units])
        Configure(changes={"model": model}).apply(run)


class ChooseActivation(Command):
    can_void_a_task = True

    do: Literal["activation"] = "activation"
    layer: Index
    value: HiddenName

    def apply(self, run: Run) -> None:
        names = list(run.plan.network.activations[:-1])
        if self.layer >= len(names):
            raise Refusal("layer", "The network no longer has that layer.")
        names[self.layer] = self.value
        Set(field="model.activation", value=_one_if_alike(names)).apply(run)


def _one_if_alike(names: list[str]) -> str | list[str]:
    return names[0] if len(set(names)) == 1 else names


class TypeWeight(Command):
    can_void_a_task = True

    do: Literal["weight"] = "weight"
    weight: tuple[Index, Index, Index]
    text: Name
    negated: bool = False  # A threshold was typed, and the bias is its negative.

    def replaces(self, entered: Entered) -> object:
        return entered.weights

    def apply(self, run: Run) -> None:
        if not run.plan.network.has_weight(*self.weight):
            raise Refusal("weight", "The network no longer has that weight.")
        layer, unit, column = self.weight
        params = np.array(run.progress.params)
        run.plan.network.layers(params)[layer][unit, column] = _number("weight", self.text) * (
            -1 if self.negated else 1
        )
        handwork.set_by_hand(run, params)


class Load(Configure):
    """Points from a file or a formula."""

    do: Literal["configure"] = "configure"

    def apply(self, run: Run) -> None:
        with handwork.loading_other_points(run) if brings_points(self.changes) else nullcontext():
            super().apply(run)


class Preset(commands.Preset):
    do: Literal["preset"] = "preset"

    def apply(self, run: Run) -> None:
        with handwork.loading_other_points(run):
            super().apply(run)


class Reset(commands.Reset):
    do: Literal["reset"] = "reset"


class Reseed(commands.Reseed):
    do: Literal["reseed"] = "reseed"


class Suggest(commands.Suggest):
    do: Literal["suggest"] = "suggest"


class ChangeView(Look):
    do: Literal["look"] = "look"


COMMANDS = (
    *(transport.Step, transport.Seek, transport.Rewind, transport.Walk, transport.Undo, Reset, Reseed),
    *(Load, Preset, Suggest, TypePoints),
    *(Set, Toggle, Pick, Resize, ChooseActivation, TypeWeight, ChangeView),
    *(gestures.PlacePoint, gestures.MovePoint, gestures.Erase, gestures.Relabel, gestures.NewClass, gestures.Clear),
    *(gestures.AimArrow, gestures.SlideLine, gestures.UseHandSetWeights),
)
