"""What Newton's method and L-BFGS need of a network, from the plain engine."""

from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from app.engine.arrays import Floats
from app.engine.backprop import backward as engine_backward
from app.engine.backprop import gradient
from app.engine.network import Network
from app.engine.network import forward as engine_forward


class Model:
    """One set of weights, or a stack of them."""

    def __init__(self, network: Network, params: Floats) -> None:
        self.network, self.params, self.gradient = network, params, np.zeros_like(params)

    def forward_in_parts(self, x: Floats) -> Iterator[tuple[slice, SimpleNamespace]]:
        last = engine_forward(self.network, self.params, x)[-1]
        yield slice(None), SimpleNamespace(z=last.z, outputs=last.a)

    def differentiate(self, x: Floats, y: Floats) -> None:
        for one in np.ndindex(self.params.shape[:-1]):
            values = engine_forward(self.network, self.params[one], x)
            self.gradient[one] = gradient(values, engine_backward(self.network, self.params[one], values, y))
