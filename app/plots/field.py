"""What the model answers all over the plane: the shading, the regions and the boundary."""

from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from typing import NamedTuple

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from app.engine.arrays import Floats, Indices
from app.engine.network import Network
from app.plots import paths, pictures
from app.plots.chart import Series
from app.plots.window import Axes, Window
from app.runs.planning import Plan
from app.training.fast.backprop import Model

_OPACITY = 0.42
_FINEST, FINEST_FOR_STEPS, ROUGH, _COARSEST = 96, 200, 40, 24
_MULTIPLICATIONS = 100_000_000


class Shading(NamedTuple):
    url: str
    edge: float  # Samples lie on the picture's edges, so the image overhangs it by half a pixel.


@dataclass(frozen=True)
class Field:
    shading: Shading | None
    regions: list[Series]
    boundary: str


def is_linear(plan: Plan) -> bool:
    return not plan.network.hidden and plan.features.are_plain


def grid_inputs(plan: Plan, axes: Axes, count: int) -> Floats:
    """What the network reads on a grid over the plane. Remembered for small plans, which a cache can afford to hold."""
    is_small = plan.task.examples.inputs.size < 100_000 and plan.network.inputs < 32
    return (_remembered_grid if is_small else _grid)(plan, axes, count)


def _grid(plan: Plan, axes: Axes, count: int) -> Floats:
    window = Window.onto(plan.dataset, axes)
    inputs = plan.inputs_for(window.rows_at(window.grid(count)))
    # Single precision is several times faster through tanh, and plenty for a picture of ordinary numbers.
    is_ordinary = plan.network.hidden and np.abs(inputs).max() < 1e4 and window.span[0] > 1e-2
    return np.ascontiguousarray(inputs, dtype=np.float32 if is_ordinary else np.float64)


_remembered_grid = lru_cache(maxsize=64)(_grid)


def sample(plan: Plan, params: Floats, axes: Axes, count: int, hidden: bool = False) -> list[Floats]:
    """Each as (units, count, count) over a grid: the hidden layers if asked for, the last z, the outputs."""
    inputs = grid_inputs(plan, axes, count)
    network = plan.network
    sizes = [*network.hidden * hidden, network.outputs, network.outputs]
    found = [np.empty((units, count * count), inputs.dtype) for units in sizes]
    with np.errstate(all="ignore"):
        for part, work in Model(network, params.astype(inputs.dtype)).forward_in_parts(inputs):
            for whole, values in zip(found, [*work.activations * hidden, work.z, work.outputs], strict=True):
                whole[:, part] = values
    return [np.fmax(np.fmin(values, 1e30), -1e30).reshape(-1, count, count) for values in found]


def field_of(plan: Plan, params: Floats, axes: Axes, shade: bool = True, most: int = FINEST_FOR_STEPS) -> Field:
    """`shade` asks for probabilities where the output has any, instead of flat regions."""
    network = plan.network
    shade = shade and network.output != "step"
    straight = is_linear(plan) and network.outputs == 1 and bool(plan.dataset.classes)
    count = 2 if straight and not shade else min(most, resolution(network))
    z, a = sample(plan, params, axes, count)
    if not plan.dataset.classes:
        return Field(_shading(pictures.signed(target_scale(plan, a[0]), 0.75), count), [], "")
    coarse = z[:, :: count - 1, :: count - 1] if straight else z
    if not shade:
        return regions_of(network, coarse)
    url = pictures.shaded(*confidence(network, z, a), _OPACITY, len(plan.dataset.classes))
    return Field(_shading(url, count), [], _boundary(_leads(network, coarse)))


def regions_of(network: Network, z: Floats) -> Field:
    """Flat regions and their boundary, from the last layer's net inputs on a grid."""
    leads = _leads(network, z)
    return Field(None, [Series(f"class-{label}", filled(lead)) for label, lead in enumerate(leads)], _boundary(leads))


def _boundary(leads: list[Floats]) -> str:
    return "".join(contour(lead) for lead in leads[1:])


def unit_field(plan: Plan, params: Floats, axes: Axes, layer: int, unit: int) -> Field:
    """One unit's output, with the line along which it is halfway on."""
    count = resolution(plan.network)
    *hidden, _, outputs = sample(plan, params, axes, count, hidden=True)
    values = centred(plan.network, layer, [*hidden, outputs][layer][unit : unit + 1])[0]
    return Field(_shading(pictures.signed(values, 0.6), count), [], contour(values - 1e-6))


def centred(network: Network, layer: int, values: Floats) -> Floats:
    """A layer's outputs (units, rows, columns), each unit's brought into −1 to 1."""
    low, high = network.activation(layer).range
    if layer == len(network.hidden) and network.off:
        return values
    if np.isfinite([low, high]).all():
        return (2 * values - (low + high)) / (high - low)
    return np.asarray(values / np.maximum(np.abs(values).max(axis=(1, 2), keepdims=True), 1e-30))


def target_scale(plan: Plan, values: Floats) -> Floats:
    """The network's outputs as −1 at the lowest target and 1 at the highest."""
    dataset = plan.dataset
    low, high = dataset.scaled_targets(dataset.extent[:, len(dataset.columns) :])[:, 0]
    return np.asarray((values - (low + high) / 2) / ((high - low) / 2 or 1))


def confidence(network: Network, z: Floats, a: Floats) -> tuple[Indices, Floats]:
    """The predicted class everywhere, and how sure that is: 0 on the boundary, and 1 at its target."""
    if network.outputs == 1:
        lead = (a[0] - (network.off + 1) / 2) / ((1 - network.off) / 2)
        return (lead > 0).astype(np.intp), np.abs(lead)
    ranked = np.partition(a, -2, axis=0)
    return z.argmax(axis=0), ranked[-1] - ranked[-2]


def resolution(network: Network) -> int:
    finest = FINEST_FOR_STEPS if "step" in network.activations[:-1] else _FINEST
    return max(_COARSEST, min(finest, isqrt(_MULTIPLICATIONS // (network.size + 100 * network.inputs))))


def _shading(url: str, count: int) -> Shading:
    return Shading(url, round(paths.SIDE / (count - 1) / 2, 2))


def _leads(network: Network, z: Floats) -> list[Floats]:
    """For each class, a surface that is above 0 just where that class is predicted."""
    z = z.astype(float)
    if network.outputs == 1:
        # A whole region can lie exactly on the tie, behind step units or with zero weights.
        tie = (np.abs(z).max() or 1) * (1e-9 if network.tie == "fires" or network.output != "step" else -1e-9)
        return [network.cut - tie - z[0], z[0] - network.cut + tie]
    ranked = np.partition(z, -2, axis=0)
    return [own - np.where(own == ranked[-1], ranked[-2], ranked[-1]) for own in z]


def contour(surface: Floats) -> str:
    """Where a square grid of values crosses 0."""
    return paths.lines(np.asarray(piece) for piece in _tracer(surface).lines(0))


def filled(surface: Floats, low: float = 0, high: float = np.inf) -> str:
    """Where a square grid of values lies between two levels."""
    chunks = _tracer(surface).filled(low, high)
    points, offsets = chunks[0][0], chunks[1][0]
    if points is None or offsets is None:
        return ""
    return paths.lines(np.split(points, np.asarray(offsets, dtype=int)[1:-1]), closed=True)


@lru_cache(maxsize=32)
def _picture_grid(count: int) -> tuple[Floats, ...]:
    return np.meshgrid(*[np.linspace(0, paths.SIDE, count)] * 2)


def _tracer(surface: Floats) -> SerialContourGenerator:
    """contourpy's `contour_generator` builds its grid and a mask every time, which costs more than the tracing."""
    across, down = _picture_grid(len(surface))
    return SerialContourGenerator(
        across.astype(float, copy=False),
        down.astype(float, copy=False),
        surface.astype(float, copy=False),
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
