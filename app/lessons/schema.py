"""The data in a lesson's file: its front matter, and the YAML block of each step."""
# ruff: noqa: RUF012  (Pydantic copies defaults.)

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from app.lessons.weights import WeightName
from app.runs.commands import AddPoint
from app.runs.setup import DataOptions, ModelOptions, Number, Row, Strict, TrainingOptions, Whole

# The playground's panels, then those that only lessons have.
FigureName = Literal[
    "plane", "diagram", "arithmetic", "weights", "steps", "scores", "layers", "curves", "status", "pad",
    "neuron", "sum", "table", "space", "thresholds", "gates", "pseudocode", "cases", "turn", "bowl", "slice",
    "activation", "response", "folds", "matrix", "codes", "score", "tree", "pruned_tree", "polynomial", "gallery",
    "penguins", "recap", "flow", "nudge", "prior",
]  # fmt: skip
PracticeKind = Literal["forward", "gate", "perceptron", "delta", "logistic", "backprop"]
TOOLS = ("transport", "points", "targets", "line")
_SECTIONS: dict[str, type[Strict]] = {"data": DataOptions, "model": ModelOptions, "training": TrainingOptions}
SETTINGS = {"seed", *(f"{name}.{field}" for name, section in _SECTIONS.items() for field in section.model_fields)}


def _rising(span: tuple[float, float, float]) -> tuple[float, float, float]:
    if not (span[0] < span[1] and span[2] > 0):
        raise ValueError("Should be [lowest, highest, step], with a step above 0")
    return span


Span = Annotated[tuple[Number, Number, Number], AfterValidator(_rising)]


class Slider(Strict):
    label: str
    range: Span
    sets: dict[WeightName, Number] = Field(min_length=1, description="Each weight becomes its factor × the value.")

    @model_validator(mode="after")
    def _can_be_read_back(self) -> Self:
        if not all(self.sets.values()):
            raise ValueError("A factor cannot be 0")
        return self


class Dial(Strict):
    """A slider that gives a prediction's answer."""

    label: str
    range: Span


class Action(Strict):
    """Things done to a run, in the order listed here."""

    reset: bool = False
    set: dict[str, Any] = {}
    slide: dict[str, Number] = {}
    weights: dict[WeightName, Number] = {}
    add: AddPoint | None = None
    move: dict[Whole, Row] = {}
    flip: list[Whole] = []
    compile: bool = False
    press: str | None = None
    examples: Whole = 0
    mistakes: Whole = 0
    epochs: Whole = 0
    seek: Whole | None = None
    look: dict[str, Any] = {}
    answer: Number | None = None


Actions = Annotated[list[Action], BeforeValidator(lambda given: [given] if isinstance(given, dict) else given)]


class Staging(Strict):
    """What the front matter can give to every step."""

    setup: dict[str, Any] = {}
    view: dict[str, Any] = {}
    show: list[FigureName] = ["plane"]
    controls: list[str] = []
    sliders: dict[str, Slider] = {}


class FrontMatter(Staging):
    title: str = Field(min_length=1)
    summary: str = ""
    part: str = "More lessons"
    practice: PracticeKind | None = None
    minutes: int | None = Field(None, ge=1, le=600)
    optional: bool = False
    numbered: bool = True


class Script(Staging):
    prepare: Actions = []
    reveal: list[FigureName] = []
    buttons: dict[str, Actions] = {}
    dial: Dial | None = None
    marks: dict[str, tuple[Number, Number]] = {}
    speed: Literal["auto", "slow", "medium", "epoch", "max"] = "auto"
    checks: dict[str, str] = {}
    solution: Actions = []
    trials: dict[str, Actions] = {}
    claims: list[str] = []

    def inheriting(self, lesson: FrontMatter) -> Self:
        """A section of the set-up, such as `model`, replaces the lesson's whole section."""
        lists = {name: getattr(lesson, name) for name in ("show", "controls") if name not in self.model_fields_set}
        tables = {name: getattr(lesson, name) | getattr(self, name) for name in ("setup", "view", "sliders")}
        return self.model_copy(update=lists | tables)


def after_the_recap(lesson: FrontMatter) -> FrontMatter:
    """What a closing question inherits. It may be words alone, but like every step it keeps its answer in a run."""
    setup = {"data": {"name": "and"}} | lesson.setup
    return lesson.model_copy(update={"show": ["recap"], "controls": [], "setup": setup})
