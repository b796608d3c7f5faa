"""On the page, points and weights that were put in by hand stay."""

import pytest

from tests.web.visitor import Visitor

OFFER = "Start from the weights you set"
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


def test_later_points_are_drawn_apart_and_count_again_further_on(gone_back):
    assert (len(gone_back.spots()), len(gone_back.spots("plane-later"))) == (2, 3)
    assert "Later points are kept" in gone_back.text("status")
    gone_back.do("look", changes={"panel": "weights"})
    gone_back.do("step")
    assert (len(gone_back.spots()), gone_back.spots("plane-later")) == (5, [])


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
    assert (gone_back.state, len(gone_back.spots("plane-later"))) == (before, 3)


def test_the_apis_reset_keeps_only_the_points_in_force(client, gone_back):
    assert client.post(f"/api/v1/runs/{gone_back.run}/reset", headers=gone_back.headers).is_success
    assert len(gone_back.data["x"]) == 2


def test_weights_typed_after_a_step_are_offered_after_reset(client):
    visitor = Visitor(client, "preset.and")
    visitor.do("step")
    type_weights(visitor)
    assert OFFER not in visitor.text("status")
    visitor.do("reset")
    assert OFFER in visitor.text("status")
    visitor.do("hand_set")
    assert (visitor.state["layers"], OFFER in visitor.text("status")) == (TYPED, False)
    visitor.do("resize", by=1)
    assert (OFFER in visitor.text("status"), visitor.send("hand_set").status_code) == (False, 422)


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


def test_a_file_keeps_the_share_held_out_and_one_undo_takes_it_back(client):
    visitor = Visitor(client, "preset.circle")
    visitor.do("configure", changes={"data": FILE})
    assert len(visitor.data["validation"]) == 6
    visitor.do("undo")
    assert len(visitor.data["x"]) == 200


def test_a_file_too_large_to_post_back_keeps_the_share_held_out_too(client):
    visitor = Visitor(client, "preset.circle")
    table = "a,b,y\n" + "".join(f"{row / 7},{row % 3 / 2},{row % 2}\n" for row in range(20))
    visitor.run = client.post("/files/use/preset.circle/once", content=table, headers=visitor.headers).json()["id"]
    assert (len(visitor.data["x"]), len(visitor.data["validation"])) == (20, 6)


def test_noise_generates_the_set_again_and_leaves_the_students_own_points(client):
    visitor = Visitor(client)
    visitor.do("new_class")
    visitor.do("place", at=[100, 100], label=2)
    before = visitor.data
    visitor.do("set", field="data.noise", text="0.9")
    assert (len(visitor.data["x"]), visitor.data["x"][-1], visitor.data["y"][-1]) == (31, before["x"][-1], 2)
    assert visitor.data["x"][:30] != before["x"][:30]
