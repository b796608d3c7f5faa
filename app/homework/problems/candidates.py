"""Random numbers for a problem, drawn a thousand at a time so that the fair ones can be picked out."""

from itertools import product
from typing import NamedTuple

import numpy as np

from app.base import randomness
from app.engine.arrays import Flags, Floats
from app.engine.network import with_ones

CANDIDATES = 1024


class Candidates(NamedTuple):
    x: Floats  # (candidates, points, inputs)
    is_positive: Flags  # (candidates, points)
    params: Floats  # (candidates, weights)


class Dice(NamedTuple):
    seed: int
    purpose: str
    turn: int

    def whole(self, name: str, most: int, *shape: int) -> Floats:
        """From −most to most, and never 0."""
        size = CANDIDATES * int(np.prod(shape))
        draws = (2 * randomness.uniform(self.seed, f"{self.purpose}/{name}", size, self.turn) - 1) * most
        return np.asarray(np.sign(draws) * np.ceil(abs(draws))).reshape(CANDIDATES, *shape)


def separable(dice: Dice, x: Floats, params: Floats) -> Candidates:
    """A hidden line labels the points."""
    z = x @ dice.whole("line", 4, x.shape[-1], 1) + dice.whole("offset", 3, 1, 1) - 0.5
    return Candidates(x, z[..., 0] > 0, params)


def gates(params: Floats) -> Candidates:
    """The truth tables that these units make."""
    corners = np.array(list(product((0.0, 1.0), repeat=params.shape[-1] - 1)))
    return Candidates(np.tile(corners, (CANDIDATES, 1, 1)), params @ with_ones(corners).T > 0, params)


def any_of_each(flags: Flags) -> Flags:
    """For each candidate."""
    return np.asarray(flags.reshape(len(flags), -1).any(axis=1))
