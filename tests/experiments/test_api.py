"""The experiments' routes, against plain loops over /train and against scikit-learn."""

import re

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from app.data import builtin
from app.experiments import replies
from app.experiments.cross_validation import api as cross_validation
from app.experiments.overfitting import api as overfitting
from app.experiments.side_by_side import api as side_by_side
from app.experiments.starts import api as starts
from app.experiments.surface import api as surface

MOONS = builtin.load("moons", 53, 0.4)
POINTS = {"x": (MOONS.x * [1, 30]).tolist(), "y": MOONS.labels.tolist(), "scale": "standard"}
XOR = {"data": {"name": "xor"}, "model": {"hidden": [2]}}


@pytest.fixture
def post(client):
    def send(route, body, status=200):
        reply = client.post(f"/api/v1/{route}", json=body)
        assert reply.status_code == status, reply.text[:300]
        return reply.json()

    return send


def merged(base, changes):
    return base | {section: base.get(section, {}) | change for section, change in changes.items()}


def test_cross_validation_equals_a_plain_loop_over_its_folds(post):
    candidates = [
        {},
        {"training": {"rule": "logistic", "l2": 0.1}},
        {"model": {"hidden": [4, 2]}, "training": {"stop_epoch": 11}},
        {"model": {"hidden": [3]}, "training": {"optimizer": "lbfgs", "l2": 0.01}},
        {"model": {"hidden": [3]}, "data": {"scale": "none"}},
    ]
    base = {"data": POINTS, "epochs": 30, "seed": 5}
    reply = post("cross-validate", base | {"folds": 4, "candidates": candidates})
    for changes, result in zip(candidates, reply["results"], strict=True):
        setups = [merged(merged(base, changes), {"data": {"validation": rows}}) for rows in reply["folds"]]
        scores = [post("train", setup)["scores"]["validation"] for setup in setups]
        errors = [score["error"] for score in scores]
        assert result["errors"] == pytest.approx(errors, abs=1e-12)
        assert result["mean_error"] == pytest.approx(np.mean(errors), abs=1e-12)
        assert result["standard_error"] == pytest.approx(np.std(errors, ddof=1) / 2, abs=1e-12)
        assert result["mean_loss"] == pytest.approx(np.mean([score["loss"] for score in scores]), abs=1e-9)
    assert reply["best"] == np.argmin([result["mean_error"] for result in reply["results"]])
    assert (reply["status"], reply["epoch"]) == ("running", 30)


def test_cross_validation_agrees_with_scikit_learn_on_stratified_folds(post):
    x, y = load_iris(return_X_y=True)
    data = {"x": x.tolist(), "y": y.tolist(), "scale": "standard"}
    reply = post("cross-validate", {"data": data, "training": {"optimizer": "newton", "l2": 0.05}, "epochs": 30})
    assert sorted(row for fold in reply["folds"] for row in fold) == list(range(150))
    assert all(np.bincount(y[fold]).tolist() == [10, 10, 10] for fold in reply["folds"])
    oracle = make_pipeline(StandardScaler(), LogisticRegression(C=1 / (0.05 * 120), tol=1e-10))
    splits = [(np.setdiff1d(range(150), fold), fold) for fold in reply["folds"]]
    assert reply["results"][0]["errors"] == pytest.approx(1 - cross_val_score(oracle, x, y, cv=splits))


@pytest.mark.parametrize("seed", range(3))
def test_the_razor_takes_the_smallest_network_that_is_as_good(post, seed):
    body = {"data": {"name": "circle", "seed": seed}, "training": {"optimizer": "lbfgs", "l2": 1e-4}, "epochs": 40}
    reply = post("cross-validate", body | {"candidates": [{"model": {"hidden": [units]}} for units in (12, 4, 1)]})
    best, results = reply["results"][reply["best"]], reply["results"]
    close = [
        i for i, result in enumerate(results) if result["mean_error"] <= best["mean_error"] + best["standard_error"]
    ]
    assert reply["simplest"] == max(close) != 2
    assert results[2]["mean_error"] > 0.2


def test_the_test_share_changes_nothing_but_the_test_error(post):
    body = {"model": {"hidden": [3]}, "epochs": 40, "candidates": [{}, {"training": {"l2": 5}}]}
    data = POINTS | {"validation": list(range(13))}
    spoiled = data | {"x": [[-a, -9 * b] for a, b in data["x"][:13]] + data["x"][13:]}
    reply, other = (post("cross-validate", body | {"data": one}) for one in (data, spoiled))
    assert min(min(fold) for fold in reply["folds"]) == 13
    assert [result["mean_loss"] for result in reply["results"]] == [result["mean_loss"] for result in other["results"]]
    whole = post("train", {"data": data, "model": {"hidden": [3]}, "epochs": 40})
    assert [result["test_error"] for result in reply["results"]] == [whole["scores"]["validation"]["error"], None]
    assert other["results"][0]["test_error"] != reply["results"][0]["test_error"]


def test_real_targets_are_judged_by_their_loss(post):
    body = {"data": {"name": "wave"}, "training": {"optimizer": "newton"}, "epochs": 5}
    reply = post("cross-validate", body | {"candidates": [{"model": {"degree": degree}} for degree in (1, 7)]})
    assert reply["best"] == 1
    assert reply["results"][1]["mean_error"] == reply["results"][1]["mean_loss"]


def test_a_diverging_candidate_is_reported_and_loses(post):
    candidates = [{"training": {"learning_rate": 1e6}}, {}]
    reply = post("cross-validate", {"data": {"name": "line"}, "epochs": 50, "candidates": candidates})
    assert (reply["best"], reply["results"][0]["statuses"]) == (1, ["diverged"] * 5)


def test_each_start_replays_alone(post):
    body = {"data": {"name": "moons", "points": 45}, "model": {"hidden": [4, 2]}, "epochs": 60}
    reply = post("restarts", body | {"seed": 7, "count": 6})
    assert [result["seed"] for result in reply["results"]] == [7, 8, 9, 10, 11, 12]
    for result in reply["results"]:
        history = post("train", body | {"seed": result["seed"]})["history"]
        assert result["train_loss"] == pytest.approx(history["train_loss"][-1], abs=1e-9)
        assert result["train_error"] == history["train_error"][-1]
        assert result["updates"] == 60 * 5


def test_each_start_of_a_perceptron_counts_its_own_updates(post):
    body = {"data": {"name": "margin"}, "training": {"order": "random_mistake"}, "epochs": 100}
    updates = [result["updates"] for result in post("restarts", body | {"count": 4})["results"]]
    assert updates == [post("train", body | {"seed": seed})["updates"] for seed in range(4)]
    assert len(set(updates)) > 1


def test_starts_that_cannot_differ_say_so(post):
    reply = post("restarts", {"data": {"name": "and"}, "epochs": 100, "count": 3})
    assert (reply["status"], reply["epoch"]) == ("converged", 6)
    assert "all alike" in reply["message"]


def test_when_time_runs_out_all_are_reported_at_one_epoch(post, monkeypatch):
    monkeypatch.setattr(replies, "_SECONDS", 0.1)
    reply = post("restarts", XOR | {"epochs": 10**9, "count": 3})
    assert reply["status"] == "out_of_time"
    alone = post("train", XOR | {"epochs": reply["epoch"], "seed": 2})
    assert reply["results"][2]["train_loss"] == pytest.approx(alone["history"]["train_loss"][-1], abs=1e-9)
    assert (
        post("cross-validate", {"data": POINTS, "model": {"hidden": [2]}, "epochs": 10**9})["status"] == "out_of_time"
    )


def test_variants_equal_their_own_trainings(post):
    body = side_by_side.EXAMPLES[0]
    for changes, result in zip(body["variants"], post("compare", body)["results"], strict=True):
        alone = post("train", {"data": body["data"], "epochs": 100} | changes)
        assert (result["status"], result["epoch"]) == (alone["status"], alone["epoch"])
        assert result["history"]["train_loss"] == pytest.approx(alone["history"]["train_loss"], abs=1e-9)


def test_optimizers_get_the_same_number_of_evaluations(post):
    descent, lbfgs, genetic = post("compare", side_by_side.EXAMPLES[1])["results"]
    assert (descent["evaluations"], descent["epoch"]) == (500, 500)
    assert lbfgs["evaluations"] <= 520
    assert (genetic["evaluations"], genetic["epoch"]) == (40 + 13 * 38, 13)


def test_the_validation_minimum_is_exact(post):
    body = overfitting.EXAMPLES[0]
    best, losses = post("overfitting", body)["best"], post("train", body)["history"]["validation_loss"]
    assert (best["epoch"], best["validation_loss"]) == (np.argmin(losses), min(losses))
    assert best["layers"] == post("train", body | {"epochs": best["epoch"]})["layers"]


def test_the_surface_of_a_linear_unit_is_its_bowl(post):
    x, y = np.array([0.0, 1, 3]), np.array([1.0, 2, 2])
    data = {"x": x[:, None].tolist(), "targets": y[:, None].tolist()}
    body = {"data": data, "training": {"rule": "delta", "learning_rate": 0.1}, "epochs": 2}
    reply = post("error-surface", body | {"window": [[-1, 1], [0, 4]], "resolution": 9})
    by_hand = [[np.mean((y - w * x - b) ** 2) / 2 for w in np.linspace(-1, 1, 9)] for b in np.linspace(0, 4, 9)]
    np.testing.assert_allclose(reply["loss"], by_hand)
    np.testing.assert_allclose(reply["path"][:2], [[0, 0], [0.1 * 8 / 3, 0.1 * 5 / 3]])
    w, b = reply["path"][2]
    np.testing.assert_allclose(reply["gradient"], [np.mean((w * x + b - y) * x), np.mean(w * x + b - y)])


def test_the_surface_of_a_step_unit_is_a_staircase(post):
    reply = post("error-surface", {"data": {"name": "and"}, "epochs": 100})
    assert set(np.ravel(reply["loss"])) <= {mistakes / 8 for mistakes in range(5)}
    assert (reply["status"], reply["path"][-1], reply["gradient"]) == ("converged", [2, 1], [0, 0])


@pytest.mark.parametrize(
    ("route", "examples"),
    [("cross-validate", cross_validation.EXAMPLES), ("restarts", starts.EXAMPLES), ("error-surface", surface.EXAMPLES)],
)
def test_the_documented_examples_work(post, route, examples):
    assert [post(route, example)["epoch"] for example in examples] == [example["epochs"] for example in examples]


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("cross-validate", {"data": {"name": "and"}}, "folds: .*smallest class, 1, has only 1 training row"),
        ("cross-validate", {"data": {"name": "empty"}}, "data.x: "),
        ("cross-validate", {"folds": 1}, "folds: "),
        ("cross-validate", {"candidates": []}, "candidates: "),
        ("cross-validate", {"candidates": [{}, {"model": {"hiden": [2]}}]}, r"candidates\[1\].model.hiden: Unknown"),
        ("cross-validate", {"candidates": [{"model": 3}]}, r"candidates\[0\].model: "),
        ("cross-validate", {"candidates": [{"data": {"seed": 1}}]}, "same points"),
        ("cross-validate", {"candidates": [{"training": {"l2": 1}}]}, r"candidates\[0\].training.l2: The perceptron"),
        ("cross-validate", {"training": {"patience": 3}}, "^training.patience: .*validation set"),
        ("cross-validate", {"candidates": [{}] * 100, "folds": 11}, "at most 1,000"),
        ("restarts", {"training": {"rule": "delta", "l1": -1}}, "training.l1: Should be at least 0"),
        ("restarts", {"training": {"rule": "delta", "l2": -1}}, "training.l2: Should be at least 0"),
        ("restarts", {"training": {"rule": "delta", "momentum": -0.5}}, "training.momentum: Should be at least 0"),
        ("restarts", {"model": {"degree": 21}}, "model.degree: Too large"),
        ("restarts", {"model": {"init_scale": 1e7}}, "model.init_scale: Too large"),
        ("restarts", {"count": 101}, "count: .*100"),
        ("restarts", {"training": {"patience": 3}}, "training.patience: .*no rows are held out"),
        ("restarts", {"model": {"hidden": [128] * 8}, "count": 100}, "count: .*room for 37 models"),
        ("compare", {"variants": [{}], "evaluations": 5}, "either epochs or evaluations"),
        ("compare", {"variants": [{"model": {"layers": []}}]}, r"variants\[0\].model.layers: "),
        ("overfitting", {}, "data.validation: "),
        ("resample", {"data": {"name": "xor"}}, "data.name: .*generator"),
        ("resample", {"count": 1001}, "count: .*1,?000"),
        ("error-surface", {"weights": [[0, 0, 0], [0, 0, 3]]}, r"weights\[1\]: There is no such weight"),
        ("error-surface", {"weights": [[0, 0, 1], [0, 0, 1]]}, "two different"),
        ("error-surface", {"window": [[1, 1], [0, 1]]}, "window: "),
    ],
)
def test_an_impossible_request_says_why(post, route, body, words):
    assert re.search(words, post(route, {"data": {"name": "moons"}, "epochs": 5} | body, 422)["detail"])
