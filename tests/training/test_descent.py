from unittest.mock import ANY

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

from app.data.builtin import BUILTINS
from app.runs import presets
from app.runs.assessment import findings as found
from app.training.history import column
from tests.runs.making import AND, XOR, findings, layers, new_run, place, step, trained

STABLE_ON_AND = pytest.approx(0.314, abs=5e-4)
OPTIMIZERS = {
    "sgd": ({}, {"solver": "sgd", "momentum": 0}),
    "momentum": ({"momentum": 0.8}, {"solver": "sgd", "momentum": 0.8, "nesterovs_momentum": False}),
    "adam": ({"optimizer": "adam"}, {"solver": "adam"}),
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("rows", "l2"), [(43, 0), (40, 0.02)])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("classes", "activation"), [(2, "tanh"), (4, "relu"), (3, "sigmoid"), (0, "tanh")])
def test_training_matches_scikit_learns_mlp(classes, activation, optimizer, rows, l2):
    rng, (ours, theirs) = np.random.default_rng(1), OPTIMIZERS[optimizer]
    x = rng.normal(size=(rows, 3))
    y = np.arange(rows) % classes if classes else np.sin(x[:, :2])
    # Their penalty is divided by the batch's size.
    rival = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=(5, 4), activation=activation.replace("sigmoid", "logistic"), alpha=10 * l2, **theirs
    ).set_params(batch_size=10, learning_rate_init=0.02, shuffle=False, max_iter=1, warm_start=True, random_state=0)
    rival.fit(x, y)
    start = [
        {"weights": w.T.tolist(), "bias": b.tolist()} for w, b in zip(rival.coefs_, rival.intercepts_, strict=True)
    ]
    rival.set_params(max_iter=20, n_iter_no_change=99).fit(x, y)
    moment = trained(
        20,
        data={"x": x.tolist(), "y" if classes else "targets": y.tolist()},
        model={"hidden": [5, 4], "activation": activation, "layers": start},
        training={"learning_rate": 0.02, "order": "given", "l2": l2} | ours,
    )
    for layer, weights, bias in zip(moment.layers, rival.coefs_, rival.intercepts_, strict=True):
        np.testing.assert_allclose(layer, np.column_stack([weights.T, bias]), atol=1e-8, rtol=0)
    loss = log_loss(y, rival.predict_proba(x)) if classes else ((rival.predict(x) - y) ** 2).sum(axis=1).mean() / 2
    assert column(moment.history, "train_loss")[-1] == pytest.approx(loss, abs=1e-8)


@pytest.mark.parametrize("name", ["overlap", "clusters"])
def test_logistic_regression_finds_scikit_learns_optimum(name):
    training = {"rule": "logistic", "l2": 0.05, "learning_rate": 0.5, "momentum": 0.8}
    moment = trained(800, data={"name": name, "points": 120}, training=training)
    dataset = moment.plan.dataset
    theirs = LogisticRegression(C=1 / (0.05 * 120), tol=1e-12).fit(dataset.x, dataset.labels)
    np.testing.assert_allclose(moment.layers[0], np.column_stack([theirs.coef_, theirs.intercept_]), atol=1e-6)


def test_the_worked_example_of_matt_mazur():
    """https://mattmazur.com/2015/03/17/a-step-by-step-backpropagation-example/"""
    start = layers([0.15, 0.2, 0.35], [0.25, 0.3, 0.35]) + layers([0.4, 0.45, 0.6], [0.5, 0.55, 0.6])
    moment = trained(
        1,
        data={"x": [[0.05, 0.1]], "targets": [[0.01, 0.99]]},
        model={"hidden": [2], "activation": "sigmoid", "output": "sigmoid", "bias": "frozen", "layers": start},
        training={"learning_rate": 0.5},
    )
    assert column(moment.history, "train_loss")[0] == pytest.approx(0.298371109, abs=1e-8)
    first = [[0.149780716, 0.19956143, 0.35], [0.24975114, 0.29950229, 0.35]]
    second = [[0.35891648, 0.408666186, 0.6], [0.51130127, 0.561370121, 0.6]]
    np.testing.assert_allclose(moment.layers, [first, second], atol=1e-8)


def test_the_online_delta_rule_by_hand():
    """η = 0.1: the errors are 1, then −1 − 0.2, so (0.2, 0.2, 0.2) becomes (0.08, 0.32, 0.08) from a start of 0.1s."""
    data = {"x": [[1, 1], [1, -1]], "targets": [[1.3], [-1]]}
    training = {"rule": "delta", "batch_size": 1, "learning_rate": 0.1}
    moment = trained(1, data=data, model={"layers": layers([0.1, 0.1, 0.1])}, training=training)
    np.testing.assert_allclose(moment.progress.params, [0.08, 0.32, 0.08], atol=1e-15)


@pytest.mark.parametrize(("coding", "weights"), [("0/1", [0.5, 0.5, -0.25]), ("-1/+1", [1, 1, -1.5])])
def test_the_delta_rule_reaches_least_squares_and_is_cut_halfway(coding, weights):
    training = {"rule": "delta", "learning_rate": 0.1, "reduction": "sum", "coding": coding}
    moment = trained(1000, data=AND, training=training)
    np.testing.assert_allclose(moment.progress.params, weights, atol=1e-9)
    assert moment.predicted.tolist() == [0, 0, 0, 1]


def test_least_squares_gets_separable_points_wrong_and_says_why():
    moment = trained(
        3000, data={"x": [[0], [1], [2], [3], [4], [20]], "y": [0] * 3 + [1] * 3}, training={"rule": "delta"}
    )
    assert moment.wrong.sum() == 2
    assert findings(moment)[found.LeastSquaresErrs].wrong == 2


@pytest.mark.parametrize("hidden", [[2], [5], [19], [5, 3]])
def test_equal_hidden_units_stay_equal_and_are_found_to(hidden):
    model = {"hidden": hidden, "activation": "sigmoid", "init": "zeros"}
    moment = trained(400, data={"name": "moons", "points": 37}, model=model, training={"learning_rate": 1})
    assert np.abs(moment.layers[0]).min() > 1e-4
    assert found.EqualUnits in findings(moment)


@pytest.mark.parametrize(
    ("rate", "status", "overshoot"),
    [(0.313, "running", None), (0.315, "diverged", found.Overshoot(None, STABLE_ON_AND, None))],
)
def test_the_summed_delta_rule_on_and_diverges_above_0_314(rate, status, overshoot):
    moment = trained(6000, data=AND, training={"rule": "delta", "learning_rate": rate, "reduction": "sum"})
    assert moment.progress.status == status
    assert np.isfinite(moment.progress.params).all()
    assert findings(moment).get(found.Overshoot) == overshoot


@pytest.mark.parametrize(
    ("data", "model", "training", "cause"),
    [
        (XOR, {"hidden": [3]}, {"learning_rate": 3, "l2": 1}, found.Overshoot(3, None, None)),
        ({"name": "wine"}, {}, {"rule": "delta", "learning_rate": 0.1}, found.Overshoot(None, ANY, 1680)),
        ({"name": "wave"}, {"hidden": [9]}, {"learning_rate": 50}, found.Overshoot(None, None, None)),
    ],
)
def test_divergence_names_its_cause(data, model, training, cause):
    moment = trained(3000, data=data, model=model, training=training)
    assert moment.progress.status == "diverged"
    assert findings(moment)[found.Overshoot] == cause
    assert np.isfinite(moment.outputs).all()


def test_a_swinging_loss_is_not_drawn_flat_or_called_growing():
    # At exactly the largest stable rate, the weights hop between two places for ever.
    start = {"layers": [{"weights": [[0]], "bias": [0]}]}
    training = {"rule": "delta", "learning_rate": 2, "batch_size": "all"}
    moment = trained(9000, data={"x": [[-1], [1]], "y": [0, 1]}, model=start, training=training)
    late = moment.history[column(moment.history, "epoch") > 4096]
    assert np.mean(column(late, "weight_norm") == 0) == pytest.approx(0.5, abs=0.05)

    moment = trained(3001, data=XOR, model={"hidden": [4]}, training={"learning_rate": 1000})
    assert not findings(moment)[found.Diverging].is_growing


def test_a_growing_loss_is_explained_before_the_weights_run_away():
    moment = trained(30, data=AND, training={"rule": "delta", "learning_rate": 0.35, "reduction": "sum"})
    assert moment.progress.status == "running"
    assert findings(moment)[found.Diverging].is_growing
    assert findings(moment)[found.Overshoot].stable_rate == STABLE_ON_AND


@pytest.mark.parametrize(
    ("training", "bias"),
    [({"rule": "logistic"}, -0.8), ({"rule": "delta", "coding": "-1/+1"}, -0.8), ({"rule": "delta"}, -0.3)],
)
def test_a_point_that_is_on_the_cut_in_decimals_is_positive(training, bias):
    moment = trained(0, data=AND, model={"layers": layers([0.1, 0.7, bias])}, training=training)
    assert moment.predicted.tolist() == [0, 0, 0, 1]
    assert column(moment.history, "train_error").tolist() == [0]


def test_weights_that_run_away_and_come_back_within_an_epoch_diverge_however_they_are_stepped():
    fields = {
        "data": {"x": [[1], [1e8]] + [[1]] * 200, "targets": [[1]] * 202},
        "model": {"bias": "frozen"},
        "training": {"rule": "delta", "batch_size": 1, "learning_rate": 0.5},
    }
    at_once, singly = step(new_run(**fields), 202), step(step(new_run(**fields)))
    assert (singly.progress.status, singly.progress.step) == ("diverged", 2)
    assert place(at_once) == place(singly)


@pytest.mark.parametrize("rule", ["delta", "logistic"])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("batch", [1, 2, 10, "all"])
@pytest.mark.parametrize("name", ["outlier", "breast_cancer", "penguins"])
def test_the_default_rate_does_not_diverge_on_unscaled_data(name, batch, reduction, rule):
    moment = trained(12, data={"name": name}, training={"rule": rule, "batch_size": batch, "reduction": reduction})
    assert moment.progress.status == "running"
    assert np.abs(moment.progress.params).max() < 50


def test_patience_restores_the_best_weights():
    fields = {"data": {"name": "overlap", "validation": 0.85}, "model": {"hidden": [10]}}
    moment = trained(5000, **fields, training={"optimizer": "adam", "patience": 15})
    losses = column(moment.history, "validation_loss")
    best = int(losses.argmin())
    assert (moment.progress.status, moment.progress.epoch) == ("stopped_early", best + 15)
    assert (moment.progress.params == trained(best, **fields, training={"optimizer": "adam"}).progress.params).all()
    assert findings(moment)[found.Restored] == found.Restored(best + 15, best, pytest.approx(losses[best]))


def test_stops_at_the_first_epoch_that_reaches_the_loss_or_at_the_chosen_one():
    losses = column(trained(9999, data=AND, training={"rule": "logistic", "stop_loss": 0.2}).history, "train_loss")
    assert losses[-1] <= 0.2 < losses[-2]
    progress = trained(99, data=AND, training={"rule": "logistic", "stop_epoch": 7}).progress
    assert (progress.status, progress.epoch) == ("stopped_early", 7)


def test_history_is_whole_to_2000_then_thinned_and_ends_at_the_present():
    epochs = column(trained(9001, data=AND, training={"rule": "delta"}).history, "epoch")
    assert epochs[:2001].tolist() == list(range(2001))
    assert epochs[-1] == 9001
    assert (np.diff(epochs) > 0).all()
    assert len(epochs) < 2400


# The most training error, or for real targets the most loss, that counts as learned. Some sets overlap.
LEARNED = {"overlap": 0.2, "penguins": 0.06, "clusters": 0.03, "line": 0.06, "wave": 0.015, "hills": 0.01}
LEARNED["encoder"] = np.log(2) / 8  # Then no output of any row is on the wrong side of ½.


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(BUILTINS.keys() - {"empty"}))
def test_each_suggested_setup_learns_its_data_set(name):
    run = new_run(**presets.suggested(name).model_dump())
    most = LEARNED.get(name, 0.02)
    measure = "train_error" if run.plan.dataset.classes else "train_loss"
    for _ in range(20):
        if (score := column(step(run, 50, "epoch").moment.history, measure)[-1]) <= most:
            break
    assert score <= most
