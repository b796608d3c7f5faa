"""How a gradient g becomes a change of weights. Each optimizer may use the gradient's array as scratch space."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from app.engine.arrays import Floats
from app.training.task import Recipe

Update = Callable[[], None]

ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8
# What still makes sense after the points or the rate have changed.
LASTING_MEMORY = ("velocity", "mean", "square", "turns")


def plain_descent(params: Floats, gradient: Floats, recipe: Recipe) -> Update:
    """w ← w − η·g"""
    rate, multiply, subtract = np.array(recipe.learning_rate), np.multiply, np.subtract

    def update() -> None:
        subtract(params, multiply(gradient, rate, gradient), params)

    return update


def momentum(params: Floats, gradient: Floats, recipe: Recipe, memory: dict[str, Floats]) -> Update:
    """v ← μ·v − η·g, then w ← w + v"""
    rate, keep = np.array(recipe.learning_rate), np.array(recipe.momentum)
    velocity = memory.setdefault("velocity", np.zeros_like(params))

    def update() -> None:
        np.multiply(velocity, keep, velocity)
        np.subtract(velocity, np.multiply(gradient, rate, gradient), velocity)
        np.add(params, velocity, params)

    return update


def adam(params: Floats, gradient: Floats, recipe: Recipe, memory: dict[str, Floats]) -> Update:
    """w ← w − η·m / (√v + ε), where m and v are running means of g and g², corrected for having started at zero."""
    mean = memory.setdefault("mean", np.zeros_like(params))
    square = memory.setdefault("square", np.zeros_like(params))
    turns = memory.setdefault("turns", np.zeros(1))
    mean_decay, square_decay, epsilon = map(np.array, (ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON))

    def blend(running: Floats, decay: Floats) -> None:
        """running ← g + decay·(running − g)"""
        running -= gradient
        running *= decay
        running += gradient

    def update() -> None:
        turns[0] = turn = turns.item() + 1
        blend(mean, mean_decay)
        np.square(gradient, gradient)
        blend(square, square_decay)
        rate = recipe.learning_rate * sqrt(1 - ADAM_SQUARE_DECAY**turn) / (1 - ADAM_MEAN_DECAY**turn)
        np.divide(mean, np.add(np.sqrt(square, gradient), epsilon, gradient), gradient)
        np.subtract(params, np.multiply(gradient, rate, gradient), params)

    return update


def make_update(params: Floats, gradient: Floats, recipe: Recipe, memory: dict[str, Floats]) -> Update:
    if recipe.optimizer == "adam":
        return adam(params, gradient, recipe, memory)
    if recipe.momentum:
        return momentum(params, gradient, recipe, memory)
    return plain_descent(params, gradient, recipe)
