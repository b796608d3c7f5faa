"""A class of 300, each with a small network of their own: what following it and drawing its wall cost the server."""

import re
import secrets
import tempfile
from statistics import median
from time import process_time

from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings
from benchmarks._size import sized

STUDENTS = sized(300, 3)


def _someone() -> dict[str, str]:
    return {"Authorization": f"Bearer {secrets.token_hex(24)}"}


async def _poll_milliseconds(app, path: str, revision: int, count: int = sized(2000, 3)) -> float:
    """Straight into the application, since a client would cost several times what is being measured."""

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        assert message.get("status", 304) == 304

    headers = [(b"if-none-match", b'"%d"' % revision)]
    start = process_time()
    for _ in range(count):
        await app(
            {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": headers}, receive, send
        )
    return 1000 * (process_time() - start) / count


def measure() -> dict[str, float]:
    """Processor time in one process, so the wall's figures include the client's share."""
    with (
        tempfile.TemporaryDirectory() as folder,
        TestClient(create_app(ServerSettings(database=f"sqlite:///{folder}/halfplane.db"))) as client,
    ):
        lecturer, held = _someone(), {"held": ""}
        code = client.post("/api/v1/classes", json={"run": "preset.circle"}, headers=lecturer).json()["code"]
        for number in range(1, STUDENTS + 1):
            student = _someone()
            client.post(f"/api/v1/classes/{code}/students", json={"nickname": str(number)}, headers=student)
            step = {"command": {"do": "step", "count": number}, "id": "1", "visit": "1"}
            copy = client.post("/runs/preset.circle/commands", json=step, headers=student).headers["X-Run"]
            client.put(f"/api/v1/classes/{code}/me/run", json={"run": copy}, headers=student).raise_for_status()

        def look() -> int:
            reply = client.post(f"/classes/{code}/tiles", data=held, headers=lecturer)
            held.update(re.findall(r'name="(held)" value="(.*?)"', reply.raise_for_status().text))
            return reply.num_bytes_downloaded

        def milliseconds(action) -> float:
            start = process_time()
            action()
            return 1000 * (process_time() - start)

        start, sent = process_time(), 0
        while held["held"].count(":") < STUDENTS:
            sent += look()
        drawing = process_time() - start
        path = f"/classes/{code}/state"
        revision = client.get(path).json()["revision"]
        return {
            "tile_ms": 1000 * drawing / STUDENTS,
            "tile_kb": sent / STUDENTS / 1000,
            "unchanged_wall_ms": median(milliseconds(look) for _ in range(20)),
            "class_poll_ms": client.portal.call(_poll_milliseconds, client.app, path, revision),
        }


if __name__ == "__main__":
    print(measure())
