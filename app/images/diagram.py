"""The diagram of a network that reads pictures: a picture, each first-layer unit's weights, and the answer."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from app.base.numerals import show
from app.engine.arrays import Floats
from app.images.ink import upright
from app.images.reading import Answer, PictureReading
from app.images.sums import Sum, products
from app.images.tiles import Sheet, largest
from app.plots.chart import Series
from app.plots.diagram import condition_mark
from app.plots.phases import Phase, phase_of
from app.plots.worked_example import worked_example, worked_position
from app.runs.layer_states import Condition, conditions
from app.runs.moment import Moment
from app.runs.view import View
from app.training.trace import ExampleWork

WIDTH, _HEIGHT, _CONTROLS = 560, 352, 30
_INPUT, _ARROW, _OUTPUTS = 88, 22, 104
_HEADING, _KEY = 20, 26
_WIDEST_STRIP, _ALL_STRIPS, _LONGEST_STRIP = 66, 140, 32


class Strip(NamedTuple):
    """A hidden layer past the first, as a column of cells."""

    middle: float
    cells: list[tuple[float, float]]
    size: tuple[float, float]


@dataclass(frozen=True, eq=False)
class ImageDiagram:
    moment: Moment
    view: View
    has_controls: bool = False

    width, input_side, outputs_left = WIDTH, _INPUT, WIDTH - _OUTPUTS

    @property
    def top(self) -> int:
        """The headings' baseline."""
        return _CONTROLS * self.has_controls + _HEADING - 6

    @property
    def height(self) -> int:
        return _HEIGHT - _CONTROLS * (not self.has_controls)

    @property
    def room(self) -> int:
        """The height between the headings and the key."""
        return _HEIGHT - _CONTROLS - _HEADING - _KEY

    @property
    def middle(self) -> float:
        return self.top + 8 + self.room / 2

    @property
    def strip_pitch(self) -> int:
        return min(_WIDEST_STRIP, _ALL_STRIPS // max(len(self.moment.plan.network.hidden) - 1, 1))

    @cached_property
    def sheet(self) -> Sheet:
        plan, left = self.moment.plan, _INPUT + _ARROW + 6
        assert plan.image
        hidden, units = plan.network.hidden, plan.network.shapes[0][0]
        right = self.outputs_left - _ARROW - self.strip_pitch * len(hidden[1:]) if hidden else WIDTH
        box = left, self.top + 8, right - left, self.room
        return Sheet.within(box, units, plan.image, 0.25 if hidden else 0.7, 110)

    @cached_property
    def strips(self) -> list[Strip]:
        hidden, pitch, strips = self.moment.plan.network.hidden[1:], self.strip_pitch, []
        for index, units in enumerate(hidden):
            middle = self.outputs_left - _ARROW - pitch * (len(hidden) - index - 0.5)
            columns = ceil(units / _LONGEST_STRIP)
            rows = ceil(units / columns)
            across, down = min(16, (pitch - 6) / columns), min(20, self.room / rows)
            left, top = middle - across * columns / 2, self.middle - down * rows / 2
            cells = [(left + across * (unit // rows), top + down * (unit % rows)) for unit in range(units)]
            size = round(across - 1, 1), round(min(down - 1, 15), 1)
            strips.append(Strip(middle, [(round(x, 1), round(y, 1)) for x, y in cells], size))
        return strips

    @cached_property
    def phase(self) -> Phase | None:
        return phase_of(self.moment.plan.network, self.view.phase)

    @cached_property
    def _walked(self) -> ExampleWork | None:
        """The example, until a walk through the last step reaches its update."""
        return worked_example(self.moment, self.view) if self.phase and self.phase.kind != "update" else None

    @cached_property
    def params(self) -> Floats:
        return self.moment.trace.before if self.moment.trace and self._walked else self.moment.progress.kept

    @property
    def shows_kept(self) -> bool:
        """An average or a pocket is what reads a picture, except on a walk through the last step."""
        return self.moment.plan.recipe.keep != "last" and self.params is self.moment.progress.kept

    @cached_property
    def reading(self) -> PictureReading | None:
        plan = self.moment.plan
        if not self._walked and (asked := PictureReading.asked_for(self.moment, self.view)):
            return asked
        position = worked_position(self.moment, self.view) or 0
        return PictureReading.of_row(plan, self.params, int(plan.rows[position])) if len(plan.rows) else None

    @property
    def products(self) -> Sum | None:
        """A single unit's whole diagram."""
        reading = self.reading
        return products(reading.plan, reading.pixels, self.params) if reading else None

    @cached_property
    def _weights(self) -> Floats:
        return np.nan_to_num(self.moment.plan.network.layers(self.params)[0][:, :-1])

    @cached_property
    def scale(self) -> float:
        """The weight that gets full colour. A few may be larger, so that they do not make all the rest pale."""
        return float(f"{np.quantile(np.abs(self._weights), 0.99) or largest(self._weights):.2g}")

    @property
    def weight_pictures(self) -> str:
        weights = upright(self._weights, self.sheet.shape, self.moment.plan.pixels_by_columns)
        return self.sheet.picture(weights, self.scale)

    def is_lit(self, layer: int) -> bool:
        return not (self._walked and self.phase) or self.phase.layer == layer

    def shows_errors(self, layer: int) -> bool:
        return bool(self._walked) and self.phase == ("backward", layer)

    def levels(self, layer: int) -> list[float]:
        """Each unit's output on this picture, or on the way back its δ, from −1 to 1."""
        if self._walked:
            work = self._walked.layers[layer]
            values = work.delta if self.shows_errors(layer) else work.a * work.mask
        else:
            values = np.nan_to_num(self.reading.layers[layer].a[:, 0]) if self.reading else np.zeros(1)
        is_bounded = np.isfinite(self.moment.plan.network.activation(layer).range).all()
        scale = 1 if is_bounded and not self.shows_errors(layer) else largest(values) or 1
        return list((values / scale).clip(-1, 1).round(2).tolist())

    def _bars(self, lengths: list[float]) -> str:
        """One under each hidden unit's picture."""
        width, height = self.sheet.tile_size
        places = zip(self.sheet.corners, lengths, strict=False)
        return "".join(f"M{x} {y + 1.09 * height:.1f}h{length * width:.1f}" for (x, y), length in places if length > 0)

    @property
    def meter_tracks(self) -> str:
        return self._bars([1] * self.sheet.count)

    @property
    def meters(self) -> list[Series]:
        levels = self.levels(0)
        return [Series("positive", self._bars(levels)), Series("negative", self._bars([-level for level in levels]))]

    @property
    def answers(self) -> list[Answer]:
        answers, last = self.reading.answers if self.reading else [], len(self.moment.plan.network.hidden)
        if not self._walked or not (self.shows_errors(last) or self.moment.plan.recipe.dropout):
            return answers
        # Dropout's outputs are not those of the whole network.
        work = self._walked.layers[-1]
        values = work.delta if self.shows_errors(last) else work.a
        shares = np.abs(values) / (largest(values) or 1)
        return [
            answer._replace(text=show(round(value, 3), 2), share=share, is_chosen=False)
            for answer, value, share in zip(answers[-len(values) :], values, shares, strict=False)
        ]

    @cached_property
    def conditions(self) -> dict[Condition, list[str]]:
        """The marks over units that pass next to no gradient back."""
        marks: dict[Condition, list[str]] = {}
        for (layer, unit), name in conditions(self.moment.plan.task, self.params).items():
            x, y = self.strips[layer - 1].cells[unit] if layer else self.sheet.corners[unit]
            side = min(self.strips[layer - 1].size if layer else self.sheet.tile_size)
            marks.setdefault(name, []).append(f"M{x} {y}{condition_mark(name, round(side))}")
        return marks
