"""What Newton, L-BFGS and the searches share: they see every training row at once, and one iteration is one epoch."""

from typing import Generic, TypeVar

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import example_losses
from app.training.fast.backprop import Model
from app.training.memory import FullBatchMemory
from app.training.progress import Progress
from app.training.task import Task

M = TypeVar("M", bound=FullBatchMemory)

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
        self._task, self._network, self._progress = task, task.network, progress
        self._x, self._y = task.examples.training_inputs.T, task.examples.training_targets.T
        self._share = task.share(task.examples.training_count)
        self._smooth_penalty = task.penalty._replace(l1=np.zeros(task.network.size))
        self._models: dict[tuple[int, ...], Model] = {}
        self.l1, self.reach, self.movable = task.penalty.l1, _reach(task), task.movable > 0

    def _at(self, params: Floats) -> Model:
        if params.shape not in self._models:
            self._models[params.shape] = Model(self._network, np.empty(params.shape))
        model = self._models[params.shape]
        model.params[...] = params
        return model

    def loss(self, params: Floats) -> Floats:
        """Infinite where the arithmetic overflows, so that no method goes there."""
        self._progress.evaluations += params.size // self._network.size
        total = sum(
            example_losses(self._network.loss, self._network.output, work.z, work.outputs, self._y[:, part]).sum(-1)
            for part, work in self._at(params).forward_in_parts(self._x)
        )
        loss = self._task.penalty.added_to_loss(total * self._share, params)
        return np.where(np.isfinite(loss) & (np.abs(params).max(axis=-1) < 1e100), loss, np.inf)

    def gradient(self, params: Floats, *, with_its_loss: bool = False) -> Floats:
        """Without the L1 penalty. A loss and its gradient at the same weights count as one evaluation."""
        self._progress.evaluations += 0 if with_its_loss else params.size // self._network.size
        model = self._at(params)
        model.differentiate(self._x, self._y)
        return self._smooth_penalty.added_to_gradient(model.gradient * (self._share * self._task.movable), params)

    def slope(self, params: Floats, gradient: Floats) -> Floats:
        """The gradient with the L1 penalty, which holds a weight at 0 until the loss pulls harder than it does."""
        at_zero: Floats = np.sign(gradient) * np.maximum(np.abs(gradient) - self.l1, 0)
        return np.where(params == 0, at_zero, gradient + self.l1 * np.sign(params))

    def moved(self, params: Floats, step: Floats, slope: Floats) -> Floats:
        """params + step, except that a weight under an L1 penalty stops at the kink that the penalty has at 0."""
        side = np.where(params == 0, -slope, params)
        return np.where((self.l1 > 0) & ((params + step) * side <= 0), 0.0, params + step)

    def is_certain(self, loss: float) -> bool:
        return self._network.loss == "cross_entropy" and loss < _CERTAIN


class FullBatch(Generic[M]):
    """A learner that iterates once an epoch, until no step can help any more."""

    def __init__(self, task: Task, progress: Progress, fresh: M) -> None:
        self.task, self.progress, self.params = task, progress, progress.params
        self.memory = progress.memory_or(fresh)
        self.landscape = Landscape(task, progress)

    def iterate(self) -> bool:
        """Change `params` and `memory`, and return whether another iteration could help."""
        raise NotImplementedError

    def learn(self, steps: int, updates: int) -> bool:
        progress = self.progress
        progress.previous = progress.params.copy()
        if not self.memory.settled:
            self.memory.settled = not self.iterate()
            self.memory.age += 1
        progress.last_rows, progress.cursor = np.arange(0), self.task.examples.training_count
        progress.add_steps(1, 1)
        return True
