"""A reason is given only when it is the reason."""

from itertools import product

import numpy as np
import pytest

from app.runs.assessment import findings as found
from app.runs.assessment.learning import Learning
from app.runs.assessment.standing import overshoot
from app.runs.commands import SetWeights
from app.runs.separability import is_separable
from app.runs.status_line import status_line
from tests.runs.making import AND, CORNERS, XOR, findings, layers, new_run, step, trained


@pytest.mark.parametrize("epochs", [1, 2, 5])
def test_least_squares_is_not_blamed_for_a_mistake_that_training_removes(epochs):
    moment = trained(epochs, data=AND, training={"rule": "delta"})
    assert moment.wrong.any()
    assert found.LeastSquaresErrs not in findings(moment)


@pytest.mark.parametrize(("bias", "tie"), list(product([-1, 0, 1], ["fires", "silent", "mistake"])))
def test_a_frozen_bias_is_decided_as_a_search_of_the_weights_decides_it(bias, tie):
    z = np.array(list(product(np.arange(-3, 3.1, 0.25), repeat=2))) @ np.array(CORNERS).T + bias
    for y in list(product([0, 1], repeat=4))[1:-1]:
        right = np.where(y, z >= 0 if tie == "fires" else z > 0, z <= 0 if tie == "silent" else z < 0)
        model = {"bias": "frozen", "tie": tie, "layers": layers([0, 0, bias])}
        assert is_separable(trained(0, data={"x": CORNERS, "y": list(y)}, model=model)) == right.all(axis=1).any()


@pytest.mark.parametrize(
    ("finding", "rule", "words"),
    [
        (found.Converged(11, 51, False), "perceptron", "Converged after 11 updates."),
        (found.Converged(11, None, True), "perceptron", "on the training points"),
        (found.Mistakes(0, 4, 0, 0), "perceptron", "4 training points are right"),
        (found.Mistakes(0, 4, 0, 5), "perceptron", "4 training and 5 held-out points are right"),
        (found.Mistakes(8, 21, 7, 9), "perceptron", "8 of 21 training and 7 of 9 held-out points are wrong"),
        (found.Mistakes(0, 3, 1, 1), "perceptron", "3 training points are right, but the one held-out point is wrong"),
        (found.Separable(0, None), "perceptron", "A line can separate the classes."),
        (found.NotSeparable(), "perceptron", "hulls overlap"),
        (found.FrozenOut(), "perceptron", "never stop"),
        (found.FrozenOut(), "logistic", "none with the bias frozen"),
        (found.Restored(90, 70, 0.5), "delta", "weights of epoch 70,"),
        (found.LeastSquaresErrs(2), "delta", "least squares"),
        (found.EqualUnits(), "backprop", "stay equal"),
        (found.Diverging(9, is_growing=True), "delta", "growing"),
        (found.Diverging(9, is_growing=False), "delta", "far above"),
        (found.Overshoot(3, None, None), "delta", "L2 penalty"),
        (found.Overshoot(None, 0.3139, None), "delta", "below 0.314"),
        (found.Overshoot(None, None, 1680), "delta", "reach 1680"),
        (found.Overshoot(None, None, None), "delta", "rate 50 is too"),
    ],
)
def test_a_finding_is_put_into_words(monkeypatch, finding, rule, words):
    monkeypatch.setattr("app.runs.status_line.standing", lambda _: [finding])
    assert words in status_line(trained(0, data=AND, training={"rule": rule, "learning_rate": 50})).text


def test_the_bound_is_given_apart_and_says_what_it_counts():
    # On AND, R² = 3 and the widest margin is 1/√17.
    line = status_line(trained(100, data=AND))
    assert "more than 51 updates" in line.bound
    assert "51" not in line.text
    assert status_line(trained(1, data=XOR)).bound == ""


def test_a_claim_of_separability_names_its_conditions():
    frozen = {"bias": "frozen", "layers": layers([0, 0, -1])}
    assert "even with the bias frozen" in status_line(trained(0, data=AND, model=frozen)).text
    assert "can separate the training points" in status_line(trained(0, data=XOR | {"validation": [3]})).text


@pytest.mark.parametrize("rule", ["perceptron", "logistic"])
def test_a_bias_frozen_on_the_wrong_side_is_the_reason(rule):
    model = {"bias": "frozen", "layers": layers([0, 0, 1])}
    assert found.FrozenOut in findings(trained(0, data=AND, model=model, training={"rule": rule}))


@pytest.mark.parametrize(("rule", "epochs"), [("logistic", 0), ("logistic", 50), ("delta", 2000)])
def test_on_xor_the_pulls_cancel(rule, epochs):
    cancel = findings(trained(epochs, data=XOR, training={"rule": rule}))[found.PullsCancel]
    assert cancel == found.PullsCancel(pytest.approx(0.5), is_exact=True, splits_the_points=False)


def test_tiny_weights_that_draw_a_boundary_are_not_said_to_give_one_output():
    moment = trained(0, data=XOR, model={"layers": layers([2e-8, 2e-8, -1e-8])}, training={"rule": "logistic"})
    assert findings(moment)[found.Mistakes].wrong == 1
    assert findings(moment)[found.PullsCancel] == found.PullsCancel(pytest.approx(0.5), False, splits_the_points=True)


@pytest.mark.parametrize(
    ("data", "training"),
    [(AND, {"rule": "logistic"}), (XOR, {"rule": "logistic", "batch_size": 1}), (XOR, {"rule": "delta"})],
)
def test_pulls_that_would_move_something_are_not_said_to_cancel(data, training):
    assert found.PullsCancel not in findings(trained(0, data=data, training=training))


def test_the_largest_stable_rate_allows_for_the_loss_and_the_penalty():
    def is_stable(rate):
        moment = trained(3000, data=AND, training={"rule": "delta", "loss": "mse", "l2": 0.5, "learning_rate": rate})
        return moment.progress.status == "running", overshoot(moment.plan)

    limit = is_stable(2)[1].stable_rate
    assert is_stable(0.99 * limit)[0]
    assert not is_stable(1.01 * limit)[0]


def test_a_batch_whose_corrections_cancel_is_not_called_right():
    moment = trained(5, data=XOR, model={"tie": "mistake"}, training={"batch_size": "all"})
    assert moment.wrong.all()
    assert found.Converged not in findings(moment)


def test_xor_with_a_row_held_out_converges_on_the_other_three_and_says_so():
    moment = trained(50, data=XOR | {"validation": [3]})
    converged, mistakes = findings(moment).values()
    assert converged.errs_on_held_out
    assert (mistakes, status_line(moment).tone) == (found.Mistakes(0, 3, 1, 1), "warning")


def test_held_out_rows_that_are_all_right_need_no_warning():
    moment = trained(50, data={"x": CORNERS * 2, "y": AND["y"] * 2, "validation": [4, 5, 6, 7]})
    assert [*findings(moment).values()] == [found.Converged(11, 51, errs_on_held_out=False), found.Mistakes(0, 4, 0, 4)]
    assert status_line(moment).tone == "good"


def test_a_perceptron_whose_held_out_rows_are_right_does_not_overfit():
    data = {"x": [[4, 0], [0, 4], [-4, -4], [0.1, 0]], "y": [0, 1, 2, 0], "validation": [3]}
    moment = trained(5, data=data, model={"layers": layers([1, 0, -1], [0, 1, -1], [-1, -1, -1])})
    assert moment.scores[0][1] > 0, "no unit fires for the held-out row"
    assert (status_line(moment).tone, Learning(moment).verdict) == ("good", "sound")


def test_a_model_that_only_names_the_majority_class_is_reported():
    data = {"x": [[row % 5] for row in range(30)], "y": ["rare"] * 3 + ["common"] * 27}
    moment = trained(20, data=data, training={"rule": "logistic", "stop_epoch": 20})
    assert findings(moment)[found.OneClassPredicted] == found.OneClassPredicted("common", is_majority=True)
    assert status_line(moment).tone == "warning"


def test_two_competing_units_have_the_bound_of_one():
    one, two = (trained(50, data=AND, training={"multiclass": rule}) for rule in ("one_vs_rest", "argmax"))
    assert findings(two)[found.Converged].bound == findings(one)[found.Converged].bound == 51


def test_a_loss_that_an_edit_raised_is_not_called_diverging():
    run = step(new_run(data={"name": "line"}, training={"rule": "delta"}), 100, "epoch")
    SetWeights(layers=layers([500, 0])).apply(run)
    assert found.Diverging not in findings(run.moment)
    moment = step(run, 1, "epoch").moment
    assert moment.progress.epoch == 101
    assert moment.scores[0][0] > 1000
    assert found.Diverging not in findings(moment)


@pytest.mark.parametrize("seed", range(14))
def test_a_fit_of_coin_tosses_is_not_called_sound(seed):
    rng = np.random.default_rng(seed)
    data = {"x": rng.normal(size=(60, 4)).tolist(), "y": rng.integers(2, size=60).tolist()}
    moment = trained(20, data=data, training={"rule": "logistic", "optimizer": "lbfgs"})
    assert Learning(moment).verdict in ("no_pattern", "underfitting")
