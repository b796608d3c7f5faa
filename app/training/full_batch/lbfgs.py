"""L-BFGS: Newton's step without the matrix. The last few moves s, and the changes y that they made to the gradient,
stand in for the curvature, since H·s ≈ y.
"""

import numpy as np

from app.engine.arrays import Floats
from app.training.full_batch.iteration import Iterate, Landscape
from app.training.progress import Progress
from app.training.task import Task

_MOST_PAIRS, _FEWEST_PAIRS = 10, 3
_CELLS_OF_MEMORY = 250_000
_TRIES = 20
# Extra curvature that fades with the gradient. Without it an early leap can saturate hidden units for good.
_DAMPING = 0.3
# Wolfe's conditions: a step must gain this share of what the slope promised, and leave less of the slope than this.
_ENOUGH_GAIN, _STILL_STEEP = 1e-4, 0.9


def direction(slope: Floats, moves: Floats, changes: Floats) -> Floats:
    """−H⁻¹·g by the two-loop recursion. Pairs come newest first, and unused ones are all 0."""
    pairs = [(s, y, s @ y) for s, y in zip(moves, changes, strict=True) if s @ y > 0]
    if not pairs:
        return np.negative(slope) / float(np.linalg.norm(slope))
    q, shares = -slope, []
    for s, y, curvature in pairs:
        shares.append(s @ q / curvature)
        q = q - shares[-1] * y
    _, y, curvature = pairs[0]
    q = q * (curvature / (y @ y))
    for (s, y, curvature), share in zip(reversed(pairs), reversed(shares), strict=True):
        q = q + (share - y @ q / curvature) * s
    return np.asarray(q)


def lbfgs(task: Task, progress: Progress) -> Iterate:
    landscape, params, memory = Landscape(task, progress), progress.params, progress.memory
    reach = landscape.reach
    pairs = max(_FEWEST_PAIRS, min(_MOST_PAIRS, _CELLS_OF_MEMORY // params.size))
    moves = memory.setdefault("moves", np.zeros((pairs, params.size)))
    changes = memory.setdefault("changes", np.zeros((pairs, params.size)))
    gradient = memory.setdefault("gradient", np.zeros_like(params))
    height = memory.setdefault("height", np.zeros(1))

    def search_line(step: Floats, slope: Floats) -> tuple[Floats, Floats, Floats] | None:
        """Shorten a step that gains too little, and lengthen one that ends as steep as it began."""
        length, too_short, too_long, found = 1.0, 0.0, np.inf, None
        for _ in range(_TRIES):
            tried = landscape.moved(params, length * step, slope)
            lower = landscape.height(tried)
            if lower < height + _ENOUGH_GAIN * min(0.0, float(slope @ (tried - params))):
                found = tried, lower, landscape.gradient(tried, with_its_height=True)
                if task.recipe.l1 or found[2] @ step >= _STILL_STEEP * (slope @ step):
                    break
                too_short = length
            else:
                too_long = length
            length = min(4 * length, too_short + (too_long - too_short) / (2 if too_short else 4))
        return found

    def improve() -> bool:
        slope = landscape.slope(params, gradient)
        free = (params != 0) | (slope != 0) | (landscape.l1 == 0)
        if not slope.any():
            return False
        found = search_line(reach * direction(slope * reach, moves * free / reach, changes * free * reach), slope)
        if found is None:
            # The remembered curvature may be what misled it, so plain descent gets a turn before giving up.
            had_memory = bool(moves.any())
            moves[...] = changes[...] = 0
            return had_memory
        moves[1:], changes[1:] = moves[:-1], changes[:-1]
        moves[0], changes[0] = found[0] - params, found[2] - gradient
        if task.network.hidden:
            changes[0] += _DAMPING * np.linalg.norm(slope * reach) * moves[0] / reach**2
        params[...], height[...], gradient[...] = found
        return not landscape.is_certain(height.item())

    def iterate() -> None:
        if not memory["age"]:
            height[...], gradient[...] = landscape.height(params), landscape.gradient(params, with_its_height=True)
        memory["settled"][...] = not improve()

    return iterate
