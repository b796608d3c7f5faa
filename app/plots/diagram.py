"""What changes in a network's diagram as it learns: edges, biases, and a thumbnail of every unit."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from app.base.numerals import brief
from app.engine.arrays import Floats, Indices
from app.plots import paths, pictures
from app.plots.chart import Series
from app.plots.field import centred, confidence, grid_inputs, sample, target_scale
from app.plots.layout import MOST_LABELLED_EDGES, Layout, layout_of
from app.plots.plane import axes_of
from app.runs.layer_states import Condition, conditions
from app.runs.moment import Moment
from app.runs.view import View

# |w| at which an edge or a bias moves up to the next thickness.
SIZES = np.array([0.02, 0.2, 0.5, 1, 2, 4])
_PIXEL = 2  # How many units of the diagram one pixel of the thumbnails covers.
_LEAST_LABELLED_PITCH = 130
_MOST_MATRIX_CELLS = 43


class Text(NamedTuple):
    x: float
    y: float
    text: str


class Matrix(NamedTuple):
    x: int
    width: int
    url: str


class Marked(NamedTuple):
    name: Condition
    units: int
    path: str  # Over those of them that are drawn.
    sample: str  # For the key, in relative commands.


def condition_mark(condition: Condition, size: int) -> str:
    """From a square's top left corner. A cross, or a floor and a ceiling for the flat ends of the activation."""
    if condition == "dead":
        return f"l{size} {size}m0 {-size}l{-size} {size}"
    return f"h{size}m0 {size}h{-size}"


def weight_kind(weight: float) -> str:
    return f"{'positive' if weight > 0 else 'negative'} size-{SIZES.searchsorted(abs(weight))}"


@dataclass(frozen=True, eq=False)
class Diagram:
    moment: Moment
    view: View
    has_controls: bool = False

    @cached_property
    def layout(self) -> Layout:
        plan = self.moment.plan
        return layout_of(plan.network, plan.features if self.has_controls else None, any(plan.input_titles))

    @property
    def _params(self) -> Floats:
        return self.moment.progress.params

    @property
    def edges(self) -> list[Series]:
        """Grouped by look into a few paths, because hundreds of separate ones are slow to paint."""
        sizes, positive = SIZES.searchsorted(np.abs(self._params)).tolist(), (self._params > 0).tolist()
        groups: dict[tuple[int, bool], list[str]] = defaultdict(list)
        for edge in self.layout.edges:
            groups[sizes[edge.position], positive[edge.position]].append(edge.path)
        return [
            Series(f"{'positive' if up else 'negative'} size-{size}", "".join(group))
            for (size, up), group in sorted(groups.items())
        ]

    @property
    def edge_labels(self) -> list[Text]:
        edges = self.layout.edges
        if len(edges) > MOST_LABELLED_EDGES or self.layout.pitch < _LEAST_LABELLED_PITCH:
            return []
        return [Text(*edge.label_at, brief(self._params[edge.position], 2)) for edge in edges]

    @property
    def biases(self) -> list[Series]:
        groups: dict[str, str] = defaultdict(str)
        for layer, column in zip(self.moment.plan.network.layers(self._params), self.layout.columns[1:], strict=True):
            for bias, top in zip(layer[:, -1].tolist(), column.tops, strict=False):
                groups[weight_kind(-bias if self.view.threshold else bias)] += f"M{column.x - 3} {top + 2}h0"
        return [Series(*group) for group in sorted(groups.items())]

    @property
    def matrices(self) -> list[Matrix]:
        layout, found = self.layout, []
        for index, layer in enumerate(self.moment.plan.network.layers(self._params)):
            if layout.is_matrix(index):
                down, across = (ceil(size / _MOST_MATRIX_CELLS) for size in layer.shape)
                shown = layer[::down, :-1:across]
                url = pictures.signed(np.rint(4 * shown / (np.abs(shown).max() or 1)) / 4, 1)
                left = layout.columns[index].x + layout.cell + 3
                found.append(Matrix(left, layout.columns[index + 1].x - 8 - left, url))
        return found

    @cached_property
    def _samples(self) -> list[tuple[Indices, Floats]]:
        """For each column of the diagram, its units' colours and strengths over a small grid."""
        plan, count = self.moment.plan, self.layout.cell // _PIXEL
        network = plan.network
        axes = axes_of(self.moment, self.view)
        *hidden, z, outputs = sample(plan, self._params, axes, count, hidden=True)
        inputs = grid_inputs(plan, axes, count)[:-1][:8].reshape(-1, count, count)
        # A column that is held at its mean is round-off once it is scaled, which must not be magnified.
        inputs = inputs * (np.ptp(inputs, axis=(1, 2), keepdims=True) > 0)
        signed = [inputs / np.maximum(np.abs(inputs).max(axis=(1, 2), keepdims=True), 1e-30)]
        signed += [centred(network, layer, values[:8]) for layer, values in enumerate(hidden)]
        columns = [((values > 0).astype(np.intp), np.abs(values)) for values in signed]
        if not plan.dataset.classes:
            scaled = target_scale(plan, outputs)
            return [*columns, ((scaled > 0).astype(np.intp), np.abs(scaled))]
        if network.outputs == 1:
            colour, strength = confidence(network, z, outputs)
            return [*columns, (colour[None], strength[None])]
        return [*columns, (np.broadcast_to(np.arange(network.outputs)[:, None, None], z.shape), outputs)]

    @property
    def thumbnails(self) -> str | None:
        """One image the size of the diagram, clear except at the units."""
        if len(self.moment.plan.dataset.columns) == 1:
            return None
        step = _PIXEL
        shape = self.layout.height // step, self.layout.width // step
        colours, strengths = np.zeros(shape, np.intp), np.zeros(shape, np.float32)
        for column, (colour, strength) in zip(self.layout.columns, self._samples, strict=True):
            for unit, top in enumerate(column.tops):
                cell = np.s_[
                    top // step : (top + self.layout.cell) // step,
                    column.x // step : (column.x + self.layout.cell) // step,
                ]
                colours[cell], strengths[cell] = colour[unit], strength[unit]
        return pictures.shaded(colours, strengths, 0.9, max(2, len(self.moment.plan.dataset.classes)))

    @property
    def sparklines(self) -> str:
        """With a single input, a unit's thumbnail is its curve."""
        if len(self.moment.plan.dataset.columns) > 1:
            return ""
        cell, curves = self.layout.cell, []
        for column, (colour, strength) in zip(self.layout.columns, self._samples, strict=True):
            for unit, top in enumerate(column.tops):
                heights = np.minimum(strength[unit, 0], 1.15) * np.where(colour[unit, 0], 1, -1)
                across = np.linspace(column.x + 2, column.x + cell - 2, len(heights))
                curves.append(np.stack([across, top + cell / 2 - 0.38 * cell * heights], axis=1))
        return paths.lines(curves)

    @property
    def conditions(self) -> list[Marked]:
        found, layout = conditions(self.moment.plan.task, self._params), self.layout
        marked = []
        for name in sorted(set(found.values())):
            units = [(layout.columns[layer + 1], unit) for (layer, unit), its in found.items() if its == name]
            corners = [f"M{column.x} {column.tops[unit]}" for column, unit in units if unit < len(column.tops)]
            path = "".join(corner + condition_mark(name, layout.cell) for corner in corners)
            marked.append(Marked(name, len(units), path, condition_mark(name, 10)))
        return marked
