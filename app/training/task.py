"""What training is given: the examples, the network, and how to learn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from app.base import randomness
from app.engine.arrays import Floats, Indices
from app.engine.losses import Penalty
from app.engine.network import Network, dropout_mask

Rule = Literal["perceptron", "delta", "logistic", "backprop"]
Order = Literal["given", "shuffled", "first_mistake", "random_mistake"]
Keep = Literal["last", "average", "best"]
Reduction = Literal["mean", "sum"]
Optimizer = Literal["sgd", "adam", "newton", "lbfgs", "hill_climbing", "annealing", "genetic"]


@dataclass(frozen=True, eq=False)
class Examples:
    """One row an example, the training rows first. Leading axes give each network of a stack its own data."""

    inputs: Floats  # (..., rows, inputs + 1), ending in a column of ones
    targets: Floats  # (..., rows, outputs)
    training_count: int
    are_classes: bool

    @property
    def training_inputs(self) -> Floats:
        return self.inputs[..., : self.training_count, :]

    @property
    def training_targets(self) -> Floats:
        return self.targets[..., : self.training_count, :]

    @property
    def validation_count(self) -> int:
        return int(self.inputs.shape[-2]) - self.training_count


@dataclass(frozen=True)
class Recipe:
    """The training settings, with every default decided."""

    rule: Rule = "perceptron"
    learning_rate: float = 1.0
    batch_size: int | None = 1  # None is the full batch.
    order: Order = "given"
    reduction: Reduction = "mean"
    optimizer: Optimizer = "sgd"
    momentum: float = 0.0
    l1: float = 0.0
    l2: float = 0.0
    dropout: float = 0.0
    frozen_bias: bool = False
    patience: int | None = None
    stop_epoch: int | None = None
    stop_loss: float | None = None
    keep: Keep = "last"

    @property
    def follows_batches(self) -> bool:
        """Whether the rate, the batch size and the order mean anything. The others take all rows, at their own pace."""
        return self.optimizer in ("sgd", "adam")

    @property
    def is_plain_descent(self) -> bool:
        """Whether a weight's change is just −η times the loss's gradient."""
        return self.optimizer == "sgd" and not (self.momentum or self.l1 or self.l2)

    @property
    def watches_loss(self) -> bool:
        """Whether every epoch has to be scored, to know when to stop."""
        return self.patience is not None or self.stop_loss is not None

    @property
    def is_search(self) -> bool:
        """Whether it learns without a gradient."""
        return self.optimizer in ("hill_climbing", "annealing", "genetic")


@dataclass(frozen=True, eq=False)
class Task:
    examples: Examples
    network: Network
    recipe: Recipe
    seed: randomness.Seeds = 0  # One seed for each network of a stack, or one for them all.

    @property
    def batch_size(self) -> int:
        rows = self.examples.training_count
        return max(1, min(self.recipe.batch_size or rows, rows))

    @property
    def shuffles(self) -> bool:
        return self.recipe.order == "shuffled" and self.batch_size < self.examples.training_count

    def share(self, examples: int) -> float:
        """How much each of a batch's examples counts."""
        return 1 / examples if self.recipe.reduction == "mean" else 1.0

    @cached_property
    def movable(self) -> Floats:
        """1 for each of the `params` that learns, and 0 for a frozen bias."""
        return self.network.is_weight if self.recipe.frozen_bias else np.ones(self.network.size)

    @cached_property
    def penalty(self) -> Penalty:
        return Penalty(self.recipe.l1 * self.network.is_weight, self.recipe.l2 * self.network.is_weight)

    def masks(self, step: int, examples: range) -> list[Floats]:
        """Each hidden layer's dropout mask, for those examples of that step's batch."""
        if not self.recipe.dropout:
            return []
        units = sum(self.network.hidden)
        draws = randomness.uniform(self.seed, "dropout", len(examples) * units, step, first=examples.start * units)
        mask = dropout_mask(draws.reshape(*draws.shape[:-1], len(examples), units).mT, self.recipe.dropout)
        return np.split(mask, np.cumsum(self.network.hidden[:-1], dtype=int), axis=-2)

    def order(self, epoch: int | range) -> Indices:
        """The training rows as that epoch visits them. If they are shuffled, several epochs have a row each."""
        rows = self.examples.training_count
        return randomness.permutation(self.seed, "order", rows, epoch) if self.shuffles else np.arange(rows)
