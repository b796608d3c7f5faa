"""What can be seen of a run without training anything: its assessment, and the measurements that say why."""

from functools import cached_property
from typing import Literal

import numpy as np

from app.engine.arrays import Floats
from app.runs.assessment.fit import Fit
from app.runs.assessment.learning import Learning
from app.runs.layer_states import LayerState, layer_states
from app.runs.moment import Moment
from app.runs.time_budget import hindrance

Trouble = Literal["diverging", "underfitting", "overfitting"]


class Symptoms:
    def __init__(self, moment: Moment) -> None:
        self.moment, self.plan, self.progress = moment, moment.plan, moment.progress
        self.network, self.recipe = moment.plan.network, moment.plan.recipe
        self.learning = Learning(moment)
        self.standard, self.curves = self.learning.standard, self.learning.curves

    @cached_property
    def trouble(self) -> Trouble | None:
        """The finding that is worth a search for its cause. Underfitting may only mean that the run is young."""
        learning, recipe = self.learning, self.recipe
        if learning.diverging:
            return "diverging"
        if self.is_finished:
            return None
        if learning.overfitting:
            return None if learning.overfitting.is_mild or recipe.rule == "perceptron" else "overfitting"
        return "underfitting" if learning.underfitting or learning.no_pattern else None

    @property
    def is_finished(self) -> bool:
        """It has reached its goal, or cannot be trained."""
        has_reached_its_goal = self.recipe.stop_loss is not None and self.fit.loss <= self.recipe.stop_loss
        return self.progress.status == "converged" or has_reached_its_goal or bool(hindrance(self.plan))

    @property
    def fit(self) -> Fit:
        return self.learning.fit

    @property
    def was_edited(self) -> bool:
        return self.moment.origin.step > 0

    @cached_property
    def levelled_off(self) -> int:
        """The first epoch whose loss was within 10% of the present one."""
        return int(self.curves.epochs[np.argmax(self.curves.training <= 1.1 * self.fit.loss)])

    @property
    def has_turned_up(self) -> bool:
        return bool(self.learning.overfitting and self.learning.overfitting.turn)

    # The network, now and at its start.

    @cached_property
    def layers(self) -> list[LayerState]:
        return layer_states(self.plan.task, self.progress.params)

    @cached_property
    def start(self) -> Floats:
        return self.plan.starting_params()

    @cached_property
    def starting_layers(self) -> list[LayerState]:
        return layer_states(self.plan.task, self.start)

    @property
    def start_size(self) -> float:
        """The starting weights' size as a multiple of Xavier's, in a typical layer."""
        ratios = [
            np.sqrt(np.square(W[:, :-1]).mean() * (len(W) + W.shape[1] - 1) / 2)
            for W in self.network.layers(self.start)
        ]
        return float(np.median(ratios))

    @property
    def has_hardly_moved(self) -> bool:
        """Whether the weights are still much as they started."""
        return bool(np.linalg.norm(self.progress.params - self.start) < 0.25 * np.linalg.norm(self.start))
