"""Newton, L-BFGS and the three searches."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from app.base.errors import Refusal
from app.runs.commands import Configure, Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.full_batch.landscape import Landscape
from app.training.full_batch.newton import hessian
from app.training.history import column
from app.training.progress import Progress
from tests.runs import making

CURVED = ["newton", "lbfgs"]
SEARCHES = ["hill_climbing", "annealing", "genetic"]
RING = {"data": {"name": "circle"}, "model": {"hidden": [4]}}


def trained(fields, epochs, **training):
    return making.trained(epochs, **fields | {"training": training})


def rows_of(moment):
    return moment.plan.task.examples.inputs[:, :-1], moment.plan.dataset.labels


@pytest.mark.parametrize("optimizer", CURVED)
@pytest.mark.parametrize("name", ["overlap", "breast_cancer", "iris"])
def test_it_reaches_scikit_learns_logistic_optimum(optimizer, name):
    moment = trained({"data": {"name": name, "scale": "standard"}}, 200, optimizer=optimizer, l2=0.01)
    x, y = rows_of(moment)
    oracle = LogisticRegression(C=1 / (0.01 * len(x)), solver="newton-cg", tol=1e-12).fit(x, y)
    np.testing.assert_allclose(moment.layers[0][:, :-1], oracle.coef_, atol=1e-5)
    np.testing.assert_allclose(moment.layers[0][:, -1], oracle.intercept_, atol=1e-5)
    assert moment.progress.is_settled


@pytest.mark.parametrize("optimizer", CURVED)
def test_unscaled_inputs_do_not_keep_it_from_the_optimum(optimizer):
    moment = trained({"data": {"name": "wine"}}, 1500, optimizer=optimizer, l2=0.01)
    x, y = rows_of(moment)
    oracle = LogisticRegression(C=1 / (0.01 * len(x)), solver="newton-cholesky", tol=1e-12).fit(x, y)
    np.testing.assert_allclose(moment.outputs, oracle.predict_proba(x), atol=1e-4)


@pytest.mark.parametrize("optimizer", CURVED)
def test_an_l1_penalty_zeroes_the_weights_that_scikit_learn_does(optimizer):
    moment = trained({"data": {"name": "breast_cancer", "scale": "standard"}}, 300, optimizer=optimizer, l1=0.05)
    x, y = rows_of(moment)
    oracle = LogisticRegression(C=1 / (0.05 * len(x)), l1_ratio=1, solver="saga", tol=1e-9, max_iter=50_000).fit(x, y)
    np.testing.assert_allclose(moment.layers[0][:, :-1], oracle.coef_, atol=1e-3)
    assert ((moment.layers[0][:, :-1] == 0) == (oracle.coef_ == 0)).all()


def test_newton_finds_the_bottom_of_a_bowl_in_one_step():
    moment = trained({"data": {"name": "and"}}, 1, rule="delta", optimizer="newton")
    np.testing.assert_allclose(moment.progress.params, [0.5, 0.5, -0.25], atol=1e-7)
    # The start, one nudge for each of three weights, and the step.
    assert moment.progress.evaluations == 5


def test_the_hessian_of_logistic_regression_is_the_textbooks():
    task, params = making.plan(data={"name": "overlap"}, training={"rule": "logistic"}).task, np.array([1, -2, 0.5])
    landscape, x = Landscape(task, Progress.at_start(params)), task.examples.inputs
    a = 1 / (1 + np.exp(-x @ params))
    by_hand = x.T * (a * (1 - a)) @ x / len(x)
    np.testing.assert_allclose(hessian(landscape, params, landscape.gradient(params)), by_hand, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("optimizer", CURVED + SEARCHES)
@pytest.mark.parametrize("seed", range(4))
def test_it_learns_the_ring_on_its_defaults(optimizer, seed):
    assert trained(RING | {"seed": seed}, 150, optimizer=optimizer).scores[1][0] <= 0.02


def test_lbfgs_does_not_leap_into_saturation_from_any_of_forty_starts():
    assert max(trained(RING | {"seed": seed}, 50, optimizer="lbfgs").scores[1][0] for seed in range(40)) <= 0.02


@pytest.mark.parametrize("optimizer", CURVED + SEARCHES)
def test_it_steps_plays_and_rewinds_to_the_same_bits(optimizer):
    run = Run.from_setup(Setup.read(RING | {"training": {"optimizer": optimizer}}))
    for _ in range(12):
        Step().apply(run)
    Step(unit="epoch", count=30).apply(run)
    Step(unit="epoch", count=-17).apply(run)
    at_once = trained(RING, 25, optimizer=optimizer).progress
    assert (run.progress.epoch, run.progress.evaluations) == (25, at_once.evaluations)
    assert run.progress.params.tobytes() == at_once.params.tobytes()


@pytest.mark.parametrize("optimizer", CURVED + SEARCHES)
def test_it_takes_over_in_the_middle_of_an_epoch_and_leaves_a_frozen_bias(optimizer):
    run = Run.from_setup(Setup.read({"data": {"name": "circle"}, "model": {"hidden": [4], "bias": "frozen"}}))
    Step(count=3).apply(run)
    before = run.moment.scores[0][0]
    Configure(changes={"training": {"optimizer": optimizer}}).apply(run)
    Step(count=40).apply(run)
    assert run.progress.epoch == 40
    assert run.moment.scores[0][0] < before
    assert not any(layer[:, -1].any() for layer in run.moment.layers)


@pytest.mark.parametrize("optimizer", CURVED + SEARCHES)
def test_only_annealing_ever_goes_uphill(optimizer):
    rises = np.diff(column(trained(RING, 40, optimizer=optimizer).history, "train_loss")) > 1e-12
    assert rises.any() == (optimizer == "annealing")


@pytest.mark.parametrize(
    ("optimizer", "expected"), [("sgd", 10), ("adam", 10), ("hill_climbing", 201), ("annealing", 201), ("genetic", 420)]
)
def test_evaluations_count_passes_over_the_training_rows(optimizer, expected):
    assert trained(RING, 10, optimizer=optimizer).progress.evaluations == expected


def test_hill_climbing_restarts_at_a_top_and_keeps_the_best():
    moment = trained({"data": {"name": "overlap"}}, 120, optimizer="hill_climbing")
    optimum = trained({"data": {"name": "overlap"}}, 20, optimizer="newton")
    assert moment.progress.memory.restarts >= 2
    assert moment.scores[0][0] == pytest.approx(optimum.scores[0][0], abs=1e-6)


@pytest.mark.parametrize("optimizer", SEARCHES)
def test_a_search_trains_step_units_which_have_no_gradient(optimizer):
    fields = {"data": {"name": "xor"}, "model": {"hidden": [4], "activation": "step", "output": "step"}}
    assert not trained(fields, 300, optimizer=optimizer).wrong.any()


@pytest.mark.parametrize("optimizer", CURVED + SEARCHES)
@pytest.mark.parametrize("size", [0, 1e-100, 1e100])
def test_extreme_inputs_leave_the_weights_finite(optimizer, size):
    data = {"x": [[size, 0], [0, size], [-size, size]], "targets": [[size], [0], [1]]}
    moment = trained({"data": data, "model": {"hidden": [2], "activation": "relu"}}, 10, optimizer=optimizer)
    assert np.isfinite(moment.progress.params).all()


def test_newton_refuses_a_large_network_and_names_lbfgs():
    with pytest.raises(Refusal, match=r"training\.optimizer.*4,417 weights.*L-BFGS"):
        making.plan(data={"name": "circle"}, model={"hidden": [64, 64]}, training={"optimizer": "newton"})


def test_an_iteration_that_would_outlast_a_request_is_refused():
    data = {"name": "circle", "points": 100_000}
    with pytest.raises(Refusal, match="would take too long"):
        making.plan(data=data, model={"hidden": [64, 64]}, training={"optimizer": "genetic"})
