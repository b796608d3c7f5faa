import re
import time

from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings
from app.storage.pruning import RUNS, prune
from tests.exports.samples import SETUPS


def test_a_frozen_copy_outlives_changes_to_its_run_and_pruning(sqlite):
    with TestClient(create_app(ServerSettings(database=sqlite))) as client:
        made = client.post("/api/v1/runs", json=SETUPS["adam"]).json()
        path, key = f"/api/v1/runs/{made['id']}", {"Authorization": f"Bearer {made['key']}"}

        def frozen():
            return "/api/v1" + re.search(r"/runs/\w+", client.post(f"/files/frozen/{made['id']}", headers=key).text)[0]

        client.post(f"{path}/step", json={"count": 3}, headers=key)
        copy, document = frozen(), client.get(f"{path}/export").text
        assert frozen() == copy != path
        assert client.post(f"{copy}/step", json={}, headers=key).status_code == 403
        client.post(f"{path}/reset", headers=key)
        assert prune(client.app.state.runs.store.engine, time.time() + 1) == {RUNS: 1}
        assert client.get(path).status_code == 404
        assert client.get(f"{copy}/export").text == document
