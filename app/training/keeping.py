"""The weights that a perceptron keeps beside its working ones: their average, or the best so far (the pocket)."""

import numpy as np

from app.engine.activations import NEGLIGIBLE
from app.engine.arrays import Floats
from app.training.memory import PerceptronMemory
from app.training.progress import Progress
from app.training.scores import classes_of, largest_sizes, mistakes
from app.training.task import Task


def _kept_array(progress: Progress) -> Floats:
    """Keeping begins with the working weights."""
    if progress.kept_params is None:
        progress.kept_params, progress.kept_step = progress.params.copy(), progress.step
    return progress.kept_params


class Pocket:
    """engine/perceptron.py's `pocket`, which remembers the count of its own mistakes."""

    def __init__(self, task: Task, progress: Progress) -> None:
        self._network, self._progress = task.network, progress
        self._x = task.examples.training_inputs.T
        self._classes = classes_of(task.network, task.examples.training_targets)
        self._reach = 4 * NEGLIGIBLE * largest_sizes(task.examples.training_inputs)
        self._kept = _kept_array(progress)
        self.fewest = self.count_mistakes(self._kept)

    def count_mistakes(self, params: Floats) -> int:
        """Adding up exactly costs several times as much, so it is done only for the rows that are near a tie."""
        W = params.reshape(self._network.shapes[0])
        z, doubt = W @ self._x, (abs(W) @ self._reach).max()
        is_near = (abs(z) <= doubt).any(axis=0)
        if self._network.argmax:
            is_near |= (z >= z.max(axis=0) - doubt).sum(axis=0) > 1
        if is_near.any():
            z[:, is_near] = self._network.net_input(0)(W, self._x[:, is_near])
        return int(np.count_nonzero(mistakes(self._network, z, self._classes)))

    def offer(self, params: Floats, step: int) -> None:
        if self.fewest and (count := self.count_mistakes(params)) < self.fewest:
            self._kept[...], self._progress.kept_step, self.fewest = params, step, count


class Average:
    """engine/perceptron.py's `average`, in the rule's whole numbers, and with work only where there is an update.

    The weights of t steps add up to t·W, less each change once for every step that came before it. That last sum is
    the `lag`. `counted` is W in units of 1/`scale`, and the rule changes it in place.
    """

    def __init__(self, progress: Progress, memory: PerceptronMemory, counted: Floats, scale: Floats) -> None:
        self._progress, self._memory, self._counted, self._scale = progress, memory, counted, scale
        self._kept = _kept_array(progress).reshape(counted.shape)
        if memory.lag is None:
            # After an edit the units are new. A lag that is whole in them by hand is made whole again.
            steps, mean = progress.step - progress.kept_step, self._kept * scale
            lag = steps * (counted - mean)
            is_whole = abs(lag - np.rint(lag)) <= NEGLIGIBLE * steps * (abs(counted) + abs(mean))
            memory.lag = np.where(is_whole, np.rint(lag), lag)
        self._lag = memory.lag

    def note(self, change: Floats, step: int) -> None:
        self._memory.lag = self._lag = self._lag + (step - 1 - self._progress.kept_step) * change

    def bring_up_to_date(self) -> None:
        steps = self._progress.step - self._progress.kept_step
        mean = (steps * self._counted - self._lag) / (steps * self._scale)
        self._kept[...] = np.where(self._lag == 0, self._counted / self._scale, mean)


def keep_after_an_edit(task: Task, progress: Progress, *, weights_were_set: bool) -> None:
    """Weights set by hand start the keeping again. On other points, the working weights may now beat the pocket's."""
    if weights_were_set or task.recipe.keep == "last":
        progress.kept_params, progress.kept_step = None, 0
    elif task.recipe.keep == "best" and progress.kept_params is not None:
        Pocket(task, progress).offer(progress.params, progress.step)
