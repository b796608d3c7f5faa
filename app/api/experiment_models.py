"""What the experiments' routes take and give."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from app.api.state import Weights
from app.experiments.comparison import MOST_VARIANTS
from app.experiments.cross_validation import MOST_CANDIDATES, MOST_FOLDS
from app.experiments.starts import MOST_STARTS
from app.experiments.study import Changes
from app.experiments.surface import COARSEST, FINEST
from app.runs.setup import Number, Setup, Whole
from app.training.progress import Status

_CIRCLE = {"name": "circle", "points": 100}
_PARTIAL = "Partial set-ups, each laid over the rest field by field before defaults apply."


class Outcome(BaseModel):
    status: Status | Literal["out_of_time"] = Field(description="`running` unless all ended in the same way.")
    message: str
    epoch: int


class Standing(BaseModel):
    """A score that does not exist, such as a regression's error, is null."""

    status: Status
    epoch: int
    evaluations: int = Field(description="Passes over the training rows.")
    train_loss: float
    train_error: float | None
    validation_loss: float | None
    validation_error: float | None
    weight_norm: float


class Curves(BaseModel):
    """At a few hundred epochs at most, densest at the start. A score that does not exist is empty."""

    epoch: list[int]
    evaluations: list[int]
    train_loss: list[float]
    train_error: list[float]
    validation_loss: list[float]
    validation_error: list[float]
    weight_norm: list[float]


class CrossValidating(Setup):
    epochs: Whole
    folds: int = Field(5, strict=True, ge=2, le=MOST_FOLDS)
    candidates: list[Changes] = Field([{}], min_length=1, max_length=MOST_CANDIDATES, description=_PARTIAL)


CROSS_VALIDATING: list[dict[str, Any]] = [
    {
        "data": _CIRCLE | {"validation": 0.2, "scale": "standard"},
        "epochs": 200,
        "folds": 5,
        "candidates": [{"model": {"hidden": [units]}} for units in (1, 4, 8)],
    }
]


class Candidate(BaseModel):
    """For real targets, which cannot be miscounted, every error here is the loss."""

    mean_error: float
    standard_error: float = Field(description="The sample deviation of `errors` over the root of their number.")
    errors: list[float] = Field(description="On each fold, when it was the one held out.")
    mean_loss: float = Field(description="On the folds held out.")
    mean_train_error: float
    weights: int = Field(description="How many it has, with the biases.")
    statuses: list[Status] = Field(description="One a fold.")
    test_error: float | None = Field(description="For the best and the simplest alone, trained again on all the folds.")


class CrossValidated(Outcome):
    results: list[Candidate]
    best: int = Field(description="The first with the lowest mean error.")
    simplest: int = Field(
        description="Within a standard error of the best: fewest weights, then strongest penalty, then earliest stop."
    )
    folds: list[list[int]] = Field(description="The rows of each fold.")


class Restarting(Setup):
    epochs: Whole
    count: int = Field(20, strict=True, ge=1, le=MOST_STARTS)


RESTARTING: list[dict[str, Any]] = [
    {"data": {"name": "xor"}, "model": {"hidden": [2]}, "training": {"learning_rate": 1}, "epochs": 500, "count": 20}
]


class Start(Standing):
    seed: int


class Restarted(Outcome):
    results: list[Start]


class Comparing(Setup):
    variants: list[Changes] = Field(min_length=1, max_length=MOST_VARIANTS, description=_PARTIAL)
    epochs: Whole | None = None
    evaluations: Whole | None = Field(None, description="Instead of `epochs`: each ends the epoch that reaches this.")


COMPARING: list[dict[str, Any]] = [
    {
        "data": {"name": "outlier"},
        "epochs": 100,
        "variants": [{"training": {"rule": rule}} for rule in ("perceptron", "delta", "logistic")],
    },
    {
        "data": _CIRCLE,
        "model": {"hidden": [4]},
        "evaluations": 500,
        "variants": [{"training": {"optimizer": optimizer}} for optimizer in ("sgd", "lbfgs", "genetic")],
    },
]


class Variant(Standing):
    history: Curves


class Compared(Outcome):
    results: list[Variant]


class Overfitting(Setup):
    epochs: Whole


OVERFITTING: list[dict[str, Any]] = [
    {
        "data": {"name": "overlap", "validation": 0.75},
        "model": {"hidden": [10]},
        "training": {"learning_rate": 1, "batch_size": "all"},
        "epochs": 2000,
    }
]


class Minimum(BaseModel):
    epoch: int
    validation_loss: float
    layers: list[Weights]


class Overfitted(Outcome):
    history: Curves
    best: Minimum


_Weight = Annotated[tuple[Whole, Whole, Whole], Field(description="[layer, to, from]; the bias comes last.")]


class Surveying(Setup):
    epochs: Whole
    weights: tuple[_Weight, _Weight] = ((0, 0, 0), (0, 0, 1))
    window: tuple[tuple[Number, Number], tuple[Number, Number]] | None = Field(
        None, description="[low, high] for each of the two. Around the path, if left out."
    )
    resolution: int = Field(
        41, strict=True, ge=COARSEST, le=FINEST, description="Points along an axis; fewer if that is slow."
    )


SURVEYING: list[dict[str, Any]] = [{"data": {"name": "line"}, "training": {"rule": "delta"}, "epochs": 50}]


class Surveyed(Outcome):
    x: list[float] = Field(description="Values of the first weight.")
    y: list[float] = Field(description="Values of the second.")
    loss: list[list[float]] = Field(description="[y][x], with the penalties, and summed if the reduction is `sum`.")
    path: list[list[float]] = Field(description="The two weights from the start on: each step at first, then fewer.")
    gradient: list[float] = Field(description="At the path's end.")
