"""Each cause is named for a run that was broken in that way, and its cure does what the message says."""

import re

import pytest

from app.base.deadlines import NEVER
from app.base.numerals import show
from app.diagnosis.cures import start_again
from app.diagnosis.search import diagnose
from app.diagnosis.trials import Trials
from app.runs.commands import Configure, Reset
from tests.playground.calling import RemoteRun
from tests.runs.making import AND, CORNERS, XOR, layers, new_run, step, trained

QUADRANTS = {"name": "quadrants", "points": 60, "seed": 3}
RING = {"name": "circle", "points": 60, "seed": 5}
WAVE = {"name": "wave", "points": 40, "seed": 2}
SIGMOIDS = {"hidden": [2], "activation": "sigmoid", "output": "sigmoid", "init": "uniform"}
SUMMED = {"loss": "squared", "reduction": "sum", "batch_size": "all", "learning_rate": 2}
SEPALS = {"name": "iris", "columns": ["sepal length (cm)", "sepal width (cm)"], "classes": ["setosa", "versicolor"]}
SILENT = layers([1, 0, -9], [0, 1, -9], [1, 1, -9], [1, -1, 0]) + layers([0.5, -0.5, 0.5, -0.5, 0])
NOISY = {"name": "moons", "points": 40, "noise": 0.8, "validation": 0.5}
WIDE = {"hidden": [6]}
DEEP = {"hidden": [6] * 3, "activation": "relu"}
ZEROS = WIDE | {"init": "zeros", "activation": "sigmoid"}

# The cause, a part of its evidence, and then the data, the model, the training and the epochs.
BROKEN = [
    ("not_separable", "No line has", RING, {}, {}, 50),
    ("not_separable", "No line has", XOR, {}, {"rule": "logistic"}, 200),
    ("not_separable", "class versicolor off", {"name": "iris"}, {}, {}, 50),
    ("linear_network", "Identity layers", QUADRANTS, WIDE | {"activation": "identity"}, {}, 60),
    ("linear_network", "best linear fit", WAVE, {}, {"rule": "delta"}, 200),
    ("bias_frozen", "none whose bias is 0", AND, {"bias": "frozen"}, {}, 50),
    ("bias_frozen", "held at 0", {"name": "line"}, {"bias": "frozen"}, {"rule": "delta"}, 100),
    ("unscaled_inputs", "from 4.3 to 7", SEPALS, {}, {}, 500),
    ("unscaled_inputs", "flat ends of tanh", {"name": "wine"}, WIDE, {}, 30),
    ("dead_units", "3 of 4 hidden", RING, {"hidden": [4], "activation": "relu", "layers": SILENT}, {}, 100),
    ("saturated_units", "are saturated", RING, WIDE | {"init": "uniform", "init_scale": 40}, {}, 100),
    ("large_start", "times the size", RING, DEEP | {"init": "uniform", "init_scale": 20}, {}, 60),
    ("vanishing_gradient", "6 layers", QUADRANTS, {"hidden": [5] * 5, "activation": "sigmoid"}, {}, 60),
    ("small_start", "were about 0.00", RING, {"hidden": [6, 4], "init": "uniform", "init_scale": 0.001}, {}, 80),
    ("symmetric_start", "The 6 hidden", QUADRANTS, ZEROS, {"learning_rate": 1}, 80),
    ("rate_too_high", "grew too large", WAVE, WIDE, {"learning_rate": 5}, 100),
    ("rate_too_high", "overshoot", QUADRANTS, WIDE, {"optimizer": "adam", "learning_rate": 30}, 60),
    ("rate_too_low", "too short", QUADRANTS, WIDE, {"learning_rate": 1e-4}, 60),
    ("rate_too_low", "too short", {"name": "blobs"}, {}, {"rule": "logistic", "learning_rate": 1e-4}, 60),
    ("penalty_too_strong", "L1 penalty of 0.2", RING, WIDE, {"l1": 0.2}, 100),
    ("penalty_too_strong", "Rate × L2 is 3", XOR, {"hidden": [3]}, {"learning_rate": 3, "l2": 1}, 300),
    ("too_few_units", "has 1 unit", XOR, {"hidden": [1]}, {"learning_rate": 1}, 300),
    ("local_minimum", "local minimum or a plateau", XOR, SIGMOIDS, SUMMED, 800),
    ("overfitting", "on those held out", NOISY, {"hidden": [16]}, {"optimizer": "adam", "learning_rate": 0.05}, 300),
    ("least_squares", "far out", {"name": "outlier"}, {}, {"rule": "delta"}, 500),
    ("output_range", "between 0 and 1", WAVE, WIDE | {"output": "sigmoid"}, {"optimizer": "adam"}, 300),
    ("missing_inputs", "not given x₂", QUADRANTS, WIDE | {"features": ["x1"]}, {}, 60),
]  # fmt: skip


@pytest.mark.parametrize(
    ("cause", "evidence", "data", "model", "training", "epochs"), BROKEN, ids=[row[0] for row in BROKEN]
)
def test_the_cause_is_named_and_its_cure_does_what_it_says(cause, evidence, data, model, training, epochs):
    run = step(new_run(data=data, model=model, training=training), epochs, "epoch")
    before, finding = run.moment.scores, diagnose(run.moment, NEVER)[0]
    assert finding.cause == cause
    assert evidence in finding.evidence

    Configure(changes=finding.changes).apply(run)
    Reset().apply(run)
    after = step(run, finding.epochs, "epoch").moment
    group = int(cause == "overfitting")
    if wrong := re.match(r"(\d+) wrong", finding.outcome):
        assert after.wrong[after.plan.dataset.training_rows].sum() == int(wrong[1])
        assert after.scores[1][0] < 0.5 * before[1][0]
    else:
        assert f"loss of {show(after.scores[0][group], 3)} after" in finding.outcome
        assert after.scores[0][group] < 0.6 * before[0][group]


@pytest.mark.parametrize(
    ("data", "model", "training", "epochs"),
    [
        (AND, {}, {}, 2),
        (AND, {}, {"rule": "delta"}, 200),
        (RING, WIDE, {}, 0),
        (RING, WIDE, {}, 3),
        (RING, WIDE, {"l2": 0.003}, 150),
        (RING | {"validation": 0.3}, WIDE | {"activation": "relu"}, {"optimizer": "adam"}, 100),
        (RING, WIDE, {"stop_loss": 0.5}, 100),
        (WAVE, WIDE, {"optimizer": "lbfgs"}, 50),
        ({"name": "overlap"}, {"hidden": [3]}, {}, 30),
        ({"name": "overlap"}, {}, {"rule": "logistic"}, 200),
        ({"name": "line", "noise": 1.5, "points": 60}, {}, {"rule": "delta"}, 200),
        ({"name": "wine", "scale": "standard", "validation": 0.3}, {}, {"rule": "logistic"}, 200),
    ],
)
def test_a_run_that_is_young_or_as_good_as_its_data_allows_gets_no_diagnosis(data, model, training, epochs):
    assert diagnose(trained(epochs, data=data, model=model, training=training), NEVER) == []


def test_two_faults_get_one_cure_for_both():
    data = {"x": [[500 + 40 * a, 900 + 40 * b] for a, b in CORNERS], "y": XOR["y"]}
    moment = trained(200, data=data, model=WIDE | {"init": "zeros"}, training={"learning_rate": 0.5})
    findings = diagnose(moment, NEVER)
    assert [finding.cause for finding in findings] == ["symmetric_start", "unscaled_inputs"]
    assert findings[0].changes == {"model": {"init": "xavier"}, "data": {"scale": "standard"}}


def test_when_nothing_helps_it_says_so():
    # No network of a few units tells 0.001 apart on a scale of 1.
    data = {"x": [[0], [0.001], [0.002], [1], [1.001], [1.002]], "y": [0, 1, 0, 1, 0, 1]}
    (finding,) = diagnose(trained(100, data=data, model={"hidden": [3]}), NEVER)
    assert (finding.cause, finding.changes) == ("unexplained", {})
    assert re.search(r"None of the \d+ changes", finding.message)


def test_equal_points_of_different_classes_are_not_blamed_on_the_model():
    (finding,) = diagnose(trained(50, data={"x": [[0], [0], [1], [1]], "y": [0, 1, 0, 1]}, model=WIDE), NEVER)
    assert (finding.cause, finding.changes) == ("conflicting_points", {})
    assert "at least 2 " in finding.message


def test_with_no_time_left_it_offers_no_untried_cure():
    (finding,) = diagnose(trained(30, data={"name": "wine"}, model=WIDE), 0)
    assert (finding.cause, finding.changes) == ("unscaled_inputs", {})
    assert "Time ran out" in finding.outcome


def test_a_stuck_run_is_not_called_well_because_time_ran_out(monkeypatch):
    best_of = Trials.best_of

    def only_the_first(trials, *cures, **options):
        trial, trials._deadline = best_of(trials, *cures, **options), 0
        return trial

    monkeypatch.setattr(Trials, "best_of", only_the_first)
    (finding,) = diagnose(trained(100, data={"name": "spiral"}, model={"hidden": [2]}), NEVER)
    assert (finding.cause, finding.changes) == ("unexplained", {})
    assert "Time ran out" in finding.outcome


def test_damage_done_under_earlier_settings_is_mended_by_starting_again():
    run = new_run(data=RING, model={"hidden": [6, 2], "activation": "relu"}, training={"learning_rate": 30}, seed=1)
    Configure(changes={"training": {"learning_rate": 0.1}}).apply(step(run, 20, "epoch"))
    assert diagnose(run.moment, NEVER) == []
    finding = diagnose(step(run, 80, "epoch").moment, NEVER)[0]
    assert (finding.cause, finding.changes) == ("dead_units", start_again(run.plan).trimmed(run.plan).changes)
    assert finding.epochs > 0


def test_both_routes_agree_and_neither_changes_anything(client):
    setup = {"data": QUADRANTS, "model": WIDE, "training": {"l2": 0.3}}
    asked = client.post("/api/v1/diagnose", json=setup | {"epochs": 60}).json()
    run = RemoteRun(client, **setup)
    assert client.get(f"{run.path}/diagnosis").json() == {"epoch": 0, "causes": []}
    run.step(60, "epoch")
    before = run.read()
    assert client.get(f"{run.path}/diagnosis").json() == asked
    assert run.read() == before
    assert asked["causes"][0]["cause"] == "penalty_too_strong"
    assert asked["causes"][0]["cure"] == {"training": {"l2": 0.003}}
    assert client.get("/api/v1/runs/nowhere/diagnosis").status_code == 404
