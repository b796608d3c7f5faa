"""Whether inputs had better be scaled."""

import numpy as np

from app.engine.arrays import Floats


def suggests_scaling(x: Floats) -> bool:
    """Whether the columns' spreads differ tenfold, or the largest column is far from unit size."""
    spreads, sizes = x.std(axis=0)[np.ptp(x, axis=0) > 0], np.abs(x).mean(axis=0)
    return bool(spreads.size and (spreads.max() > 10 * spreads.min() or not 0.01 <= sizes.max() <= 10))
