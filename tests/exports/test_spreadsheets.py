import csv
import io
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.data.tables.choices import Choices
from app.data.tables.stages import read_table
from app.exports.spreadsheets import curves_csv, points_csv, steps_csv
from app.runs import commands
from tests.exports.samples import AND, SETUPS, epochs, started


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


def test_the_step_table_is_the_hand_calculation():
    assert rows_of(steps_csv(started({"data": AND}, epochs(1)))) == [
        ["step", "epoch", "event", "examples", "row", "x₁", "x₂", "target", "z", "output", "w1", "w2", "b"],
        ["0", "0", "start", "", "", "", "", "", "", "", "0.0", "0.0", "0.0"],
        ["1", "1", "update", "1", "0", "0.0", "0.0", "0.0", "0.0", "1.0", "0.0", "0.0", "-1.0"],
        ["2", "1", "no update", "1", "1", "0.0", "1.0", "0.0", "-1.0", "0.0", "0.0", "0.0", "-1.0"],
        ["3", "1", "no update", "1", "2", "1.0", "0.0", "0.0", "-1.0", "0.0", "0.0", "0.0", "-1.0"],
        ["4", "1", "update", "1", "3", "1.0", "1.0", "1.0", "-1.0", "0.0", "1.0", "1.0", "0.0"],
    ]


@pytest.mark.parametrize("name", SETUPS)
def test_the_step_table_passes_through_edits_and_ends_on_the_present_weights(name):
    run = started(SETUPS[name], commands.Step(count=2), commands.ErasePoints(row=1), commands.Step(count=9))
    header, *rows = rows_of(steps_csv(run))
    assert {len(row) for row in rows} == {len(header)}
    assert [row[0] for row in rows if row[2] == "edit"] == ["2"]
    assert int(rows[-1][0]) == run.progress.step
    weights = {name: cell for name, cell in zip(header, rows[-1], strict=True) if re.search(r"\b(w\d+|b)$", name)}
    working = [float(cell) for name, cell in weights.items() if not name.startswith("kept")]
    kept = [float(cell) for name, cell in weights.items() if name.startswith("kept")]
    assert working == run.progress.params.tolist()
    assert kept == ([] if run.plan.recipe.keep == "last" else run.progress.kept.tolist())


def test_any_stretch_of_steps_can_be_asked_for():
    run = started(SETUPS["sgd"], commands.Step(count=30))
    whole = rows_of(steps_csv(run))
    assert rows_of(steps_csv(run, first=11, count=5))[2:] == whole[12:17]
    assert rows_of(steps_csv(run, count=5))[2:] == whole[-5:]


def test_curves_leave_out_scores_that_do_not_exist():
    header, *rows = rows_of(curves_csv(started({"data": AND}, epochs(99))))
    assert header == ["epoch", "updates", "train_loss", "train_error", "weight_norm"]
    assert [row[1] for row in rows] == ["0", "2", "3", "3", "2", "1", "0"]


@given(st.lists(st.tuples(*[st.floats(-1e100, 1e100)] * 2), min_size=4, max_size=20), st.booleans())
def test_exported_points_read_back_to_the_last_digit(x, held_out):
    y = [("ash", "birch, silver")[i % 2] for i in range(len(x))]
    data = {"x": [list(row) for row in x], "y": y, "columns": ["größe", "label"], "validation": [0] * held_out}
    reading = read_table(points_csv(started({"data": data})).encode(), Choices(label="label"))
    assert (reading.x.tolist(), reading.y) == (data["x"], y)


def test_several_targets_read_back():
    run = started({"data": {"name": "encoder"}})
    label = ",".join(f"target {i + 1}" for i in range(8))
    reading = read_table(points_csv(run).encode(), Choices(label=label))
    assert np.array_equal(reading.targets, run.plan.dataset.targets)


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "a;=1", "a\n=1", 'a;"=1'])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_name_becomes_a_formula(name, delimiter):
    text = points_csv(started({"data": {"x": [[1], [2]], "y": [name, "b"], "columns": [name]}}))
    cells = [cell.strip() for row in rows_of(text, delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
