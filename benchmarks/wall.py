"""A class of 300, each with a small network of their own: what following it and drawing its wall cost the server."""

import re
import secrets
import tempfile
from statistics import median
from time import perf_counter

from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings

STUDENTS = 300


def _someone() -> dict[str, str]:
    return {"Authorization": f"Bearer {secrets.token_hex(24)}"}


def measure() -> dict[str, float]:
    """In one process, so each figure includes the client's share."""
    with (
        tempfile.TemporaryDirectory() as folder,
        TestClient(create_app(ServerSettings(database=f"sqlite:///{folder}/halfplane.db"))) as client,
    ):
        lecturer, held = _someone(), {}
        code = client.post("/api/v1/classes", json={"run": "preset.circle"}, headers=lecturer).json()["code"]
        for number in range(1, STUDENTS + 1):
            student = _someone()
            client.post(f"/api/v1/classes/{code}/students", json={"nickname": str(number)}, headers=student)
            step = {"command": {"do": "step", "count": number}, "id": "1", "visit": "1"}
            copy = client.post("/runs/preset.circle/commands", json=step, headers=student).headers["X-Run"]
            client.put(f"/api/v1/classes/{code}/me/run", json={"run": copy}, headers=student).raise_for_status()

        def look() -> int:
            reply = client.post(f"/classes/{code}/tiles", json={"tiles": list(held.items())}, headers=lecturer)
            held.update(re.findall(r'data-student="(\d+)" data-key="(\w+)"', reply.raise_for_status().text))
            return reply.num_bytes_downloaded

        def milliseconds(action) -> float:
            start = perf_counter()
            action()
            return 1000 * (perf_counter() - start)

        start, sent = perf_counter(), 0
        while len(held) < STUDENTS:
            sent += look()
        drawing = perf_counter() - start
        path = f"/classes/{code}/state"
        unchanged = {"If-None-Match": f'"{client.get(path).json()["revision"]}"'}
        return {
            "tile_ms": 1000 * drawing / STUDENTS,
            "tile_kb": sent / STUDENTS / 1000,
            "unchanged_wall_ms": median(milliseconds(look) for _ in range(20)),
            "class_poll_ms": median(milliseconds(lambda: client.get(path, headers=unchanged)) for _ in range(300)),
        }


if __name__ == "__main__":
    print(measure())
