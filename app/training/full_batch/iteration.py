"""What Newton, L-BFGS and the searches share: they see every training row at once, and one iteration is one epoch."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.training.fast.backprop import Model
from app.training.objective import Objective
from app.training.progress import Progress
from app.training.task import Task

Iterate = Callable[[], None]

# A cross-entropy this small has separated the classes. It has no minimum, so going on would only inflate the weights.
_CERTAIN = 1e-12


def _reach(task: Task) -> Floats:
    """How large a change suits each weight: small for a large input, and large for a large target."""
    reach = np.ones(task.network.size)
    layers, examples = task.network.layers(reach), task.examples
    sizes = np.sqrt(np.square(examples.training_inputs).mean(axis=0))
    layers[0] /= np.where(sizes > 1e-12, sizes, 1)
    layers[-1] *= max(1.0, np.sqrt(np.square(examples.training_targets).mean()))
    return reach


class Landscape:
    """The penalised training loss as a function of the weights, or of a stack of them. It counts every question."""

    def __init__(self, task: Task, progress: Progress) -> None:
        self._network, self._progress = task.network, progress
        self._smooth = replace(task.recipe, l1=0.0)
        self._x, self._y = task.examples.training_inputs.T, task.examples.training_targets.T
        self._objectives: dict[tuple[int, ...], Objective] = {}
        self.l1 = task.recipe.l1 * task.network.is_weight
        self._half_l2 = 0.5 * task.recipe.l2 * task.network.is_weight
        self.reach = _reach(task)
        self.movable = task.network.is_weight > 0 if task.recipe.frozen_bias else np.full(task.network.size, True)

    def _at(self, params: Floats) -> Objective:
        if params.shape not in self._objectives:
            self._objectives[params.shape] = Objective(Model(self._network, np.empty(params.shape)), self._smooth)
        objective = self._objectives[params.shape]
        objective.model.params[...] = params
        return objective

    def height(self, params: Floats) -> Floats:
        """Infinite where the arithmetic overflows, so that no method goes there."""
        self._progress.evaluations += params.size // self._network.size
        network, objective = self._network, self._at(params)
        total = sum(
            example_losses(network.loss, network.output, work.z, work.outputs, self._y[:, part]).sum(axis=-1)
            for part, work in objective.model.forward_in_parts(self._x)
        )
        height = (
            total * objective.share(self._x.shape[-1]) + np.abs(params) @ self.l1 + np.square(params) @ self._half_l2
        )
        return np.where(np.isfinite(height) & (np.abs(params).max(axis=-1) < 1e100), height, np.inf)

    def gradient(self, params: Floats, *, with_its_height: bool = False) -> Floats:
        """Without the L1 penalty. A loss and its gradient at the same weights count as one evaluation."""
        self._progress.evaluations += 0 if with_its_height else params.size // self._network.size
        return np.array(self._at(params).gradient(self._x, self._y))

    def slope(self, params: Floats, gradient: Floats) -> Floats:
        """The gradient with the L1 penalty, which holds a weight at 0 until the loss pulls harder than it does."""
        at_zero: Floats = np.sign(gradient) * np.maximum(np.abs(gradient) - self.l1, 0)
        return np.where(params == 0, at_zero, gradient + self.l1 * np.sign(params))

    def moved(self, params: Floats, step: Floats, slope: Floats) -> Floats:
        """params + step, except that a weight under an L1 penalty stops at the kink that the penalty has at 0."""
        side = np.where(params == 0, -slope, params)
        return np.where((self.l1 > 0) & ((params + step) * side <= 0), 0.0, params + step)

    def is_certain(self, height: float) -> bool:
        return self._network.loss == "cross_entropy" and height < _CERTAIN


class FullBatch:
    """The learner that calls a method's `iterate` once an epoch.

    Two entries of the memory are common to all: `age`, the iterations since the last edit, and `settled`, which a
    method sets when no step can help any more. Later epochs then cost nothing.
    """

    def __init__(self, task: Task, progress: Progress, method: Callable[[Task, Progress], Iterate]) -> None:
        self._progress, self._rows = progress, task.examples.training_count
        self._age = progress.memory.setdefault("age", np.zeros(1))
        progress.memory.setdefault("settled", np.zeros(1))
        self._iterate = method(task, progress)

    def learn(self, steps: int, updates: int) -> bool:
        progress = self._progress
        progress.previous = progress.params.copy()
        if not progress.is_settled:
            self._iterate()
            self._age += 1
        progress.last_rows, progress.cursor = np.arange(0), self._rows
        progress.add_steps(1, 1)
        return True
