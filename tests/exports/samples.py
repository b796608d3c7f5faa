"""Runs of every kind, and things to do to them."""

import json
from typing import get_args

from hypothesis import strategies as st

from app.exports.reading import read_run
from app.exports.writing import document_text
from app.runs import commands
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.task import Optimizer

AND = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 0, 0, 1]}
CIRCLE = {"name": "circle", "points": 24, "validation": 0.25, "scale": "standard"}
TOO_LARGE = {"data": {"name": "spiral", "points": 6000}}
SETUPS = {
    "and": {"data": AND},
    "xor cycles": {"data": {"name": "xor"}, "training": {"learning_rate": 0.1, "coding": "-1/+1"}},
    "first mistake": {"data": CIRCLE, "model": {"tie": "mistake"}, "training": {"order": "first_mistake"}},
    "random mistake": {"data": CIRCLE, "training": {"order": "random_mistake"}},
    "three perceptrons": {"data": {"name": "clusters", "points": 15}, "training": {"batch_size": 4}},
    "averaged": {"data": AND | {"validation": [1]}, "training": {"keep": "average", "learning_rate": 0.1}},
    "pocket": {"data": CIRCLE, "training": {"keep": "best", "order": "shuffled"}},
    "argmax": {
        "data": {"name": "clusters", "points": 15, "validation": 0.3},
        "training": {"multiclass": "argmax", "keep": "average", "patience": 3},
    },
    "relu output": {"data": CIRCLE, "model": {"output": "relu"}, "training": {"rule": "delta"}},
    "scaled targets": {"data": {"name": "hills", "points": 12, "target_scale": "standard"}, "model": {"hidden": [2]}},
    "softmax": {"data": {"name": "clusters", "points": 15}, "training": {"rule": "logistic"}},
    "momentum": {"data": CIRCLE, "model": {"hidden": [3], "skip": True}, "training": {"momentum": 0.5}},
    "patience": {"data": CIRCLE, "model": {"hidden": [2]}, "training": {"patience": 2, "learning_rate": 3}},
    "diverges": {"data": AND, "training": {"rule": "delta", "learning_rate": 1e4}},
    "dropout": {
        "data": CIRCLE,
        "model": {"hidden": [3, 2], "activation": ["leaky_relu", "tanh"], "features": ["inputs", "x1^2", "sin(x2)"]},
        "training": {"dropout": 0.4, "loss": "mse"},
    },
    "regression": {"data": {"name": "hills", "points": 12}, "model": {"hidden": [2], "degree": 2}},
} | {name: {"data": CIRCLE, "model": {"hidden": [2]}, "training": {"optimizer": name}} for name in get_args(Optimizer)}

ACTIONS = st.lists(
    st.one_of(
        st.builds(
            commands.Step,
            unit=st.sampled_from(["example", "epoch"]),
            count=st.integers(-3, 7),
            seconds=st.just(10),
        ),
        st.sampled_from(
            [
                commands.Step(count=5),
                commands.ErasePoints(row=1),
                commands.ChangePoint(row=2, change=commands.PointChange(x=[40.5, -0.25])),
                commands.ChangePoint(row=0, change=commands.PointChange(validation=True)),
                commands.Configure(changes={"training": {"learning_rate": 0.25}}),
                commands.Configure(changes={"training": {"learning_rate": None, "momentum": None, "stop_epoch": 9}}),
                commands.Look(changes={"threshold": True}),
            ]
        ),
    ),
    max_size=8,
)


def started(setup, *actions):
    run = Run.from_setup(Setup.read(setup))
    for action in actions:
        action.apply(run)
        run.head.view = run.head.view.fitted(run.plan)  # As the server does after each command.
    return run


def epochs(count):
    return commands.Step(unit="epoch", count=count)


def document(run):
    return json.loads(document_text(run))


def opened(fields):
    return read_run(json.dumps(fields).encode())
