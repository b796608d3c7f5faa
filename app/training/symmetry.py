"""Hidden units that start alike get the same gradient, and so stay alike for ever.

A matrix product may round one row differently from the next, and descent would grow that crumb until the units came
apart, which no hand calculation does. So such units are given the first one's weights after every step.
"""

import numpy as np

from app.engine.arrays import Floats, Indices
from app.engine.network import Network


def first_unit_places(network: Network, params: Floats) -> Indices | None:
    """If each hidden layer's units are all alike, then for each weight the place of its match in the first unit."""
    if max(network.hidden, default=1) == 1:
        return None
    places = np.arange(float(network.size))
    layers = network.layers(places)
    for into, out_of, units in zip(layers, layers[1:], network.hidden, strict=False):
        into[...] = into[:1].copy()
        out_of[:, :units] = out_of[:, :1].copy()
    matches = places.astype(np.intp)
    return matches if (params == params[..., matches]).all() else None
