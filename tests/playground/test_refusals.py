import json

import pytest

from tests.playground.calling import RemoteRun
from tests.runs.making import AND, CORNERS, layers

NAN, INFINITY = float("nan"), float("inf")
JSON = {"Content-Type": "application/json"}


def assert_refused(reply, field, cause):
    assert 400 <= reply.status_code < 500, reply.text
    assert reply.json()["detail"].startswith(f"{field}: ")
    assert cause in reply.json()["detail"]


def points(**changes):
    return {"data": AND | changes}


def on_and(**sections):
    return {"data": AND} | sections


BAD_SETUPS = [
    ({}, "data", "required"),
    ({"data": {}}, "data", "data.x"),
    (points(x=[[0, NAN]] * 4), "data.x[0][1]", "NaN"),
    (points(x=[[0, 0]] * 3 + [[INFINITY, 0]]), "data.x[3][0]", "finite"),
    (points(x=[[1e200, 0]] * 4), "data.x[0][0]", "limit"),
    (points(x=[[0, None]] * 4), "data.x[0][1]", "number"),
    (points(x=[[0, "1"]] * 4), "data.x[0][1]", "number"),
    (points(x=[0, 1, 2, 3]), "data.x[0]", "list"),
    (points(x=[[0, 0], [0], [1, 0], [1, 1]]), "data.x", "row 1 has 1 number"),
    (points(x=[[]] * 4), "data.x[0]", "at least 1"),
    (points(x=[], y=[]), "data.x", "no points"),
    (points(x=[[0] * 1001] * 4), "data.x[0]", "limit is 1,000"),
    (points(x=[[0]] * 100_001), "data.x", "limit is 100,000"),
    (points(y=[0, 1]), "data.y", "2 rows, but data.x has 4"),
    (points(y=[1, 1, 1, 1]), "data.y", "one class"),
    (points(y=[0, "a", 0, 1]), "data.y", "mix"),
    (points(y=[0, NAN, 0, 1]), "data.y[1]", "finite"),
    (points(y=["\ud800", "a", "a", "a"]), "data.y[0]", "text"),
    (points(x=[[n] for n in range(11)], y=list(range(11))), "data.y", "limit is 10"),
    (points(targets=CORNERS), "data.y", "either"),
    (points(name="xor"), "data.x", "not both"),
    (points(validation=1), "data.validation", "share"),
    (points(validation=[4]), "data.validation", "no row 4"),
    (points(validation=[0, 1, 2, 3]), "data.validation", "none to train on"),
    (points(colour="red"), "data.colour", "Unknown field"),
    (points(scale="standard", scaling={"mean": [0, 0], "deviation": [1e-320, 1]}), "data.scaling", "too small"),
    ({"data": {"name": "nothing"}}, "data.name", "'spiral'"),
    ({"data": {"name": "iris", "points": 9}}, "data.points", "fixed"),
    ({"data": {"name": "iris", "columns": ["height"]}}, "data.columns", "sepal length"),
    ({"data": {"name": "iris", "classes": ["setosa", "setosa"]}}, "data.classes", "two"),
    ({"data": {"name": "moons", "points": 10**6}}, "data.points", "limit is 100,000"),
]
BAD_MODELS = [
    (on_and(model={"layers": layers([1, 2, 3, 4])}), "model.layers[0].weights", "1 row of 2 numbers"),
    (on_and(model={"layers": [{"weights": [[1, 2]], "bias": []}]}), "model.layers[0].bias", "1 number"),
    (on_and(model={"layers": layers([1, NAN, 3])}), "model.layers[0].weights[0][1]", "NaN"),
    (on_and(model={"hidden": [2], "layers": layers([1, 2, 3])}), "model.layers", "2 layers"),
    (on_and(model={"hidden": [2] * 9}), "model.hidden", "limit is 8"),
    (on_and(model={"hidden": [129]}), "model.hidden[0]", "limit is 128"),
    (on_and(model={"hidden": [0]}), "model.hidden[0]", "at least 1"),
    ({"data": {"name": "wine"}, "model": {"degree": 20}}, "model.degree", "limits"),
    (on_and(training={"learning_rate": 0}), "training.learning_rate", "above 0"),
    (on_and(training={"learning_rate": NAN}), "training.learning_rate", "NaN"),
    (on_and(training={"batch_size": 0}), "training.batch_size", "from 1"),
    (on_and(training={"rule": "hebb"}), "training.rule", "'perceptron'"),
    (on_and(training={"l2": 0.1}), "training.l2", "no gradient"),
    (on_and(training={"rule": "delta", "order": "first_mistake"}), "training.order", "perceptron"),
    (on_and(training={"rule": "delta", "loss": "cross_entropy"}), "training.loss", "probabilities"),
    (on_and(seed=-1), "seed", "at least 0"),
]
UNTRAINABLE = [
    (on_and(model={"hidden": [2], "activation": "step"}), "model.activation", "slope is 0"),
    (on_and(model={"hidden": [2]}, training={"rule": "delta"}), "training.rule", "backprop"),
    (on_and(training={"rule": "logistic", "patience": 3}), "training.patience", "held out"),
]


def post(client, route, body):
    return client.post(f"/api/v1/{route}", content=json.dumps(body), headers=JSON)


@pytest.mark.parametrize(("setup", "field", "cause"), BAD_SETUPS + BAD_MODELS)
def test_a_bad_setup_is_refused_with_its_field_and_cause(client, setup, field, cause):
    assert_refused(post(client, "train", setup | {"epochs": 1}), field, cause)
    assert_refused(post(client, "runs", setup), field, cause)


@pytest.mark.parametrize(("setup", "field", "cause"), BAD_SETUPS)
def test_bad_data_is_refused_by_separability_too(client, setup, field, cause):
    assert_refused(post(client, "separability", setup), field, cause)


@pytest.mark.parametrize(("setup", "field", "cause"), UNTRAINABLE)
def test_what_cannot_be_trained_can_be_looked_at_and_says_why(client, setup, field, cause):
    assert_refused(post(client, "train", setup | {"epochs": 1}), field, cause)
    run = RemoteRun(client, **setup)
    assert cause in run.created["message"]
    assert_refused(run.send("POST", "/step"), field, cause)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 5000, b'{"epochs": ' + b"9" * 5000 + b"}"]
)
def test_a_body_that_is_no_setup_is_refused(client, body):
    assert_refused(client.post("/api/v1/train", content=body, headers=JSON), "body", "")


BAD_CHANGES = [
    ("POST", "/step", {"unit": "year"}, "unit", "'epoch'"),
    ("POST", "/step", {"count": 1.5}, "count", "integer"),
    ("POST", "/step", {"count": 10**30}, "count", "limit"),
    ("POST", "/seek", {}, "step", "either"),
    ("POST", "/points", {"x": [NAN, 0], "y": 1}, "x[0]", "NaN"),
    ("POST", "/points", {"x": [1], "y": 1}, "x", "2 numbers"),
    ("POST", "/points", {"x": [1, 2]}, "y", "class"),
    ("POST", "/points", {"x": [1, 2], "y": 5}, "y", "not one of"),
    ("POST", "/points", {"x": [1, 2], "y": "a", "new_class": True}, "y", "mix"),
    ("PATCH", "/points/4", {"y": 1}, "row", "no row 4"),
    ("DELETE", "/points/-1", None, "row", "at least 0"),
    ("PUT", "/weights", {"layers": layers([1, 2])}, "layers[0].weights", "shape"),
    ("PATCH", "/setup", {"model": 3}, "model", "object"),
    ("PATCH", "/setup", {"data": None}, "data", "object"),
    ("PATCH", "/setup", {"colour": 3}, "colour", "Unknown"),
    ("PATCH", "/setup", {"training": {"colour": None}}, "training.colour", "Unknown"),
    ("PATCH", "/setup", {"training": {"learning_rate": NAN}}, "training.learning_rate", "NaN"),
    ("PATCH", "/setup", {"training": {"momentum": 0.5}}, "training.momentum", "no gradient"),
    ("PATCH", "/setup", {"model": {"layers": layers([1, 2])}}, "model.layers[0].weights", "shape"),
    ("PATCH", "/setup", {"data": {"noise": 1}}, "data.noise", "given"),
    ("PATCH", "/setup", {"data": {"name": "xor"}, "model": {"hidden": [0]}}, "model.hidden[0]", "at least 1"),
    ("PATCH", "/view", {"shading": "none"}, "shading", "'regions'"),
    ("POST", "/undo", None, "undo", "nothing"),
]


@pytest.mark.parametrize(("method", "route", "body", "field", "cause"), BAD_CHANGES)
def test_a_bad_change_is_refused_and_leaves_the_run_as_it_was(client, method, route, body, field, cause):
    run = RemoteRun(client, data=AND)
    run.step(5)
    before, headers = run.read(), JSON | {"Authorization": f"Bearer {run.created['key']}"}
    assert_refused(client.request(method, run.path + route, content=json.dumps(body), headers=headers), field, cause)
    assert run.read() == before


def test_an_unknown_run_is_a_404(client):
    assert client.get("/api/v1/runs/aaaaaaaaaaaaaaaaaaaa").status_code == 404
