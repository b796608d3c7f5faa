"""The numbers of the flow, each with the phase in which it is worked out."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan
from typing import NamedTuple

from app.base.numerals import brief, shows_exactly
from app.engine.arrays import Floats
from app.plots.formulas import number, plain
from app.plots.naming import source_name, unit_name
from app.plots.phases import Phase, phases_of
from app.plots.worked_example import worked_example, worked_index
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.view import View
from app.training.trace import ExampleWork, work_through

Weight = tuple[int, int, int]  # Its layer, its unit and its column.
GIVEN = -1  # The phase of a number that is there from the start.
_LONGEST = 7


class Quantity(NamedTuple):
    name: str
    value: float  # NaN if the student has yet to work it out.
    phase: int = GIVEN

    @property
    def text(self) -> str:
        return plain(number(self.value)) if self.is_known else "?"

    @property
    def brief(self) -> str:
        """Short enough for a unit or an edge."""
        is_short = len(self.text) <= _LONGEST and not self.is_rounded
        return self.text if is_short else brief(self.value, 3 if abs(self.value) < 1e6 else 2)

    @property
    def is_known(self) -> bool:
        return not isnan(self.value)

    @property
    def is_rounded(self) -> bool:
        return self.is_known and not shows_exactly(self.value, _LONGEST)


@dataclass(frozen=True, eq=False)
class Flow:
    plan: Plan
    layers: list[Floats]  # The weights that the example met.
    work: ExampleWork
    phase: int
    chosen: Weight | None = None
    after: list[Floats] | None = None  # The weights after the step, if one was taken.
    batch: int = 1
    bias: str = "b"  # With θ, the bias is shown as its negative, on an input of −1.
    gradients: list[Floats] | None = None  # A student's own, in the place of δ×input.
    goes_back: bool = True  # False where only a forward pass is asked for.

    @cached_property
    def phases(self) -> list[Phase]:
        return phases_of(self.plan.network)

    @property
    def now(self) -> Phase:
        return self.phases[self.phase]

    @property
    def last_layer(self) -> int:
        return len(self.layers) - 1

    @property
    def update_phase(self) -> int:
        return len(self.phases) - 1

    @property
    def is_at_the_loss(self) -> bool:
        """Whether what travels now goes into the loss, or comes out of it."""
        return self.phase - len(self.layers) in (0, 1) and not self.chosen

    def back_phase(self, layer: int) -> int:
        """That in which the layer gets its δs."""
        return self.phases.index(Phase("backward", layer))

    def name(self, layer: int, unit: int) -> str:
        return unit_name(self.plan, layer, unit)

    def z(self, layer: int, unit: int) -> Quantity:
        return Quantity("z", float(self.work.layers[layer].z[unit]), layer)

    def a(self, layer: int, unit: int) -> Quantity:
        return Quantity("a", float(self.work.layers[layer].a[unit]), layer)

    def slope(self, layer: int, unit: int) -> Quantity:
        return Quantity("slope", float(self.work.layers[layer].slope[unit]), layer)

    def delta(self, layer: int, unit: int) -> Quantity:
        return Quantity("δ", float(self.work.layers[layer].delta[unit]), self.back_phase(layer))

    @property
    def loss(self) -> Quantity:
        return Quantity("loss", self.work.loss, len(self.layers))

    def is_bias(self, at: Weight) -> bool:
        return at[2] == self.plan.network.shapes[at[0]][1] - 1

    def reads_a_unit(self, at: Weight) -> bool:
        """And not an input or the bias's 1, which have no δ."""
        return at[0] > 0 and at[2] < len(self.layers[at[0] - 1])

    def title(self, at: Weight) -> str:
        to = self.name(*at[:2])
        return f"{self.bias} of {to}" if self.is_bias(at) else f"{source_name(self.plan, at[0], at[2])} → {to}"

    def _signed(self, at: Weight, value: float) -> float:
        return float(-value if self.bias == "θ" and self.is_bias(at) else value)

    def weight(self, at: Weight) -> Quantity:
        return Quantity(self.bias if self.is_bias(at) else "weight", self._signed(at, self.layers[at[0]][at[1:]]))

    def new_weight(self, at: Weight) -> Quantity | None:
        if self.after is None:
            return None
        return Quantity(f"new {self.weight(at).name}", self._signed(at, self.after[at[0]][at[1:]]), self.update_phase)

    def updated(self, at: Weight) -> Quantity | None:
        """The new weight, if the figure has come to it and it is known."""
        new = self.new_weight(at)
        return new if new and new.is_known and self.now.kind == "update" else None

    def source(self, at: Weight) -> Quantity:
        """What comes in along that weight."""
        layer, _, column = at
        value = self._signed(at, self.work.layers[layer].inputs[column])
        name = "its input" if self.is_bias(at) else source_name(self.plan, layer, column)
        if not self.reads_a_unit(at):
            return Quantity(name, value)
        return Quantity(
            f"{'a' if self.work.layers[layer - 1].mask[column] == 1 else 'a×mask'} of {name}", value, layer - 1
        )

    def sent_forward(self, at: Weight) -> Quantity:
        """Unknown for as long as the z that it goes into is, since the two may be equal."""
        source = self.source(at)
        value = nan if isnan(self.z(*at[:2]).value) else source.value * self.weight(at).value
        return Quantity(f"added to z of {self.name(*at[:2])}", value, source.phase)

    def sent_back(self, at: Weight) -> Quantity:
        delta = self.delta(*at[:2])
        value = nan if isnan(self.delta(at[0] - 1, at[2]).value) else delta.value * self.weight(at).value
        return Quantity(f"sent back to {self.name(at[0] - 1, at[2])}", value, delta.phase)

    def gradient(self, at: Weight) -> Quantity:
        if self.gradients is None:
            value = self.delta(*at[:2]).value * self.source(at).value
        else:
            value = self._signed(at, self.gradients[at[0]][at[1:]])
        return Quantity("gradient" if self.batch == 1 else "this point's gradient", value, self.update_phase)


def flow_of(moment: Moment, view: View) -> Flow | None:
    """Of the example that the page works through."""
    plan, trace = moment.plan, moment.trace
    if not plan.task.examples.training_count:
        return None
    params = trace.before if trace else moment.progress.params
    return Flow(
        plan,
        plan.network.layers(params),
        worked_example(moment, view) or work_through(plan.task, params, worked_index(moment, view)),
        phase=view.phase or 0,
        chosen=view.weight,
        after=moment.layers if trace else None,
        batch=len(trace.rows) if trace else 1,
        bias="θ" if view.threshold else "b",
    )
