"""Whether two classes can be separated by choosing the weights alone, with the bias held where it is."""

from time import monotonic

import numpy as np

from app.analysis.least_distance import LeastDistance, lowest
from app.engine.activations import Tie
from app.engine.arrays import Flags, Floats

_TOUCHING = 1e-9
_ON_THE_LINE = 1e-12
_WORKING_ROWS = 60


def is_separable_with(bias: float, x: Floats, positive: Flags, tie: Tie, seconds: float) -> bool:
    """Only the bias's sign matters, since the weights can be scaled to suit it. Raises TimeoutError.

    The demands are ±(w·x + b) ≥ 1, or ≥ 0 for a point that a tie would get right.
    """
    sizes = np.abs(x).max(axis=0)
    rows = np.column_stack([x / np.where(sizes > 0, sizes, 1), np.full(len(x), np.sign(bias))])
    must_clear = {"fires": ~positive, "silent": positive, "mistake": np.ones_like(positive)}[tie]
    # The bias may be scaled, but not down to nothing.
    keeps_its_sign = np.append(np.zeros(x.shape[1]), [1, 1])
    demands = np.vstack([np.column_stack([rows * np.where(positive, 1, -1)[:, None], must_clear]), keeps_its_sign])
    fit = LeastDistance(rows.shape[1], monotonic() + seconds, _ON_THE_LINE)
    batch = max(_WORKING_ROWS, 2 * rows.shape[1])
    while fit.meet(demands[lowest(fit.margins(demands), batch)]):
        pass
    return bool(np.linalg.norm(fit.direction) > _TOUCHING)
