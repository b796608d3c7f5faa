"""How a gradient g becomes new weights w. Those with a memory return its new value too."""

from math import sqrt

import numpy as np

from app.engine.arrays import Floats

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


def descend(w: Floats, g: Floats, eta: float) -> Floats:
    """Step against the gradient."""
    return w - eta * g


def momentum(w: Floats, g: Floats, eta: float, mu: float, v: Floats) -> tuple[Floats, Floats]:
    """Keep a share μ of the last step's velocity v."""
    v = mu * v - eta * g
    return w + v, v


def adam(w: Floats, g: Floats, eta: float, m: Floats, v: Floats, t: int) -> tuple[Floats, Floats, Floats]:
    """Give each weight a step of its own size. m and v are running means of g and g², and t counts steps from 1."""
    m = g + BETA_1 * (m - g)
    v = g**2 + BETA_2 * (v - g**2)
    # Both means started at 0, so at first they are too small by known factors.
    corrected_eta = eta * sqrt(1 - BETA_2**t) / (1 - BETA_1**t)
    return w - corrected_eta * (m / (np.sqrt(v) + EPSILON)), m, v
