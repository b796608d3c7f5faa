"""How well a model does: its predictions, mistakes, loss and error. All of it works on a stack too."""

import numpy as np

from app.engine.activations import NEGLIGIBLE, exact_sum
from app.engine.arrays import Flags, Floats, Indices
from app.engine.losses import example_losses, scale
from app.engine.network import Network
from app.training.fast.backprop import Model
from app.training.task import Examples

# Well above NEGLIGIBLE, so that all rows reach a tie together and not one by one.
_FLAT = 1e-12


def predictions(network: Network, z: Floats) -> Indices:
    """The class that each column of net inputs (..., outputs, examples) stands for."""
    if network.outputs > 1 and network.output == "step" and not network.argmax:
        # In decimals two units often tie, and then the first wins, whatever rounding says.
        best = z.max(axis=-2, keepdims=True)
        return np.asarray((z >= best - 100 * NEGLIGIBLE * np.abs(best)).argmax(axis=-2))
    if network.outputs > 1:
        return np.asarray(z.argmax(axis=-2))
    if network.output == "step" and network.tie != "fires":
        return (z[..., 0, :] > 0).astype(np.intp)
    return (z[..., 0, :] >= network.cut * (1 - NEGLIGIBLE)).astype(np.intp)


def classes_of(network: Network, targets: Floats) -> Indices:
    """The class that each row of targets stands for."""
    return (targets.argmax(axis=-1) if network.outputs > 1 else targets[..., 0] > network.off).astype(np.intp)


def mistakes(network: Network, z: Floats, classes: Indices) -> Flags:
    wrong: Flags = predictions(network, z) != classes
    if network.output == "step" and network.tie == "mistake" and network.outputs == 1:
        wrong |= z[..., 0, :] == 0
    return wrong


def confusion(truth: Indices, predicted: Indices, classes: int) -> Indices:
    """Counts by [true class][predicted class]."""
    return np.bincount(truth * classes + predicted, minlength=classes * classes).reshape(classes, classes)


def weight_norm(network: Network, params: Floats) -> Floats:
    """‖w‖ over every layer, without the biases."""
    norm: Floats = np.sqrt(np.square(params).dot(network.is_weight))
    return norm


class OneUnit:
    """What matters for a lone unit is the side of the line that a row is on, and whether it is too close to call."""

    def __init__(self, network: Network, params: Floats, examples: Examples) -> None:
        self._params, self._x, self._training = params, examples.inputs, examples.training_count
        self._signs = np.where(examples.targets[:, 0] > network.off, 1.0, -1.0)
        self._reach = 2 * NEGLIGIBLE * largest_sizes(examples.inputs)

    def _doubt(self) -> float:
        return float(np.abs(self._params).dot(self._reach))

    def is_flat(self) -> bool:
        """Whether w has shrunk to round-off beside the bias, so that what is left of it decides nothing."""
        return bool(np.abs(self._params[:-1]).dot(self._reach[:-1]) < _FLAT * self._reach[-1] * abs(self._params[-1]))

    def step_mistakes(self) -> tuple[int, int] | None:
        """Among the training and the validation rows, or None if some row is near a tie."""
        margins, doubt = self._x.dot(self._params), self._doubt()
        margins *= self._signs
        wrong = margins <= doubt
        count = np.count_nonzero(wrong)
        if count != np.count_nonzero(margins < -doubt):
            return None
        held_out = np.count_nonzero(wrong[self._training :])
        return int(count - held_out), int(held_out)

    def settle(self, z: Floats) -> None:
        """A point that is on the line by hand is on it here, whatever the output."""
        if self.is_flat():
            z[...] = self._params[-1]
        elif np.count_nonzero(np.abs(z) <= self._doubt()):
            z[exact_sum(self._params[None], self._x.T) == 0] = 0


def largest_sizes(rows: Floats) -> Floats:
    """Each column's largest |value|."""
    sizes: Floats = np.abs(rows).max(axis=0, initial=0)
    return sizes


class Scorer:
    """Scores the training and validation rows in one pass, with `params` as they are at each call."""

    def __init__(self, network: Network, params: Floats, examples: Examples) -> None:
        self._network = network
        self._forward = Model(network, params).forward_on(examples.inputs.mT)
        is_one_unit = not network.hidden and network.outputs == 1 and params.ndim == 1 and examples.inputs.ndim == 2
        self.unit = OneUnit(network, params, examples) if is_one_unit and examples.are_classes else None
        self._y = np.ascontiguousarray(examples.targets.mT)
        self._classes = classes_of(network, examples.targets) if examples.are_classes else None
        training, validation = examples.training_count, examples.validation_count
        self._groups = np.repeat(np.eye(2), [training, validation], axis=0)
        self._counts = np.array([training or np.nan, validation or np.nan])

    def __call__(self) -> tuple[Floats, Floats]:
        """The mean losses and the shares misclassified, each (..., 2) for training and validation.

        NaN marks what does not exist: validation without rows, or the error of real targets.
        """
        if self.unit and self._network.output == "step" and (wrong := self.unit.step_mistakes()):
            error = wrong / self._counts
            return error * (scale(self._network.loss, 1) / 2 * (1 - self._network.off) ** 2), error
        return self.of(*self.forward())

    def forward(self) -> tuple[Floats, Floats]:
        """Every row's net inputs and outputs, valid until the next call."""
        z, a = self._forward()
        if self.unit:
            self.unit.settle(z)
        return z, a

    def of(self, z: Floats, a: Floats) -> tuple[Floats, Floats]:
        """The same, from what `forward` gave."""
        network, y = self._network, self._y
        if network.output == "step" and network.tie == "mistake":
            a = np.where(z == 0, network.off + 1 - y, a)
        # Capped, so that one overflowing example cannot turn a mean into NaN.
        losses = np.fmin(example_losses(network.loss, network.output, z, a, y), 1e300)
        loss = losses.dot(self._groups) / self._counts
        if self._classes is None:
            return loss, np.full_like(loss, np.nan)
        return loss, mistakes(network, z, self._classes).dot(self._groups) / self._counts
