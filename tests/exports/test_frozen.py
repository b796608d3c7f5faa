import re
import time

from fastapi.testclient import TestClient

from app.main import create_app
from app.runs.parts import DATASET
from app.settings import ServerSettings
from app.storage.pruning import RUNS, prune
from tests.classroom.people import API, Person
from tests.exports.samples import SETUPS


def test_a_frozen_copy_outlives_changes_to_its_run_and_pruning(sqlite):
    with TestClient(create_app(ServerSettings(database=sqlite))) as client:
        made = client.post("/api/v1/runs", json=SETUPS["adam"]).json()
        path, key = f"/api/v1/runs/{made['id']}", {"Authorization": f"Bearer {made['key']}"}

        def frozen():
            reply = client.post(f"/exports/frozen/{made['id']}", headers=key)
            return "/api/v1" + re.search(r"/runs/\w+", reply.text)[0]

        client.post(f"{path}/step", json={"count": 3}, headers=key)
        copy, document = frozen(), client.get(f"{path}/export").text
        assert frozen() == copy != path
        assert client.post(f"{copy}/step", json={}, headers=key).status_code == 403
        client.post(f"{path}/reset", headers=key)
        assert prune(client.app.state.runs.store.engine, time.time() + 1) == {RUNS: 1}
        assert client.get(path).status_code == 404
        assert client.get(f"{copy}/export").text == document


def freeze(person, run):
    return re.search(r"/runs/(\w+)", person.client.post(f"/exports/frozen/{run}", headers=person.headers).text)[1]


def listed(person):
    return re.findall(r'data-id="(\w+)"', person.client.get("/work/frozen", headers=person.headers).text)


def test_each_frozen_copy_is_listed_and_deleted_by_the_key_that_asked_for_it(database):
    with TestClient(create_app(ServerSettings(database=database))) as client:
        ada, bo = Person(client), Person(client)
        run = ada.touch("preset.xor")
        hers, his = freeze(ada, run), freeze(bo, run)
        assert (listed(ada), listed(bo)) == ([hers], [his])
        assert [one["id"] for one in client.get(f"{API}/runs", headers=ada.headers).json()["runs"]] == [run]
        assert ada.touch(hers) != hers
        assert client.delete(f"{API}/runs/{hers}", headers=bo.headers).status_code == 403
        assert client.delete(f"{API}/runs/{hers}", headers=ada.headers).status_code == 204
        assert [client.get(f"/runs/{copy}").status_code for copy in (hers, his)] == [404, 200]


def test_a_frozen_copy_holds_no_row_that_was_erased(client):
    data = {"x": [[0, 0], [1, 1], [7.125, 3]], "y": [0, 1, 1]}
    ada = Person(client)
    run = ada.touch(client.post(f"{API}/runs", json={"data": data}).json()["id"])
    client.delete(f"{API}/runs/{run}/points/2", headers=ada.headers)
    assert "7.125" in client.get(f"{API}/runs/{run}/export", headers=ada.headers).text
    stored = client.app.state.runs.load(freeze(ada, run))
    assert {len(stored.parts.get(DATASET, mark.dataset).x) for mark in stored.timeline.marks} == {2}
