"""What descent minimises on a batch: the mean or summed loss, plus l1·Σ|w| + ½·l2·Σw². Biases are free."""

from functools import partial

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.training.fast.backprop import Calls, Model, run
from app.training.task import Recipe


class Objective:
    def __init__(self, model: Model, recipe: Recipe) -> None:
        self.model = model
        self._recipe = recipe
        self._l1 = recipe.l1 * model.network.is_weight
        self._l2 = recipe.l2 * model.network.is_weight
        self._free = model.network.is_weight if recipe.frozen_bias else np.ones(model.network.size)

    def share(self, width: int) -> float:
        """How much each of a batch's examples counts."""
        return 1 / width if self._recipe.reduction == "mean" else 1.0

    def value(self, x: Floats, y: Floats) -> Floats:
        """One number for each network of the stack."""
        network, params = self.model.network, self.model.params
        losses = example_losses(network.loss, network.output, *self.model.forward(x), y)
        penalty = np.abs(params) @ self._l1 + 0.5 * np.square(params) @ self._l2
        total: Floats = losses.sum(axis=-1) * self.share(x.shape[-1]) + penalty
        return total

    def gradient(self, x: Floats, y: Floats) -> Floats:
        """The model's own gradient array, filled in. A frozen bias gets 0."""
        run(self.gradient_calls(x, y))
        return self.model.gradient

    def gradient_calls(self, x: Floats, y: Floats) -> Calls:
        gradient, shares = self.model.gradient, self.share(x.shape[-1]) * self._free
        calls: Calls = [*self.model.gradient_calls(x, y), partial(np.multiply, gradient, shares, gradient)]
        return [*calls, self._add_penalties] if self._recipe.l1 or self._recipe.l2 else calls

    def _add_penalties(self) -> None:
        model = self.model
        if self._recipe.l1:
            model.gradient += self._l1 * np.sign(model.params)
        if self._recipe.l2:
            model.gradient += self._l2 * model.params
