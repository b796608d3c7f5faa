"""How well a model does: its predictions, mistakes, loss and error. All of it works on a stack too."""

import numpy as np

from app.engine.activations import NEGLIGIBLE
from app.engine.arrays import Flags, Floats, Indices
from app.engine.backprop import Model
from app.engine.losses import example_losses
from app.engine.network import Network
from app.engine.task import Examples


def predictions(network: Network, z: Floats) -> Indices:
    """The class that each column of net inputs (..., outputs, examples) stands for."""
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


class Scorer:
    """Scores the training and validation rows in one pass, with `params` as they are at each call."""

    def __init__(self, network: Network, params: Floats, examples: Examples) -> None:
        self._network, self._model = network, Model(network, params)
        self._x = examples.inputs.mT
        self._y = np.ascontiguousarray(examples.targets.mT)
        self._classes = classes_of(network, examples.targets) if examples.are_classes else None
        training, validation = examples.training_count, examples.validation_count
        self._groups = np.repeat(np.eye(2), [training, validation], axis=0)
        self._counts = np.array([training or np.nan, validation or np.nan])

    def __call__(self) -> tuple[Floats, Floats]:
        """The mean losses and the shares misclassified, each (..., 2) for training and validation.

        NaN marks what does not exist: validation without rows, or the error of real targets.
        """
        network, y = self._network, self._y
        z, a = self._model.forward(self._x)
        if network.output == "step" and network.tie == "mistake":
            a = np.where(z == 0, network.off + 1 - y, a)
        # Capped, so that one overflowing example cannot turn a mean into NaN.
        losses = np.fmin(example_losses(network.loss, network.output, z, a, y), 1e300)
        loss = losses.dot(self._groups) / self._counts
        if self._classes is None:
            return loss, np.full_like(loss, np.nan)
        return loss, mistakes(network, z, self._classes).dot(self._groups) / self._counts
