"""From a fitted model to a file that the playground opens. This cell needs no other, so it can be copied anywhere."""

import json
from pathlib import Path
from typing import Any

import numpy as np

PLAYGROUND_LIMITS = {
    "rows": 100_000,
    "columns": 1_000,
    "cells": 5_000_000,
    "classes": 10,
    "hidden layers": 8,
    "units in a layer": 128,
    "characters in a name": 200,
}


def save_run(
    path: str,
    model: Any,
    x: Any,
    y: Any = None,
    *,
    targets: Any = None,
    validation: Any = (),
    columns: Any = None,
    like: dict[str, Any] | None = None,
) -> None:
    """`y` is what the model was fitted to: classes, one-hot rows or real values. `targets` are always real values.

    The model is an MLPClassifier, MLPRegressor, Perceptron or LogisticRegression, which may follow a StandardScaler
    in a Pipeline, or else a torch.nn.Sequential. `validation` is the rows held out, as their numbers or as a mask.
    With `like=about_the_run`, `x` is `points`, the model reads `inputs_for(points)`, and names and units are kept.
    """
    if y is None and targets is None:
        raise ValueError("Give the classes as y, or real values as targets.")
    if hasattr(x, "columns") and hasattr(model, "feature_names_in_"):
        x = x[list(model.feature_names_in_)]  # In the order that the model was fitted to.
    like, rows = like or {}, np.array(_as_list(x), dtype=float).reshape(len(x), -1)
    data = {"x": rows.tolist(), "validation": _held_out(validation, x)} | like.get("data", {})
    if columns is not None or hasattr(x, "columns"):
        data["columns"] = [str(name) for name in (x.columns if columns is None else columns)]
    *before, model = [step for _, step in model.steps] if hasattr(model, "steps") else [model]
    layers, names = _read_sequential(model) if hasattr(model, "state_dict") else _read_estimator(model)
    width, inputs = len(data.get("columns", rows.T)), layers[0][0].shape[1]
    if rows.shape[1] != width or inputs != like.get("inputs", width):
        raise ValueError(
            f"These do not fit: x has {rows.shape[1]} columns, {width} are named, the model reads {inputs}."
        )
    if before:
        mean, deviation = _read_scaler(before, inputs)
        if like:  # The data has its own scaling and features, so this one goes into the weights.
            layers[0] = layers[0][0] / deviation, layers[0][1] - layers[0][0] @ (mean / deviation)
        else:
            data |= {"scale": "standard", "scaling": {"mean": mean.tolist(), "deviation": deviation.tolist()}}

    (weights, bias), output, given = layers[-1], names[-1], targets if y is None else y
    if len(given) != len(rows):
        raise ValueError(f"There are {len(rows):,} rows in x, but {len(given):,} answers.")
    answers, known = np.array(_as_list(given)).reshape(len(rows), -1), data.pop("classes", [])
    if hasattr(model, "classes_"):
        known = _as_list(model.classes_) if answers.shape[1] == 1 else known
    are_classes = hasattr(model, "classes_") or (y is not None and _are_classes(answers, known, len(bias), output))
    if hasattr(model, "classes_") and answers.shape[1] == 1 and not {*answers[:, 0].tolist()} <= {*known}:
        raise ValueError(f"y holds a class that the model was not fitted to. Its classes are {known}.")
    if are_classes and (answers.shape[1] == 1 or _is_one_hot(answers)):
        data["y"], classes = _labels(answers, list(getattr(given, "columns", known)), known, len(bias))
        data = {name: value for name, value in data.items() if not name.startswith("target_scal")}
        data["classes"] = sorted(classes)
        if len(bias) > 1:  # The playground has its units in the classes' sorted order.
            weights, bias = weights[np.argsort(classes)], bias[np.argsort(classes)]
        # Without a last activation, the model left that to its loss. Two units for two classes need a softmax here.
        output = "softmax" if len(bias) == 2 else output or ("softmax" if len(bias) > 1 else "sigmoid")
    else:
        if answers.shape[1] != len(bias) or answers.dtype.kind not in "biuf":
            raise ValueError(f"The model has {len(bias)} outputs, so each row of y needs that many numbers.")
        data["targets"], output = answers.astype(float).tolist(), output or "identity"
        if output == "identity" and (scaling := data.get("target_scaling")):  # The playground's weights are scaled.
            weights, bias = (weights.T / scaling["deviation"]).T, (bias - scaling["mean"]) / scaling["deviation"]

    tie = "silent" if output == "step" else "fires"  # scikit-learn's perceptron needs z > 0.
    if (breaking := getattr(model, "tie_breaking_", None)) and np.array_equal(bias, breaking["moved"]):
        tie, bias = breaking["tie"], breaking["exact"]
    layers[-1] = weights, bias
    _check_limits(rows, data, layers)
    network = like.get("model", {}) | {
        "hidden": [len(bias) for _, bias in layers[:-1]],
        "activation": [name or "identity" for name in names[:-1]] or "tanh",
        "output": output,
        "tie": tie,
        "layers": [{"weights": weights.tolist(), "bias": bias.tolist()} for weights, bias in layers],
    }
    setup = {"data": data, "model": network, "training": _training_for(network, data, like.get("training", {}))}
    Path(path).write_text(json.dumps({"format": 1, "setup": setup}, allow_nan=False), encoding="utf-8")
    print(f"Saved {path}. Drop it on the playground.")


def _as_list(values: Any) -> list[Any]:
    """From a list, or from whatever numpy, pandas or PyTorch holds."""
    return list(values.tolist() if hasattr(values, "tolist") else np.asarray(values).tolist())


def _held_out(validation: Any, x: Any) -> list[int]:
    if hasattr(validation, "get_indexer") and hasattr(x, "columns"):  # X_test.index has labels, and not positions.
        if not validation.isin(x.index).all():
            raise ValueError("x lacks some of the rows to hold out. Give all the rows as x, and not only X_train.")
        validation = x.index.isin(validation)
    chosen, count = np.array(_as_list(validation)), len(x)
    is_mask = chosen.dtype == bool or (len(chosen) == count > 2 and {*chosen.tolist()} <= {0, 1})
    rows = np.unique(np.arange(count)[chosen.astype(bool if is_mask else int)]).tolist()
    if len(rows) == count:
        raise ValueError("Every row is held out, which leaves none to train on.")
    return list(rows)


def _is_one_hot(answers: Any) -> bool:
    return bool({*answers.ravel().tolist()} <= {0, 1} and (answers.sum(axis=1) == 1).all())


def _are_classes(answers: Any, known: list[Any], units: int, output: str | None) -> bool:
    """For a model that does not say so itself."""
    values = {*answers.ravel().tolist()}
    if answers.shape[1] > 1:
        return bool(known) or output not in ("identity", "relu")
    if values <= {*known} or answers.dtype.kind not in "biuf":
        return True
    return output not in ("identity", "relu") and (units > 1 or len(values) <= 2) and not (answers % 1).any()


def _labels(answers: Any, headings: list[Any], known: list[Any], units: int) -> tuple[list[Any], list[Any]]:
    """Each row's class, and the classes in the order of the model's units."""
    count = max(units, 2)
    if answers.shape[1] > 1:
        classes = headings if len(headings) == answers.shape[1] else list(range(answers.shape[1]))
        labels = [classes[position] for position in answers.argmax(axis=1)]
    else:
        labels = answers[:, 0].tolist()
        choices = (known, list(range(count)), sorted({*labels}))
        classes = next(one for one in choices if {*labels} <= {*one})
    if len(classes) != count:
        raise ValueError(f"The model tells {count} classes apart, but y has {len(classes)}.")
    plain = {label: int(label) if isinstance(label, bool) else label for label in classes}
    return [plain[label] for label in labels], list(plain.values())


def _training_for(network: dict[str, Any], data: dict[str, Any], as_before: dict[str, Any]) -> dict[str, Any]:
    output, has_classes = network["output"], "classes" in data
    gives_chances = has_classes and output in ("sigmoid", "softmax")
    rule = "backprop" if network["hidden"] else "perceptron" if output == "step" else "delta"
    training = {"rule": "logistic" if rule == "delta" and gives_chances else rule}
    if has_classes and output in ("step", "identity", "tanh"):
        training["coding"] = as_before.get("coding", "-1/+1" if -1 in data["classes"] else "0/1")
    if rule == "perceptron" and len(data["classes"]) > 2 and "multiclass" in as_before:
        training["multiclass"] = as_before["multiclass"]
    return training


def _check_limits(rows: Any, data: dict[str, Any], layers: list[Any]) -> None:
    names = [*data.get("columns", []), *data.get("classes", []), ""]
    sizes = [*rows.shape, rows.size, len(data.get("classes", [])), len(layers) - 1]
    sizes += [max(len(bias) for _, bias in layers), max(len(str(name)) for name in names)]
    for size, (what, most) in zip(sizes, PLAYGROUND_LIMITS.items(), strict=True):
        if size > most:
            raise ValueError(f"The playground takes up to {most:,} {what}, and this has {size:,}.")
    for what, numbers in [("x", rows), ("y", data.get("targets", 0)), *(("The model", np.c_[one]) for one in layers)]:
        if not (np.abs(numbers) <= 1e100).all():
            raise ValueError(f"{what} holds a number that is missing, infinite or beyond 1e100.")


def _read_scaler(steps: list[Any], inputs: int) -> tuple[Any, Any]:
    if [type(step).__name__ for step in steps] != ["StandardScaler"]:
        raise ValueError("The playground reads a Pipeline of one StandardScaler and a model.")
    scaler, ones = steps[0], np.ones(inputs)
    return scaler.mean_ if scaler.with_mean else 0 * ones, scaler.scale_ if scaler.with_std else ones


def _read_estimator(model: Any) -> tuple[list[Any], list[str | None]]:
    """Each layer's weights and biases, and its activation."""
    kind = type(model).__name__
    if kind not in ("MLPClassifier", "MLPRegressor", "Perceptron", "LogisticRegression"):
        raise ValueError(f"The playground has no model like a {kind}.")
    if getattr(model, "out_activation_", None) == "exp":
        raise ValueError("The playground has no exponential output. Fit it with the squared error.")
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
