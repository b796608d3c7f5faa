"""The page's controls. Titles, help and choices come from the schema; this adds when each applies, and its wording."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from app.base.numerals import show
from app.data import builtin
from app.data.features import Features, Kind
from app.engine.activations import ACTIVATIONS
from app.plots.features import switch_for
from app.runs.planning import Plan
from app.runs.setup import DataOptions, ModelOptions, Settings, TrainingOptions

_SECTIONS: dict[str, dict[str, FieldInfo]] = {
    "data": DataOptions.model_fields,
    "model": ModelOptions.model_fields,
    "training": TrainingOptions.model_fields,
    "": Settings.model_fields,
}
_WORDS = {
    "delta": "delta rule",
    "logistic": "logistic",
    "standard": "standardised",
    "largest": "÷ the largest",
    "silent": "stays silent",
    "mistake": "is a mistake",
    "given": "as given",
    "last": "last weights",
    "best": "best (pocket)",
    "squared": "½Σ(y − a)²",
    "mse": "mean (y − a)²",
    "cross_entropy": "cross-entropy",
    "sgd": "descent (SGD)",
    "adam": "Adam",
    "newton": "damped Newton",
    "lbfgs": "L-BFGS",
    "xavier": "Xavier",
    "he": "He",
    "uniform": "random, uniform",
    "-1/+1": "−1/+1",
} | {name: activation.title for name, activation in ACTIVATIONS.items()}
_WORDS["step"] = "step function"  # Step alone is the button.
_FEATURE_WORDS = {"inputs": "x", "squares": "x²", "products": "x₁x₂", "sines": "sin x"}
_MOST_COLUMNS_SWITCHED_SINGLY = 4
_NEVER_NEGATIVE = ("sigmoid", "softmax", "relu")
_SHARES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)


class Choice(NamedTuple):
    value: Any
    words: str
    chosen: bool


@dataclass(frozen=True)
class Control:
    field: str
    title: str
    help: str
    kind: Literal["choice", "number", "switch", "several"]
    text: str = ""
    choices: Sequence[Choice] = ()

    @property
    def part(self) -> str:
        return self.field.rpartition(".")[2]


def _is_generated(plan: Plan) -> bool:
    return (source := plan.settings.data.source) is not None and source.kind == "generated"


def _is_table(plan: Plan) -> bool:
    return (source := plan.settings.data.source) is not None and source.kind == "table"


def _always(plan: Plan) -> bool:
    return True


def _has_gradient(plan: Plan) -> bool:
    return plan.recipe.rule != "perceptron"


def _has_layers(plan: Plan) -> bool:
    return bool(plan.network.hidden)


def _takes_batches(plan: Plan) -> bool:
    return plan.recipe.follows_batches


CONTROLS: dict[str, Callable[[Plan], bool]] = {
    "data.classes": _is_table,
    "data.columns": lambda plan: _is_table(plan) and not plan.image,
    "data.points": _is_generated,
    "data.noise": _is_generated,
    "data.margin": lambda plan: plan.settings.data.name == "margin",
    "data.validation": _always,
    "data.scale": _always,
    "data.target_scale": lambda plan: not plan.dataset.classes and plan.network.loss != "cross_entropy",
    "data.seed": lambda plan: _is_generated(plan) or bool(plan.settings.data.validation),
    "model.hidden": _always,
    "model.activation": _has_layers,
    "model.output": _has_gradient,
    "model.features": _always,
    "model.degree": _always,
    "model.skip": _has_layers,
    "model.tie": lambda plan: "step" in plan.network.activations and not plan.network.argmax,
    "model.bias": _always,
    "model.init": _always,
    "model.init_scale": lambda plan: plan.init == "uniform" and plan.settings.model.layers is None,
    "training.rule": _always,
    "training.learning_rate": _takes_batches,
    "training.batch_size": _takes_batches,
    "training.order": _takes_batches,
    "training.reduction": lambda plan: plan.task.batch_size > 1 or not _takes_batches(plan),
    "training.coding": lambda plan: bool(plan.dataset.classes) and plan.network.output not in _NEVER_NEGATIVE,
    "training.multiclass": lambda plan: not _has_gradient(plan) and plan.network.outputs > 1,
    "training.keep": lambda plan: not _has_gradient(plan),
    "training.loss": _has_gradient,
    "training.optimizer": _has_gradient,
    "training.momentum": lambda plan: _has_gradient(plan) and plan.recipe.optimizer == "sgd",
    "training.l1": _has_gradient,
    "training.l2": _has_gradient,
    "training.dropout": lambda plan: _has_layers(plan) and _takes_batches(plan),
    "training.patience": lambda plan: bool(plan.task.examples.validation_count or plan.recipe.patience),
    "training.stop_epoch": _always,
    "training.stop_loss": _always,
    "seed": _always,
}


def control_for(plan: Plan, name: str) -> Control | None:
    """None where it does not apply."""
    if not CONTROLS[name](plan):
        return None
    section, _, own = name.rpartition(".")
    info, value = _SECTIONS[section][own], _value(plan, name)
    title, explanation = info.title or own.capitalize(), info.description or ""
    if several := _several(plan, name):
        return Control(name, "Measurements" if own == "columns" else title, "", "several", choices=several)
    if choices := _choices(plan, name, info, value):
        return Control(name, title, explanation, "choice", choices=choices)
    if isinstance(value, bool):
        return Control(name, title, explanation, "switch", choices=[Choice(True, title, value)])
    return Control(name, title, explanation, "number", _typed(value))


def _value(plan: Plan, name: str) -> Any:
    section, _, own = name.rpartition(".")
    value = getattr(getattr(plan.resolved, section) if section else plan.resolved, own)
    if value is None and own in ("points", "noise"):
        return getattr(plan.settings.data.source, own)
    return builtin.DEFAULT_MARGIN if value is None and own == "margin" else value


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else show(value, 10) if isinstance(value, float) else str(value)


def _literals(annotation: Any) -> Iterator[str]:
    if get_origin(annotation) is Literal:
        yield from get_args(annotation)
    else:
        for inner in get_args(annotation):
            yield from _literals(inner)


def _choices(plan: Plan, name: str, info: FieldInfo, value: Any) -> list[Choice]:
    if name == "data.validation":
        rows, held_out = len(plan.dataset.x), plan.task.examples.validation_count
        share = value or (held_out / rows if held_out else 0)
        return [
            Choice(one, f"{show(100 * one, 2)}%" if one else "none", one == share) for one in sorted({*_SHARES, share})
        ]
    names = [] if name == "training.batch_size" else list(dict.fromkeys(_literals(info.annotation)))
    if name == "training.order" and plan.recipe.rule != "perceptron":
        names = [one for one in names if not one.endswith("mistake")]
    if name == "training.loss" and plan.network.output not in ("sigmoid", "softmax"):
        names.remove("cross_entropy")
    if name == "data.scale" and not plan.image and value != "largest":
        names.remove("largest")
    if name == "training.rule" and not plan.dataset.classes:
        names.remove("perceptron")
    typed = name == "model.init" and plan.settings.model.layers is not None
    choices = [Choice(one, _WORDS.get(one, one.replace("_", " ")), one == value and not typed) for one in names]
    if name == "model.activation" and isinstance(value, list):
        return [Choice(value, "by layer", True), *choices]
    return [Choice(None, "set by hand", True), *choices] if typed else choices


def _features(features: Features) -> list[Choice]:
    """On a wide table there are too many to list, so they are switched by kind."""

    def single(name: str, is_on: bool) -> Choice:
        return Choice(*switch_for(features.columns, name, is_on))

    if features.columns <= _MOST_COLUMNS_SWITCHED_SINGLY:
        return [single(name, is_on) for name, is_on in features.each().items()]
    kinds = [Choice(kind, _FEATURE_WORDS[kind], kind in features.kinds) for kind in get_args(Kind)]
    return kinds + [single(name, True) for name in features.chosen if name not in features.kinds]


def _several(plan: Plan, name: str) -> list[Choice]:
    if name == "model.features":
        return _features(plan.features)
    if name not in ("data.classes", "data.columns"):
        return []
    own = name.removeprefix("data.")
    whole = builtin.load(str(plan.settings.data.name))
    return [Choice(one, str(one), one in getattr(plan.dataset, own)) for one in getattr(whole, own)]
