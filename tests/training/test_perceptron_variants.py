"""The multi-class rule that lowers only the winner, the averaged perceptron and the pocket."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier

from app.base.errors import Refusal
from app.engine import perceptron
from app.exports.reading import read_run
from app.exports.writing import document_text
from app.runs.commands import AddPoint, SetWeights
from app.runs.configuring import configure
from app.runs.separability import mistake_bound
from app.training.history import column
from app.training.lockstep import Lockstep
from app.training.loop import Goal
from app.training.replay import replay
from tests.engine.by_hand import HandPerceptron
from tests.runs.making import AND, XOR, layers, new_run, place, plan, step, trained
from tests.training.test_perceptron import exercises

STRAY = {"x": [[2, 1], [1, 3], [3, 3], [-1, -2], [-2, 1], [-3, -1], [4, 4]], "y": [1, 1, 1, 0, 0, 0, 0]}
NOISY = {"name": "moons", "points": 30, "validation": 0.3}
VARIANTS = [{"keep": "average"}, {"keep": "best"}, {"multiclass": "argmax", "keep": "average", "order": "shuffled"}]


def floats(values):
    return np.array(values, dtype=float)


@settings(max_examples=120)
@given(exercises(), st.booleans(), st.sampled_from(["average", "best"]))
def test_every_variant_agrees_with_fractions(exercise, argmax, keep):
    x, y, start, rate, tie, order, batch, reduction, coding, bias = exercise.values()
    units = len(set(y)) if argmax or len(set(y)) > 2 else 1
    start = ((start or [[0] * (len(x[0]) + 1)]) * units)[:units]
    training = {"learning_rate": float(rate), "order": order, "batch_size": batch, "reduction": reduction}
    moment = trained(
        8,
        data={"x": floats(x).tolist(), "y": y},
        model={"tie": tie, "bias": bias, "layers": layers(*floats(start).tolist())},
        training=training | {"coding": coding, "keep": keep, "multiclass": "argmax" if argmax else "one_vs_rest"},
    )
    hand, errors = HandPerceptron(x, y, start, rate, tie, bias == "frozen", batch, reduction == "mean", argmax), []
    for epoch in range(moment.progress.epoch):
        hand.epoch(order, epoch)
        kept = list(hand.average() if keep == "average" else hand.pocket())
        errors.append(hand.count_mistakes(kept) / len(x))
    assert (moment.progress.step, moment.progress.updates) == (hand.steps, hand.updates)
    np.testing.assert_allclose(moment.layers[0], floats(hand.units), rtol=1e-14, atol=0)
    np.testing.assert_allclose(moment.kept_layers[0], floats(kept), rtol=1e-14, atol=0)
    assert column(moment.history, "train_error")[1:].tolist() == errors
    assert keep == "best" or moment.progress.epoch == 8


def test_argmax_on_one_row_moves_the_true_class_and_the_winner_alone():
    """The scores are −6, 1 and 10, so class 2 wins in place of class 1."""
    data = {"x": [[1, -0.5, 3]], "y": [1], "classes": [0, 1, 2]}
    model = {"bias": "frozen", "layers": layers([1, 2, -2, 0], [3, -2, -1, 0], [-1, 2, 4, 0])}
    moment = trained(1, data=data, model=model, training={"multiclass": "argmax"})
    assert moment.layers[0].tolist() == [[1, 2, -2, 0], [4, -2.5, 2, 0], [-2, 2.5, 1, 0]]
    assert moment.trace.example(0).layers[0].delta.tolist() == [0, -1, 1]


def test_scores_that_tie_only_in_decimals_tie_however_large_their_terms():
    """1000.1·1000.3 − 1000.2·1000.2 is −0.01, and rounds to something else."""
    data = {"x": [[1000.3, 1000.2]], "y": [0], "classes": [0, 1]}
    for start in ([[0, 0, -0.01], [1000.1, -1000.2, 0]], [[1000.1, -1000.2, 0], [0, 0, -0.01]]):
        moment = trained(1, data=data, model={"layers": layers(*start)}, training={"multiclass": "argmax"})
        assert (moment.progress.updates, moment.predicted.tolist()) == (0, [0])


def test_argmax_learns_a_middle_class_that_no_line_cuts_off():
    data = {"x": [[-1], [0], [1]], "y": [0, 1, 2]}
    assert trained(99, data=data).progress.status == "cycling"
    assert trained(99, data=data, training={"multiclass": "argmax"}).progress.status == "converged"


@given(st.integers(0, 999), st.sampled_from([0.01, 1, 30]))
@settings(max_examples=20)
def test_argmax_on_two_classes_keeps_within_the_mistake_bound(seed, rate):
    data = {"name": "margin", "points": 12, "margin": 0.2, "seed": seed}
    training = {"multiclass": "argmax", "learning_rate": rate}
    moment = trained(10**6, data=data, model={"init": "uniform"}, training=training, seed=seed)
    assert moment.progress.status == "converged"
    assert moment.progress.updates <= mistake_bound(moment)


def test_the_average_runs_on_after_the_last_mistake():
    data = {"x": [[2, 5], [3, 1], [9, 6], [12, 5]], "y": [1, -1, 1, -1]}
    progress = trained(100, data=data, model={"tie": "mistake"}, training={"keep": "average"}).progress
    assert (progress.status, progress.kept.tolist()) == ("running", [-9.0525, 17.5825, 1.9425])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_average_agrees_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    x, y = rng.normal(size=(50, 4)), rng.integers(0, classes, 50)
    training = {"keep": "average", "learning_rate": 0.37}
    moment = trained(7, data={"x": x.tolist(), "y": y.tolist()}, model={"tie": "mistake"}, training=training)
    options = {"penalty": None, "learning_rate": "constant", "eta0": 0.37, "shuffle": False, "tol": None}
    theirs = SGDClassifier("perceptron", average=True, max_iter=7, **options).fit(x, y)
    np.testing.assert_allclose(moment.kept_layers[0], np.column_stack([theirs.coef_, theirs.intercept_]), atol=1e-12)


def test_the_pocket_is_scored_while_the_working_weights_go_astray():
    moment = trained(2, data=STRAY, training={"keep": "best"})
    assert (moment.progress.kept.tolist(), moment.progress.params.tolist()) == ([1, 2, -1], [-2, -3, -2])
    assert (moment.wrong_count, moment.working.wrong_count) == (1, 5)


@pytest.mark.parametrize("keep", ["average", "best"])
def test_the_plain_engine_keeps_the_same_weights(keep):
    moment = trained(0, data={"name": "iris"}, training={"keep": keep, "multiclass": "argmax", "order": "shuffled"})
    task, W, kept = moment.plan.task, moment.layers[0], moment.layers[0]
    x, y = task.examples.inputs.T, task.examples.targets.T

    def count_mistakes(W):
        return ((W @ x).round(9).argmax(axis=0) != y.argmax(axis=0)).sum()

    for t, past in enumerate(replay(task, moment.progress, Goal("epoch", 1)), 1):
        W = perceptron.learn_argmax(W, x[:, past.after.last_rows], y[:, past.after.last_rows], 1)
        kept = perceptron.average(kept, W, t) if keep == "average" else perceptron.pocket(kept, W, count_mistakes)
        np.testing.assert_allclose(past.after.kept, kept.ravel(), atol=1e-9)


@pytest.mark.parametrize("training", VARIANTS)
def test_single_steps_back_and_documents_reach_the_same_bits(training):
    def edited():
        run = step(new_run(data=NOISY, training=training), 30)
        configure(run, {"training": {"learning_rate": 0.3}})
        return run

    at_once, singly = step(edited(), 40), edited()
    for _ in range(40):
        step(singly)
    assert place(singly) == place(at_once) == place(step(step(singly, -55), 55))
    reopened = read_run(document_text(at_once).encode())
    assert step(reopened, 30).progress.kept.tolist() == step(at_once, 30).progress.kept.tolist()


def test_the_average_carries_on_exactly_through_an_edit():
    run = step(new_run(data=XOR, training={"keep": "average", "learning_rate": 0.1}), 7)
    configure(run, {"training": {"learning_rate": 0.03}})
    hand = HandPerceptron(XOR["x"], XOR["y"], [[0, 0, 0]], 0.1, "fires")
    for index in range(18):
        hand.rate = Fraction(1, 10) if index < 7 else Fraction(3, 100)
        hand.learn([index % 4])
    assert step(run, 11).progress.kept.tolist() == floats(hand.average())[0].tolist()


def test_new_points_put_the_pocket_to_the_test_again():
    run = step(new_run(data=STRAY, training={"keep": "best"}), 2, "epoch")
    for _ in range(4):
        AddPoint(x=[5, 5], y=0).apply(run)
        assert run.progress.kept.tolist() == [1, 2, -1]
    AddPoint(x=[5, 5], y=0).apply(run)
    assert run.progress.kept.tolist() == [-2, -3, -2]
    assert column(run.moment.history, "train_error")[-1] == 5 / 12


@pytest.mark.parametrize("keep", ["average", "best"])
def test_weights_set_by_hand_are_the_ones_kept(keep):
    run = step(new_run(data=AND, training={"keep": keep}), 6)
    SetWeights(layers=layers([5, 5, -7])).apply(run)
    assert run.progress.kept.tolist() == step(run, 3).progress.kept.tolist() == [5, 5, -7]


def test_with_no_mistake_left_the_next_mistake_is_one_clean_pass():
    run = step(new_run(data=AND, training={"keep": "average"}), 99, "mistake")
    assert run.arrived
    assert run.progress.epoch == 6
    assert step(run, 1, "mistake").progress.epoch == 7


def test_patience_goes_back_to_the_kept_weights_and_leaves_the_working_ones():
    stopped = trained(500, data=NOISY, training={"keep": "average", "patience": 3}).progress
    then, now = (trained(n, data=NOISY, training={"keep": "average"}) for n in (stopped.best_epoch, stopped.epoch))
    assert stopped.status == "stopped_early"
    assert (stopped.kept.tolist(), stopped.params.tolist()) == (
        then.progress.kept.tolist(),
        now.progress.params.tolist(),
    )


def test_another_rule_drops_the_perceptrons_options():
    run = new_run(data=AND, training={"keep": "best", "multiclass": "argmax"})
    configure(run, {"model": {"hidden": [2]}})
    assert run.plan.recipe.keep == "last"
    assert not run.plan.network.argmax


def test_models_trained_abreast_are_scored_by_their_kept_weights():
    plans = [plan(data=NOISY, training=training) for training in VARIANTS]
    lockstep = Lockstep([one.task for one in plans], [one.starting_params() for one in plans], [0, 2, 5])
    lockstep.advance(float("inf"))
    alone = [trained(5, data=NOISY, training=training) for training in VARIANTS]
    assert lockstep.curve("train_error")[:, -1].tolist() == [moment.scores[1][0] for moment in alone]


def test_a_relu_output_takes_one_step_by_hand():
    """z = 1.5, so δ = 1.5 − 3."""
    model = {"output": "relu", "layers": layers([0.5, 0.5, 0])}
    moment = trained(1, data={"x": [[1, 2]], "targets": [[3]]}, model=model, training={"learning_rate": 0.1})
    np.testing.assert_allclose(moment.progress.params, [0.65, 0.8, 0.15])


def test_a_relu_output_tells_classes_apart_halfway_between_their_targets():
    data, model = {"x": [[-1], [0.4], [0.5]], "y": [0, 0, 1]}, {"output": "relu", "layers": layers([1, 0])}
    assert trained(0, data=data, model=model, training={"rule": "delta"}).predicted.tolist() == [0, 0, 1]


@pytest.mark.parametrize(("field", "value"), [("keep", "best"), ("multiclass", "argmax")])
def test_another_rule_refuses_the_perceptrons_options(field, value):
    with pytest.raises(Refusal) as refused:
        plan(data=AND, training={"rule": "logistic", field: value})
    assert refused.value.field == f"training.{field}"
