"""For each experiment, set-ups that show its effect, and the variants that can be set side by side."""

from functools import cache
from typing import Any, Literal, NamedTuple

from app.experiments.study import Changes
from app.runs.run import Run
from app.runs.setup import Setup


class Example(NamedTuple):
    title: str
    setup: dict[str, Any]
    options: dict[str, str]  # The page's controls, as in its address. Several values are joined by spaces.


_FULL_BATCH = {"batch_size": "all"}
_XOR = {
    "data": {"name": "xor"},
    "model": {"hidden": [2], "activation": "sigmoid", "init": "uniform"},
    "training": _FULL_BATCH | {"learning_rate": 2, "loss": "squared", "reduction": "sum"},
}
_NOISY = {
    "data": {"name": "overlap", "validation": 0.75, "seed": 1},
    "model": {"hidden": [10]},
    "training": _FULL_BATCH | {"learning_rate": 0.3},
}
_RING = {"data": {"name": "circle"}, "model": {"hidden": [4]}}
_ON_A_LINE = {"x": [[x] for x in (-2, -1.4, -0.9, -0.4, 0.1, 0.8, 1.2, 1.7, 2.3)], "y": [0] * 5 + [1] * 4}

EXAMPLES: dict[str, dict[str, Example]] = {
    "overfitting": {
        "noise": Example("Learning the noise", _NOISY, {"epochs": "20000"}),
        "penalty": Example("With a penalty", _NOISY, {"epochs": "20000", "l2": "0.01"}),
        "patience": Example("Stopping early", _NOISY, {"epochs": "20000", "patience": "100"}),
    },
    "cross-validation": {
        "ring": Example(
            "A noisy ring",
            {
                "data": {"name": "circle", "points": 125, "noise": 0.5, "validation": 0.2},
                "training": _FULL_BATCH | {"optimizer": "adam", "learning_rate": 0.05},
            },
            {"layers": "1", "units": "1 2 3 4 8 16", "l2": "0 0.003", "stop": "500"},
        ),
        "stopping": Example(
            "When to stop",
            _NOISY | {"data": {"name": "overlap", "points": 80, "validation": 0.2, "seed": 1}},
            {"layers": "1", "units": "16", "l2": "0", "stop": "3 10 30 100 500 2000 10000"},
        ),
    },
    "starts": {
        "xor": Example("XOR, two units", _XOR, {"count": "100", "epochs": "5000"}),
        "wider": Example("XOR, four units", _XOR, {"count": "100", "epochs": "5000", "units": "4"}),
        "tiny": Example("Tiny starts", _XOR, {"count": "100", "epochs": "5000", "start": "0.05"}),
        "orders": Example(
            "A perceptron’s orders", {"data": {"name": "margin", "margin": 0.4}}, {"count": "40", "epochs": "100"}
        ),
    },
    "side-by-side": {
        "rules": Example(
            "Three rules", {"data": {"name": "outlier"}}, {"a": "perceptron", "b": "delta", "c": "logistic"}
        ),
        "momentum": Example(
            "Momentum",
            _RING | {"training": _FULL_BATCH},
            {"a": "momentum-0", "b": "momentum-0.5", "c": "momentum-0.9"},
        ),
        "starts": Example(
            "Starting weights",
            {"data": {"name": "quadrants"}, "model": {"hidden": [4, 2]}},
            {"a": "start-0.001", "b": "start-0.5", "c": "start-20", "epochs": "100"},
        ),
    },
    "surface": {
        "units": Example(
            "Step, sigmoid, linear",
            {
                "data": _ON_A_LINE,
                "model": {"layers": [{"weights": [[-1.5]], "bias": [2]}]},
                "training": {"learning_rate": 0.5},
            },
            {},
        ),
        "valley": Example(
            "A narrow valley",
            {
                "data": {"x": [[x] for x in (1, 2, 3, 4, 5)], "targets": [[y] for y in (2.4, 3.1, 3.4, 4.1, 4.4)]},
                "model": {"layers": [{"weights": [[-1]], "bias": [-1]}]},
                "training": {"rule": "delta", "learning_rate": 0.16},
            },
            {},
        ),
        "network": Example("Inside a network", _RING | {"training": _FULL_BATCH | {"learning_rate": 1}}, {}),
    },
    "optimisers": {
        "ring": Example("A ring, four units", _RING, {}),
        "bowl": Example(
            "Logistic regression", {"data": {"name": "overlap"}, "training": {"rule": "logistic"}}, {"budget": "1000"}
        ),
    },
}


@cache
def _run_of(experiment: str, name: str) -> Run:
    return Run.from_setup(Setup.read(EXAMPLES[experiment][name].setup))


def example_run(experiment: str, name: str) -> Run:
    return _run_of(experiment, name).fork()


class Variant(NamedTuple):
    title: str
    changes: Changes
    # For a gradient, a perceptron on the plane first becomes a logistic unit. For units, one layer gets four.
    needs: Literal["nothing", "gradient", "units"] = "gradient"


def _descent(**training: Any) -> Changes:
    return {"training": {"optimizer": "sgd"} | training}


VARIANTS: dict[str, Variant] = {
    "plane": Variant("As it is", {}, "nothing"),
    **{
        rule: Variant(title, {"training": {"rule": rule}, "model": {"hidden": []}}, "nothing")
        for rule, title in (("perceptron", "Perceptron"), ("delta", "Delta rule"), ("logistic", "Logistic regression"))
    },
    "momentum-0": Variant("No momentum", _descent(momentum=0)),
    **{f"momentum-{keep}": Variant(f"Momentum {keep}", _descent(momentum=keep)) for keep in (0.5, 0.9)},
    "adam": Variant("Adam", {"training": {"optimizer": "adam"}}),
    "start-0": Variant("Start at 0", {"model": {"init": "zeros", "layers": None}}, "nothing"),
    **{
        f"start-{size}": Variant(
            f"Start within ±{size}", {"model": {"init": "uniform", "init_scale": size, "layers": None}}, "nothing"
        )
        for size in (0.001, 0.5, 20)
    },
    **{
        f"rate-{rate}": Variant(f"Rate {rate}", {"training": {"learning_rate": rate}}, "nothing")
        for rate in (0.01, 0.1, 1, 10)
    },
    **{
        f"batch-{size}": Variant(title, {"training": {"batch_size": size}})
        for size, title in ((1, "One example a step"), (10, "Batches of 10"), ("all", "Full batch"))
    },
    **{f"units-{units}": Variant(f"{units} hidden units", {"model": {"hidden": [units]}}) for units in (2, 4, 16)},
    **{
        name: Variant(title, {"model": {"activation": name}}, "units")
        for name, title in (("tanh", "tanh units"), ("sigmoid", "Sigmoid units"), ("relu", "ReLU units"))
    },
}

OPTIMIZERS = {
    "sgd": "Descent",
    "adam": "Adam",
    "newton": "Newton",
    "lbfgs": "L-BFGS",
    "hill_climbing": "Hill climbing",
    "annealing": "Annealing",
    "genetic": "Genetic",
}
