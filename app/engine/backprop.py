"""Back-propagation: the chain rule, from the last layer to the first, with nothing worked out twice."""

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import output_delta
from app.engine.network import LayerValues, Network


def backward(network: Network, params: Floats, values: list[LayerValues], y: Floats) -> list[Floats]:
    """Each layer's δ, from the values that `forward` kept."""
    layers = network.layers(params)
    deltas = [output_delta(network.loss, network.output, values[-1].a, y)]
    for layer in reversed(range(len(network.hidden))):
        _, _, a, mask = values[layer]
        slope = network.activation(layer).slope(a) * mask
        W_next = layers[layer + 1][..., : network.hidden[layer]]
        deltas.insert(0, hidden_delta(slope, W_next, deltas[0]))
    return deltas


def hidden_delta(slope: Floats, W_next: Floats, delta_next: Floats) -> Floats:
    """A hidden unit collects the δs of the units that it feeds, back along the same weights."""
    return slope * (W_next.mT @ delta_next)


def layer_gradient(delta: Floats, inputs: Floats) -> Floats:
    """∂loss/∂w = δ of the unit it goes to × the input it comes from, summed over the examples."""
    return delta @ inputs.mT


def gradient(values: list[LayerValues], deltas: list[Floats]) -> Floats:
    """Every layer's, laid out like `params`."""
    layers = [layer_gradient(delta, layer.inputs) for delta, layer in zip(deltas, values, strict=True)]
    return np.concatenate([g.reshape(*g.shape[:-2], -1) for g in layers], axis=-1)
