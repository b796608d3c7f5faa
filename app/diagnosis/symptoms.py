"""What can be seen of a run without training anything: whether it is in trouble, and the measurements that say why."""

from functools import cached_property
from typing import Literal

import numpy as np

from app.diagnosis.fit import Fit, Standard, fit_of
from app.diagnosis.layers import LayerState, layer_states
from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.runs.time_budget import hindrance
from app.training.history import column

Trouble = Literal["diverging", "underfitting", "overfitting"]

_RECENT_EPOCHS = 40


class Symptoms:
    def __init__(self, moment: Moment) -> None:
        self.moment, self.plan, self.progress = moment, moment.plan, moment.progress
        self.network, self.recipe = moment.plan.network, moment.plan.recipe
        self.standard = Standard(moment.plan)

    @cached_property
    def trouble(self) -> Trouble | None:
        """Underfitting may only mean that the run is young. It takes training to tell."""
        if self.progress.status == "diverged":
            return "diverging"
        if not self.age or self.progress.status == "converged" or hindrance(self.plan):
            return None
        if self.recipe.rule == "perceptron":
            return "underfitting" if self.fit.error else None
        if self.recipe.stop_loss is not None and self.fit.loss <= self.recipe.stop_loss:
            return None
        if self.fit.loss > 10 * max(self.losses[0], self.standard.constant_loss):
            return "diverging"
        if self.has_turned_up or (self._fits_well and self._has_a_wide_gap):
            return "overfitting"
        return None if self._fits_well else "underfitting"

    @cached_property
    def fit(self) -> Fit:
        return fit_of(self.plan, self.progress.params)

    @property
    def _fits_well(self) -> bool:
        return self.standard.is_met_by(self.fit) and self.fit.loss < self.standard.constant_loss

    # The curves, since the last edit.

    @property
    def age(self) -> int:
        """In whole epochs."""
        return max(0, self.progress.epoch - self.moment.origin.first_whole_epoch)

    @property
    def was_edited(self) -> bool:
        return self.moment.origin.step > 0

    def _curve(self, name: str) -> Floats:
        history = self.moment.history
        first = column(history, "epoch").searchsorted(self.moment.origin.first_whole_epoch)
        return column(history, name)[min(int(first), len(history) - 1) :]

    @cached_property
    def epochs(self) -> Floats:
        return self._curve("epoch")

    @cached_property
    def losses(self) -> Floats:
        return self._curve("train_loss")

    @cached_property
    def validation_losses(self) -> Floats:
        return self._curve("validation_loss")

    @property
    def halfway(self) -> int:
        """The place in the curves of the epoch half-way through them."""
        return int(self.epochs.searchsorted((self.epochs[0] + self.epochs[-1]) / 2, side="right")) - 1

    @cached_property
    def levelled_off(self) -> int:
        """The first epoch whose loss was within 10% of the present one."""
        return int(self.epochs[np.argmax(self.losses <= 1.1 * self.fit.loss)])

    @property
    def recent_losses(self) -> Floats:
        return self.losses[self.halfway :][-_RECENT_EPOCHS:]

    @property
    def swing(self) -> float:
        """How much the loss has lately risen in a typical epoch that it rose in, as a share of itself."""
        changes = np.diff(self.recent_losses)
        rises = changes[changes > 0]
        return float(np.median(rises) / np.median(self.recent_losses)) if 4 * len(rises) > len(changes) else 0.0

    @property
    def has_turned_up(self) -> bool:
        """Whether the validation loss has risen well above its lowest, and stayed there, as the training loss fell."""
        if not self.plan.task.examples.validation_count:
            return False
        lowest = int(self.validation_losses.argmin())
        best, constant = self.validation_losses[lowest], self.standard.constant_loss
        lately = min(self.fit.validation_loss, float(np.median(self.validation_losses[self.halfway :][-9:])))
        has_risen = lately > max(1.4 * best, best + 0.2 * constant, 2 * self.fit.loss)
        return bool(has_risen and self.fit.loss < min(0.8 * self.losses[lowest], 0.7 * constant))

    @property
    def _has_a_wide_gap(self) -> bool:
        return self.fit.validation_loss > max(5 * self.fit.loss, 0.5 * self.standard.constant_loss)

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
