"""Records what a release stores, and what it then does with it.

From a checkout of the release, with this file's path: `python making.py FOLDER`. FOLDER/lessons must hold a lesson.
It speaks only HTTP, so that it runs against any release. A folder that is committed is never made again.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings

MOONS = {"name": "moons", "points": 16, "validation": 0.25, "scale": "standard"}
NETWORK = {"data": MOONS, "model": {"hidden": [2]}}
SETUPS = {
    "perceptron": {"data": MOONS, "training": {"learning_rate": 0.1, "order": "shuffled"}},
    "sgd": NETWORK | {"training": {"batch_size": 5, "l1": 0.001, "l2": 0.01, "patience": 50}},
    "momentum": NETWORK | {"training": {"batch_size": 5, "momentum": 0.8, "loss": "squared"}},
    "equal_units": {"data": MOONS, "model": {"hidden": [3], "activation": "sigmoid", "init": "zeros"}},
    "features": {"data": MOONS, "model": {"features": ["squares", "sines"]}, "training": {"rule": "logistic"}},
} | {
    optimizer: NETWORK | {"training": {"optimizer": optimizer}}
    for optimizer in ("adam", "newton", "lbfgs", "hill_climbing", "annealing", "genetic")
}
# From where a run was left: on, back over its edit, forward through the edit again, and Undo.
MOVES = [("step", {"unit": "epoch", "count": count}) for count in (0, 3, -7, 9)] + [("undo", None)]
STATE = ("status", "epoch", "step", "updates", "evaluations", "layers", "history")


def caller(client, run):
    def call(path, body=None, method="POST"):
        headers = {"Authorization": f"Bearer {run['key']}"}
        reply = client.request(method, f"/api/v1/runs/{run['id']}/{path}", json=body, headers=headers)
        assert reply.is_success, reply.text
        return reply.json()

    return call


def states_on_the_way(client, run, moves=MOVES):
    states = (caller(client, run)(*move) for move in moves)
    return [{name: state[name] for name in STATE} for state in states]


def _stored_run(client, setup):
    created = client.post("/api/v1/runs", json=setup).json()
    run = {"id": created["id"], "key": created["key"]}
    call = caller(client, run)
    call("step", {"unit": "epoch", "count": 3})
    call("points", {"x": [0.5, -0.25], "y": 1})
    call("step", {"unit": "epoch", "count": 2})
    call("step", {"unit": "example"})
    return run | {"document": call("export", method="GET"), "link": call("link", method="GET")["url"]}


def _stored_class(client, run):
    lecturer = client.post("/api/v1/classes", json={"run": run["id"]}).json()
    student = client.post(f"/api/v1/classes/{lecturer['code']}/students", json={"nickname": "Heron"}).json()
    return {"code": lecturer["code"], "key": lecturer["key"], "student_key": student["key"]}


def make(folder):
    with tempfile.TemporaryDirectory() as scratch:
        live, copy = Path(scratch, "live.db"), Path(scratch, "copy.db")
        with TestClient(create_app(ServerSettings(database=f"sqlite:///{live}", lessons=folder / "lessons"))) as client:
            runs = {name: _stored_run(client, setup) for name, setup in SETUPS.items()}
            step = client.post("/api/v1/runs/lesson.nand.1/copy").json()
            caller(client, step)("lesson", {"slider": "bias", "value": 1.5})
            record = {
                "runs": runs,
                "class": _stored_class(client, runs["adam"]),
                "lesson_run": {"id": step["id"], "key": step["key"]},
            }
            with closing(sqlite3.connect(live)) as database:
                database.execute("VACUUM INTO ?", [str(copy)])
            for run in runs.values():
                run["states"] = states_on_the_way(client, run)
        for name, content in {"halfplane.db": copy.read_bytes(), "record.json": json.dumps(record).encode()}.items():
            (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
