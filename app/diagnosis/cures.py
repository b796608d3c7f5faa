"""The changes that may be tried. Each is whole: laying it over the set-up needs no other setting to follow."""

from math import floor, log10
from typing import Any, NamedTuple

from app.base.limits import MAX_UNITS
from app.base.numerals import counted, percent, show
from app.engine.activations import ACTIVATIONS
from app.runs.planning import Plan, plan_of
from app.runs.points import prepared, rescaled_for_change

Changes = dict[str, Any]

_OTHER_SEEDS = 8
_PLAIN_TRAINING = dict.fromkeys(
    ["learning_rate", "batch_size", "order", "loss", "optimizer", "momentum", "coding", "multiclass", "keep"]
)


class Cure(NamedTuple):
    action: str  # An order, such as "standardise the inputs".
    changes: Changes  # Part of a set-up.

    def along_with(self, other: "Cure") -> "Cure":
        changes = self.changes | other.changes
        for section in self.changes.keys() & other.changes.keys() - {"seed"}:
            changes[section] = self.changes[section] | other.changes[section]
        shared = "standardise the " if self.action.startswith("standardise the ") else ""
        return Cure(f"{self.action} and {other.action.removeprefix(shared)}", changes)

    def includes(self, other: "Cure") -> bool:
        return self.along_with(other).changes == self.changes

    def trimmed(self, plan: Plan) -> "Cure":
        """Without the nulls for settings that are at their defaults already."""
        chosen, changes = plan.settings.model_dump(exclude_defaults=True), dict(self.changes)
        for section in changes.keys() - {"seed"}:
            fields = changes.pop(section).items()
            if kept := {name: value for name, value in fields if value is not None or name in chosen.get(section, {})}:
                changes[section] = kept
        return Cure(self.action, changes)


def cured(plan: Plan, changes: Changes) -> Plan:
    """The same points under the changed settings, and the same split unless that is the change."""
    before, settings = plan.settings.data, plan.settings.merged(changes)
    if settings.data.validation != before.validation:
        return plan_of(settings, prepared(plan.dataset, settings.data))
    return plan_of(settings, rescaled_for_change(plan.dataset, before, settings.data))


def round_rate(rate: float) -> float:
    """The nearest of …, 0.1, 0.3, 1, 3, …"""
    halves = round(2 * log10(rate))
    return float(f"{3 if halves % 2 else 1}e{floor(halves / 2)}")


def training(action: str, **fields: object) -> Cure:
    return Cure(action, {"training": fields})


def model(action: str, **fields: object) -> Cure:
    return Cure(action, {"model": fields})


STANDARDISE = Cure("standardise the inputs", {"data": {"scale": "standard"}})
STANDARDISE_TARGETS = Cure("standardise the targets", {"data": {"target_scale": "standard"}})
SHUFFLE = training("shuffle the rows", order="shuffled")
IDENTITY_OUTPUT = model("use an identity output", output="identity")
LEARN_THE_BIAS = model("let the bias learn", bias="learned")
XAVIER = model("use Xavier's random start", init="xavier", init_scale=None, layers=None)
ADAM = training("train with Adam", optimizer="adam", learning_rate=None, momentum=None)
LBFGS = training("train with L-BFGS", optimizer="lbfgs", learning_rate=None, momentum=None, dropout=None)
LOGISTIC = Cure(
    "use logistic regression", {"model": {"output": None}, "training": _PLAIN_TRAINING | {"rule": "logistic"}}
)


def rate(plan: Plan, value: float) -> Cure:
    verb = "lower" if value < plan.recipe.learning_rate else "raise"
    return training(f"{verb} the rate to {show(value)}", learning_rate=value)


def brisk_adam(plan: Plan) -> Cure:
    """With few steps to an epoch, Adam's usual rate gets nowhere in the epochs that a run has had."""
    value = 0.1 if plan.task.examples.training_count <= 4 * plan.task.batch_size else 0.03
    return training(f"train with Adam at {value}", optimizer="adam", learning_rate=value, momentum=None)


def random_split(plan: Plan) -> Cure:
    """Of about as many rows as are held out now, but no more than half."""
    share = min(max(round(float(plan.dataset.held_out.mean()), 2), 0.1), 0.5)
    return Cure(f"hold out a random {percent(share)}", {"data": {"validation": share}})


def start_within(size: float) -> Cure:
    return model(f"start within ±{show(size)}", init="uniform", init_scale=size, layers=None)


def activation(name: str) -> Cure:
    return model(f"use {ACTIVATIONS[name].title} units", activation=name)


def usual_output(plan: Plan) -> Cure:
    changes: Changes = {"model": {"output": None}, "training": {"loss": None, "coding": None}}
    name = cured(plan, changes).network.output
    return Cure(f"use {'an' if name == 'identity' else 'a'} {name} output", changes)


def start_again(plan: Plan) -> Cure:
    return Cure("start again with these settings", {"seed": plan.settings.seed})


def other_seeds(plan: Plan) -> list[Cure]:
    seeds = [seed for seed in range(_OTHER_SEEDS + 1) if seed != plan.settings.seed][:_OTHER_SEEDS]
    drawn = {"layers": None} | ({"init": None} if plan.init == "zeros" else {})
    return [Cure(f"start from seed {seed}", {"seed": seed, "model": drawn}) for seed in seeds]


def hidden(units: list[int]) -> Cure:
    sizes = counted(units[0], "hidden unit") if len(units) == 1 else f"hidden layers of {'-'.join(map(str, units))}"
    return model(f"use {sizes}", hidden=units, layers=None)


def widened(plan: Plan, least: int) -> Cure:
    return hidden([min(max(units, least), MAX_UNITS) for units in plan.network.hidden])


def new_network(units: list[int], **settings: object) -> Cure:
    """In place of a single layer, whose way of training does not carry over."""
    layers = f"a hidden layer of {units[0]}" if len(units) == 1 else f"hidden layers of {'-'.join(map(str, units))}"
    shape = {"hidden": units} | dict.fromkeys(["activation", "output", "init", "init_scale", "layers", "bias"])
    way = _PLAIN_TRAINING | {"rule": "backprop"} | settings
    return Cure(f"add {layers}" + (", with Adam" if "optimizer" in settings else ""), {"model": shape, "training": way})
