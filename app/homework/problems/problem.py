"""A problem: its numbers, and the cells to fill in. All of it is stored, so no later release can change a paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from app.base.numerals import subscript
from app.homework.problems.kinds import KINDS, BiasName, KindName
from app.homework.problems.questions import Form, Question
from app.plots.naming import is_single_unit, source_name, unit_name
from app.runs.planning import Plan, plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup

Quantity = Literal["z", "a", "delta", "gradient", "weight"] | Form
BIAS_SYMBOLS = {"b": "b", "theta": "θ", "w0": "w₀"}


class Block(NamedTuple):
    """The cells that one formula fills: a quantity of a whole layer, in one step."""

    step: int
    quantity: Quantity
    layer: int


class Cell(BaseModel, frozen=True):
    id: str
    step: int = Field(description="From 1.")
    layer: int
    unit: int
    quantity: Quantity = Field(
        description="`delta` is ∂loss/∂z. A `weight` is the one after the step. A question's one cell is a `choice`, "
        "counted from 1, a `number`, or a `figure`."
    )
    column: int | None = Field(None, description="Of a gradient or a weight. A unit's last column is its bias.")
    row: int | None = Field(None, description="The point that a `z`, an `a` or a `delta` is about, from 0.")
    label: str

    @property
    def block(self) -> Block:
        return Block(self.step, self.quantity, self.layer)


class PublicOutline(BaseModel, frozen=True):
    kind: KindName | Literal["lesson", "question"]
    steps: int
    bias: BiasName
    decimals: int | None = Field(None, description="How many an answer needs. Absent if it must be exact.")
    allows_three_digits: bool = Field(True, description="Whether three places or significant digits always do.")
    is_own: bool = Field(False, description="Whether the lecturer made it, so that it is the same for everybody.")
    cells: list[Cell]


class Outline(PublicOutline, frozen=True):
    """What is the same for every student."""

    question: Question | None = None

    @classmethod
    def asking(cls, number: int, question: Question) -> "Outline":
        label = "the figure" if question.form == "figure" else "the answer"
        cell = Cell(id=f"p{number}-{question.form}", step=1, layer=0, unit=0, quantity=question.form, label=label)
        kind: Literal["lesson", "question"] = "lesson" if question.step else "question"
        return cls(kind=kind, steps=1, bias="b", is_own=True, cells=[cell], question=question)

    def checks_allowed(self, tries: int) -> int:
        """Two choices are always left untried, or checking each in turn would find the answer."""
        return min(tries, len(self.question.choices) - 2) if self.question and self.question.choices else tries

    @cached_property
    def blocks(self) -> dict[Block, list[Cell]]:
        """In the order in which they are worked."""
        return {block: list(cells) for block, cells in groupby(self.cells, lambda cell: cell.block)}


class Numbers(BaseModel):
    """What is one student's own."""

    setup: dict[str, Any] = {}  # A question has none.
    solution: list[float] | None = None  # Weights that make a gate. Many others do too.


@dataclass(frozen=True, eq=False)
class Problem:
    outline: Outline
    numbers: Numbers

    @property
    def title(self) -> str:
        kind, question = self.outline.kind, self.outline.question
        return question.title if question else next(its.title for name, its in KINDS.items() if name == kind)

    @cached_property
    def plan(self) -> Plan:
        return plan_for(self.numbers.setup)

    def index(self, cell: Cell) -> tuple[int, int]:
        """Where the cell is in its block's array."""
        return cell.unit, (cell.column or 0) if cell.row is None else cell.row % self.plan.task.batch_size

    def sign(self, layer: int, column: int | None) -> int:
        """From the engine's number to the one that is written: θ = −b."""
        return -1 if self.outline.bias == "theta" and column == self.plan.network.shapes[layer][1] - 1 else 1


def plan_for(fields: dict[str, Any]) -> Plan:
    setup = Setup.read(fields)
    return plan_of(setup.settings(), dataset_of(setup.data))


def rows_of_step(step: int, batch: int, points: int) -> list[int]:
    return [((step - 1) * batch + position) % points for position in range(batch)]


def columns_in_order(plan: Plan, layer: int, bias: BiasName) -> list[int]:
    *weights, last = range(plan.network.shapes[layer][1])
    return [last, *weights] if bias == "w0" else [*weights, last]


def weight_symbol(plan: Plan, bias: BiasName, layer: int, unit: int, column: int) -> str:
    is_bias = column == plan.network.shapes[layer][1] - 1
    if is_single_unit(plan):
        return BIAS_SYMBOLS[bias] if is_bias else f"w{subscript(column + 1)}"
    name = unit_name(plan, layer, unit)
    return f"{BIAS_SYMBOLS[bias]} of {name}" if is_bias else f"{source_name(plan, layer, column)} → {name}"


def value_symbol(plan: Plan, quantity: Quantity) -> str:
    return {"delta": "δ", "a": "ŷ" if plan.network.activations == ("step",) else "a"}.get(quantity, quantity)


def outline_of(number: int, kind: KindName, steps: int, bias: BiasName, plan: Plan, decimals: int | None) -> Outline:
    """`number` is the problem's place on its paper, which keeps the cells' ids apart."""
    cells = [
        cell
        for step in range(1, steps + 1)
        for quantity, layer in _work_of_a_step(kind, len(plan.network.shapes))
        for cell in _cells(number, Block(step, quantity, layer), bias, plan, steps > 1)
    ]
    if plan.recipe.frozen_bias:
        cells = [cell for cell in cells if cell.column != plan.network.shapes[cell.layer][1] - 1]
    return Outline(kind=kind, steps=steps, bias=bias, decimals=decimals, cells=cells)


def _work_of_a_step(kind: KindName, layers: int) -> list[tuple[Quantity, int]]:
    def each(*quantities: Quantity) -> list[tuple[Quantity, int]]:
        return [(quantity, layer) for layer in range(layers) for quantity in quantities]

    match kind:
        case "gate":
            return each("weight")
        case "forward":
            return each("z", "a")
        case "perceptron":
            return each("z", "a", "weight")
    return [*each("z", "a"), *reversed(each("delta")), *each("gradient"), *each("weight")]


def _cells(number: int, block: Block, bias: BiasName, plan: Plan, names_the_step: bool) -> Iterator[Cell]:
    step, quantity, layer = block
    rows = rows_of_step(step, plan.task.batch_size, len(plan.dataset.x))
    is_of_a_weight = quantity in ("gradient", "weight")
    for unit in range(plan.network.shapes[layer][0]):
        for place in columns_in_order(plan, layer, bias) if is_of_a_weight else rows:
            if is_of_a_weight:
                label = "gradient for " * (quantity == "gradient") + weight_symbol(plan, bias, layer, unit, place)
            else:
                label = value_symbol(plan, quantity) + f" of {unit_name(plan, layer, unit)}" * (
                    not is_single_unit(plan)
                )
                label += f", point {place + 1}" * (len(rows) > 1)
            yield Cell(
                id=f"p{number}-s{step}-{quantity}-{layer}-{unit}-{place}",
                step=step,
                layer=layer,
                unit=unit,
                quantity=quantity,
                column=place if is_of_a_weight else None,
                row=None if is_of_a_weight else place,
                label=f"step {step}, " * names_the_step + label,
            )
