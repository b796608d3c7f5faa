"""What the pages say of a finished experiment is true of its numbers."""

import json
import re
from urllib.parse import urlencode

import pytest

from app.base.deadlines import NEVER
from app.experiments.catalogue import EXPERIMENTS
from app.experiments.form import Form
from app.runs.assessment.learning import Learning
from tests.experiments.test_guidance import verdict
from tests.experiments.test_pages import a_slice, frame_at, opened
from tests.playground.calling import run_of
from tests.runs.making import new_run, trained

QUICK = {"optimizer": "adam", "learning_rate": 0.03, "batch_size": "all"}
NOISY = {"name": "overlap", "validation": 0.8, "seed": 7}
VERY_NOISY = {"name": "overlap", "noise": 1.5, "validation": 0.5}
WILD = {"data": {"name": "wave"}, "model": {"hidden": [8]}, "training": {"learning_rate": 1.5}}


def opened_setup(client, page, index=0):
    return client.get(f"/api/v1/runs/{opened(client, page, index)}").json()["setup"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "units", "cure", "effect"),
    [
        (NOISY, 8, {"dropout": "0.5"}, "cured"),
        (VERY_NOISY, 10, {"l2": "0.01", "patience": "0"}, "cured"),
        (VERY_NOISY, 10, {"l2": "0.01", "patience": "20"}, "cured"),
        ({"name": "circle"}, 8, {"l2": "0.1"}, "too_strong"),
    ],
)
def test_a_cure_is_judged_against_the_same_training_without_it(data, units, cure, effect):
    run, form = new_run(data=data, model={"hidden": [units]}, training=QUICK), Form(cure | {"epochs": "1000"})
    assert EXPERIMENTS["overfitting"](run, form).work("", 1000, NEVER).figure.effect == effect


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "l2", "opening"),
    [(NOISY, 0, "Overfitting."), (NOISY, 0.01, "The cure works"), ({"name": "wave"}, 0.1, "Underfitting.")],
)
def test_the_page_opens_with_what_was_found(client, data, l2, opening):
    run = run_of(client, data=data, model={"hidden": [8]}, training=QUICK)
    assert verdict(client, f"overfitting?run={run}&epochs=1000&l2={l2}", 1000).startswith(opening)


def test_starts_whose_loss_has_blown_up_are_called_diverged_and_none_is_good(client):
    page = f"starts?run={run_of(client, **WILD)}&count=10&epochs=20"
    assert verdict(client, page, 20).startswith("All 10 starts diverged")
    assert frame_at(client, page, 20)["html"].count('<button type="button" class="stuck"') == 10


def test_many_starts_counts_a_perceptrons_updates(client):
    body = {"data": {"name": "margin"}, "training": {"order": "shuffled"}, "epochs": 100}
    restarts = client.post("/api/v1/restarts", json=body | {"count": 10}).json()["results"]
    assert restarts[3]["updates"] == client.post("/api/v1/train", json=body | {"seed": 3}).json()["updates"]
    updates = [one["updates"] for one in restarts]
    run = run_of(client, data=body["data"], training=body["training"])
    assert f"from {min(updates)} to {max(updates)} updates" in verdict(client, f"starts?run={run}&count=10", 100)


def test_cross_validation_includes_the_runs_own_shape(client):
    page = "cross-validation?run=preset.quadrants&units=1&stop=3"
    assert "4 + 2 units" in frame_at(client, page, 3)["html"]


def linked(change, run="preset.wine"):
    return "side-by-side?" + urlencode({"run": run, "change": json.dumps(change), "epochs": 12})


def test_a_link_sets_a_run_beside_one_change(client):
    page = linked({"data": {"scale": "none"}, "training": {"learning_rate": 0.5}})
    frame = frame_at(client, page, 12)
    assert (frame["last"], frame["html"].count('<article class="card variant')) == (12, 2)
    as_it_is, changed = (opened_setup(client, page, index) for index in (0, 1))
    assert (as_it_is["data"]["scale"], changed["data"]["scale"]) == ("standard", "none")
    assert changed["training"]["learning_rate"] == 0.5


@pytest.mark.parametrize(
    "change", [[1], {"data": {"name": "xor"}}, {"training": {"rate": 1}}, {"model": {"hidden": "<b>"}}]
)
def test_a_link_with_a_wrong_change_is_refused_on_a_page_that_opens(client, change):
    page = client.get(f"/experiments/{linked(change)}").text
    assert "<b>" not in re.search(r'<form id="options".*</form>', page, re.S)[0]
    assert a_slice(client, linked(change)).status_code == 422


@pytest.mark.slow
@pytest.mark.parametrize("slug", EXPERIMENTS)
def test_every_experiment_keeps_a_models_activations_features_loss_and_dropout(client, slug):
    model = {"hidden": [3, 2], "activation": ["leaky_relu", "sigmoid"], "features": ["x1", "x1^2", "x2"]}
    run = run_of(client, data={"name": "circle", "points": 30}, model=model, training={"loss": "mse", "dropout": 0.2})
    page = f"{slug}?run={run}&count=10&a=plane&layers=same&unit=same"
    assert "verdict" in frame_at(client, page, 2)["html"]
    own, opened = client.get(f"/api/v1/runs/{run}").json()["setup"], opened_setup(client, page)
    assert [opened["model"][name] for name in model] == [own["model"][name] for name in model]
    assert opened["training"]["loss"] == "mse"
    assert opened["training"]["dropout"] == (0 if slug == "optimisers" else 0.2)


@pytest.mark.parametrize(
    ("data", "units", "training", "expected"),
    [
        (VERY_NOISY, 10, {}, "overfitting"),
        (VERY_NOISY, 10, {"l2": 0.01}, "sound"),
        ({"name": "circle", "noise": 1.2, "validation": 0.3, "seed": 1}, 3, {}, "overfitting"),
        ({"name": "circle", "validation": 0.5}, 1, {}, "underfitting"),
        ({"name": "wave", "validation": 0.5}, 8, {"l2": 0.1}, "underfitting"),
        ({"name": "wave", "validation": 0.5}, 8, {"optimizer": "sgd", "learning_rate": 5}, "diverging"),
    ],
)
def test_the_route_and_the_playground_reach_one_verdict(client, data, units, training, expected):
    setup = {"data": data, "model": {"hidden": [units]}, "training": QUICK | training}
    assert client.post("/api/v1/overfitting", json=setup | {"epochs": 500}).json()["verdict"] == expected
    assert Learning(trained(500, **setup)).verdict == expected


def test_cross_validation_names_every_candidate_of_a_tie(client):
    data = {"x": [[side * (5 + row)] for side in (-1, 1) for row in range(4)], "y": [0] * 4 + [1] * 4}
    candidates = [{"training": {"l2": l2}} for l2 in (0, 0.001, 0.01, 0.1)]
    body = {"data": data, "training": {"rule": "logistic"}, "candidates": candidates, "folds": 2, "epochs": 5}
    reply = client.post("/api/v1/cross-validate", json=body).json()
    assert (reply["tied"], reply["best"], reply["simplest"]) == ([0, 1, 2, 3], 0, 3)
