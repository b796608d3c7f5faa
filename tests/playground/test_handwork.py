"""On the page, points and weights that were put in by hand stay."""

import pytest

from app.playground.scene import Scene
from app.playground.typed_points import table_of
from tests.playground.visitor import Visitor

OFFER = '{"do":"hand_set"}'
TYPED = [{"weights": [[3, 4]], "bias": [5]}]
FILE = {"x": [[row, row % 3] for row in range(20)], "y": [0, 1] * 10}


def place(visitor, count, first=0):
    for index in range(first, first + count):
        visitor.do("place", at=[100 + 40 * index, 300 + 400 * (index % 2)], label=index % 2)


def type_weights(visitor):
    for column, text in enumerate("345"):
        visitor.do("weight", weight=[0, 0, column], text=text)


@pytest.fixture
def gone_back(client):
    visitor = Visitor(client, "preset.empty")
    place(visitor, 2)
    visitor.do("step", count=2)
    place(visitor, 3, first=2)
    visitor.do("step", count=-1)
    return visitor


def type_points(visitor, change=lambda cells: cells, columns=None):
    table = table_of(visitor.client.app.state.runs.load(visitor.run))
    rows = [{"cells": change(cells), "held_out": held} for cells, held in zip(table.rows, table.held_out, strict=True)]
    visitor.do("type_points", columns=columns or table.columns, has_classes=table.has_classes, rows=rows)


def test_back_moves_the_training_and_leaves_the_points(gone_back):
    assert (gone_back.state["step"], len(gone_back.spots())) == (1, 5)
    type_points(gone_back)
    assert len(gone_back.data["x"]) == 5


def test_the_scrubber_still_reaches_where_the_run_has_been(gone_back):
    gone_back.do("seek", step=2)
    gone_back.do("step", count=3)
    furthest = gone_back.state
    gone_back.do("seek", step=0)
    assert 'max="5"' in gone_back.markup("scrubber")
    gone_back.do("seek", step=5)
    assert gone_back.state == furthest


def test_the_page_shows_the_points_of_a_run_that_the_api_took_back_before_them(client, gone_back):
    gone_back.do("seek", step=2)
    client.post(f"/api/v1/runs/{gone_back.run}/step", json={"count": -1}, headers=gone_back.headers)
    assert (len(gone_back.data["x"]), len(gone_back.spots())) == (2, 5)
    gone_back.do("erase", at=[260, 300])
    assert (len(gone_back.data["x"]), gone_back.state["step"]) == (4, 1)


@pytest.fixture
def slowed(client):
    """AND from zero with η = 1. Its steps leave (w₁, w₂, b) at (0, 0, −1) three times, and then at (1, 1, 0)."""
    visitor = Visitor(client, "preset.and")
    visitor.do("step", count=4)
    visitor.do("set", field="training.learning_rate", text="0.05")
    return visitor


def test_a_step_after_back_uses_the_rate_that_was_entered(slowed):
    slowed.do("step", count=-1)
    slowed.do("step")
    assert slowed.state["layers"] == [{"weights": [[0.05, 0.05]], "bias": [-0.95]}]
    slowed.do("step", count=-4)
    slowed.do("reset")
    assert slowed.state["setup"]["training"]["learning_rate"] == 0.05


def test_history_and_the_arithmetic_show_each_step_with_the_rate_that_it_had(slowed):
    assert "= 1×(1 − 0)×(1, 1)" in slowed.text("arithmetic")
    slowed.do("step")
    assert "b = 0 + 0.05×(−1)" in slowed.text("arithmetic")
    rows = Scene(slowed.client.app.state.runs.load(slowed.run)).steps.rows
    assert [(row.step, row.cells[-1:]) for row in rows] == [
        *[(5, ["−0.05"]), (4, []), (4, ["0"])],
        *[(step, ["−1"]) for step in (3, 2, 1)],
    ]
    assert "η from 1 to 0.05" in rows[1].edit
    slowed.do("seek", step=1)
    assert "b = 0 + 1×(−1)" in slowed.text("arithmetic")


def test_the_arithmetic_of_a_step_goes_when_its_weights_are_typed_over(slowed):
    type_weights(slowed)
    assert "Point 4" not in slowed.text("arithmetic")


def test_emptying_the_rate_leaves_it_but_emptying_a_stop_ends_it(slowed):
    assert slowed.send("set", field="training.learning_rate", text=" ").status_code == 422
    for text in ("9", ""):
        slowed.do("set", field="training.stop_epoch", text=text)
    training = slowed.state["setup"]["training"]
    assert (training["learning_rate"], training["stop_epoch"]) == (0.05, None)


@pytest.mark.parametrize(
    ("command", "points"),
    [
        ({"do": "reset"}, 5),
        ({"do": "reseed"}, 5),
        ({"do": "place", "at": [900, 900]}, 6),
        ({"do": "erase", "at": [260, 300]}, 4),
        ({"do": "weight", "weight": [0, 0, 0], "text": "2"}, 5),
        ({"do": "set", "field": "training.learning_rate", "text": "2"}, 5),
        ({"do": "resize", "by": 1}, 5),
    ],
)
@pytest.mark.parametrize("further_back", [0, -1])
def test_going_back_costs_no_point_and_one_undo_returns(gone_back, command, points, further_back):
    gone_back.do("step", count=further_back)
    before = gone_back.state
    gone_back.do(**command)
    assert len(gone_back.data["x"]) == points
    gone_back.do("undo")
    assert (gone_back.state, len(gone_back.spots())) == (before, 5)


def test_weights_typed_after_a_step_are_offered_after_reset(client):
    visitor = Visitor(client, "preset.and")
    visitor.do("step")
    type_weights(visitor)
    assert OFFER not in visitor.markup("status")
    visitor.do("reset")
    assert OFFER in visitor.markup("status")
    visitor.do("hand_set")
    assert visitor.state["layers"] == TYPED
    assert OFFER not in visitor.markup("status")
    visitor.do("resize", by=1)
    assert OFFER not in visitor.markup("status")
    assert visitor.send("hand_set").status_code == 422


@pytest.mark.parametrize(
    "command", [{"do": "preset", "name": "or", "model": "auto"}, {"do": "configure", "changes": {"data": FILE}}]
)
def test_typed_starting_weights_stay_when_data_of_the_same_shape_is_loaded(client, command):
    visitor = Visitor(client, "preset.and")
    type_weights(visitor)
    visitor.do("step", count=3)
    visitor.do(**command)
    assert (visitor.state["layers"], visitor.state["step"]) == (TYPED, 0)
    visitor.do("preset", name="wine", model="auto")
    assert len(visitor.state["layers"][0]["weights"][0]) == 13


def test_after_erasing_every_point_the_data_is_the_students_own(client):
    visitor = Visitor(client)
    visitor.do("set", field="data.validation", value=0.3)
    visitor.do("clear")
    assert "Noise" not in visitor.text("data-controls")
    assert 'aria-pressed="true"' not in visitor.markup("presets")
    place(visitor, 10)
    held_out = [visitor.data["y"][row] for row in visitor.data["validation"]]
    assert (len(held_out), set(held_out)) == (3, {0, 1})
    visitor.do("preset", name="circle", model="auto")
    assert visitor.state["setup"]["model"]["hidden"] == [4]


def test_each_class_keeps_a_point_to_train_on(client):
    visitor = Visitor(client, "preset.empty")
    visitor.do("set", field="data.validation", value=0.9)
    place(visitor, 4)
    assert visitor.data["validation"] == [2, 3]


def test_a_file_gets_no_share_from_the_data_before_and_one_undo_takes_it_back(client):
    visitor = Visitor(client, "preset.circle")
    visitor.do("configure", changes={"data": FILE})
    assert (len(visitor.data["x"]), visitor.data.get("validation")) == (20, None)
    visitor.do("undo")
    assert len(visitor.data["x"]) == 200


def test_nor_does_a_file_that_is_too_large_to_post_back(client):
    visitor = Visitor(client, "preset.circle")
    table = "a,b,y\n" + "".join(f"{row / 7},{row % 3 / 2},{row % 2}\n" for row in range(20))
    visitor.run = client.post("/importing/use/preset.circle/once", content=table, headers=visitor.headers).json()["id"]
    assert (len(visitor.data["x"]), visitor.data.get("validation")) == (20, None)


def test_the_first_pages_share_takes_no_clicked_point(client):
    visitor = Visitor(client, "preset.welcome")
    place(visitor, 8)
    assert max(visitor.data["validation"]) < 30
    visitor.do("clear")
    place(visitor, 8)
    visitor.do("set", field="data.seed", text="1")
    assert (len(visitor.data["x"]), visitor.data.get("validation")) == (8, None)


@pytest.mark.parametrize(("field", "text", "count"), [("noise", "0.9", 29), ("seed", "3", 29), ("points", "50", 50)])
def test_generating_a_set_again_keeps_each_edit_once(client, field, text, count):
    visitor = Visitor(client)
    first, second, third, *_ = visitor.spots()
    visitor.do("move", at=[50, 50], **{"from": first})
    visitor.do("relabel", at=second)
    visitor.do("erase", at=third)
    before = visitor.data
    visitor.do("set", field=f"data.{field}", text=text)
    assert (len(visitor.data["x"]), visitor.data["x"][-2:], visitor.data["y"][-2:]) == (
        count,
        before["x"][:2],
        before["y"][:2],
    )


@pytest.mark.parametrize(("source", "step"), [({"name": "line"}, 0), ({"x": [[1], [5]], "targets": [[20], [70]]}, 1)])
def test_renaming_a_column_keeps_the_scaling(client, source, step):
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": source | {"scale": "standard", "target_scale": "standard"}})
    visitor.do("step")
    type_points(visitor, columns=["age"])
    data = visitor.data
    assert (data["columns"], data["scale"], data["target_scale"]) == (["age"], "standard", "standard")
    assert visitor.state["step"] == step


def test_typing_a_new_class_or_another_column_keeps_the_scaling(client):
    visitor = Visitor(client, "preset.iris")
    type_points(visitor, lambda cells: [*cells[:2], cells[2].upper()])
    type_points(visitor, lambda cells: [cells[0], cells[2]], columns=["length"])
    assert (visitor.data["scale"], visitor.data["columns"], visitor.data["y"][0]) == ("standard", ["length"], "SETOSA")


def test_noise_generates_the_set_again_and_leaves_the_students_own_points(client):
    visitor = Visitor(client)
    visitor.do("new_class")
    visitor.do("place", at=[100, 100], label=2)
    before = visitor.data
    visitor.do("set", field="data.noise", text="0.9")
    assert (len(visitor.data["x"]), visitor.data["x"][-1], visitor.data["y"][-1]) == (31, before["x"][-1], 2)
    assert visitor.data["x"][:30] != before["x"][:30]
