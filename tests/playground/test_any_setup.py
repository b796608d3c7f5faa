"""Set-ups and changes drawn at random, extremes included: each is refused cleanly, or answered in finite numbers."""

import json
from random import Random
from typing import get_args

import pytest

from app.engine.activations import HiddenName, OutputName, Tie
from app.training.task import Optimizer, Order, Rule

SIZES = [1, 1, 1, 0.1, 0, 1e-300, 1e-100, 1e-9, 1e9, 1e40, 1e99]
CHOICES = {
    "data": {"validation": [0.3, 0.9, [0]], "scale": ["standard", "none"], "seed": [1]},
    "model": {
        "hidden": [[], [1], [3], [2] * 8],
        "activation": [*get_args(HiddenName), ["relu"]],
        "output": get_args(OutputName),
        "tie": get_args(Tie),
        "bias": ["frozen"],
        "skip": [True],
        "features": [["sines"], ["inputs", "squares"], ["products"], ["x2", "x1^2"]],
        "init": ["zeros", "uniform", "he"],
        "init_scale": [1e-200, 1e6],
    },
    "training": {
        "rule": get_args(Rule),
        "learning_rate": [1e-100, 0.1, 30, 1e12],
        "batch_size": [1, 2, "all"],
        "order": get_args(Order),
        "loss": ["squared", "mse", "cross_entropy"],
        "dropout": [0.5, 0.999],
        "reduction": ["sum"],
        "coding": ["-1/+1"],
        "multiclass": ["argmax"],
        "keep": ["average", "best"],
        "optimizer": get_args(Optimizer),
        "momentum": [0.999],
        "l1": [0.1, 1e12],
        "l2": [0.1, 1e12],
        "patience": [1],
        "stop_loss": [0, 9],
    },
}
# Where a reply may hold a null. Anywhere else it would be a NaN in disguise.
NULLABLE = {"trace", "mistake_bound", "train", "validation", "error", "confusion", "setup", "view", "history"}


def some(random, section, chance):
    return {name: random.choice(values) for name, values in CHOICES[section].items() if random.random() < chance}


def numbers(random, count):
    size = random.choice(SIZES)
    return [size * random.randint(-3, 3) for _ in range(count)]


def a_setup(random, columns):
    x = [list(row) for row in zip(*(numbers(random, 5) for _ in range(columns)), strict=True)]
    answers = random.choice(
        [{"y": [0, 1, 1, 0, 1]}, {"y": [0, 1, 2, 0, 1]}, {"targets": [[n] for n in numbers(random, 5)]}]
    )
    data = {"x": x} | answers | some(random, "data", 0.3)
    return {"data": data, "model": some(random, "model", 0.25), "training": some(random, "training", 0.15)}


def a_change(random, columns, state):
    section = random.choice(list(CHOICES))
    weights = [
        {
            "weights": [numbers(random, len(row)) for row in layer["weights"]],
            "bias": numbers(random, len(layer["bias"])),
        }
        for layer in state["layers"]
    ]
    move = {"unit": random.choice(["example", "epoch"]), "count": random.choice([1, 1, 3, 12, -1, -4])}
    return random.choice(
        [
            *[("POST", "/step", move)] * 6,
            *[("PATCH", "/setup", {section: some(random, section, 0.2)})] * 2,
            ("POST", "/step", {"unit": "mistake", "count": random.choice([2, -1])}),
            ("POST", "/points", {"x": numbers(random, columns), "y": random.randint(0, 3), "new_class": True}),
            ("PATCH", "/points/1", {"validation": True}),
            ("DELETE", random.choice(["/points/0", "/points/0", "/points"]), None),
            ("PUT", "/weights", {"layers": weights}),
            ("POST", random.choice(["/undo", "/reset"]), None),
            ("GET", random.choice(["", "/gradient"]), None),
        ]
    )


def nulls(value):
    if isinstance(value, dict):
        return sum(nulls(item) for name, item in value.items() if name not in NULLABLE or (name == "trace" and item))
    return sum(map(nulls, value)) if isinstance(value, list) else value is None


def answer(reply):
    assert reply.status_code < 500
    body = json.loads(reply.text, parse_constant=pytest.fail)
    if not reply.is_success:
        assert ": " in body["detail"]
        return None
    assert not nulls(body)
    assert not {"nan", "inf"} & set(body.get("message", "").replace(".", " ").replace(",", " ").split())
    return body


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_any_setup_and_any_changes(client, seed):
    random, state = Random(seed), None
    columns = random.randint(1, 3)
    while state is None:
        setup = a_setup(random, columns)
        answer(client.post("/api/v1/separability", json={"data": setup["data"]}))
        answer(client.post("/api/v1/train", json=setup | {"epochs": 20}))
        state = answer(client.post("/api/v1/runs", json=setup))
    path, headers = f"/api/v1/runs/{state['id']}", {"Authorization": f"Bearer {state['key']}"}
    for _ in range(12):
        method, route, body = a_change(random, columns, state)
        reply = answer(client.request(method, path + route, json=body, headers=headers))
        state = reply if reply and "layers" in reply else state
