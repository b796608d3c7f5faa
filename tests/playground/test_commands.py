import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.playground.visitor import Visitor


def handles(visitor, name):
    panel = "plane-points" if name == "handles" else "plane-marks"
    return json.loads(re.search(f'data-{name}="([^"]*)"', visitor.markup(panel))[1].replace("&#34;", '"'))


def test_a_first_touch_makes_a_copy_and_leaves_the_preset_alone(client):
    visitor = Visitor(client)
    visitor.do("step")
    assert visitor.state["step"] == 1
    assert Visitor(client).state["step"] == 0


def test_racing_clicks_on_someone_elses_run_share_one_copy(client):
    owner = Visitor(client)
    owner.do("step")
    first = Visitor(client, owner.run)

    def click(index):
        same_page = Visitor(client, owner.run)
        same_page.visit, same_page.headers = first.visit, first.headers
        same_page.do("place", at=[100 + 50 * index, 500], label=1)
        return same_page.run

    with ThreadPoolExecutor(5) as pool:
        [copy] = set(pool.map(click, range(5)))
    assert len(Visitor(client, copy).state["setup"]["data"]["x"]) == 35
    assert len(owner.state["setup"]["data"]["x"]) == 30


def test_a_command_sent_twice_is_applied_once(client):
    visitor = Visitor(client)
    for _ in range(3):
        visitor.do("step", id="same")
    assert visitor.state["step"] == 1


def test_a_frame_leaves_out_what_the_page_holds(client):
    visitor = Visitor(client)
    held = visitor.do("step", panels=["plane-points", "status"]).headers["X-Keys"]
    visitor.do("step")
    reply = client.get(f"/runs/{visitor.run}/frame", params={"panels": held})
    assert re.findall(r'data-panel="([^"]+)"', reply.text) == ["status"]
    assert client.get(f"/runs/{visitor.run}/frame", headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize(("typed", "rate"), [("3/4", 0.75), (" 0,5 ", 0.5), ("1e-2", 0.01), (".2", 0.2)])
def test_numbers_can_be_typed_as_people_type_them(client, typed, rate):
    visitor = Visitor(client)
    visitor.do("set", field="training.learning_rate", text=typed)
    assert visitor.state["setup"]["training"]["learning_rate"] == rate


@pytest.mark.parametrize(
    ("typed", "hidden"),
    [("2-4-2-1", [4, 2]), ("2 – 3 – 1", [3]), ("2-1", []), ("4-2", [4, 2]), ("2, 4, 2, 1", [2, 4, 2, 1]), ("", [])],
)
def test_a_whole_networks_shape_is_not_taken_for_its_hidden_layers(client, typed, hidden):
    visitor = Visitor(client, "preset.circle")
    visitor.do("set", field="model.hidden", text=typed)
    assert visitor.state["setup"]["model"]["hidden"] == hidden


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("training.learning_rate", "fast", "not a number"),
        ("training.learning_rate", "NaN", "not a number"),
        ("training.learning_rate", "1/0", "divides by zero"),
        ("training.learning_rate", "-1", "above 0"),
        ("training.batch_size", "2.5", "whole number"),
        ("model.hidden", "4, 129", "128"),
        ("model.hidden", "1 1 1 1 1 1 1 1 1", "8"),
        ("data.points", "100001", "100,000"),
    ],
)
def test_bad_typing_names_its_cause_and_changes_nothing(client, field, typed, cause):
    visitor = Visitor(client)
    visitor.do("step")
    before = visitor.state
    reply = visitor.send("set", field=field, text=typed)
    assert reply.status_code == 422
    assert cause in reply.json()["cause"]
    assert visitor.state == before


@pytest.mark.parametrize("preset", ["blobs", "iris", "wine", "wave", "xor", "empty"])
def test_a_point_appears_where_the_click_was_and_the_axes_hold_still(client, preset):
    visitor = Visitor(client, f"preset.{preset}")
    before = handles(visitor, "handles")
    for spot in ([0, 0], [1000, 1000], [310, 640]):
        visitor.do("place", at=spot, label=1)
        *_, (_, x, y) = after = handles(visitor, "handles")
        assert [x, y] == pytest.approx(spot, abs=6)
        assert after[: len(before)] == before


def test_quick_erasures_hit_the_points_that_were_clicked(client):
    visitor = Visitor(client, "preset.and")
    first, second, *kept = handles(visitor, "handles")
    for _, *spot in (first, second):
        visitor.do("erase", at=spot)
    assert visitor.state["setup"]["data"]["x"] == [[1, 0], [1, 1]]
    assert [spot for _, *spot in handles(visitor, "handles")] == [spot for _, *spot in kept]


def test_one_undo_takes_back_a_whole_drag(client):
    visitor = Visitor(client)
    visitor.do("relabel", at=handles(visitor, "handles")[0][1:])
    before = visitor.state
    for x in (200, 300, 400):
        visitor.do("move", row=3, at=[x, 100], gesture="drag")
    visitor.do("undo")
    assert visitor.state == before
    assert before["setup"]["data"]["y"][0] == 1


@pytest.mark.parametrize("preset", ["blobs", "iris", "breast_cancer"])
def test_the_arrow_is_at_right_angles_and_both_follow_the_pointer(client, preset):
    visitor = Visitor(client, f"preset.{preset}")
    visitor.do("step", unit="epoch")
    visitor.do("slide", at=[480, 520])
    line = handles(visitor, "line")
    tip = [line["tail"][0] + 150, line["tail"][1] - 200]
    visitor.do("aim", at=tip, tail=line["tail"], scale=line["scale"])
    line = handles(visitor, "line")
    assert line["tip"] == pytest.approx(tip, abs=6)
    along, arrow = np.subtract(*line["ends"]), np.subtract(line["tip"], line["tail"])
    assert along @ arrow / np.hypot(*along) / np.hypot(*arrow) == pytest.approx(0, abs=2e-3)
    weights = visitor.state["layers"][0]["weights"]
    visitor.do("slide", at=[400, 600])
    a, b = np.array(handles(visitor, "line")["ends"])
    (x0, y0), (x1, y1) = b - a, [400, 600] - a
    assert abs(x0 * y1 - x1 * y0) / np.hypot(x0, y0) < 6
    assert visitor.state["layers"][0]["weights"] == weights


def test_a_typed_threshold_is_the_negative_of_the_bias(client):
    visitor = Visitor(client, "preset.and")
    for column, typed in enumerate(["1/2", "1/2", "3/4"]):
        visitor.do("weight", weight=[0, 0, column], text=typed, negated=column == 2)
    assert visitor.state["layers"] == [{"weights": [[0.5, 0.5]], "bias": [-0.75]}]
    assert visitor.state["scores"]["train"]["error"] == 0
    assert visitor.state["message"] in visitor.text("status")


def test_layers_and_units_are_added_and_removed_in_place(client):
    visitor = Visitor(client)
    for fields, hidden in [({"by": 1}, [4]), ({"by": 1, "layer": 0}, [5]), ({"by": 1}, [5, 5]), ({"by": -1}, [5])]:
        visitor.do("resize", **fields)
        assert visitor.state["setup"]["model"]["hidden"] == hidden
    assert visitor.state["setup"]["training"]["rule"] == "backprop"


def test_users_names_stay_text(client):
    name = '<img src=x onerror="alert(1)">'
    data = {"x": [[0, 0, 0], [1, 1, 1], [2, 0, 1]], "y": [name, "b", "c"], "columns": [name, "b", "c"]}
    run = client.post("/api/v1/runs", json={"data": data}).json()["id"]
    for markup in (client.get(f"/runs/{run}").text, Visitor(client, run).markup()):
        assert "<img src=x" not in markup
        assert "&lt;img src=x" in markup


def test_a_missing_run_is_explained_on_a_page(client):
    reply = client.get("/runs/nothing", headers={"Accept": "text/html"})
    assert reply.status_code == 404
    assert "no run" in reply.text


def test_only_known_names_reach_the_hiding_stylesheet(client):
    styles = client.get("/hide.css", params={"hide": 'curves,learning_rate,"]{}*{x'}).text
    assert re.findall(r'"([^"]*)"', styles) == ["curves", "learning_rate"]
