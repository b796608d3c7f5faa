"""The set-up: one JSON object for training, runs, exports and lessons. Each setting is declared here and only here.

A field left out, or null, takes the default that `planning.py` works out from the others.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from app.base.errors import Refusal, refusal_from
from app.base.limits import (
    MAX_CLASSES,
    MAX_COLUMNS,
    MAX_HIDDEN_LAYERS,
    MAX_IMAGE_SIDE,
    MAX_MAGNITUDE,
    MAX_NAME_LENGTH,
    MAX_ROWS,
    MAX_UNITS,
)
from app.data.builtin import BUILTINS, Builtin, from_formula
from app.data.features import ONE_FEATURE, Kind
from app.data.formula import LONGEST, formula_of
from app.data.notation import Decimal
from app.engine.activations import HiddenName, OutputName, Tie
from app.engine.losses import LossName
from app.engine.network import Start
from app.training.task import Keep, Optimizer, Order, Reduction, Rule

MAX_COUNT = 10**9
_MOST_FIELDS = 1000


def _or_else(expected: str) -> WrapValidator:
    """One plain message for a field that takes several kinds of value, instead of one message a kind."""

    def check(value: object, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(f"Should be {expected}") from None

    return WrapValidator(check)


def at_most(entries: int) -> BeforeValidator:
    """For a dict. Its `max_length` is looked at only after every entry has been checked."""

    def check(value: object) -> object:
        if isinstance(value, dict) and len(value) > entries:
            raise ValueError(f"Too many items: the limit is {entries:,}")
        return value

    return BeforeValidator(check)


T = TypeVar("T")
# The bounds in these win over any in a field's own `Field`, so a field with tighter ones is a plain int or float.
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Whole = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT)]
Positive = Annotated[int, Field(strict=True, ge=1, le=MAX_COUNT)]
Seed = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Label = Annotated[
    Annotated[int, Field(strict=True, ge=-(2**63), le=2**63)] | Number | Name,
    _or_else(f"a finite number, or text of at most {MAX_NAME_LENGTH} characters"),
]
Row = Annotated[list[Number], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)]
Cell = Number | Name | StrictBool | None
FileRow = Annotated[
    Annotated[list[Cell], Field(min_length=1, max_length=MAX_COLUMNS, fail_fast=True)] | dict[Name, Cell],
    _or_else(f"a list of up to {MAX_COLUMNS:,} finite numbers, words or nulls, or an object that has them by name"),
]
PerRow = Annotated[list[T], Field(max_length=MAX_ROWS, fail_fast=True)]
Share = Annotated[float, Field(strict=True, ge=0, lt=1)]
Validation = Annotated[Share | PerRow[Whole], _or_else("a share from 0 up to, but not, 1, or a list of row numbers")]
BatchSize = Annotated[Positive | Literal["all"], _or_else("a whole number from 1 up, or “all”")]
Activations = Annotated[
    HiddenName | Annotated[list[HiddenName], Field(max_length=MAX_HIDDEN_LAYERS)],
    _or_else(f"one of {', '.join(get_args(HiddenName))}, or a list with one for each hidden layer"),
]
Feature = Annotated[
    Kind | Annotated[str, Field(pattern=ONE_FEATURE)],
    _or_else(f"one of {', '.join(get_args(Kind))}, or a single feature such as x1, x1^2, x1*x2 or sin(x1)"),
]
if TYPE_CHECKING:
    BuiltinName = str
else:
    BuiltinName = Literal[tuple(BUILTINS)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _not_a_flood(cls, fields: object) -> object:
        """Each unknown field would get an error of its own, and a million of those take seconds."""
        if isinstance(fields, dict) and len(fields) > _MOST_FIELDS:
            raise ValueError(f"It has {len(fields):,} fields, and nearly all are unknown")
        return fields

    @classmethod
    def read(cls, fields: object) -> Self:
        """Validate, and refuse in the product's own words."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise refusal_from(error.errors()) from None


def _is_a_formula(text: str) -> str:
    formula_of(text)
    return text


FormulaText = Annotated[str, Field(max_length=LONGEST), AfterValidator(_is_a_formula)]
Side = Annotated[int, Field(strict=True, ge=1, le=MAX_IMAGE_SIDE)]


class Words(Strict):
    """A column of words, which `x` holds as 0/1 columns: one for the later of two words, or else one for each."""

    name: Name
    first: Whole = Field(description="The first of those columns, counted from 0.")
    words: list[Name] = Field(min_length=1, max_length=MAX_COLUMNS)


class NumberFormat(Strict):
    """How a file wrote a column's numbers, so that new rows may be written in the same way."""

    decimal: Decimal = "point"
    unit: Name = ""
    words_are_gaps: bool = Field(False, description="Whether a word such as “unknown” is a missing number.")


class DataOptions(Strict):
    """Everything about the data but the points themselves."""

    name: BuiltinName | None = Field(None, description="A built-in data set, instead of `x`.")
    formula: FormulaText | None = Field(
        None, description="Generate the points, instead: `x2 > sin(3*x1)` for classes, or `abs(x)` for a target."
    )
    points: Positive | None = Field(None, ge=2, le=MAX_ROWS, title="Points", description="How many to generate.")
    noise: Number | None = Field(None, ge=0, le=100, title="Noise", description="The deviation of the jitter added.")
    margin: Number | None = Field(None, ge=1e-4, le=100, title="Margin", description="For the `margin` data set.")
    columns: list[Name] | None = Field(
        None,
        min_length=1,
        max_length=MAX_COLUMNS,
        description="With `x`, its columns' names. With `name`, the columns to keep.",
    )
    classes: list[Label] | None = Field(
        None,
        min_length=2,
        max_length=MAX_CLASSES,
        description="With `y`, every class, even those with no point yet. With `name`, the classes to keep.",
    )
    validation: Validation | None = Field(
        None, title="Held out", description="A share (seeded, stratified), or a list of row numbers from 0."
    )
    seed: Seed = Field(0, title="Data seed", description="Drives generated points and the split.")
    scale: Literal["none", "standard", "largest"] = Field(
        "none",
        title="Scaling",
        description="`standard` uses the training rows' mean and population deviation. "
        "`largest` divides all columns by the largest size in the table, such as 255 for pixels.",
    )
    target_scale: Literal["none", "standard"] = Field(
        "none",
        title="Targets",
        description="With `standard`, weights and losses are in scaled units, and predictions in the targets' own.",
    )
    image: tuple[Side, Side] | None = Field(
        None, description="[height, width]: the columns are a picture's pixels, in `pixel_order`."
    )
    pixel_order: Literal["rows", "columns"] = Field("rows", description="`columns` for MATLAB's pictures.")
    words: list[Words] | None = Field(None, max_length=MAX_COLUMNS, description="The columns that stand for words.")
    fill: list[Number | None] | None = Field(
        None, max_length=MAX_COLUMNS, description="For each column, what stands in for a missing number, or null."
    )
    notation: list[NumberFormat | None] | None = Field(
        None, max_length=MAX_COLUMNS, description="For each column, how its numbers are written, or null if plainly."
    )

    @property
    def source(self) -> Builtin | None:
        """What makes the points, unless they were given."""
        return BUILTINS[self.name] if self.name else from_formula(self.formula) if self.formula else None


class Scaling(Strict):
    mean: Row
    deviation: list[Annotated[Number, Field(gt=0)]] = Field(max_length=MAX_COLUMNS)


class Data(DataOptions):
    x: PerRow[Row] | None = Field(None, description="Rows of numbers.")
    y: PerRow[Label] | None = Field(None, description="A class a row. Of two sorted classes the later is positive.")
    targets: PerRow[Row] | None = Field(None, description="Rows of real targets, one column an output.")
    scaling: Scaling | None = Field(
        None, description="The numbers to use for `scale`. A run gives it when points were edited after the fit."
    )
    target_scaling: Scaling | None = Field(None, description="The same as `scaling`, for `target_scale`.")


class Layer(Strict):
    weights: list[Annotated[list[Number], Field(max_length=MAX_COLUMNS + MAX_UNITS, fail_fast=True)]] = Field(
        max_length=MAX_UNITS, fail_fast=True, description="[to][from]"
    )
    bias: list[Number] = Field(max_length=MAX_UNITS)


Layers = Annotated[list[Layer], Field(max_length=MAX_HIDDEN_LAYERS + 1)]


class Weights(BaseModel):
    weights: list[list[float]] = Field(description="[to][from]")
    bias: list[float]


class ModelOptions(Strict):
    hidden: list[Annotated[Positive, Field(le=MAX_UNITS)]] = Field(
        [], max_length=MAX_HIDDEN_LAYERS, title="Hidden layers", description="Units in each hidden layer."
    )
    activation: Activations = Field("tanh", title="Activation", description="For all hidden layers, or one for each.")
    output: OutputName | None = Field(None, title="Output", description="By rule, if left out.")
    tie: Tie = Field("fires", title="At z = 0", description="What a step unit does at a tie.")
    bias: Literal["learned", "frozen"] = Field("learned", title="Bias")
    skip: bool = Field(False, title="Skip connections", description="Later layers also read the raw inputs.")
    features: list[Feature] = Field(
        ["inputs"], min_length=1, max_length=MAX_COLUMNS, title="Features", description="Worked out after scaling."
    )
    degree: int = Field(
        1, strict=True, ge=1, le=20, title="Polynomial degree", description="Adds every term of degree 2 to this."
    )
    init: Start | None = Field(
        None, title="Start", description="If left out, Xavier with hidden layers or ReLU, else zeros."
    )
    init_scale: float = Field(
        1.0, strict=True, gt=0, le=1e6, title="Start within ±", description="For the uniform start."
    )
    layers: Layers | None = Field(None, description="Starting values, instead of `init`.")


class TrainingOptions(Strict):
    rule: Rule | None = Field(None, title="Rule")
    learning_rate: Number | None = Field(
        None, ge=1e-100, le=1e12, title="Rate η", description="1 for the perceptron; else fitted to the inputs' size."
    )
    batch_size: BatchSize | None = Field(None, title="Batch size")
    order: Order | None = Field(None, title="Order")
    loss: LossName | None = Field(None, title="Loss")
    reduction: Reduction = Field("mean", title="Over a batch", description="How a batch's gradients combine.")
    coding: Literal["0/1", "-1/+1"] = Field("0/1", title="Targets", description="What two classes become.")
    multiclass: Literal["one_vs_rest", "argmax"] = Field(
        "one_vs_rest",
        title="Multi-class",
        description="For the perceptron. Under `argmax`, the true class gains η·x and the wrong winner loses it.",
    )
    keep: Keep = Field(
        "last",
        title="Keep",
        description="For the perceptron: the last, their average over all steps, or those with the fewest mistakes.",
    )
    optimizer: Optimizer | None = Field(None, title="Optimizer")
    momentum: float = Field(0.0, strict=True, ge=0, lt=1, title="Momentum")
    l1: float = Field(0.0, strict=True, ge=0, le=1e12, title="L1 penalty", description="Adds l1·Σ|w|.")
    l2: float = Field(0.0, strict=True, ge=0, le=1e12, title="L2 penalty", description="Adds ½·l2·Σw².")
    dropout: float = Field(
        0.0, strict=True, ge=0, lt=1, title="Dropout", description="The chance that a hidden unit sits an example out."
    )
    patience: Positive | None = Field(
        None, title="Patience", description="Stop after this many epochs with no better validation loss."
    )
    stop_epoch: Positive | None = Field(None, title="Stop at epoch")
    stop_loss: Number | None = Field(None, ge=0, title="Stop at loss", description="Compared with the training loss.")


class Settings(Strict):
    """A set-up without its points."""

    data: DataOptions
    model: ModelOptions = ModelOptions()
    training: TrainingOptions = TrainingOptions()
    seed: Seed = Field(0, title="Seed", description="Drives starting weights, order and searches, never the data.")

    def merged(self, changes: dict[str, Any]) -> Self:
        """With `changes` laid over it field by field. A null puts a field back to its default."""
        fields = self.model_dump(exclude_none=True)
        for section, change in changes.items():
            old = fields.get(section)
            if isinstance(old, dict) and not isinstance(change, dict):
                raise Refusal(section, "Should be an object of the fields to change.")
            fields[section] = _without_nulls(old | change) if isinstance(old, dict) else change
            if section == "model" and "activation" not in change:
                _fit_activations(fields[section])
        _leave_the_perceptron(fields["model"], fields["training"], asked=changes.get("training", {}))
        return self.read(_without_nulls(fields))


class Setup(Settings):
    data: Data

    def settings(self) -> Settings:
        """What a run keeps beside its data set, which already holds the listed rows and names."""
        options = {name: getattr(self.data, name) for name in DataOptions.model_fields}
        if isinstance(self.data.validation, list):
            options["validation"] = None
        if self.data.name is None:
            options |= {"columns": None, "classes": None}
        return Settings(data=DataOptions(**options), model=self.model, training=self.training, seed=self.seed)


def _fit_activations(model: dict[str, Any]) -> None:
    """A list of activations follows the number of layers. A new layer is like the one before it."""
    names, hidden = model.get("activation"), model.get("hidden", [])
    if isinstance(names, list) and isinstance(hidden, list) and len(names) != len(hidden):
        names = names or ["tanh"]
        model["activation"] = (names + names[-1:] * len(hidden))[: len(hidden)] or names[0]


def _leave_the_perceptron(model: dict[str, Any], training: dict[str, Any], asked: dict[str, Any]) -> None:
    """A change to another rule drops the perceptron's own options, unless it asks for them."""
    is_network = model.get("hidden") or training.get("optimizer")
    if training.get("rule", "backprop" if is_network else "perceptron") != "perceptron":
        for name in {"multiclass", "keep"} - asked.keys():
            training.pop(name, None)


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
