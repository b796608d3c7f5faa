"""The error surface: the training objective over two weights, with the path that training takes across it."""

from dataclasses import dataclass
from math import isqrt
from time import monotonic
from typing import NamedTuple

import numpy as np

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.engine.arrays import Floats
from app.engine.network import Network
from app.runs.planning import Plan, work_for_a_row
from app.training.full_batch.landscape import Landscape
from app.training.loop import Goal
from app.training.progress import Progress
from app.training.replay import replay

# [layer, to, from]; the bias comes last.
Weight = tuple[int, int, int]

COARSEST, FINEST = 9, 121
_WEIGHTS_IN_A_STACK = 200_000
_STEPS_SEEN_SINGLY = 300
_TOO_LARGE = "This network on this many rows is too large to map. Use fewer of either."


class Path(NamedTuple):
    start: Floats
    points: Floats  # (positions, 2): every step at first, and then fewer.
    end: Progress


@dataclass(frozen=True, eq=False)
class Surface:
    plan: Plan
    indices: tuple[int, int]
    across: Floats
    up: Floats
    losses: Floats  # [up][across], with every other weight held still
    path: Path
    gradients: Floats  # (2, 2): at the path's first and last point, on this surface

    @property
    def is_whole(self) -> bool:
        """Whether no other weight moved, so that the path lies on the surface and is not just its shadow."""
        return not np.delete(self.path.end.params - self.path.start, self.indices).any()


def index_of(network: Network, weight: Weight, field: str) -> int:
    if not network.has_weight(*weight):
        shapes = ", ".join(f"{units}×{columns}" for units, columns in network.shapes)
        raise Refusal(field, f"There is no such weight. Counting the bias, the layers are {shapes}, each from 0.")
    return network.position(*weight)


def path_of(plan: Plan, indices: tuple[int, int], epochs: int, deadline: float) -> Path:
    if indices[0] == indices[1]:
        raise Refusal("weights", "Choose two different weights.")
    # A network of steps cannot be trained, but its surface can still be drawn.
    if plan.obstacle and (epochs or plan.obstacle.field.startswith("data")):
        raise plan.obstacle
    start, pair = plan.starting_params(), list(indices)
    progress, points = Progress.at_start(start), [start[pair]]
    strides = replay(plan.task, progress, Goal("epoch", epochs), deadline, lambda step: 1 + step // _STEPS_SEEN_SINGLY)
    for _, _, progress in strides:
        if (progress.params[pair] != points[-1]).any():
            points.append(progress.params[pair])
    return Path(start, np.array(points), progress)


def window_around(points: Floats) -> Floats:
    """[[low, high], [low, high]]: a square that holds the points with room to spare."""
    low, high = points.min(axis=0), points.max(axis=0)
    reach = max(0.75 * float((high - low).max()), 0.5 * float(np.abs(points).max()), 1.0)
    return np.array([(low + high) / 2 - reach, (low + high) / 2 + reach]).T


def resolution_for(plan: Plan, work: float, finest: int = FINEST) -> int:
    """The most points along an axis that `work` multiplications pay for."""
    size = isqrt(int(work / (max(plan.task.examples.training_count, 20) * work_for_a_row(plan.network))))
    if size < COARSEST:
        raise Refusal("model.hidden", _TOO_LARGE)
    return min(size, finest)


def surface_of(plan: Plan, indices: tuple[int, int], path: Path, held: Floats, window: Floats, size: int) -> Surface:
    """Each point of the grid is a network, with the other weights of `held`, and they go through in stacks."""
    landscape, pair = Landscape(plan.task, Progress.at_start(path.start)), list(indices)
    across, up = (np.linspace(low, high, size) for low, high in window)
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)

    def networks_at(places: Floats) -> Floats:
        params = np.tile(held, (len(places), 1))
        params[:, pair] = places
        return params

    deadline = monotonic() + MAX_WORK_SECONDS
    losses, most = [], max(1, min(1024, _WEIGHTS_IN_A_STACK // plan.network.size))
    with np.errstate(all="ignore"):
        for start in range(0, len(grid), most):
            offload.restart_if_slow()
            if has_passed(deadline):
                raise Refusal("model.hidden", _TOO_LARGE)
            losses.append(landscape.loss(networks_at(grid[start : start + most])))
        ends = networks_at(path.points[[0, -1]])
        gradients = np.nan_to_num(landscape.slope(ends, landscape.gradient(ends))[:, pair]) + 0.0
    return Surface(
        plan, indices, across, up, np.fmin(np.concatenate(losses), 1e300).reshape(size, size), path, gradients
    )
