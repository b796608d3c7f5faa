"""Seeded point patterns. Classes mostly take turns down the rows, and coordinates are short enough to use by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.base import randomness
from app.data.dataset import Dataset
from app.engine.arrays import Floats


@dataclass(frozen=True)
class Draw:
    """What a generator is asked for. `noise` is the standard deviation added to each coordinate or target."""

    points: int
    noise: float
    seed: int
    margin: float
    sample: int = 0  # Each number gives other points from the same source.

    def labels(self, classes: int = 2) -> Floats:
        return np.arange(self.points) % float(classes)

    @property
    def signs(self) -> Floats:
        return 2 * self.labels() - 1

    def between(self, low: float, high: float, purpose: str) -> Floats:
        return low + (high - low) * randomness.uniform(self.seed, purpose, self.points, self.sample)

    def jitter(self, columns: int) -> Floats:
        draws = randomness.normal(self.seed, "noise", self.points * columns, self.sample)
        return self.noise * draws.reshape(-1, columns)

    def classified(self, x1: Floats, x2: Floats, classes: int = 2, decimals: int = 2) -> Dataset:
        x = np.round(np.stack([x1, x2], axis=1) + self.jitter(2), decimals) + 0.0
        return Dataset.of(x, self.labels(classes)[:, None], range(classes))

    def measured(self, columns: list[Floats], function: Callable[..., Floats]) -> Dataset:
        x = np.round(np.stack(columns, axis=1), 2) + 0.0
        return Dataset.of(x, np.round(function(*x.T)[:, None] + self.jitter(1), 2) + 0.0)


def blobs(draw: Draw) -> Dataset:
    return draw.classified(0.6 + 1.6 * draw.signs, 0.4 + 1.2 * draw.signs, decimals=1)


def overlap(draw: Draw) -> Dataset:
    """Two clumps a class, too close for any boundary to get them all right: something to overfit."""
    side = np.sign(draw.between(-1, 1, "side"))
    return draw.classified(1.1 * side + 0.4 * draw.signs, 0.6 * draw.signs)


def margin(draw: Draw) -> Dataset:
    """Without noise the widest margin is exactly `draw.margin`: the first two points face each other across it."""
    along, away = np.round(draw.between(-3, 3, "along"), 1), np.round(draw.between(0, 1.4, "away") ** 2, 1)
    along[:2], away[:2] = 0, 0
    height = 0.5 + draw.signs * (draw.margin + away)
    return draw.classified(0.6 * height + 0.8 * along, 0.8 * height - 0.6 * along, decimals=2 if draw.noise else 6)


def side_of_a_random_line(x1: Floats, x2: Floats, seed: int) -> Floats:
    """Positive to the left of the line through two points of the square, which the seed chooses."""
    a1, a2, b1, b2 = 2 * randomness.uniform(seed, "line", 4) - 1
    return np.asarray((b1 - a1) * (x2 - a2) - (b2 - a2) * (x1 - a1))


def random_line(draw: Draw) -> Dataset:
    """The line decides the classes, so they may be of any size, or one may be missing."""
    x = np.round(np.stack([draw.between(-1, 1, "x1"), draw.between(-1, 1, "x2")], axis=1), 3)
    labels = side_of_a_random_line(x[:, 0], x[:, 1], draw.seed) > 0
    return Dataset.of(np.round(x + draw.jitter(2), 3) + 0.0, labels[:, None].astype(float), (0, 1))


def outlier(draw: Draw) -> Dataset:
    """Separable, but one point lies so far out on its own side that least squares bends towards it."""
    x1, x2 = 0.9 * draw.signs, draw.between(-2, 2, "height")
    x1[1], x2[1] = 12, 8
    return draw.classified(x1, x2, decimals=1)


def circle(draw: Draw) -> Dataset:
    radius = np.where(draw.signs > 0, 1.3 * np.sqrt(draw.between(0, 1, "radius")), draw.between(2, 2.9, "radius"))
    angle = draw.between(0, 2 * np.pi, "angle")
    return draw.classified(radius * np.cos(angle), radius * np.sin(angle))


def quadrants(draw: Draw) -> Dataset:
    side = np.where(np.arange(draw.points) // 2 % 2, -1, 1)
    return draw.classified(side * draw.between(0.25, 2.8, "x1"), -side * draw.signs * draw.between(0.25, 2.8, "x2"))


def moons(draw: Draw) -> Dataset:
    angle = draw.between(0, np.pi, "angle")
    return draw.classified(draw.signs * (0.9 - 1.8 * np.cos(angle)), draw.signs * (0.45 - 1.8 * np.sin(angle)))


def spiral(draw: Draw) -> Dataset:
    way_out = np.sqrt((np.arange(draw.points) // 2 + draw.between(0, 1, "along")) / ((draw.points + 1) // 2))
    radius, angle = draw.signs * (0.2 + 2.8 * way_out), 3.2 * np.pi * way_out
    return draw.classified(radius * np.sin(angle), radius * np.cos(angle))


def clusters(draw: Draw) -> Dataset:
    angle = 2 * np.pi * draw.labels(3) / 3
    return draw.classified(2 * np.sin(angle), 2 * np.cos(angle), classes=3)


def line(draw: Draw) -> Dataset:
    return draw.measured([draw.between(-3, 3, "x1")], lambda x: 0.5 * x + 1)


def wave(draw: Draw) -> Dataset:
    return draw.measured([draw.between(-3, 3, "x1")], lambda x: np.sin(1.5 * x))


def hills(draw: Draw) -> Dataset:
    return draw.measured(
        [draw.between(-3, 3, "x1"), draw.between(-3, 3, "x2")], lambda a, b: np.sin(a) * np.cos(b / 1.5)
    )


# For the patterns whose classes follow a rule: a function of x₁, x₂ and the seed that is above 0 for class 1.
RULES: dict[str, Callable[[Floats, Floats, int], Floats]] = {
    "margin": lambda x1, x2, _: 0.6 * x1 + 0.8 * x2 - 0.5,
    "random_line": side_of_a_random_line,
    "outlier": lambda x1, x2, _: x1,
    "circle": lambda x1, x2, _: 1.65 - np.hypot(x1, x2),
    "quadrants": lambda x1, x2, _: -x1 * x2,
}
