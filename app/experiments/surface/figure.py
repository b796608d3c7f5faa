"""An error surface, twice: as a contour map with the path and the gradient, and in relief."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.engine.arrays import Floats
from app.experiments.figures import epoch_to_replay
from app.experiments.surface.study import Surface
from app.plots import paths
from app.plots.axes import Axis
from app.plots.field import filled
from app.plots.naming import unit_name
from app.plots.window import Square
from app.runs.assessment.learning import is_diverging
from app.runs.planning import Plan
from app.training.scores import Scorer

# From the lowest loss to the highest, and the face of a cliff.
COLOURS = ("#fdf6d8", "#e9f1c3", "#cbe7ba", "#a5d9bd", "#83c7c3", "#6bb0c9", "#6595c8", "#6a79bf", "#6e5cac", "#664390")
_CLIFF, SHADES = "#55597a", len(COLOURS)
_FACETS = 30
_ARROW = 150
_MOST_STEP_DOTS = 40
_LONGEST_NAME = 24


@dataclass(frozen=True)
class Map:
    title: str
    surface: Surface
    square: Square
    axes: tuple[Axis, Axis]
    bands: list[tuple[str, str]]
    path: str
    steps: str
    ends: Floats  # The first and last spots.
    downhill: tuple[str, str]  # An arrow along −gradient from the start, or nothing where it is flat.
    relief: list[tuple[str, str]]  # From the back to the front.
    is_cut_short: bool = False
    colours = COLOURS

    @property
    def replay(self) -> int:
        return epoch_to_replay(self.surface.path.end)

    @property
    def has_diverged(self) -> bool:
        plan, path = self.surface.plan, self.surface.path
        with np.errstate(all="ignore"):
            first, last = (Scorer(plan.network, at, plan.task.examples)()[0][0] for at in (path.start, path.end.params))
        return is_diverging(plan, path.end.status, first, last)

    @property
    def is_level(self) -> bool:
        return not np.ptp(self.surface.losses)

    @property
    def character(self) -> str:
        network = self.surface.plan.network
        if network.output == "step":
            return "a staircase"
        if network.hidden:
            return f"2 of its {network.size:,} weights"
        return "a bowl" if network.output == "identity" else "smooth slopes"


def weight_names(plan: Plan) -> list[str]:
    """In the order of the flat vector of weights."""
    network, names = plan.network, []
    before = inputs = (
        [name[:_LONGEST_NAME] for name in plan.dataset.columns] if plan.features.are_plain else plan.input_names
    )
    for layer, (units, _) in enumerate(network.shapes):
        is_last = layer == len(network.hidden)
        prefix = f"h{layer + 1}." if len(network.hidden) > 1 else "h"
        own = ["output"] if is_last and units == 1 else [f"{prefix}{unit + 1}" for unit in range(units)]
        if is_last and units > 1:
            own = [unit_name(plan, layer, unit) for unit in range(units)]
        sources = before + inputs * (network.skip and layer > 0)
        for unit in own:
            if own == ["output"] and not layer:
                names += [*(f"weight of {source}" for source in sources), "bias"]
            else:
                names += [*(f"{source} → {unit}" for source in sources), f"bias of {unit}"]
        before = own
    return names


def map_of(title: str, surface: Surface, names: tuple[str, str]) -> Map:
    low = np.array([surface.across[0], surface.up[0]])
    square = Square(low, np.array([surface.across[-1], surface.up[-1]]) - low)
    # From 0 to 1, from the top of the picture down.
    losses = (surface.losses[::-1] - surface.losses.min()) / (np.ptp(surface.losses) or 1)
    is_stepped = surface.plan.network.output == "step"
    # Smooth surfaces get more shades near the bottom, where the path spends its time.
    shades = losses if is_stepped else np.sqrt(losses)
    spots = square.to_picture(surface.path.points)
    slope = surface.gradients[0] * [-1, 1]
    steepest = np.abs(slope).max()
    downhill = ("", "")
    if steepest:
        downhill = paths.arrow(spots[0], spots[0] + _ARROW * (slope / steepest) / np.linalg.norm(slope / steepest), 44)
    across, up = (Axis(ends[0], ends[-1], name) for ends, name in zip((surface.across, surface.up), names, strict=True))
    steps = paths.stamps(spots[1:_MOST_STEP_DOTS])
    relief = _relief(losses, shades, is_stepped)
    return Map(
        title,
        surface,
        square,
        (across, up),
        _bands(shades),
        paths.line(spots),
        steps,
        spots[[0, -1]].clip(-paths.SIDE, 2 * paths.SIDE).round(),
        downhill,
        relief,
    )


def _bands(shades: Floats) -> list[tuple[str, str]]:
    levels = enumerate(pairwise([-1, *np.arange(1, SHADES) / SHADES, 2]))
    return [(COLOURS[level], path) for level, ends in levels if (path := filled(shades, *ends))]


def _relief(losses: Floats, shades: Floats, is_stepped: bool) -> list[tuple[str, str]]:
    """Seen over its lowest corner, so that the high ground hides nothing. Facets on one diagonal never overlap."""
    turns = min(range(4), key=lambda turn: np.rot90(losses, turn)[len(losses) // 2 :, len(losses) // 2 :].mean())
    count = min(len(losses), _FACETS * (1 + is_stepped) + 1)
    picked = np.ix_(*[np.linspace(0, len(losses) - 1, count).round().astype(int)] * 2)
    losses, shades = np.rot90(losses, turns)[picked], np.rot90(shades, turns)[picked]
    down, across = np.indices((count, count)) / (count - 1)
    spots = np.stack([500 + 480 * (across - down), 260 + 150 * (across + down) - 250 * losses], axis=-1)
    facets = np.stack([spots[:-1, :-1], spots[:-1, 1:], spots[1:, 1:], spots[1:, :-1]], axis=2)
    corners = np.stack([shades[:-1, :-1], shades[:-1, 1:], shades[1:, 1:], shades[1:, :-1]])
    levels = np.minimum(corners.mean(axis=0) * SHADES, SHADES - 1).astype(int)
    if is_stepped:
        levels[np.ptp(corners, axis=0) > 0] = SHADES
    diagonals = np.add.outer(np.arange(count - 1), np.arange(count - 1))
    return [
        ((*COLOURS, _CLIFF)[level], paths.lines(facets[(diagonals == diagonal) & (levels == level)], closed=True))
        for diagonal in range(2 * count - 3)
        for level in np.unique(levels[diagonals == diagonal])
    ]
