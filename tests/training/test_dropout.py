import numpy as np
import pytest

from tests.runs.making import new_run, plan, step, trained

MOONS = {"name": "moons", "points": 40}


def test_each_unit_is_silenced_by_its_own_draw_and_the_rest_make_up_for_it():
    task = plan(data=MOONS, model={"hidden": [5, 3]}, training={"dropout": 0.25}).task
    masks = np.array([np.vstack(task.masks(number, range(10))) for number in range(1, 501)])
    assert set(masks.ravel()) == {0, 1 / 0.75}
    assert (masks == 0).mean(axis=0) == pytest.approx(0.25, abs=0.07)
    assert np.abs(np.corrcoef(masks.reshape(500, -1).T) - np.eye(80)).max() < 0.2


def test_a_step_from_the_apis_trace_by_hand(client):
    body = {"data": MOONS, "model": {"hidden": [4]}, "training": {"dropout": 0.5, "batch_size": 1}}
    run = client.post("/api/v1/runs", json=body).json()
    headers = {"Authorization": f"Bearer {run['key']}"}
    trace = client.post(f"/api/v1/runs/{run['id']}/step", json={"count": 3}, headers=headers).json()["trace"]
    [example], (first, last) = trace["examples"], trace["before"]
    hidden, output = example["layers"]
    mask, a = np.array(hidden["mask"]), np.tanh(np.dot(first["weights"], hidden["inputs"]) + first["bias"])
    error = 1 / (1 + np.exp(-np.dot(last["weights"], a * mask) - last["bias"])) - example["target"]
    assert set(mask) == {0, 2}
    assert "mask" not in output
    assert trace["change"][1]["weights"][0] == pytest.approx(-0.1 * error * a * mask)
    assert trace["change"][0]["bias"] == pytest.approx(-0.1 * error * last["weights"][0] * mask * (1 - a**2))


def test_scoring_uses_every_unit():
    with_it, without = (trained(0, data=MOONS, model={"hidden": [4]}, training={"dropout": p}) for p in (0.9, 0))
    assert with_it.scores[0][0] == without.scores[0][0]


def test_it_tells_equal_units_apart():
    model = {"hidden": [3], "activation": "sigmoid", "init": "zeros"}
    first = step(new_run(data=MOONS, model=model, training={"dropout": 0.5}), 5).moment.layers[0]
    assert len(np.unique(first, axis=0)) == 3
