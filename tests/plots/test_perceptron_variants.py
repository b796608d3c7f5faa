"""What the page and the handouts show of argmax, the average, the pocket and a ReLU output."""

import csv
import re

import pytest

from app.exports.handouts import arithmetic_text, steps_text
from app.exports.spreadsheets import steps_csv
from app.plots.arithmetic import Arithmetic
from app.plots.plane import Plane
from app.runs.view import View
from tests.playground.visitor import Visitor
from tests.plots.test_arithmetic import check, stepped
from tests.runs.making import XOR, layers, new_run, step
from tests.training.test_perceptron_variants import STRAY

THREE = {"x": [[0.1, 0.7], [-0.3, 0.2], [0.6, -0.4], [0.2, 0.1]], "y": [1, 2, 0, 2]}


@pytest.mark.parametrize("threshold", [False, True])
@pytest.mark.parametrize("model", [{}, {"bias": "frozen"}, {"init": "uniform"}])
@pytest.mark.parametrize("training", [{}, {"keep": "average"}, {"batch_size": 2, "coding": "-1/+1"}])
def test_the_working_of_argmax_can_be_checked_by_hand(training, model, threshold):
    setup = {"data": THREE, "model": model, "training": training | {"multiclass": "argmax", "learning_rate": 0.3}}
    for steps in (1, 2, 7):
        sums = Arithmetic(stepped(setup, steps), View(threshold=threshold))
        check(sums.summary(sums.work) + sums.kept)


def test_argmax_names_the_winner_and_corrects_two_units():
    sums = Arithmetic(stepped({"data": THREE, "training": {"multiclass": "argmax"}}, 1), View())
    assert [(line.name, line.result) for line in sums.summary(sums.work)[3:]] == [
        ("winner", "out “0”"),
        ("out “1”", "(0.1, 0.7, 1)"),
        ("out “0”", "(−0.1, −0.7, −1)"),
    ]


def test_the_average_is_shown_as_a_sum_over_the_steps():
    """After XOR's four rows the weights are (0, 0, −1), (0, 1, 0), (0, 1, 0) and (−1, 0, −1)."""
    [line] = Arithmetic(stepped({"data": XOR, "training": {"keep": "average"}}, 4), View()).kept
    assert (line.working, line.result) == ("((0, 2, −1) + (−1, 0, −1)) / 4", "(−0.25, 0.5, −0.5)")


def test_the_pocket_gives_its_count_of_mistakes_and_that_of_the_new_weights():
    [line] = Arithmetic(stepped({"data": STRAY, "training": {"keep": "best"}}, 14), View()).kept
    assert (line.result, re.findall(r"\d+", line.remark)) == ("(1, 2, −1)", ["1", "5"])


def test_the_plane_shades_by_the_kept_weights_and_draws_the_working_line_beside_them():
    def plane_of(*weights):
        return Plane(new_run(data=STRAY, model={"layers": layers(list(weights))}).moment, View())

    plane = Plane(stepped({"data": STRAY, "training": {"keep": "best"}}, 14), View())
    kept, working = plane_of(1, 2, -1), plane_of(-2, -3, -2)
    assert (plane.field, plane.mistakes) == (kept.field, kept.mistakes)
    assert (plane.working_boundary, plane.line.path) == (working.field.boundary, working.line.path)


def test_tables_of_steps_list_the_kept_weights_after_the_working_ones():
    run = step(new_run(data=XOR, training={"keep": "average"}), 4)
    *_, last = csv.DictReader(steps_csv(run).splitlines())
    assert [float(last[name]) for name in ("w1", "kept w1", "kept w2", "kept b")] == [-1, -0.25, 0.5, -0.5]
    assert "| −1 | 0 | −1 | (−0.25, 0.5, −0.5) |" in steps_text(run, "md")
    assert "**(−0.25, 0.5, −0.5)**" in arithmetic_text(run, "md")


@pytest.mark.parametrize(
    "setup",
    [
        {"data": {"x": [[1, 2]], "targets": [[3]]}, "model": {"output": "relu"}},
        {"data": {"x": [[1, 2]], "y": [1], "classes": [0, 1]}, "training": {"keep": "best"}},
        {"data": XOR, "training": {"multiclass": "argmax", "keep": "average"}},
    ],
)
def test_the_page_draws_before_and_after_a_step(client, setup):
    visitor = Visitor(client, client.post("/api/v1/runs", json=setup).json()["id"])
    visitor.do("step")
    assert client.get(f"/runs/{visitor.run}").status_code == 200
    assert ("kept" in visitor.text("plane-key")) == ("training" in setup) == ("kept" in visitor.state)
