import pytest

from app.playground import training_api
from app.runs.status_line import status_line
from tests.runs.making import AND, CORNERS, XOR, layers, trained


def post(client, route, **body):
    reply = client.post(f"/api/v1/{route}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_and_ends_as_by_hand(client):
    state = post(client, "train", data=AND, epochs=100)
    assert [state[name] for name in ("status", "epoch", "step", "updates")] == ["converged", 6, 24, 11]
    assert state["layers"] == layers([2, 1, -3])
    assert state["history"]["epoch"] == [0, 1, 2, 3, 4, 5, 6]
    assert state["history"]["updates"] == [0, 2, 3, 3, 2, 1, 0]
    assert state["history"]["validation_loss"] == []
    assert (state["outputs"], state["predictions"]) == ([[0], [0], [0], [1]], [0, 0, 0, 1])
    assert state["message"] == status_line(trained(100, data=AND)).text


@pytest.mark.parametrize(("low", "high"), [("no", "yes"), (2, 10), ("10", "2"), (-1, 0.5)])
def test_the_later_of_two_sorted_classes_is_positive(client, low, high):
    state = post(client, "train", data={"x": [[1], [-1]], "y": [high, low]}, epochs=9)
    assert state["layers"][0]["weights"][0][0] > 0
    assert (state["classes"], state["predictions"]) == ([low, high], [high, low])


def test_held_out_rows_are_scored_and_answered_in_place_but_teach_nothing(client):
    data = {"x": [[5, 5], *CORNERS, [-1, 0]], "y": [0, 0, 0, 0, 1, 0], "validation": [5, 0]}
    state = post(client, "train", data=data, epochs=100)
    assert state["layers"] == layers([2, 1, -3])
    assert state["predictions"] == [1, 0, 0, 0, 1, 0]
    assert state["history"]["validation_error"][-1] == 0.5
    assert state["scores"]["validation"] == {"loss": 0.25, "error": 0.5, "confusion": [[1, 1], [0, 0]]}


def test_layers_act_on_the_scaled_inputs(client):
    data = {"x": [[1], [3], [7]], "targets": [[0]] * 3, "validation": [2], "scale": "standard"}
    state = post(client, "train", data=data, model={"layers": layers([2, 1])}, epochs=0)
    assert state["outputs"] == [[-1], [3], [11]]
    assert "predictions" not in state
    assert (state["history"]["train_loss"], state["history"]["train_error"]) == ([2.5], [])


@pytest.mark.parametrize(("weight", "answers"), [(-2, [0, 1, 1, 0]), (-1, [0, 1, 1, 1])])
def test_step_units_can_be_wired_by_hand(client, weight, answers):
    model = {"hidden": [1], "activation": "step", "output": "step", "skip": True}
    model["layers"] = layers([0.5, 0.5, -0.75]) + layers([weight, 1, 1, -1])
    assert post(client, "train", data=XOR, model=model, epochs=0)["predictions"] == answers


def test_a_hand_wired_tie_in_decimals_fires(client):
    model = {"layers": layers([-0.1, -0.2, 0.3])}
    assert post(client, "train", data=AND, model=model, epochs=0)["predictions"] == [1, 1, 1, 1]


def test_the_seed_drives_the_model_and_never_the_data(client):
    fields = {"data": {"name": "moons", "validation": 0.3}, "epochs": 3}
    assert post(client, "train", **fields, seed=1) == post(client, "train", **fields, seed=2)
    first, again, other = (post(client, "train", **fields, model={"hidden": [2]}, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_running_out_of_time_returns_how_far_it_got(client, monkeypatch):
    monkeypatch.setattr(training_api, "training_seconds", lambda plan: 0)
    state = post(client, "train", data=XOR, model={"hidden": [2]}, epochs=10**9)
    assert state["status"] == "out_of_time"
    assert state["history"]["epoch"][-1] == state["epoch"] == 1


def test_separability_gives_the_widest_line_or_a_witness(client):
    answer = post(client, "separability", data=AND)
    assert answer["separable"]
    assert [*answer["weights"], answer["bias"]] == pytest.approx([0.5**0.5, 0.5**0.5, -1.5 * 0.5**0.5])
    assert (answer["margin"], answer["mistake_bound"]) == pytest.approx((8**-0.5, 51))
    assert post(client, "separability", data=XOR) == {"separable": False, "witness": pytest.approx([0.5, 0.5])}


def test_every_listed_suggestion_can_be_posted(client):
    listed = [one for one in client.get("/api/v1/datasets").json() if one["name"] != "empty"]
    assert {"and", "xor", "circle", "spiral", "iris"} <= {one["name"] for one in listed}
    for one in listed:
        assert post(client, "train", **one["suggested"], epochs=1)["epoch"] == 1
