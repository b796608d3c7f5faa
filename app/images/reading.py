"""One picture on its way through the network: a drawing, a picture from the gallery, or the worked example."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from app.base.limits import MAX_CLASSES
from app.base.numerals import show
from app.engine.arrays import Floats
from app.engine.network import LayerValues, forward
from app.images.drawing import framing_of, row_of
from app.images.tiles import Tile, inked
from app.plots.naming import unit_name
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.view import View
from app.training.scores import predictions


class Answer(NamedTuple):
    """One output, as a bar."""

    name: str
    label: int | None  # Its position among the classes.
    text: str
    share: float
    is_chosen: bool


def drawn_row(plan: Plan, drawing: str) -> Floats:
    assert plan.image
    return row_of(drawing, framing_of(plan.dataset, plan.image, plan.pixels_by_columns))


@dataclass(frozen=True, eq=False)
class PictureReading:
    plan: Plan
    params: Floats
    pixels: Floats
    row: int | None = None  # None for a drawing.

    @classmethod
    def of_row(cls, plan: Plan, params: Floats, row: int) -> Self:
        return cls(plan, params, plan.dataset.x[row], row)

    @classmethod
    def asked_for(cls, moment: Moment, view: View) -> Self | None:
        """What is on the pad, or was chosen in the gallery."""
        plan, params = moment.plan, moment.progress.kept
        if plan.image and view.shows == "pad" and view.drawing:
            return cls(plan, params, drawn_row(plan, view.drawing))
        return cls.of_row(plan, params, view.picture) if plan.image and view.picture is not None else None

    @property
    def title(self) -> str:
        return "your drawing" if self.row is None else f"point {self.row + 1:,}"

    @property
    def truth(self) -> int | None:
        dataset = self.plan.dataset
        return int(dataset.labels[self.row]) if dataset.classes and self.row is not None else None

    @property
    def tile(self) -> Tile:
        return inked(self.plan, self.pixels)

    @cached_property
    def layers(self) -> list[LayerValues]:
        with np.errstate(all="ignore"):
            return forward(self.plan.network, self.params, self.plan.inputs_for(self.pixels[None]))

    @cached_property
    def z(self) -> Floats:
        return np.nan_to_num(self.layers[-1].z[:, 0])

    @cached_property
    def a(self) -> Floats:
        return np.nan_to_num(self.layers[-1].a[:, 0])

    @cached_property
    def said(self) -> int | None:
        return int(predictions(self.plan.network, self.z[:, None])[0]) if self.plan.dataset.classes else None

    @property
    def symbol(self) -> str:
        """What the bars measure. Several step units may fire, or none, so there it is z that decides."""
        return "z" if self.plan.network.output == "step" else "a"

    def _name(self, unit: int) -> str:
        network = self.plan.network
        return self.symbol if network.outputs == 1 else unit_name(self.plan, len(network.hidden), unit)

    @property
    def answers(self) -> list[Answer]:
        plan, values = self.plan, self.z if self.symbol == "z" else self.a
        classes, are_chances = plan.dataset.classes, plan.network.output in ("sigmoid", "softmax")
        if are_chances and len(classes) > len(values):
            values = np.array([1 - values[0], values[0]])
        shares = values if are_chances else (values - values.min()) / (np.ptp(values) or 1)
        texts = [f"{value:.2f}" if are_chances else show(value, 3) for value in values]
        by_class = len(classes) == len(values)
        return [
            Answer(
                str(classes[unit]) if by_class else self._name(unit),
                unit if by_class else None,
                text,
                share,
                by_class and unit == self.said,
            )
            for unit, (text, share) in enumerate(zip(texts[:MAX_CLASSES], np.nan_to_num(shares).tolist(), strict=False))
        ]
