"""Where the units and edges of a network's diagram go. This depends on the network's shape alone."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from app.engine.network import Network

WIDTH, HEIGHT = 520, 248
TOP = 46  # Space for each layer's buttons and activation.
MOST_UNITS_DRAWN = 8
_LEFT, _RIGHT = 50, 44
_MOST_CURVED_EDGES = 160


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
    cell: int
    columns: list[Column]  # The inputs, then each layer.
    edges: list[Edge]

    @property
    def cells(self) -> str:
        """Every unit's square, as one path."""
        return "".join(
            f"M{x} {top}h{self.cell}v{self.cell}h-{self.cell}z" for x, tops, _ in self.columns for top in tops
        )

    def is_matrix(self, layer: int) -> bool:
        """Whether that layer's weights are too many for edges, and are drawn as a picture."""
        return self.columns[layer].is_wide or self.columns[layer + 1].is_wide


@lru_cache(maxsize=64)
def layout_of(network: Network) -> Layout:
    sizes = [network.inputs, *network.hidden, network.outputs]
    rows = min(max(sizes), MOST_UNITS_DRAWN)
    room = HEIGHT - TOP
    # Even, because the thumbnails share one image.
    share = 3 if max(sizes) > MOST_UNITS_DRAWN else 2
    cell = min(40, room // rows - 3, (WIDTH - _LEFT - _RIGHT) // (share * len(sizes))) // 2 * 2
    columns = []
    for index, units in enumerate(sizes):
        slots = min(units, MOST_UNITS_DRAWN)
        pitch = min(cell + 26, room // max(slots, rows - 1))
        first = TOP + (room - pitch * (slots - 1) - cell) // 2
        tops = [(first + slot * pitch) // 2 * 2 for slot in range(slots - (units > MOST_UNITS_DRAWN))]
        columns.append(
            Column((_LEFT + index * (WIDTH - _LEFT - _RIGHT - cell) // (len(sizes) - 1)) // 2 * 2, tops, units)
        )
    layout = Layout(cell, columns, [])
    start = 0
    for layer, (units, width) in enumerate(network.shapes):
        if not layout.is_matrix(layer):
            layout.edges.extend(_edges(layout, layer, start, width, network.size <= _MOST_CURVED_EDGES))
        start += units * width
    return layout


def _edges(layout: Layout, layer: int, start: int, width: int, curved: bool) -> list[Edge]:
    before, after, inputs, half = layout.columns[layer], layout.columns[layer + 1], layout.columns[0], layout.cell // 2
    sources = [(before.x, top) for top in before.tops]
    if width - 1 > before.units and not inputs.is_wide:
        sources += [(inputs.x, top) for top in inputs.tops]
    edges = []
    for unit, top in enumerate(after.tops):
        for column, (left, source_top) in enumerate(sources):
            x0, y0, x1, y1 = left + layout.cell, source_top + half, after.x, top + half
            middle, skips = (x0 + x1) // 2, column >= before.units
            if skips:
                bow = y0 + (44 if y0 >= (HEIGHT + TOP) / 2 else -44)
                path, label_at = (
                    f"M{x0} {y0}C{middle} {bow} {middle} {bow} {x1} {y1}",
                    (middle, (y0 + y1 + 6 * bow) / 8),
                )
            else:
                path = f"M{x0} {y0}C{middle} {y0} {middle} {y1} {x1} {y1}" if curved else f"M{x0} {y0}L{x1} {y1}"
                # Where the edges have fanned out, by shares of the curve's run and rise.
                fans_in = len(after.tops) < len(before.tops)
                run, rise = (0.34, 0.24) if fans_in else (0.4, 0) if y0 == y1 else (0.66, 0.76)
                label_at = (int(x0 + run * (x1 - x0)), y0 + rise * (y1 - y0))
            edges.append(Edge(layer, unit, column, start + unit * width + column, path, skips, label_at))
    return edges
