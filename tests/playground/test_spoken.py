"""What a screen reader is given: true of the run, and silent during Play."""

import pytest

from app.playground.spoken import SPOKEN_PANELS
from app.plots.descriptions.plane import describe_plane, under_the_cursor
from app.plots.descriptions.training import describe_curves, describe_network, last_step, standing
from app.plots.plane import Plane
from app.runs.view import View
from tests.playground.visitor import Visitor
from tests.plots.test_arithmetic import stepped


def gate(w, b, steps=0, **data):
    return stepped({"data": {"name": "and"} | data, "model": {"layers": [{"weights": [w], "bias": [b]}]}}, steps)


def test_the_planes_table_has_each_point_with_the_models_answer():
    assert describe_plane(Plane(gate([1, 2], -1.5), View())).rows == [
        ["1", "0", "0", "0", "0", "right"],
        ["2", "0", "1", "0", "1", "wrong"],
        ["3", "1", "0", "0", "0", "right"],
        ["4", "1", "1", "1", "1", "right"],
    ]


@pytest.mark.parametrize(
    ("w", "b", "data", "where", "way"),
    [
        ([1, 2], -1.5, {}, "the x₁ axis at 1.5 and the x₂ axis at 0.75", "up and to the right"),
        ([-2, 0], 1, {}, "x₁ = 0.5", "points to the left"),
        ([1, -2], 0, {}, "(0, 0) and (1, 0.5)", "down and to the right"),
        # Standardised, each input is 2x − 1.
        ([1, 2], -1, {"scale": "standard"}, "the x₁ axis at 2 and the x₂ axis at 1", "up and to the right"),
    ],
)
def test_the_line_is_placed_in_the_datas_own_units(w, b, data, where, way):
    said = " ".join(describe_plane(Plane(gate(w, b, **data), View())).sentences)
    assert where in said
    assert way in said


def test_of_many_points_the_wrong_ones_come_first():
    moment = stepped({"data": {"name": "moons"}, "training": {"rule": "logistic"}}, 200)
    results = [row[-1] for row in describe_plane(Plane(moment, View())).rows]
    assert results == (["wrong"] * moment.wrong.sum() + ["right"] * 20)[:20]


def test_the_cursor_tells_of_a_point_the_arrows_tip_and_an_empty_place():
    plane = Plane(gate([1, 2], -1.5), View())
    assert under_the_cursor(plane, tuple(plane.spots[1])) == ["Point 2, x₁ = 0, x₂ = 1: class 0, wrong."]
    assert "tip" in under_the_cursor(plane, plane.line_handles["tip"])[-1]
    assert under_the_cursor(plane, (500, 500)) == ["x₁ = 0.5, x₂ = 0.5. Here the model says class 1.", "At the line."]


def test_a_step_is_told_with_its_example_and_its_new_weights():
    moment = gate([1, 2], -1.5, steps=2)
    step, example, weights = last_step(moment, View())
    assert (step, weights) == ("Step 2.", "Now w = (1, 1) and b = −2.5.")
    assert all(part in example for part in ("(0, 1) has target 0", "z was 0.5", "mistake"))
    assert standing(moment) == ["1 of 4 points is wrong: (1, 1)."]
    assert describe_network(moment, View(threshold=True)).rows == [["out", "1 from x₁, 1 from x₂", "2.5"]]


def test_the_curves_table_is_the_history():
    described = describe_curves(gate([0, 0], 0, steps=24))
    assert described.headings == ["epoch", "training loss", "training error"]
    assert [(row[0], row[2]) for row in (described.rows[0], described.rows[-1])] == [("0", "75%"), ("6", "0%")]


def test_play_draws_the_words_once_and_without_numbers(client):
    visitor = Visitor(client, "preset.circle")
    first = visitor.do("step", unit="epoch", playing=True, panels=SPOKEN_PANELS)
    assert "<table" not in first.text
    held = dict(pair.split(":") for pair in first.headers["X-Keys"].split(","))
    assert held.keys() == SPOKEN_PANELS.keys()
    assert not visitor.do("step", unit="epoch", playing=True, envelope={"panels": held}).text.strip()
    assert visitor.markup(*SPOKEN_PANELS).count("<table") == 3


def test_a_class_name_stays_text_at_the_cursor(client):
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": {"name": None, "x": [[0, 0], [1, 1]], "y": ["<b>", "<i>"]}})
    assert "class &lt;" in client.get(f"/runs/{visitor.run}/cursor?x=500&y=500").text
    assert client.get(f"/runs/{visitor.run}/cursor?x=nan&y=500").status_code == 422
