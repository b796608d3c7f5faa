"""A run's loss curves since its last edit. What came before was another training."""

from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.training.history import column

_RECENT_EPOCHS, _LATEST_EPOCHS = 40, 9


class LossCurves:
    def __init__(self, moment: Moment) -> None:
        history, first_epoch = moment.history, moment.origin.first_whole_epoch
        rows = history[min(int(column(history, "epoch").searchsorted(first_epoch)), len(history) - 1) :]
        self.epochs, self.training = column(rows, "epoch"), column(rows, "train_loss")
        self.validation = column(rows, "validation_loss")
        self.age = max(0, moment.progress.epoch - first_epoch)  # In whole epochs.

    @cached_property
    def halfway(self) -> int:
        """The place in the curves of the epoch half-way through them."""
        return int(self.epochs.searchsorted((self.epochs[0] + self.epochs[-1]) / 2, side="right")) - 1

    @property
    def recent(self) -> Floats:
        """The end of the training curve."""
        return self.training[self.halfway :][-_RECENT_EPOCHS:]

    def lately(self, curve: Floats) -> float:
        """Where a curve ends, whatever a single epoch did."""
        return float(np.median(curve[self.halfway :][-_LATEST_EPOCHS:]))

    @cached_property
    def swing(self) -> float:
        """How much the loss has lately risen in a typical epoch that it rose in, as a share of itself."""
        changes, usual = np.diff(self.recent), np.median(self.recent)
        rises = changes[changes > 0]
        return float(np.median(rises) / usual) if usual and 4 * len(rises) > len(changes) else 0.0
