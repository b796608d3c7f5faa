"""Which units and edges of the flow are drawn, and where. Places are percentages of the gap between two columns."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple

from app.plots.diagram import weight_kind
from app.plots.flow.numbers import Flow, Quantity, Weight
from app.plots.layout import MOST_UNITS_DRAWN

_MOST_LAYERS, _MOST_LAYERS_ON_A_PHONE = 3, 2
_MOST_LABELLED_EDGES = 9
_SHORT = 3
_LABEL_HEIGHT, _MOST_HEIGHT = 1.3, 24


class Card(NamedTuple):
    name: str
    numbers: list[Quantity]  # Those that have been reached, in the order in which they were.
    bias: Weight | None = None  # An input has none.
    is_lit: bool = False
    is_silenced: bool = False


class Edge(NamedTuple):
    at: Weight
    kind: str
    start: float  # Its height on the left, and on the right.
    end: float
    stop: float  # How far along it the weight stands.
    is_labelled: bool

    @property
    def stop_height(self) -> float:
        return round(self.start + self.stop / 100 * (self.end - self.start), 2)


class Column(NamedTuple):
    layer: int  # −1 for the inputs.
    cards: list[Card]
    left_out: int
    edges: list[Edge]  # Those that come into it.
    is_near: bool  # A narrow figure has room only for these.
    has_near_edges: bool

    @property
    def has_short_inputs(self) -> bool:
        return self.layer < 0 and all(len(card.numbers[0].brief) <= _SHORT for card in self.cards)

    @property
    def height_for_labels(self) -> int:
        """In lines of type, to the next 4. In a lower figure its weights would touch, so only the chosen one shows."""
        heights = sorted(edge.stop_height for edge in self.edges if edge.is_labelled)
        closest = min((below - above for above, below in pairwise(heights)), default=100)
        return min(4 * ceil(100 * _LABEL_HEIGHT / max(closest, 1) / 4), _MOST_HEIGHT)


def columns_of(flow: Flow) -> list[Column]:
    """Of a deep network, only the layers round the one that is being worked on."""
    layers, near = _window(flow, _MOST_LAYERS), _window(flow, _MOST_LAYERS_ON_A_PHONE - flow.is_at_the_loss)
    columns = []
    for layer in range(layers.start - 1, layers.stop):
        units, slots = _units(flow, layer), _slots(flow, layer)
        cards = [_card(flow, layer, slot) for slot in slots if slot is not None]
        edges = _edges(flow, layer) if layer in layers else []
        columns.append(
            Column(layer, cards, units - len(cards), edges, layer in near or layer + 1 in near, layer in near)
        )
    return columns


def _window(flow: Flow, size: int) -> range:
    last = flow.chosen[0] if flow.chosen else flow.now.layer
    if not flow.chosen and flow.now.kind == "backward":
        last += 1  # Its δs come from there.
    first = max(0, min(last, flow.last_layer) + 1 - size)
    return range(first, min(first + size, len(flow.layers)))


def _units(flow: Flow, layer: int) -> int:
    """With skip connections, the next layer reads the inputs again, so they stand under a hidden layer's units."""
    return len(flow.layers[layer]) if layer == flow.last_layer else flow.layers[layer + 1].shape[1] - 1


def _slots(flow: Flow, layer: int) -> list[int | None]:
    """The unit in each place of a column. None is the place that counts the units left out."""
    units = _units(flow, layer)
    if units <= MOST_UNITS_DRAWN:
        return list(range(units))
    shown = list(range(MOST_UNITS_DRAWN - 1))
    if flow.chosen and flow.chosen[0] in (layer, layer + 1):
        wanted = flow.chosen[1 if flow.chosen[0] == layer else 2]
        shown[-1] = max(shown[-1], wanted) if wanted < units else shown[-1]
    return [*shown, None]


def _card(flow: Flow, layer: int, unit: int) -> Card:
    chosen = flow.chosen
    is_lit = bool(chosen and (chosen[:2] == (layer, unit) or chosen[::2] == (layer + 1, unit)))
    if layer < 0 or unit >= len(flow.layers[layer]):
        source = flow.source((layer + 1, 0, unit))
        return Card(source.name, [source._replace(name="")], is_lit=is_lit)
    numbers = [flow.z(layer, unit), flow.a(layer, unit), flow.delta(layer, unit)]
    return Card(
        flow.name(layer, unit),
        [number for number in numbers if number.phase <= flow.phase],
        (layer, unit, flow.layers[layer].shape[1] - 1),
        is_lit,
        is_silenced=not flow.work.layers[layer].mask[unit],
    )


def _heights(slots: list[int | None]) -> dict[int, float]:
    return {unit: round(100 * (place + 0.5) / len(slots), 2) for place, unit in enumerate(slots) if unit is not None}


def _edges(flow: Flow, layer: int) -> list[Edge]:
    starts, ends = _heights(_slots(flow, layer - 1)), _heights(_slots(flow, layer))
    ends = {unit: height for unit, height in ends.items() if unit < len(flow.layers[layer])}
    # The weights stand where the edges are evenly spread, before any two have crossed or after all have.
    fan = 100 * min(len(starts), len(ends)) / (len(starts) + len(ends) + len(starts) * len(ends))
    stop = 50 if 1 in (len(starts), len(ends)) else round(100 - fan if len(ends) >= len(starts) else fan)
    are_few = len(starts) * len(ends) <= _MOST_LABELLED_EDGES
    return [
        Edge(at, weight_kind(flow.weight(at).value), start, end, stop, are_few or at == flow.chosen)
        for unit, end in ends.items()
        for column, start in starts.items()
        for at in [(layer, unit, column)]
    ]
