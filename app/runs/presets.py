"""For each built-in data set, a set-up that learns it within seconds."""

from typing import Any

from app.runs.setup import Setup

_HELD_OUT = {"validation": 0.3}
_REAL = {"scale": "standard"}
_SUGGESTIONS: dict[str, dict[str, Any]] = {
    # The start is wrong about the first point, so that the very first Step moves the line.
    "blobs": {"model": {"layers": [{"weights": [[1, -2]], "bias": [2]}]}, "training": {"learning_rate": 0.2}},
    # On this sample overfitting costs held-out accuracy, and each cure wins it back.
    "overlap": {
        "data": {"validation": 0.8, "seed": 7},
        "model": {"hidden": [8]},
        "training": {"optimizer": "adam", "learning_rate": 0.03},
    },
    "circle": {"data": _HELD_OUT, "model": {"hidden": [4]}},
    "quadrants": {"data": _HELD_OUT, "model": {"hidden": [4, 2]}},
    "moons": {"data": _HELD_OUT, "model": {"hidden": [6]}, "training": {"momentum": 0.5}},
    "spiral": {"data": _HELD_OUT, "model": {"hidden": [8, 8, 8]}, "training": {"optimizer": "adam"}},
    "clusters": {"data": _HELD_OUT, "training": {"rule": "logistic"}},
    "xor": {"model": {"hidden": [4]}, "training": {"learning_rate": 1}},
    "iris": {
        "data": _REAL | {"columns": ["sepal length (cm)", "sepal width (cm)"], "classes": ["setosa", "versicolor"]}
    },
    "penguins": {
        "data": _REAL | _HELD_OUT | {"columns": ["bill length (mm)", "flipper length (mm)"]},
        "training": {"rule": "logistic"},
    },
    "wine": {"data": _REAL | _HELD_OUT, "training": {"rule": "logistic"}},
    "breast_cancer": {"data": _REAL | _HELD_OUT, "training": {"rule": "logistic"}},
    "digits": {
        "data": _HELD_OUT,
        "model": {"hidden": [16], "activation": "sigmoid"},
        "training": {"optimizer": "adam", "learning_rate": 0.003, "l2": 0.001},
    },
    "line": {"training": {"rule": "delta"}},
    "wave": {"data": _HELD_OUT, "model": {"hidden": [5]}, "training": {"optimizer": "adam", "learning_rate": 0.03}},
    "hills": {"data": _HELD_OUT, "model": {"hidden": [8, 6]}, "training": {"optimizer": "adam"}},
    "encoder": {
        "model": {"hidden": [3], "activation": "sigmoid", "output": "sigmoid"},
        "training": {"loss": "cross_entropy", "optimizer": "adam", "learning_rate": 0.1, "batch_size": "all"},
    },
}


def suggested(name: str) -> Setup:
    fields = _SUGGESTIONS.get(name, {})
    return Setup.read(fields | {"data": {"name": name} | fields.get("data", {})})


def opening(name: str) -> Setup:
    """What choosing a data set shows first. XOR opens on a perceptron, because its failure is the point."""
    return Setup.read({"data": {"name": name}}) if name == "xor" else suggested(name)


def welcome() -> Setup:
    """The first page: the blobs, with points held out so that both curves are there."""
    return suggested("blobs").merged({"data": _HELD_OUT})
