"""From a fitted model to a file that the playground opens. This cell needs no other, so it can be copied anywhere."""

import json
from pathlib import Path
from typing import Any

import numpy as np


def save_run(path: str, model: Any, x: Any, y: Any = None, *, targets: Any = None, validation: Any = ()) -> None:
    """Give each row's class as `y`, or its real values as `targets`. `validation` lists the rows held out.

    The model is an MLPClassifier, MLPRegressor, Perceptron or LogisticRegression, which may follow a StandardScaler
    in a Pipeline, or else a torch.nn.Sequential.
    """
    data: dict[str, Any] = {"x": np.asarray(x, dtype=float).tolist(), "validation": [int(row) for row in validation]}
    if hasattr(x, "columns"):
        data["columns"] = [str(name) for name in x.columns]
    if targets is not None:
        data["targets"] = np.asarray(targets, dtype=float).reshape(len(data["x"]), -1).tolist()
    elif y is not None:
        data["y"] = _labels(y)
    else:
        raise ValueError("Give the classes as y, or real values as targets.")
    if hasattr(model, "steps"):
        *before, model = (step for _, step in model.steps)
        if [type(step).__name__ for step in before] != ["StandardScaler"]:
            raise ValueError("The playground reads a Pipeline of one StandardScaler and a model.")
        scaler, ones = before[0], np.ones(len(data["x"][0]))
        mean, deviation = scaler.mean_ if scaler.with_mean else 0 * ones, scaler.scale_ if scaler.with_std else ones
        data |= {"scale": "standard", "scaling": {"mean": mean.tolist(), "deviation": deviation.tolist()}}
    if hasattr(model, "classes_"):
        data["classes"] = _labels(model.classes_)

    layers, names = _read_sequential(model) if hasattr(model, "state_dict") else _read_estimator(model)
    units, output = [len(bias) for _, bias in layers], names[-1]
    if output is None:  # It ends in a Linear, and left the rest to its loss.
        output = "identity" if targets is not None else "softmax" if units[-1] > 1 else "sigmoid"
    network = {
        "hidden": units[:-1],
        "activation": [name or "identity" for name in names[:-1]] or "tanh",
        "output": output,
        "tie": "silent" if output == "step" else "fires",  # scikit-learn's perceptron needs z > 0.
        "layers": [{"weights": weights.tolist(), "bias": bias.tolist()} for weights, bias in layers],
    }
    rule = "backprop" if units[:-1] else {"step": "perceptron", "identity": "delta"}.get(output, "logistic")
    setup = {"data": data, "model": network, "training": {"rule": rule}}
    Path(path).write_text(json.dumps({"format": 1, "setup": setup}, allow_nan=False), encoding="utf-8")
    print(f"Saved {path}. Drop it on the playground.")


def _labels(values: Any) -> list[Any]:
    return [int(label) if isinstance(label, bool) else label for label in np.asarray(values).ravel().tolist()]


def _read_estimator(model: Any) -> tuple[list[Any], list[str | None]]:
    """Each layer's weights and biases, and its activation."""
    kind = type(model).__name__
    if kind not in ("MLPClassifier", "MLPRegressor", "Perceptron", "LogisticRegression"):
        raise ValueError(f"The playground has no model like a {kind}.")
    if hasattr(model, "coefs_"):
        names = [model.activation] * (len(model.coefs_) - 1) + [model.out_activation_]
        layers = [(weights.T, bias) for weights, bias in zip(model.coefs_, model.intercepts_, strict=True)]
        return layers, [name.replace("logistic", "sigmoid") for name in names]
    if not hasattr(model, "coef_"):
        raise ValueError(f"Fit the {kind} first.")
    output = "step" if kind == "Perceptron" else "softmax" if len(model.coef_) > 1 else "sigmoid"
    return [(model.coef_, model.intercept_ + np.zeros(len(model.coef_)))], [output]


def _read_sequential(model: Any) -> tuple[list[Any], list[str | None]]:
    known = {"Tanh": "tanh", "Sigmoid": "sigmoid", "ReLU": "relu", "LeakyReLU": "leaky_relu", "Identity": "identity"}
    known |= {"Softmax": "softmax", "LogSoftmax": "softmax"}
    if type(model).__name__ != "Sequential":
        raise ValueError("Put the layers in a torch.nn.Sequential, which gives their order.")
    layers: list[Any] = []
    names: list[str | None] = []
    for module in model:
        kind = type(module).__name__
        if kind == "Linear":
            bias = np.zeros(module.out_features) if module.bias is None else np.array(module.bias.tolist())
            layers.append((np.array(module.weight.tolist()), bias))
            names.append(None)
        elif kind in known and names[-1:] == [None] and getattr(module, "negative_slope", 0.01) == 0.01:
            names[-1] = known[kind]
        elif kind not in ("Dropout", "Flatten", "Identity"):
            raise ValueError(f"The playground has nothing like {module} at that place.")
    return layers, names
