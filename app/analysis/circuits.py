"""Logic from threshold units: which gates one unit can be, and a network for any truth table."""

from functools import cache
from itertools import product

import numpy as np

from app.analysis.separability import Separator, separate
from app.engine.arrays import Flags, Floats
from app.engine.network import Network

MOST_ROWS = 16
CORNERS = np.array(list(product([0.0, 1.0], repeat=2)))


def is_truth_table(x: Floats) -> bool:
    return 0 < len(x) <= MOST_ROWS and bool(np.isin(x, (0, 1)).all())


def compile_table(x: Floats, true: Flags) -> tuple[Network, Floats]:
    """A hidden unit for each true row, which fires on that row alone, and an output that is their OR.

    The unit has weight +1 where its row has a 1 and −1 where it has a 0. Its row then sums to its count of ones, and
    every other row to at least 1 less, so the threshold goes half way between.
    """
    rows = x[true]
    network = Network(x.shape[1], hidden=(max(len(rows), 1),), activations=("step", "step"))
    params = np.zeros(network.size)
    detectors, output = network.layers(params)
    if len(rows):
        detectors[:, :-1], detectors[:, -1] = 2 * rows - 1, 0.5 - rows.sum(axis=1)
        output[:, :-1] = 1
    output[:, -1] = -0.5
    return network, params


@cache
def two_input_gates() -> dict[str, Separator | None]:
    """Each gate, named by its outputs for 00, 01, 10 and 11, with a line that makes it if there is one."""
    return {"".join(bits): _line_for(np.array(bits) == "1") for bits in product("01", repeat=4)}


def _line_for(true: Flags) -> Separator | None:
    if true.all() or not true.any():
        return Separator(np.array([1.0, 0.0]), 0.3 if true.all() else -1.3, 0.3)
    finding = separate(CORNERS, true, float("inf"))
    return finding if isinstance(finding, Separator) else None
