"""Notebooks are executed, cell by cell, and import nothing of Halfplane."""

import json
import re
from inspect import getsource

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine import backprop, network, perceptron
from app.exports.notebook import stretch
from app.exports.notebook.writing import notebook_text
from app.runs import commands
from tests.exports.samples import ACTIONS, AND, CIRCLE, SETUPS, epochs, started

OVERFITS = {
    "data": {"name": "overlap", "validation": 0.85},
    "model": {"hidden": [8]},
    "training": {"optimizer": "adam"},
}
MORE = {
    "decimal ties": {
        "data": {"x": [[0.1, 0.2], [0.3, 0], [0.2, 0.1], [0, 0.3], [0.7, 0.7]], "y": [0, 1, 0, 1, 0]},
        "model": {"tie": "silent", "bias": "frozen"},
        "training": {"learning_rate": 0.1, "order": "shuffled", "batch_size": 3},
    },
    "averaged mistakes": {"data": AND, "training": {"order": "random_mistake", "keep": "average"}},
    "equal units": {
        "data": CIRCLE,
        "model": {
            "hidden": [2],
            "layers": [{"weights": [[1, 2]] * 2, "bias": [0, 0]}, {"weights": [[1, 1]], "bias": [0]}],
        },
        "training": {"l1": 0.01, "l2": 0.1, "reduction": "sum"},
    },
    "stop at a loss": {"data": {"name": "line"}, "training": {"rule": "delta", "stop_loss": 0.1}},
    "packed": {"data": {"name": "breast_cancer", "scale": "standard"}, "training": {"rule": "logistic"}},
    "no points": {"data": {"name": "empty"}},
}


def cells_of(run, kind="code"):
    return ["".join(cell["source"]) for cell in json.loads(notebook_text(run))["cells"] if cell["cell_type"] == kind]


def trained_in_its_notebook(run):
    names = {}
    for cell in cells_of(run):
        exec(cell, names)
        if "layers" in names:
            return names
    raise AssertionError("No cell sets `layers`")


def rounding(run):
    """Newton's curvatures are differences of gradients 1e-7 apart, which magnifies the last digit."""
    return 1e-4 if run.plan.recipe.optimizer == "newton" else 1e-7


def assert_repeats(run):
    names = trained_in_its_notebook(run)
    for layer, W in zip(names["layers"], run.moment.layers, strict=True):
        np.testing.assert_allclose(np.column_stack([layer["weights"], layer["bias"]]), W, rounding(run), atol=1e-10)
    if "end" in names:
        np.testing.assert_allclose(names["end"].kept, run.progress.kept, rounding(run), atol=1e-10)
    assert names.get("reached", True)
    return names


@pytest.mark.parametrize("name", SETUPS | MORE)
def test_it_reaches_the_weights_and_the_curves_of_the_run(name, monkeypatch):
    monkeypatch.setattr("app.exports.notebook.literals._MOST_NUMBERS_WRITTEN_OUT", 1000)
    run = started((SETUPS | MORE)[name], *[epochs(6)] * (name != "no points"))
    names = assert_repeats(run)
    if not run.plan.recipe.is_search and not run.plan.obstacle:
        assert names["start"].step == 0 < names["steps"]
        np.testing.assert_allclose(names["curves"], names["run_curves"], rounding(run), atol=1e-12)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.sampled_from(sorted(SETUPS)), ACTIONS)
def test_it_repeats_a_run_from_its_last_edit(name, actions):
    run = started(SETUPS[name], commands.Step(count=1), *actions)
    names = assert_repeats(run)
    if not run.plan.recipe.is_search:
        assert names["start"].step == run.timeline.last_edit.step


def test_it_goes_back_to_a_best_epoch_from_before_the_patience_was_set():
    run = started(OVERFITS, epochs(200), commands.Configure(changes={"training": {"patience": 5}}), epochs(9))
    assert run.progress.best_epoch < 100
    assert_repeats(run)


def test_it_says_what_it_does_not_repeat(monkeypatch):
    def opening(run):
        return cells_of(run, "markdown")[0]

    assert "cannot repeat" in opening(started(SETUPS["annealing"], epochs(3)))
    assert "last edit, at step 6" in opening(started(SETUPS["adam"], epochs(3), commands.ErasePoints(row=0), epochs(1)))
    monkeypatch.setattr(stretch, "_MOST_SECONDS", 0.001)
    for setup in (SETUPS["adam"], SETUPS["first mistake"], SETUPS["adam"] | {"training": {"patience": 5}}):
        run = started(setup, epochs(60))
        assert "too long" in opening(run)
        assert 0 < assert_repeats(run)["steps"] < run.progress.step


def test_it_notices_other_weights(capsys):
    names = trained_in_its_notebook(started(SETUPS["adam"], epochs(3)))
    end, curves = names["train"](names["task"], names["start"], 5, names["descent_step"])
    assert not names["compare"](end.params, names["params"], curves, names["run_curves"])
    assert "up to epoch 2." in capsys.readouterr().out


def test_it_holds_the_engine_itself():
    code = "\n".join(cells_of(started({"data": AND})))
    assert all(
        getsource(function).strip() in code for function in (network.forward, backprop.backward, perceptron.learn)
    )
    assert not re.search(r"^\s*(from|import) (app|scipy|pydantic)", code, re.MULTILINE)


STRANGE = "$\\frac{ '''\n```\n```python\nraise SystemExit #"


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup",
    [
        SETUPS["dropout"],
        SETUPS["regression"],
        {"data": {"name": "wine", "validation": 0.3}},
        {"data": {"x": [[0], [1]], "y": [STRANGE, "z"], "columns": [STRANGE]}},
    ],
)
def test_it_runs_from_top_to_bottom(setup, client, tmp_path, monkeypatch, capsys):
    made = client.post("/api/v1/runs", json=setup).json()
    path, key = f"/api/v1/runs/{made['id']}", {"Authorization": f"Bearer {made['key']}"}
    state = client.post(f"{path}/step", json={"unit": "epoch", "count": 3}, headers=key).json()
    notebook = nbformat.reads(client.get(f"{path}/notebook.ipynb").text, 4)
    nbformat.validate(notebook)
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("svg")
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().draw_without_rendering())
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    figures = plt.get_fignums()
    plt.close("all")
    assert len(figures) == 2
    for layer, expected in zip(names["layers"], state["layers"], strict=True):
        assert layer.keys() == expected.keys()
        np.testing.assert_allclose(layer["weights"], expected["weights"])
    assert "`forward` is not written yet" in capsys.readouterr().out
