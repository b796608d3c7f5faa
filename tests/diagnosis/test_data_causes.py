"""Causes in the data: targets in large units, sorted rows, unfair splits, rare classes, and nothing to learn."""

import re
from itertools import product

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import r2_score

from app.base.deadlines import NEVER
from app.base.numerals import percent, show
from app.diagnosis.commands import ApplyCure
from app.diagnosis.search import diagnose
from app.diagnosis.unseen import cross_validated
from app.runs.assessment.learning import Learning
from app.runs.assessment.noise import is_a_sample, shows_a_pattern
from tests.runs.making import new_run, plan, step, trained


def table(x, y, **more):
    answers = {"y": y.tolist()} if y.dtype.kind == "i" else {"targets": y.reshape(len(y), -1).tolist()}
    return {"x": x.round(3).tolist()} | answers | more


def diagnosed(epochs, **setup):
    """The findings, the run before, and the run after the first one's button was pressed."""
    run = step(new_run(**setup), epochs, "epoch")
    before, findings = run.moment, diagnose(run.moment, NEVER)
    if findings and findings[0].changes:
        ApplyCure(changes=findings[0].changes, epochs=findings[0].epochs).apply(run)
    return findings, before, run.moment


def causes(findings):
    return [finding.cause for finding in findings]


X = np.random.default_rng(1).uniform(-1, 1, (60, 2))
BOWL = X[:, 0] ** 2 + X[:, 1] / 2


@pytest.mark.parametrize(
    ("targets", "model", "training"),
    [
        (250_000 + 90_000 * BOWL, {"hidden": [8]}, {"learning_rate": 0.1}),
        (1013 + 4 * BOWL, {"hidden": [6, 6]}, {"learning_rate": 0.01}),
        (BOWL / 5000, {"hidden": [8]}, {"optimizer": "adam"}),
        (7000 + 900 * X[:, 0], {}, {"optimizer": "adam"}),
    ],
)
def test_targets_far_from_one_are_standardised(targets, model, training):
    findings, _, after = diagnosed(150, data=table(X, targets), model=model, training=training)
    assert findings[0].cause == "unscaled_targets"
    explained = r2_score(targets, after.outputs)
    assert explained > 0.9
    assert findings[0].outcome.startswith(percent(explained))


def test_unscaled_inputs_and_targets_get_one_cure():
    findings, _, after = diagnosed(150, data=table(120 + 60 * X, 3e5 + 9e4 * BOWL), model={"hidden": [8]})
    assert causes(findings) == ["unscaled_inputs", "unscaled_targets"]
    assert r2_score(3e5 + 9e4 * BOWL, after.outputs) > 0.9


def test_large_targets_are_not_blamed_for_a_rate_that_diverges_in_any_units():
    findings, _, _ = diagnosed(50, data=table(X, 900 * X[:, 0]), training={"rule": "delta", "learning_rate": 5})
    assert causes(findings) == ["rate_too_high"]


@pytest.mark.parametrize(
    "setup",
    [
        {"data": table(X, np.sin(9 * X[:, 0])), "training": {"rule": "delta", "learning_rate": 1e9}},
        {"data": {"name": "wave"}, "model": {"degree": 12}, "training": {"rule": "delta", "learning_rate": 1}},
        {"data": {"name": "wave", "points": 30}, "model": {"hidden": [1]}, "training": {"learning_rate": 40}},
    ],
)
def test_a_diverged_run_gets_a_rate_that_holds_even_if_the_fit_stays_poor(setup):
    findings, before, after = diagnosed(100, **setup)
    assert before.progress.status == "diverged"
    assert findings[0].cause == "rate_too_high"
    assert after.progress.status == "running"
    assert after.scores[0][0] <= after.history[0, 2]


def sorted_blobs():
    x, y = datasets.make_blobs(
        120, centers=[[0, 0], [1.2, 0.2], [0.4, 1.2], [1.5, 1.4]], cluster_std=0.3, shuffle=False, random_state=2
    )
    return table(x, y)


IN_ORDER = {"order": "given", "batch_size": 1, "learning_rate": 0.5}
LINE = np.linspace(-2, 2, 80)[:, None]


RISING = np.sort(X[:, 0])


@pytest.mark.parametrize(
    "setup",
    [
        {"data": sorted_blobs(), "model": {"hidden": [6]}, "training": IN_ORDER},
        {
            "data": table(RISING[:, None] + 0.7 * X, RISING),
            "training": IN_ORDER | {"rule": "delta", "learning_rate": 0.2},
        },
    ],
    ids=["by class", "by target"],
)
def test_sorted_rows_are_shuffled(setup):
    findings, before, after = diagnosed(30, **setup)
    assert (findings[0].cause, findings[0].changes) == ("sorted_rows", {"training": {"order": "shuffled"}})
    assert after.scores[0][0] < 0.6 * before.scores[0][0]


def test_sorted_rows_are_named_even_where_noise_could_explain_the_fit():
    data = table(
        *datasets.make_blobs(
            60, centers=[[1, 0], [0, 1], [-1, 0], [0, -1]], cluster_std=0.45, shuffle=False, random_state=1
        )
    )
    findings, before, after = diagnosed(30, data=data, model={"hidden": [5]}, training=IN_ORDER)
    assert Learning(before).verdict == "sound"
    assert causes(findings) == ["sorted_rows"]
    assert after.scores[0][0] < 0.5 * before.scores[0][0]


def test_sorted_rows_are_not_blamed_for_another_fault():
    training = IN_ORDER | {"learning_rate": 1e-5, "batch_size": 10}
    assert causes(diagnosed(30, data=sorted_blobs(), model={"hidden": [6]}, training=training)[0]) == ["rate_too_low"]


APART = datasets.make_blobs(60, centers=[[0, 3], [4, 4], [3, -3]], cluster_std=0.5, shuffle=False, random_state=0)


@pytest.mark.parametrize(
    ("data", "setup", "evidence"),
    [
        (table(*APART, validation=list(range(40, 60))), {"model": {"hidden": [5]}}, "Class 2 has 20 of the 20"),
        (table(*APART, validation=list(range(20, 40))), {}, "no training row"),
        (table(APART[0][:40], APART[1][:40], validation=list(range(20, 40))), {}, "Class 1 has 20 of the 20"),
        (
            table(LINE, LINE[:, 0] ** 3 / 4 - LINE[:, 0], validation=list(range(52, 80))),
            {"model": {"hidden": [8]}, "training": {"optimizer": "adam"}},
            "28 of the 28 held-out rows lie outside",
        ),
    ],
    ids=["network", "converged perceptron", "one class", "range"],
)
def test_held_out_rows_unlike_the_others_get_a_random_split(data, setup, evidence):
    findings, before, after = diagnosed(100, data=data, **setup)
    assert findings[0].cause == "unrepresentative_split"
    assert evidence in findings[0].evidence
    assert f"held-out loss of {show(after.scores[0][1], 3)} " in findings[0].outcome
    assert after.scores[0][1] < 0.5 * before.scores[0][1]


def test_a_class_left_out_is_not_blamed_while_its_rows_are_right():
    x, y = datasets.make_blobs(60, centers=[[0, 3], [3, 0], [-3, -3]], cluster_std=0.5, shuffle=False, random_state=0)
    findings, before, _ = diagnosed(10, data=table(x, y, validation=list(range(40, 60))))
    assert not before.wrong.any()
    assert findings == []


def test_rows_that_were_listed_but_fairly_chosen_are_still_overfitted():
    x, y = datasets.make_moons(60, noise=0.45, random_state=0)
    training = {"optimizer": "adam", "learning_rate": 0.05}
    findings, _, _ = diagnosed(
        300, data=table(x, y, validation=list(range(30))), model={"hidden": [16]}, training=training
    )
    assert causes(findings) == ["overfitting"]


def rare(distance):
    return table(*datasets.make_blobs([76, 4], centers=[[0, 0], [distance, 0]], random_state=4))


def test_a_rare_class_that_is_never_found_is_named_with_no_untried_cure():
    findings, before, _ = diagnosed(100, data=rare(0.5), training={"rule": "logistic", "optimizer": "lbfgs"})
    assert not before.predicted.any()
    assert (findings[0].cause, findings[0].changes) == ("imbalanced_classes", {})
    assert "95%" in findings[0].evidence


def test_a_rare_class_that_is_slow_to_be_found_gets_quicker_steps():
    model, training = {"hidden": [4], "activation": "sigmoid"}, {"batch_size": "all"}
    findings, before, after = diagnosed(40, data=rare(4), model=model, training=training)
    assert findings[0].cause == "imbalanced_classes"
    assert (before.wrong_count, after.wrong_count) == (4, 0)


def test_a_rare_class_that_is_found_is_no_fault():
    assert diagnosed(100, data=rare(5), training={"rule": "logistic"})[0] == []


def noise(seed, rows=50, are_classes=True, **more):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, 3))
    return table(x, generator.integers(2, size=rows) if are_classes else generator.normal(size=rows), **more)


@pytest.mark.parametrize(
    "setup",
    [
        {"data": noise(1)},
        {"data": noise(7), "training": {"rule": "logistic"}},
        {"data": noise(3, are_classes=False), "training": {"rule": "delta"}},
        {"data": noise(4, 36), "model": {"hidden": [1]}},
        {"data": noise(5, 80, validation=0.4), "model": {"hidden": [24]}, "training": {"optimizer": "adam"}},
    ],
)
def test_random_targets_are_offered_nothing_that_would_learn_them_by_heart(setup):
    findings, _, _ = diagnosed(100, **setup)
    assert [(finding.cause, finding.changes) for finding in findings] == [("no_signal", {})]


@pytest.mark.parametrize(("seed", "rows"), [(9, 60), (2, 100)], ids=["a fit as good as the noise", "no fit at all"])
def test_the_verdict_and_the_diagnosis_agree_on_coin_tosses(seed, rows):
    generator = np.random.default_rng(seed)
    data = table(generator.normal(size=(rows, 2)).round(2), generator.integers(2, size=rows))
    findings, before, _ = diagnosed(100, data=data, training={"rule": "logistic"})
    assert (Learning(before).verdict, causes(findings)) == ("no_pattern", ["no_signal"])


@pytest.mark.parametrize(("seed", "rows"), [(0, 6), (3, 6), (4, 10), (2, 15)])
def test_a_line_through_a_few_noisy_points_is_not_told_to_bend(seed, rows):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, (rows, 1))
    data = table(x, x + 0.3 * generator.normal(size=(rows, 1)))
    findings, before, _ = diagnosed(300, data=data, training={"rule": "delta"})
    assert (Learning(before).verdict, findings) == ("sound", [])


def test_a_line_through_a_few_points_of_a_parabola_is_told_to_bend_and_nothing_else():
    x = np.linspace(-1, 1, 7)[:, None]
    assert causes(diagnosed(300, data=table(x, (x + 0.4) ** 2), training={"rule": "delta"})[0]) == ["linear_network"]


def test_a_truth_table_is_not_called_noise_though_no_row_foretells_another():
    x = np.array(list(product([0, 1], repeat=5)))
    assert not is_a_sample(plan(data=table(x, x.sum(axis=1) % 2)).dataset)
    assert is_a_sample(plan(data=table(x[1:], x[1:].sum(axis=1) % 2)).dataset)


def test_more_capacity_is_offered_with_its_score_on_rows_that_it_was_not_trained_on():
    findings, _, after = diagnosed(50, data=table(*datasets.make_circles(60, noise=0.08, factor=0.4, random_state=0)))
    assert after.plan.network.hidden
    assert float(re.search(r"([\d.]+)% right on unseen rows", findings[0].outcome)[1]) > 75


def test_cross_validation_scores_each_row_by_a_model_that_has_not_seen_it():
    setup = {"data": noise(6), "model": {"hidden": [24]}, "training": {"optimizer": "lbfgs"}}
    assert trained(80, **setup).wrong_count == 0
    unseen = cross_validated(plan(**setup), 80, NEVER)
    assert unseen.rows == 50
    assert unseen.error > 0.3


def test_a_pattern_is_seldom_seen_in_noise_and_always_in_a_weak_signal():
    assert sum(shows_a_pattern(plan(data=noise(seed)).dataset) for seed in range(20)) <= 2
    weak = [datasets.make_classification(150, 8, flip_y=0.4, random_state=seed) for seed in range(5)]
    assert all(shows_a_pattern(plan(data=table(x, y)).dataset) for x, y in weak)
