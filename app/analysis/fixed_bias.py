"""Whether two classes can be separated by choosing the weights alone, with the bias held where it is."""

import numpy as np
from scipy.optimize import linprog

from app.engine.activations import Tie
from app.engine.arrays import Flags, Floats

_TOUCHING = 1e-9


def is_separable_with(bias: float, x: Floats, positive: Flags, tie: Tie, seconds: float) -> bool:
    """Only the bias's sign matters, since the weights can be scaled to suit it. Raises TimeoutError.

    A linear programme maximises t such that ±(w·x + b) ≥ t, or ≥ 0 for a point that a tie would get right.
    """
    sizes = np.abs(x).max(axis=0)
    sign = np.sign(bias)
    rows = np.column_stack([x / np.where(sizes > 0, sizes, 1), np.full(len(x), sign)])
    must_clear = {"fires": ~positive, "silent": positive, "mistake": np.ones_like(positive)}[tie]
    constraints = np.column_stack([rows * np.where(positive, -1, 1)[:, None], must_clear])
    # The bias may be scaled, but not down to nothing.
    keeps_its_sign = np.append(np.zeros(x.shape[1]), [-1, 1])
    result = linprog(
        c=[0.0] * rows.shape[1] + [-1.0],
        A_ub=np.vstack([constraints, keeps_its_sign]),
        b_ub=np.zeros(len(x) + 1),
        bounds=[(-1, 1)] * (rows.shape[1] + 1),
        options={"time_limit": seconds, "primal_feasibility_tolerance": 1e-10},
    )
    if result.x is None or not result.success:
        raise TimeoutError
    return bool(result.x[-1] > _TOUCHING)
