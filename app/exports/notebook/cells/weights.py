"""Between the engine's flat `params` and `layers`, which has each layer's weights [to][from] and biases."""

from typing import Any

import numpy as np

from app.engine.activations import exact_sum
from app.engine.arrays import Floats
from app.engine.network import Network, with_ones
from app.engine.network import forward as engine_forward


def params_of(layers: list[dict[str, Any]]) -> Floats:
    return np.concatenate([np.column_stack([layer["weights"], layer["bias"]]).ravel() for layer in layers])


def layers_of(network: Network, params: Floats) -> list[dict[str, Any]]:
    return [{"weights": W[:, :-1].tolist(), "bias": W[:, -1].tolist()} for W in network.layers(params)]


def last_layer(network: Network, params: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Its z and a, each (outputs, rows), for rows of inputs. A point that is on a lone unit's line by hand is on it."""
    inputs, z, a, _ = engine_forward(network, params, with_ones(x).T)[-1]
    return exact_sum(params[None], inputs) if network.outputs == 1 and not network.hidden else z, a


def compare(params: Floats, run_params: Floats, curves: Floats, run_curves: Floats) -> bool:
    """Say whether training here reached the weights that it reached in the playground."""
    difference = float(abs(params - run_params).max())
    if difference <= 1e-6 * abs(run_params).max():
        print(f"✓ These are the run's weights. The largest difference is {difference:.1g}.")
        return True
    print(f"These are not the run's weights, which are in `run_layers`. The largest difference is {difference:.2g}.")
    epochs, here, there = np.intersect1d(curves[1:, 0], run_curves[:, 0], return_indices=True)
    agreeing = np.isclose(curves[1:][here, 1], run_curves[there, 1], rtol=1e-6, atol=0).cumprod().sum()
    if agreeing:
        print(f"The training loss agrees with the run's to six digits up to epoch {epochs[agreeing - 1]:,.0f}.")
        print("If you changed nothing, the cause is rounding. Two computers may round a sum's last digit differently,")
        print("and some training magnifies that at every step.")
    return False
