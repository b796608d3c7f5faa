"""The same network in scikit-learn and in PyTorch. Where that cannot be had, each says why and returns None."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.network import Network, with_ones
from app.engine.network import forward as engine_forward


def _report(library: str, model: Any, theirs: Floats, ours: Floats, what: str) -> None:
    difference = abs(theirs.reshape(ours.T.shape) - ours.T).max(initial=0)
    print(
        f"{model}\nOn {ours.shape[1]:,} rows, {library}'s {what} differ from the engine's by {difference:.1g} at most."
    )


def in_scikit_learn(network: Network, params: Floats, x: Floats, classes: list[Any]) -> Any:
    """`x` has a row of the network's inputs for each example, on which the two are compared."""
    names = {"tanh": "tanh", "sigmoid": "logistic", "relu": "relu", "identity": "identity"}
    hidden, output = set(network.activations[:-1]), network.output
    is_classifier = bool(classes) and output == ("softmax" if len(classes) > 2 else "sigmoid")
    is_perceptron = bool(classes) and output == "step" and not hidden
    obstacles = {
        "is not installed. To get it: %pip install scikit-learn": not find_spec("sklearn"),
        "takes no fractions as classes.": output != "identity" and any(isinstance(name, float) for name in classes),
        "has no skip connections.": network.skip and hidden,
        "has one activation for all hidden layers.": len(hidden) > 1,
        f"has no {' or '.join(hidden - set(names))} hidden units.": hidden - set(names),
        f"has no {output} output for such targets.": not (is_classifier or is_perceptron or output == "identity"),
    }
    if found := [words for words, applies in obstacles.items() if applies]:
        print("Skipped: scikit-learn", found[0])
        return None
    from sklearn.linear_model import LogisticRegression, Perceptron
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    layers, (_, z, a, _) = network.layers(params), engine_forward(network, params, with_ones(x).T)[-1]
    # A model takes its shape from being fitted. So it is fitted to blank rows, and then given the weights.
    blank = np.zeros((max(len(classes), 2), network.inputs))
    shape = {"hidden_layer_sizes": network.hidden, "activation": names[min(hidden, default="identity")]}
    if output == "identity":
        model = MLPRegressor(**shape).partial_fit(blank, np.zeros((len(blank), network.outputs)).squeeze())
    elif hidden:
        model = MLPClassifier(**shape).partial_fit(blank, classes, classes=classes)
    else:
        model = (Perceptron() if is_perceptron else LogisticRegression()).fit(blank, classes)
    if hasattr(model, "coefs_"):
        model.coefs_, model.intercepts_ = [W[:, :-1].T.copy() for W in layers], [W[:, -1].copy() for W in layers]
    else:
        model.coef_, model.intercept_ = layers[0][:, :-1].copy(), layers[0][:, -1].copy()

    if is_perceptron:
        _report("scikit-learn", model, model.decision_function(x), z, "net inputs z")
    else:
        theirs = model.predict_proba(x)[:, -network.outputs :] if is_classifier else model.predict(x)
        _report("scikit-learn", model, theirs, a, "outputs")
    return model


def in_pytorch(network: Network, params: Floats, x: Floats, dropout: float = 0.0) -> Any:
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
    model = nn.Sequential()
    for layer, (W, name) in enumerate(zip(network.layers(params), network.activations, strict=True)):
        linear = nn.Linear(W.shape[1] - 1, len(W), dtype=torch.float64)
        linear.load_state_dict({"weight": torch.tensor(W[:, :-1]), "bias": torch.tensor(W[:, -1])})
        model.append(linear)
        if name != "step":
            model.append(nn.Softmax(dim=1) if name == "softmax" else kinds.get(name, nn.Identity)())
        if dropout and layer < len(network.hidden):
            model.append(nn.Dropout(dropout))
    _, z, a, _ = engine_forward(network, params, with_ones(x).T)[-1]
    ours, what = (z, "net inputs z") if network.output == "step" else (a, "outputs")
    _report("PyTorch", model, model.eval()(torch.tensor(x)).detach().numpy(), ours, what)
    return model
