import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from app.runs.assessment import findings as found
from app.runs.separability import mistake_bound
from app.training.history import column
from tests.engine.by_hand import HandPerceptron
from tests.runs.making import AND, CORNERS, XOR, findings, layers, trained

TIES = ["fires", "silent", "mistake"]
ORDERS = ["given", "shuffled", "first_mistake", "random_mistake"]


def assert_agrees_with_fractions(x, y, epochs, start=None, rate=1, tie="fires", order="given", **more):
    batch, reduction, bias = more.get("batch", 1), more.get("reduction", "mean"), more.get("bias", "learned")
    classes = len(set(y))
    start = start or [[0] * (len(x[0]) + 1)] * (classes if classes > 2 else 1)
    training = {"learning_rate": float(rate), "order": order, "batch_size": batch, "reduction": reduction}
    moment = trained(
        epochs,
        data={"x": np.array(x, dtype=float).tolist(), "y": y},
        model={"tie": tie, "bias": bias, "layers": layers(*np.array(start, dtype=float).tolist())},
        training=training | {"coding": more.get("coding", "0/1")},
    )
    hand = HandPerceptron(x, y, start, rate, tie, bias == "frozen", batch, reduction == "mean")
    progress, ends, clean = moment.progress, [str(hand.units)], False
    for epoch in range(progress.epoch):
        assert not clean
        clean = hand.epoch(order, epoch)
        ends.append(str(hand.units))
    assert (progress.step, progress.updates) == (hand.steps, hand.updates)
    np.testing.assert_allclose(moment.layers[0], np.array(hand.units, dtype=float), rtol=1e-14, atol=0)
    is_fixed = order in ("given", "first_mistake") or (order == "shuffled" and batch >= len(x))
    assert progress.status == ("converged" if clean else "cycling" if is_fixed and ends[-1] in ends[:-1] else "running")
    assert progress.status != "running" or progress.epoch == epochs
    if classes == 2:
        wrong = [bool(hand.wrong_units(row)) for row in range(len(x))]
        assert moment.wrong.tolist() == wrong
        assert column(moment.history, "train_error")[-1] == sum(wrong) / len(x)
    return moment


@st.composite
def exercises(draw):
    """Few distinct values, so that exact ties are common."""
    columns, classes = draw(st.integers(1, 3)), draw(st.sampled_from([2, 2, 2, 3, 4]))
    unit = draw(st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(3, 10), Fraction(7, 100), Fraction(1, 3)]))
    y = [*range(classes), *draw(st.lists(st.integers(0, classes - 1), max_size=6))]
    order = draw(st.sampled_from(ORDERS))
    tenths = st.lists(st.integers(-4, 4).map(lambda n: Fraction(n, 10)), min_size=columns + 1, max_size=columns + 1)
    return {
        "x": [[unit * draw(st.integers(-3, 3)) for _ in range(columns)] for _ in y],
        "y": y,
        "start": [draw(tenths) for _ in range(classes if classes > 2 else 1)] if draw(st.booleans()) else None,
        "rate": draw(st.sampled_from([1, 0.1, 0.2, 0.05, 0.3, 0.001, 2.5, Fraction(1, 3)])),
        "tie": draw(st.sampled_from(TIES)),
        "order": order,
        "batch": 1 if order.endswith("mistake") else draw(st.sampled_from([1, 1, 2, 3, 7, 11])),
        "reduction": draw(st.sampled_from(["mean", "sum"])),
        "coding": draw(st.sampled_from(["0/1", "-1/+1"])),
        "bias": draw(st.sampled_from(["learned", "frozen"])),
    }


@pytest.mark.slow
@settings(max_examples=250)
@given(exercises())
def test_every_convention_agrees_with_fractions(exercise):
    assert_agrees_with_fractions(epochs=25, **exercise)


@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize("rate", [1e-9, 3e-17, 7e-30, 1e-100, 1e12, 0.123456789012, math.pi, Fraction(1, 13)])
def test_ties_are_found_at_any_rate(rate, tie):
    x = [[0.3, 0.1], [0.1, 0.2], [0.2, -0.1], [-0.1, 0.3], [0.4, 0.3], [0.7, -0.6]]
    assert_agrees_with_fractions(x, [1, 0, 1, 0, 0, 1], 60, rate=rate, tie=tie)
    assert_agrees_with_fractions([[1, 3], [2, 1], [3, 2], [5, 7], [3, 6]], [0, 1, 0, 1, 0], 60, rate=rate, tie=tie)


@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize("power", [-40, -25, -12, -6, 6, 15, 30])
def test_ties_are_found_at_any_size_of_data(power, tie):
    rng = np.random.default_rng(abs(power))
    for _ in range(8):
        x = [[int(n) * Fraction(10) ** power for n in row] for row in rng.integers(-3, 4, (6, 2))]
        assert_agrees_with_fractions(x, [0, 1] * 3, 30, rate=0.1, tie=tie, bias="frozen")


def test_a_long_run_collects_no_rounding():
    x = [[0.1, 0.7], [0.3, 0.2], [0.6, 0.4], [0.2, 0.1], [0.4, 0.9], [0.7, 0.3]]
    moment = assert_agrees_with_fractions(x, [0, 1, 0, 0, 1, 1], 3000, rate=0.1, order="shuffled")
    assert moment.progress.updates > 5000


def test_weights_are_the_very_decimals_that_a_student_writes():
    assert trained(100, data=AND, training={"learning_rate": 0.1}).progress.params.tolist() == [0.2, 0.1, -0.3]


@pytest.mark.parametrize(
    ("tie", "weights", "epochs"), [("fires", [2, 1, -3], 6), ("silent", [2, 1, -2], 6), ("mistake", [3, 2, -4], 9)]
)
def test_the_tie_changes_where_and_ends(tie, weights, epochs):
    progress = trained(100, data=AND, model={"tie": tie}).progress
    assert (progress.status, progress.params.tolist(), progress.epoch) == ("converged", weights, epochs)


def test_and_with_bipolar_inputs_and_targets_is_learned_in_one_pass():
    """By hand: (1, 1, 1), then (0, 2, 0), then (1, 1, −1)."""
    data = {"x": [[1, 1], [1, -1], [-1, 1], [-1, -1]], "y": [1, -1, -1, -1]}
    moment = trained(9, data=data, model={"tie": "mistake"}, training={"coding": "-1/+1"})
    assert moment.progress.params.tolist() == [1, 1, -1]
    assert column(moment.history, "updates").tolist() == [0, 3, 0]


def test_rescanning_from_the_first_row_follows_the_classic_three_point_exercise():
    """By hand the mistakes are rows 0, 2, 2, 2, 0, 2, 2."""
    data = {"x": [[3, 3], [4, 3], [1, 1]], "y": [1, 1, -1]}
    progress = trained(9, data=data, model={"tie": "mistake"}, training={"order": "first_mistake"}).progress
    assert (progress.status, progress.updates, progress.params.tolist()) == ("converged", 7, [1, 1, -3])


def test_fourteen_gates_are_learned_and_two_cycle():
    gates = [list(y) for y in product([0, 1], repeat=4) if len(set(y)) == 2]
    stuck = [y for y in gates if trained(100, data={"x": CORNERS, "y": y}).progress.status != "converged"]
    assert stuck == [[0, 1, 1, 0], [1, 0, 0, 1]]
    assert trained(100, data=XOR).progress.status == "cycling"


def test_a_shuffled_order_never_claims_to_cycle():
    assert trained(300, data=XOR, training={"order": "shuffled"}).progress.status == "running"


@pytest.mark.parametrize(("scale", "epochs"), [("none", 721), ("standard", 5)])
def test_scaling_shortens_iris_from_hundreds_of_epochs_to_a_few(scale, epochs):
    columns, classes = ["sepal length (cm)", "sepal width (cm)"], ["setosa", "versicolor"]
    progress = trained(2000, data={"name": "iris", "columns": columns, "classes": classes, "scale": scale}).progress
    assert (progress.status, progress.epoch) == ("converged", epochs)


@pytest.mark.parametrize(("classes", "rows", "columns"), [(2, 60, 2), (2, 700, 40), (3, 90, 5), (10, 300, 8)])
@pytest.mark.parametrize("rate", [1, 0.37])
def test_agrees_with_scikit_learn(classes, rows, columns, rate):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, columns))
    y = (x @ rng.normal(size=(columns, classes)) + 0.3 * rng.normal(size=(rows, classes))).argmax(axis=1)
    data = {"x": x.tolist(), "y": y.tolist()}
    moment = trained(15, data=data, model={"tie": "mistake"}, training={"learning_rate": rate})
    theirs = Perceptron(eta0=rate, shuffle=False, tol=None, max_iter=moment.progress.epoch).fit(x, y)
    np.testing.assert_allclose(moment.layers[0], np.column_stack([theirs.coef_, theirs.intercept_]), atol=1e-10)
    assert (moment.predicted == theirs.predict(x)).all()


@given(
    st.integers(0, 999), st.sampled_from(ORDERS), st.sampled_from(TIES), st.sampled_from([0.01, 1, 30]), st.booleans()
)
def test_the_mistake_bound_is_never_exceeded(seed, order, tie, rate, from_zero):
    moment = trained(
        10**6,
        data={"name": "margin", "points": 2 + seed % 20, "margin": 0.2, "seed": seed},
        model={"tie": tie, "init": "zeros" if from_zero else "uniform"},
        training={"order": order, "learning_rate": rate},
        seed=seed,
    )
    assert moment.progress.status == "converged"
    assert moment.progress.updates <= mistake_bound(moment)


def test_the_bound_for_and_is_51():
    """R² = 3, and the shortest w with every margin at least 1 is (2, 2, −3), whose square is 17."""
    assert mistake_bound(trained(0, data=AND)) == 51


def test_four_inputs_with_signed_targets_and_no_bias_by_hand():
    """Rows 0 and 2 are mistakes: (1, −1, 0, 0.5) − 0.2·(1, −2, 0, −1) + 0.2·(−1, 1, 0.5, −1)."""
    data = {"x": [[1, -2, 0, -1], [0, 1.5, -0.5, -1], [-1, 1, 0.5, -1]], "y": [-1, -1, 1]}
    model = {"bias": "frozen", "layers": layers([1, -1, 0, 0.5, 0])}
    moment = trained(1, data=data, model=model, training={"learning_rate": 0.2, "coding": "-1/+1"})
    assert moment.progress.params.tolist() == [0.6, -0.4, 0.1, 0.5, 0]


def test_of_two_units_that_tie_in_decimals_the_first_wins():
    data, start = {"x": [[0.1, 0.2], [0, 0], [1, 1]], "y": [0, 1, 2]}, layers([0, 0, 0.3], [1, 1, 0], [0, 0, 0])
    assert trained(0, data=data, model={"layers": start}).predicted.tolist() == [0, 0, 1]


def test_a_frozen_bias_is_promised_nothing():
    moment = trained(9, data=AND, model={"bias": "frozen"}, training={"order": "shuffled"})
    assert found.FrozenOut in findings(moment)
    assert mistake_bound(moment) is None
