"""Where the units and edges of a network's diagram go. This depends on the network's shape alone."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from app.data.features import Features
from app.engine.network import Network
from app.plots.features import Switch, switches_of

MOST_UNITS_DRAWN = 8
_WIDTH, _HEIGHT = 560, 352
_CONTROLS = 48  # The height of each layer's buttons and activation.
_LEFT, _LEFT_WITH_NAMES, _RIGHT, _RIGHT_WITH_NAMES = 56, 124, 44, 116
_MOST_COLUMNS_WITH_NAMES = 6  # A deeper network needs the room.
_LARGEST_CELL, _LARGEST_GAP = 44, 28
_MOST_CURVED_EDGES = 160
MOST_LABELLED_EDGES, _LABEL_WIDTH, _LABEL_HEIGHT = 9, 44, 16
# Points of an edge's curve, as shares of its run and its rise.
_ALONG_AN_EDGE = [(0.66, 0.76), (0.8, 0.93), (0.2, 0.07), (0.34, 0.24)]


class Column(NamedTuple):
    x: int  # The left edge of its cells.
    tops: list[int]
    units: int

    @property
    def is_wide(self) -> bool:
        return self.units > MOST_UNITS_DRAWN


class Edge(NamedTuple):
    layer: int
    unit: int
    column: int
    position: int  # In `params`.
    path: str
    skips: bool
    label_at: tuple[float, float]


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    top: int  # Where the units begin.
    cell: int
    columns: list[Column]  # The inputs, then each layer.
    switches: list[tuple[Switch, int]]  # Each with its top, in the column of inputs.
    edges: list[Edge]

    @property
    def cells(self) -> str:
        """Every unit's square, as one path."""
        return "".join(
            f"M{x} {top}h{self.cell}v{self.cell}h-{self.cell}z" for x, tops, _ in self.columns for top in tops
        )

    @property
    def pitch(self) -> int:
        """From one column to the next."""
        return self.columns[1].x - self.columns[0].x

    @property
    def names_inputs(self) -> bool:
        return self.columns[0].x >= _LEFT_WITH_NAMES

    @property
    def names_outputs(self) -> bool:
        return self.width - self.columns[-1].x - self.cell >= _RIGHT_WITH_NAMES

    def is_matrix(self, layer: int) -> bool:
        """Whether that layer's weights are too many for edges, and are drawn as a picture."""
        return self.columns[layer].is_wide or self.columns[layer + 1].is_wide


def _even(length: float) -> int:
    """The thumbnails share one image, with a pixel to every two units."""
    return int(length) // 2 * 2


@lru_cache(maxsize=64)
def layout_of(network: Network, features: Features | None = None, has_names: bool = False) -> Layout:
    """With `features` it has room for the controls that change the network. Without, it is as small as it can be."""
    sizes = [network.inputs, *network.hidden, network.outputs]
    switches = switches_of(features) if features else []
    slots = [min(units, MOST_UNITS_DRAWN) for units in (len(switches) or sizes[0], *sizes[1:])]
    left = _LEFT_WITH_NAMES if has_names and len(sizes) <= _MOST_COLUMNS_WITH_NAMES else _LEFT
    right = _RIGHT_WITH_NAMES if network.outputs > 1 and len(sizes) < 4 else _RIGHT
    if features:
        width, height, top = _WIDTH, _HEIGHT, _CONTROLS
    else:
        width, top = min(_WIDTH, left + right + 160 * len(sizes) - 140), 4
        height = top + min(max(*slots, 2) * (_LARGEST_CELL + _LARGEST_GAP), _HEIGHT - _CONTROLS)
    room, across = height - top, width - left - right
    share = 2.6 if max(sizes) > MOST_UNITS_DRAWN else 1.75
    cell = _even(min(_LARGEST_CELL, room // max(slots) - 4, across / (share * len(sizes))))

    columns = []
    for index, (units, count) in enumerate(zip(sizes, slots, strict=True)):
        pitch = _even(min(cell + _LARGEST_GAP, room / count))
        first = _even(top + (room - pitch * (count - 1) - cell) / 2)
        tops = [first + slot * pitch for slot in range(count - (units > MOST_UNITS_DRAWN))]
        columns.append(Column(_even(left + index * (across - cell) / (len(sizes) - 1)), tops, units))
    # The squares go first, so that the plain inputs, which are usually the only ones on, come near the middle.
    places = dict(zip(sorted(switches, key=lambda one: "^" not in one.name), columns[0].tops, strict=False))
    if switches:
        columns[0] = columns[0]._replace(tops=[places[one] for one in switches if one.is_on])

    layout = Layout(width, height, top, cell, columns, list(places.items()), [])
    start = 0
    for layer, (units, inputs) in enumerate(network.shapes):
        if not layout.is_matrix(layer):
            layout.edges.extend(_edges(layout, layer, start, inputs, network.size <= _MOST_CURVED_EDGES))
        start += units * inputs
    return layout


def _edges(layout: Layout, layer: int, start: int, width: int, curved: bool) -> list[Edge]:
    before, after, inputs, half = layout.columns[layer], layout.columns[layer + 1], layout.columns[0], layout.cell // 2
    sources = [(before.x, top) for top in before.tops]
    if width - 1 > before.units and not inputs.is_wide:
        sources += [(inputs.x, top) for top in inputs.tops]
    edges: list[Edge] = []
    for unit, top in enumerate(after.tops):
        for column, (left, source_top) in enumerate(sources):
            x0, y0, x1, y1 = left + layout.cell, source_top + half, after.x, top + half
            middle, skips = (x0 + x1) // 2, column >= before.units
            if skips:
                bow = y0 + (44 if y0 >= (layout.height + layout.top) / 2 else -44)
                path, label_at = (
                    f"M{x0} {y0}C{middle} {bow} {middle} {bow} {x1} {y1}",
                    (middle, (y0 + y1 + 6 * bow) / 8),
                )
            else:
                path = f"M{x0} {y0}C{middle} {y0} {middle} {y1} {x1} {y1}" if curved else f"M{x0} {y0}L{x1} {y1}"
                # Where the edges have fanned out, if there is room.
                along = _ALONG_AN_EDGE[:: -1 if len(after.tops) < len(before.tops) else 1]
                places = [(int(x0 + run * (x1 - x0)), y0 + rise * (y1 - y0)) for run, rise in along]
                label_at = _clearest(places, [edge.label_at for edge in edges[:MOST_LABELLED_EDGES]])
            edges.append(Edge(layer, unit, column, start + unit * width + column, path, skips, label_at))
    return edges


def _clearest(places: list[tuple[int, float]], labels: list[tuple[float, float]]) -> tuple[int, float]:
    """The first place that is clear of those labels, or else the furthest from them."""

    def room(place: tuple[int, float]) -> float:
        gaps = (max(abs(place[0] - x) / _LABEL_WIDTH, abs(place[1] - y) / _LABEL_HEIGHT) for x, y in labels)
        return min([1, *gaps])

    return max(places, key=room)
