"""The kinds of problem, the sizes that each can have, and a course's conventions."""

from typing import Any, Literal, NamedTuple

from pydantic import Field

from app.base.errors import Refusal
from app.engine.activations import Tie
from app.lessons.schema import PracticeKind
from app.runs.setup import Strict
from app.training.task import Reduction, Rule

KindName = PracticeKind
BiasName = Literal["b", "theta", "w0"]
Level = Literal["standard", "easy"]
UnitName = Literal["sigmoid", "tanh", "relu"]
SIZE_TITLES = {
    "inputs": "Inputs",
    "hidden": "Hidden units",
    "points": "Points",
    "steps": "Steps",
    "updates": "Updates",
    "batch": "Points a step",
}


class Size(NamedTuple):
    least: int
    usual: int
    most: int


class Kind(NamedTuple):
    title: str
    summary: str
    rule: Rule
    sizes: dict[str, Size]
    rate: float | None  # None if nothing is learned.
    decimals: int | None  # How many an answer needs. None if it must be exact.


_INPUTS, _BATCH = Size(2, 2, 3), Size(1, 1, 4)
_SINGLE_UNIT = {"inputs": _INPUTS, "steps": Size(1, 1, 4), "batch": _BATCH}
KINDS: dict[KindName, Kind] = {
    "forward": Kind(
        "A forward pass",
        "Carry one point through a small network, a unit at a time.",
        "backprop",
        {"inputs": _INPUTS, "hidden": Size(1, 2, 4)},
        rate=None,
        decimals=3,
    ),
    "gate": Kind(
        "Weights for a gate",
        "Find weights that make one unit follow a truth table.",
        "perceptron",
        {"inputs": _INPUTS},
        rate=None,
        decimals=None,
    ),
    "perceptron": Kind(
        "A perceptron trace",
        "Predict, compare and correct, one point after another.",
        "perceptron",
        {"inputs": _INPUTS, "points": Size(3, 4, 6), "steps": Size(2, 6, 12), "updates": Size(1, 3, 8)},
        rate=1,
        decimals=None,
    ),
    "delta": Kind(
        "The delta rule",
        "Take a step of gradient descent with a linear unit.",
        "delta",
        _SINGLE_UNIT,
        rate=0.1,
        decimals=3,
    ),
    "logistic": Kind(
        "Logistic regression",
        "Take a step of gradient descent with a sigmoid unit.",
        "logistic",
        _SINGLE_UNIT,
        rate=0.5,
        decimals=3,
    ),
    "backprop": Kind(
        "Back-propagation",
        "Go forward through a small network, send the error back, and update every weight.",
        "backprop",
        {"inputs": _INPUTS, "hidden": Size(1, 2, 3), "steps": Size(1, 1, 2), "batch": Size(1, 1, 2)},
        rate=0.5,
        decimals=4,
    ),
}
_EASY: dict[KindName, dict[str, float]] = {
    "perceptron": {"points": 3, "steps": 3, "updates": 2},
    "delta": {"learning_rate": 0.5},
    "logistic": {"learning_rate": 1},
}


class Conventions(Strict):
    tie: Tie = Field("fires", description="What a step unit does at z = 0.")
    coding: Literal["0/1", "-1/+1"] = "0/1"
    loss: Literal["squared", "mse"] = Field("squared", description="½(y − a)², or the same without the ½.")
    reduction: Reduction = Field("mean", description="How the gradients of a step's points combine.")
    bias: BiasName = Field("b", description="With `theta`, a cell in a unit's last column holds θ = −b.")


class ProblemOptions(Strict):
    """A size that is left out takes its kind's usual value."""

    kind: KindName
    level: Level | None = Field(None, description="An `easy` problem has one size, and only halves and whole numbers.")
    inputs: int | None = None
    hidden: int | None = Field(None, description="Units in the hidden layer.")
    points: int | None = None
    steps: int | None = None
    updates: int | None = Field(None, description="How many of a perceptron's steps are mistakes. Usually half.")
    batch: int | None = Field(None, description="Points in each step.")
    learning_rate: float | None = Field(None, ge=0.01, le=2)
    activation: UnitName | None = Field(None, description="Of hidden units: sigmoid, or tanh with −1/+1 targets.")
    setup: dict[str, Any] | None = Field(
        None, description="Your own numbers, the same for everybody, as for `POST /runs`. Only `steps` goes with it."
    )


class Dimensions(NamedTuple):
    """A problem's options, with every default decided."""

    inputs: int
    hidden: int
    points: int
    steps: int
    updates: int
    batch: int
    learning_rate: float


def dimensions_of(options: ProblemOptions) -> Dimensions:
    if options.level == "easy":
        if others := [name for name, value in options if value is not None and name not in ("kind", "level")]:
            raise Refusal(others[0], "An easy problem has one size and one rate, so leave this out.")
        options = ProblemOptions.model_validate({"kind": options.kind, **_EASY.get(options.kind, {})})
    kind = KINDS[options.kind]
    applies = {*kind.sizes, "kind", "level", kind.rate and "learning_rate", "hidden" in kind.sizes and "activation"}
    for name, value in options:
        if value is not None and name not in applies:
            raise Refusal(name, f"This does not apply to a problem of the kind “{options.kind}”.")
        if value is not None and (size := kind.sizes.get(name)) and not size.least <= value <= size.most:
            raise Refusal(name, f"Should be from {size.least} to {size.most}.")
    rate = options.learning_rate or kind.rate or 1
    if round(rate, 2) != rate:
        raise Refusal("learning_rate", "Give it at most two decimal places, so that the numbers stay tidy.")
    sizes = {name: getattr(options, name) or size.usual for name, size in kind.sizes.items()}
    inputs, steps, batch = sizes["inputs"], sizes.get("steps", 1), sizes.get("batch", 1)
    updates = options.updates or steps // 2
    if updates > steps:
        raise Refusal("updates", f"There cannot be {updates} updates in {steps} steps.")
    if options.kind == "gate":
        batch = 2**inputs
    # The playground needs a point of each class, even where the problem uses one point.
    points = sizes.get("points") or (batch if batch > 1 else max(2, steps))
    return Dimensions(inputs, sizes.get("hidden", 0), points, steps, updates, batch, rate)
