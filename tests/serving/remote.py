"""A run, as a program that uses the API sees it."""

import os
from contextlib import suppress
from pathlib import Path

# Gradient descent never ends by itself, so every step asked for is taken.
ENDLESS = {"data": {"name": "circle", "points": 40}, "model": {"hidden": [3]}}
LARGE = {"data": {"name": "circle", "points": 60_000}, "training": {"rule": "logistic"}}


class Remote:
    def __init__(self, client, setup=ENDLESS):
        reply = client.post("/api/v1/runs", json=setup)
        assert reply.status_code == 201, reply.text
        self.id, self.key = reply.json()["id"], reply.json()["key"]
        self.path = f"/api/v1/runs/{self.id}"

    def post(self, client, action, body=None, command_id=None):
        headers = {"Authorization": f"Bearer {self.key}"} | ({"Idempotency-Key": command_id} if command_id else {})
        return client.post(f"{self.path}/{action}", json=body, headers=headers)

    def state(self, client):
        reply = client.get(self.path)
        assert reply.status_code == 200, reply.text
        return reply.json()


def children_of(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def descendants_of(pid):
    return [process for child in children_of(pid) for process in (child, *descendants_of(child))]


def background_of(pid):
    """Known by their low priority. The nursery has that too, but only one thread."""
    found = []
    for process in descendants_of(pid):
        with suppress(OSError):
            is_low = os.getpriority(os.PRIO_PROCESS, process) > os.getpriority(os.PRIO_PROCESS, pid)
            if is_low and len(list(Path(f"/proc/{process}/task").iterdir())) > 1:
                found.append(process)
    return found


def is_running(pid):
    try:
        threads = Path(f"/proc/{pid}/task").iterdir()
        return any((thread / "stat").read_text().rpartition(")")[2].split()[0] != "Z" for thread in threads)
    except OSError:
        return False
