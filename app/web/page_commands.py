"""What the page can send. Most are the API's own commands; the rest turn typing and pointing into those."""

import re
from typing import Any, Literal

import numpy as np
from pydantic import Field

from app import numerals
from app.data.features import Features
from app.engine.activations import HiddenName
from app.errors import Refusal
from app.lessons.library import Library
from app.lessons.moves import Move
from app.plots.phases import phases_of
from app.runs import commands
from app.runs.commands import Command, Configure, Look, Step, set_params
from app.runs.planning import Plan
from app.runs.run import Run
from app.runs.setup import Label, Name
from app.runs.view import Index
from app.web import gestures
from app.web.add_drawing import AddDrawing
from app.web.burst import Rewind
from app.web.controls import CONTROLS, control_for
from app.web.cure import ApplyCure
from app.web.typed_points import TypePoints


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

    field: Name
    value: Any = None
    text: Name | None = None

    def apply(self, run: Run) -> None:
        value = self.value if self.text is None else self._typed(self.text.strip(), run.plan)
        section, _, name = self.field.rpartition(".")
        if section == "view":
            Look(changes={name: value}).apply(run)
        else:
            Configure(changes={section: {name: value}} if section else {name: value}).apply(run)

    def _typed(self, text: str, plan: Plan) -> Any:
        if self.field == "model.hidden":
            return _hidden_layers(text, plan)
        if self.field == "training.batch_size" and text.lower() in ("all", "full"):
            return "all"
        return _number(self.field, text) if text else None


class Toggle(Command):
    """Switch one item of a list on or off."""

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

    field: Literal["axes", "space_axes", "weight"]
    index: int = Field(ge=0, le=2)
    value: Index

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
    weight: tuple[Index, Index, Index]
    text: Name
    negated: bool = False  # A threshold was typed, and the bias is its negative.

    def apply(self, run: Run) -> None:
        if not run.plan.network.has_weight(*self.weight):
            raise Refusal("weight", "The network no longer has that weight.")
        layer, unit, column = self.weight
        params = np.array(run.progress.params)
        run.plan.network.layers(params)[layer][unit, column] = _number("weight", self.text) * (
            -1 if self.negated else 1
        )
        set_params(run, params)


class Walk(Command):
    """On to the next phase of an update. After the last comes the first phase of a new step."""

    def apply(self, run: Run) -> None:
        phase, last = run.head.view.phase, len(phases_of(run.plan.network)) - 1
        if not run.plan.obstacle and (phase == last or (phase is None and not run.moment.trace)):
            Step().apply(run)
        following = 0 if phase in (None, last) else (phase or 0) + 1
        Look(changes={"phase": following, "panel": "arithmetic", "weight": None}).apply(run)


# By the `do` of a command.
COMMANDS: dict[str, type[Command]] = {
    "step": Step,
    "seek": commands.Seek,
    "rewind": Rewind,
    "reset": commands.Reset,
    "reseed": commands.Reseed,
    "undo": commands.Undo,
    "configure": Configure,
    "preset": commands.Preset,
    "suggest": commands.Suggest,
    "clear": gestures.Clear,
    "hand_set": gestures.UseHandSetWeights,
    "look": Look,
    "set": Set,
    "toggle": Toggle,
    "pick": Pick,
    "resize": Resize,
    "activation": ChooseActivation,
    "weight": TypeWeight,
    "walk": Walk,
    "place": gestures.Place,
    "move": gestures.Move,
    "erase": gestures.Erase,
    "relabel": gestures.Relabel,
    "aim": gestures.Aim,
    "slide": gestures.Slide,
    "cure": ApplyCure,
    "new_class": gestures.NewClass,
    "type_points": TypePoints,
    "add_drawing": AddDrawing,
}


def command_from(sent: dict[str, Any], library: Library) -> Command:
    name, fields = sent.get("do"), {field: value for field, value in sent.items() if field != "do"}
    if name == "lesson":  # A text field sends what was typed as `text`.
        named = {"answer" if field == "text" else field: value for field, value in fields.items()}
        return Move.read(named).within(library)
    if not isinstance(name, str) or name not in COMMANDS:
        raise Refusal("do", "The server does not know this command. Reload the page.")
    return COMMANDS[name].read(fields)
