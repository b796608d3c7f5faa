"""The lessons' own learners and circuits, against scikit-learn and brute force."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from app.analysis import tree
from app.analysis.circuits import compile_table, two_input_gates
from app.engine.network import with_ones
from app.lessons import rivals
from app.runs.points import dataset_of
from app.runs.setup import Data
from app.training.fast.backprop import Model

X = np.random.default_rng(1).uniform(-3, 3, 40)
Y = np.sin(X) + np.random.default_rng(2).normal(0, 0.4, 40)
GRID = np.linspace(-3.1, 3.1, 301)


@pytest.mark.parametrize("depth", [1, 2, 4, 30])
def test_a_tree_is_the_one_that_scikit_learn_grows(depth):
    theirs = DecisionTreeRegressor(max_depth=depth).fit(X[:, None], Y)
    assert tree.grow(X, Y, depth)(GRID) == pytest.approx(theirs.predict(GRID[:, None]))


@pytest.mark.parametrize("price", [0.05, 0.2, 1, 100])
def test_pruning_is_scikit_learn_s_cost_complexity_pruning(price):
    theirs = DecisionTreeRegressor(ccp_alpha=price / len(X)).fit(X[:, None], Y)
    assert tree.prune(tree.grow(X, Y, 60), price)(GRID) == pytest.approx(theirs.predict(GRID[:, None]))


def test_a_polynomial_is_the_least_squares_one():
    dataset = dataset_of(Data(name="wave", validation=0.3))
    rows = dataset.training_rows
    powers = np.polyfit(dataset.x[rows, 0], dataset.targets[rows, 0], 6)
    assert rivals.polynomial(dataset, 6).curve(GRID) == pytest.approx(np.polyval(powers, GRID))


@given(st.integers(1, 4).flatmap(lambda n: st.lists(st.booleans(), min_size=2**n, max_size=2**n)))
def test_any_truth_table_compiles_to_a_network_that_computes_it(true):
    x = np.array(list(product([0.0, 1.0], repeat=len(true).bit_length() - 1)))
    network, params = compile_table(x, np.array(true))
    assert Model(network, params).forward(with_ones(x).T)[1][0].tolist() == true


def test_every_gate_but_xor_and_its_opposite_has_a_line_that_makes_it():
    gates = two_input_gates()
    assert [bits for bits, line in gates.items() if line is None] == ["0110", "1001"]
    for bits, line in gates.items():
        if line:
            assert "".join(str(int(line.weights @ x + line.bias >= 0)) for x in product([0, 1], repeat=2)) == bits
