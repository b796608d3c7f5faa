import pytest
from sqlalchemy import func, select

from app.storage.tables import runs
from tests.exports.samples import AND, TOO_LARGE


def start(client, setup=None, epochs=2):
    run = client.post("/api/v1/runs", json=setup or {"data": AND}).json()
    train(client, run, epochs)
    return run


def train(client, run, count):
    headers = {"Authorization": f"Bearer {run['key']}"}
    return client.post(f"/api/v1/runs/{run['id']}/step", json={"unit": "epoch", "count": count}, headers=headers).json()


def test_an_export_holds_no_key_and_imports_as_a_new_run(client):
    run = start(client)
    exported = client.get(f"/api/v1/runs/{run['id']}/export")
    assert exported.json()["format"] == 1
    assert run["key"] not in exported.text
    assert run["id"] not in exported.text
    reply = client.post("/api/v1/runs/import", json=exported.json())
    assert reply.status_code == 201
    assert reply.json()["id"] != run["id"]
    assert train(client, reply.json(), 99) == train(client, run, 99)


def test_opening_a_link_stores_nothing_and_a_copy_of_it_carries_on(client):
    def stored():
        with client.app.state.runs.store.engine.connect() as connection:
            return connection.scalar(select(func.count()).select_from(runs))

    run = start(client)
    url, before = client.get(f"/api/v1/runs/{run['id']}/link").json()["url"], stored()
    assert client.get(f"/api/v1{url}").json()["step"] == 8
    assert stored() == before
    assert train(client, client.post(f"/api/v1{url}/copy").json(), 99) == train(client, run, 99)


def test_a_run_too_large_for_a_link_is_told_to_export(client):
    reply = client.get(f"/api/v1/runs/{client.post('/api/v1/runs', json=TOO_LARGE).json()['id']}/link")
    assert reply.status_code == 409
    assert "Export" in reply.json()["detail"]


def test_predictions_scale_their_inputs(client):
    data = {"x": [[10], [30]], "y": ["low", "top"], "scale": "standard"}
    setup = {"data": data, "model": {"layers": [{"weights": [[2]], "bias": [0]}]}, "training": {"rule": "delta"}}
    url = f"/api/v1/runs/{start(client, setup, 0)['id']}/predict"
    assert client.post(url, json={"x": [[15], [40]]}).json() == {"outputs": [[-1], [4]], "predictions": ["low", "top"]}
    assert client.post(url, json={"x": []}).json() == {"outputs": [], "predictions": []}
    assert client.post(url, json={"x": [[1, 2]]}).json()["field"] == "x[0]"


@pytest.mark.parametrize(
    ("name", "words"),
    [("points.csv", "x₁,x₂,label"), ("steps.csv", "step,epoch"), ("curves.csv", "epoch,"), ("model.py", "def predict")],
)
def test_each_file_is_a_download(client, name, words):
    reply = client.get(f"/api/v1/runs/preset.xor/{name}")
    assert words in reply.text
    assert reply.headers["content-disposition"].startswith("attachment")


def test_the_document_is_described_in_openapi(client):
    assert "position" in client.get("/openapi.json").json()["components"]["schemas"]["RunDocument"]["properties"]
