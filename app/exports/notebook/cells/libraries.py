"""The same network in scikit-learn and in PyTorch. Where that cannot be had, each says why and returns None."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.network import Network, with_ones
from app.engine.network import forward as engine_forward
from app.exports.notebook.cells.weights import last_layer
from app.training.scores import predictions


def _report(library: str, theirs: Floats, ours: Floats, what: str) -> None:
    difference = abs(theirs.reshape(ours.T.shape) - ours.T).max(initial=0)
    print(f"On {ours.shape[1]:,} rows, {library}'s {what} differ from the engine's by {difference:.1g} at most.")


def _in_target_units(network: Network, params: Floats, target_scaling: Floats | None) -> Floats:
    """With the targets' scaling built into the last layer, which only a linear output allows."""
    params = params.copy()
    if target_scaling is not None and network.output == "identity":
        (mean, deviation), W = target_scaling, network.layers(params)[-1]
        W *= deviation[:, None]
        W[:, -1] += mean
    elif target_scaling is not None:
        print("Its outputs are scaled. Multiply them by target_deviation, and add target_mean.")
    return params


def _tie_breaker(network: Network, params: Floats, x: Floats) -> Floats:
    """A tiny change to the last biases, after which a plain z > 0, or argmax, settles ties as the run does."""
    terms = abs(network.layers(params)[-1]) @ abs(engine_forward(network, params, with_ones(x).T)[-1].inputs)
    tiny = 1e-12 * (terms.max() or 1)
    if network.outputs > 1:
        return -tiny * np.arange(network.outputs, dtype=float)
    return np.array([-tiny if network.output == "step" and network.tie != "fires" else tiny])


def in_scikit_learn(
    network: Network, params: Floats, x: Floats, classes: list[Any], target_scaling: Floats | None = None
) -> Any:
    """`x` has a row of the network's inputs for each example, on which the two are compared."""
    names = {"tanh": "tanh", "sigmoid": "logistic", "relu": "relu", "identity": "identity"}
    hidden, output = set(network.activations[:-1]), network.output
    is_classifier = bool(classes) and output == ("softmax" if network.outputs > 1 else "sigmoid")
    is_regressor = output in ("identity", "relu")
    is_perceptron = bool(classes) and output == "step" and not hidden
    obstacles = {
        "is not installed. To get it: %pip install scikit-learn": not find_spec("sklearn"),
        "takes no fractions as classes.": not is_regressor and any(isinstance(name, float) for name in classes),
        "has no skip connections.": network.skip and hidden,
        "has one activation for all hidden layers.": len(hidden) > 1,
        f"has no {' or '.join(hidden - set(names))} hidden units.": hidden - set(names),
        f"has no {output} output for such targets.": not (is_classifier or is_perceptron or is_regressor),
    }
    if found := [words for words, applies in obstacles.items() if applies]:
        print("Skipped: scikit-learn", found[0])
        return None
    from sklearn.linear_model import LogisticRegression, Perceptron
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    # A model takes its shape from being fitted. So it is fitted to blank rows, and then given the weights.
    blank = np.zeros((max(len(classes), 2), network.inputs))
    shape = {"hidden_layer_sizes": network.hidden, "activation": names[min(hidden, default="identity")]}
    if is_regressor:
        model = MLPRegressor(**shape).partial_fit(blank, np.zeros((len(blank), network.outputs)).squeeze())
        model.out_activation_ = output
    elif hidden:
        model = MLPClassifier(**shape).partial_fit(blank, classes, classes=classes)
    else:
        model = (Perceptron() if is_perceptron else LogisticRegression()).fit(blank, classes)
    print(model)
    params = _in_target_units(network, params, target_scaling)
    layers, (z, a) = [W.copy() for W in network.layers(params)], last_layer(network, params, x)
    tie_breaker, tie = _tie_breaker(network, params, x), network.tie
    if not is_regressor and network.outputs == 2:  # Two classes get one unit there, so it is the difference.
        layers[-1], tie_breaker, tie = np.diff(layers[-1], axis=0), np.diff(tie_breaker), "silent"
    if hasattr(model, "coefs_"):
        model.coefs_, model.intercepts_ = [W[:, :-1].T for W in layers], [W[:, -1] for W in layers]
    else:
        model.coef_, model.intercept_ = layers[0][:, :-1], layers[0][:, -1]
    if is_regressor:
        _report("scikit-learn", model.predict(x), a, "outputs")
        return model

    ours, biases = np.take(classes, predictions(network, z)), layers[-1][:, -1]
    if is_perceptron or (model.predict(x) != ours).any():
        # `save_run` gives the exact biases back, unless the model has been fitted again.
        model.tie_breaking_ = {"tie": tie, "exact": biases.copy(), "moved": biases + tie_breaker}
        biases += tie_breaker
        print(
            f"scikit-learn has its own rule for a tie. A bias was moved by {abs(tie_breaker).max():.0e} to keep ours."
        )
    if not is_perceptron:
        _report("scikit-learn", model.predict_proba(x)[:, -network.outputs :], a, "outputs")
    different = np.count_nonzero(model.predict(x) != ours)
    print(f"Its class differs from the engine's on {different:,} of the {len(x):,} rows.")
    return model


def in_pytorch(
    network: Network, params: Floats, x: Floats, dropout: float = 0.0, target_scaling: Floats | None = None
) -> Any:
    """PyTorch has no step unit, so a perceptron ends at z."""
    obstacles = {
        "is not installed. To get it: %pip install torch": not find_spec("torch"),
        "has no skip connections in a Sequential.": network.skip and network.hidden,
        "has no step units.": "step" in network.activations[:-1],
    }
    if found := [words for words, applies in obstacles.items() if applies]:
        print("Skipped: PyTorch", found[0])
        return None
    import torch
    from torch import nn

    kinds = {"tanh": nn.Tanh, "sigmoid": nn.Sigmoid, "relu": nn.ReLU, "leaky_relu": nn.LeakyReLU}
    params = _in_target_units(network, params, target_scaling)
    z, a = last_layer(network, params, x)
    if network.output == "step":
        network.layers(params)[-1][:, -1] += _tie_breaker(network, params, x)
    model = nn.Sequential()
    for layer, (W, name) in enumerate(zip(network.layers(params), network.activations, strict=True)):
        linear = nn.Linear(W.shape[1] - 1, len(W), dtype=torch.float64)
        linear.load_state_dict({"weight": torch.tensor(W[:, :-1]), "bias": torch.tensor(W[:, -1])})
        model.append(linear)
        if name != "step":
            model.append(nn.Softmax(dim=1) if name == "softmax" else kinds.get(name, nn.Identity)())
        if dropout and layer < len(network.hidden):
            model.append(nn.Dropout(dropout))
    print(model)
    theirs = model.eval()(torch.tensor(x)).detach().numpy()
    if network.output == "step":
        chosen = theirs.argmax(axis=1) if network.outputs > 1 else theirs[:, 0] > 0
        different = np.count_nonzero(chosen != predictions(network, z))
        print(f"It ends at z, and its class is {'the largest z' if network.outputs > 1 else 'whether z > 0'}.")
        print(f"That differs from the engine's on {different:,} of the {len(x):,} rows.")
    else:
        _report("PyTorch", theirs, a, "outputs")
    return model
