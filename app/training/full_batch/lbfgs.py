"""L-BFGS: Newton's step without the matrix. The last few moves s, and the changes y that they made to the gradient,
stand in for the curvature, since H·s ≈ y.
"""

import numpy as np

from app.engine.arrays import Floats
from app.training.full_batch.landscape import FullBatch
from app.training.memory import LbfgsMemory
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


class Lbfgs(FullBatch[LbfgsMemory]):
    def __init__(self, task: Task, progress: Progress) -> None:
        size = task.network.size
        no_pairs = np.zeros((max(_FEWEST_PAIRS, min(_MOST_PAIRS, _CELLS_OF_MEMORY // size)), size))
        super().__init__(task, progress, LbfgsMemory(moves=no_pairs, changes=no_pairs, gradient=np.zeros(size)))

    def iterate(self) -> bool:
        landscape, reach, params, memory = self.landscape, self.landscape.reach, self.params, self.memory
        if not memory.age:
            memory.loss, memory.gradient = float(landscape.loss(params)), landscape.gradient(params, with_its_loss=True)
        slope = landscape.slope(params, memory.gradient)
        free = (params != 0) | (slope != 0) | (landscape.l1 == 0)
        if not slope.any():
            return False
        step = reach * direction(slope * reach, memory.moves * free / reach, memory.changes * free * reach)
        found = self._search_line(step, slope)
        if found is None:
            # The remembered curvature may be what misled it, so plain descent gets a turn before giving up.
            had_memory = bool(memory.moves.any())
            memory.moves = memory.changes = np.zeros_like(memory.moves)
            return had_memory
        move, change = found[0] - params, found[2] - memory.gradient
        if self.task.network.hidden:
            change += _DAMPING * np.linalg.norm(slope * reach) * move / reach**2
        memory.moves, memory.changes = np.vstack([move, memory.moves[:-1]]), np.vstack([change, memory.changes[:-1]])
        params[...], memory.loss, memory.gradient = found
        return not landscape.is_certain(memory.loss)

    def _search_line(self, step: Floats, slope: Floats) -> tuple[Floats, float, Floats] | None:
        """Shorten a step that gains too little, and lengthen one that ends as steep as it began."""
        landscape, params = self.landscape, self.params
        length, too_short, too_long, found = 1.0, 0.0, np.inf, None
        for _ in range(_TRIES):
            tried = landscape.moved(params, length * step, slope)
            loss = float(landscape.loss(tried))
            if loss < self.memory.loss + _ENOUGH_GAIN * min(0.0, float(slope @ (tried - params))):
                found = tried, loss, landscape.gradient(tried, with_its_loss=True)
                if self.task.recipe.l1 or found[2] @ step >= _STILL_STEEP * (slope @ step):
                    break
                too_short = length
            else:
                too_long = length
            length = min(4 * length, too_short + (too_long - too_short) / (2 if too_short else 4))
        return found
