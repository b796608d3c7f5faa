from concurrent.futures import ThreadPoolExecutor

import pytest

from app.runs.commands import AddPoint
from app.storage.access import Runs, Submission
from tests.playground.calling import RemoteRun
from tests.runs.making import AND, XOR, layers

ENDLESS = {"data": XOR, "model": {"hidden": [2]}, "training": {"batch_size": 1}}


def test_a_step_shows_its_arithmetic(client):
    state = RemoteRun(client, data=AND).step(4)
    trace = state["trace"]
    assert trace["rows"] == [3]
    assert trace["examples"][0]["layers"] == [{"inputs": [1, 1], "z": [-1], "a": [0], "slope": [0], "delta": [-1]}]
    assert (trace["before"], trace["change"]) == (layers([0, 0, -1]), layers([1, 1, 1]))
    assert state["layers"] == layers([1, 1, 0])


def test_steps_by_mistake_and_epoch_and_back(client):
    run = RemoteRun(client, data=AND)
    moves = [(1, "mistake"), (1, "mistake"), (1, "mistake"), (1, "epoch"), (-1, "example"), (-1, "epoch"), (0, "epoch")]
    assert [run.step(*move)["step"] for move in moves] == [1, 4, 5, 8, 7, 4, 4]
    assert run.step(10**9, "mistake")["status"] == "converged"
    start = run.step(-(10**9))
    assert (start["step"], start["status"], start["trace"]) == (0, "running", None)


def test_the_trace_names_rows_of_x_when_some_are_held_out(client):
    run = RemoteRun(client, data=AND | {"validation": [0, 2]})
    assert [run.step()["trace"]["rows"] for _ in range(3)] == [[1], [3], [1]]


def test_the_gradient_route_checks_one_weight_of_the_trace(client):
    run = RemoteRun(client, **ENDLESS)
    assert run.send("GET", "/gradient").status_code == 409
    gradient = run.step(3)["trace"]["gradient"][1]["bias"][0]
    work = run.change("GET", "/gradient?layer=1&column=2")
    assert (work["gradient"], work["finite_difference"]) == pytest.approx((gradient, gradient))
    assert run.send("GET", "/gradient?layer=2").status_code == 404


@pytest.mark.parametrize(
    ("setup", "point"),
    [
        ({"data": AND}, {"x": [2, 2], "y": 1}),
        ({"data": {"name": "blobs"}, "model": {"init": "uniform"}, "seed": 3}, {"x": [9, 0], "y": 0}),
        ({"data": {"name": "iris", "validation": 0.3, "scale": "standard"}}, {"x": [1, 2, 3, 4], "y": "setosa"}),
        ({"data": {"name": "moons"}, "model": {"hidden": [3], "degree": 2}}, {"x": [0, 0], "y": 1, "validation": True}),
        ({"data": {"name": "wave"}, "training": {"optimizer": "lbfgs"}}, {"x": [0.5], "y": 2}),
        ({"data": {"name": "circle"}, "training": {"rule": "delta", "coding": "-1/+1"}}, {"x": [50, 0], "y": 1}),
    ],
)
def test_a_runs_setup_can_be_posted_again(client, setup, point):
    run = RemoteRun(client, **setup)
    run.change("POST", "/points", point)
    described = run.read()["setup"]
    assert described["data"]["x"][-1] == point["x"]
    again = RemoteRun(client, **described)
    assert again.read()["setup"] == described
    assert again.step(3, "epoch") == run.step(3, "epoch")
    assert client.post("/api/v1/train", json=described | {"epochs": 3}).json()["layers"] == run.read()["layers"]


def test_a_blank_run_becomes_trainable_point_by_point(client):
    run = RemoteRun(client, data={"name": "empty"})
    assert "no training points" in run.send("POST", "/step").json()["detail"]
    assert "one class" in run.change("POST", "/points", {"x": [0, 1], "y": 1})["message"]
    assert RemoteRun(client, **run.read()["setup"]).read()["setup"] == run.read()["setup"]
    run.change("POST", "/points", {"x": [1, 0], "y": 0})
    assert run.step(9, "epoch")["status"] == "converged"


def test_only_its_own_key_changes_a_run(client):
    run, other = RemoteRun(client, data=AND), RemoteRun(client, data=AND)
    before = client.get(run.path)
    assert run.created["key"] not in before.text
    for method, route, body in [
        ("POST", "/step", {}),
        ("POST", "/seek", {"step": 2}),
        ("POST", "/points", {"x": [2, 2], "y": 1}),
        ("PATCH", "/points/0", {"y": 1}),
        ("DELETE", "/points/0", None),
        ("DELETE", "/points", None),
        ("PATCH", "/setup", {"seed": 1}),
        ("PUT", "/weights", {"layers": layers([1, 1, 1])}),
        ("PATCH", "/view", {"threshold": True}),
        ("POST", "/reset", None),
        ("POST", "/reseed", None),
        ("POST", "/undo", None),
    ]:
        assert client.request(method, run.path + route, json=body).status_code == 401
        assert run.send(method, route, body, Authorization=f"Bearer {other.created['key']}").status_code == 403
    assert run.read() == before.json()


def test_a_copy_carries_on_without_touching_the_original(client):
    run = RemoteRun(client, **ENDLESS)
    run.step(5)
    copy = client.post(f"{run.path}/copy").json()
    headers = {"Authorization": f"Bearer {copy['key']}"}
    theirs = client.post(f"/api/v1/runs/{copy['id']}/step", json={"count": -2}, headers=headers).json()
    assert run.read()["step"] == 5
    assert theirs == run.step(-2)


def test_a_retry_is_applied_once(client):
    run = RemoteRun(client, **ENDLESS)
    assert [run.step(**{"Idempotency-Key": key})["step"] for key in "aabab"] == [1, 1, 2, 2, 2]


def test_steps_sent_at_once_are_neither_lost_nor_doubled(client):
    run = RemoteRun(client, **ENDLESS)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: run.step(**{"Idempotency-Key": str(n // 2)}), range(40)))
    assert run.step(0) == RemoteRun(client, **ENDLESS).step(20)


def test_workers_that_share_only_the_database_lose_no_point(client):
    run = RemoteRun(client, **ENDLESS)

    def add(number):
        worker = Runs(client.app.state.runs.store)
        worker.change(
            run.created["id"], run.created["key"], Submission(AddPoint(x=[number, 7], y=1)), lambda run: run.moment
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(24)))
    assert sorted(run.read()["setup"]["data"]["x"][4:]) == [[number, 7] for number in range(24)]
