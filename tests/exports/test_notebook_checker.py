"""A student's code, right and with each of the usual slips."""

import numpy as np
import pytest

from app.engine.network import Network
from app.exports.notebook.cells.checker import check

NETWORK = Network(2, 1, (3, 3), ("tanh", "tanh", "sigmoid"), "cross_entropy")
RIGHT = """
def forward(layers, x):
    values, a = [], x
    for index, (W, b) in enumerate(layers):
        z = W @ a + b
        a = np.tanh(z) if index < 2 else 1 / (1 + np.exp(-z))
        values.append((z, a))
    return values

def gradients(layers, x, y):
    values = forward(layers, x)
    delta, found = (values[-1][1] - y), []
    for index in (2, 1, 0):
        z, a = values[index - 1] if index else (x, x)
        found.insert(0, (delta @ a.T / x.shape[1], delta.mean(axis=1)))
        W = layers[index][0]
        delta = (W.T @ delta) * (1 - a**2)
    return found
"""


def verdict(code, capsys, network=NETWORK):
    names = {"np": np}
    exec(code, names)
    return check(network, names["forward"], names["gradients"]), capsys.readouterr().out


def test_right_code_passes(capsys):
    assert verdict(RIGHT, capsys)[0]


@pytest.mark.parametrize(
    ("right", "wrong", "place", "slip"),
    [
        ("W @ a + b", "W @ a", "Layer 1 of 3, z", "bias is missing"),
        ("W @ a + b", "W @ a - b", "Layer 1 of 3, z", "sign of the bias"),
        ("W @ a + b", "(W.T if index == 1 else W) @ a + b", "Layer 2 of 3, z", "transpose of W"),
        ("W @ a + b", "W.T @ a + b", "`forward` stopped with layer 1's W at line 5", "a transpose"),
        ("np.tanh(z)", "np.maximum(z, 0)", "Layer 1 of 3, a", "uses ReLU"),
        ("np.exp(-z)", "np.exp(z)", "Layer 3 of 3, a", "a sign"),
        ("(values[-1][1] - y)", "(y - values[-1][1])", "Layer 3 of 3, dW", "a sign"),
        ("- y)", "- y) * values[-1][1] * (1 - values[-1][1])", "Layer 3 of 3, dW", "slope too many"),
        (" / x.shape[1]", "", "Layer 3 of 3, dW", "sum for a mean"),
        ("delta.mean", "delta.sum", "Layer 3 of 3, db", "sum for a mean"),
        ("delta @ a.T", "a @ delta.T", "Layer 3 of 3, dW", "a transpose"),
        ("delta @ a.T", "delta @ z.T", "Layer 3 of 3, dW", "by the z of"),
        (" * (1 - a**2)", "", "Layer 2 of 3, dW", "missing slope"),
        ("(1 - a**2)", "(1 - z**2)", "Layer 2 of 3, dW", "was given z"),
        ("(1 - a**2)", "a * (1 - a)", "Layer 2 of 3, dW", "slope of sigmoid"),
        ("W.T @ delta", "(W if index == 1 else W.T) @ delta", "Layer 1 of 3, dW", "missing transpose"),
        ("a.T / x.shape[1]", "-a.T", "a sign", "sum for a mean"),
        ("return found", "return found[::-1]", "`gradients`", "last layer first"),
        ("return values", "return a", "`forward`", "a pair (z, a)"),
        ("(1 - a**2)", "np.nan", "Layer 2 of 3, dW", "None of the usual"),
    ],
)
def test_it_names_the_place_and_the_slip(right, wrong, place, slip, capsys):
    assert right in RIGHT
    passed, words = verdict(RIGHT.replace(right, wrong), capsys)
    assert not passed
    assert place in words
    assert slip in words
    assert words.count("; and") == (place == "a sign")


@pytest.mark.parametrize("off", [0, -1])
def test_a_perceptron(off, capsys):
    code = f"""
def forward(layers, x):
    [(W, b)] = layers
    return [(W @ x + b, np.where(W @ x + b >= 0, 1, {off}))]

def gradients(layers, x, y):
    delta = np.sign(forward(layers, x)[0][1] - y)
    return [(delta @ x.T / x.shape[1], delta.mean(axis=1, keepdims=True))]
"""
    assert verdict(code, capsys, Network(2, off=off))[0]
    assert "a sign" in verdict(code.replace("np.sign", "-np.sign"), capsys, Network(2, off=off))[1]
