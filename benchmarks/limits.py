"""How soon a request that is past a limit is refused, and what the largest print and a large upload take.

`python -m benchmarks.limits`. The server has been up for a few seconds, and has had no heavy request before the first.
"""

import json
import re
import signal
import tempfile
from collections.abc import Callable
from time import perf_counter, sleep

import numpy as np

from benchmarks._size import sized
from tests.servers import Server

KEY = {"Authorization": "Bearer " + "k" * 20, "Content-Type": "application/json"}


def _table(cells: np.ndarray) -> bytes:
    lines = (",".join([*map(str, row), "ab"[number % 2]]) for number, row in enumerate(cells.tolist()))
    return "\n".join([",".join([*(f"c{i}" for i in range(cells.shape[1])), "class"]), *lines]).encode()


def _timed(ask: Callable, *arguments: object, status: int = 200, **options: object) -> float:
    began = perf_counter()
    reply = ask(*arguments, **options)
    assert reply.status_code == status, reply.text[:300]
    return perf_counter() - began


def _refusals(client) -> dict[str, float]:
    made = client.post("/api/v1/homework", json={"students": ["A"], "problems": [{"kind": "gate"}]}).json()
    paper = f"/api/v1/homework/{made['id']}/papers/{made['students'][0]['token']}/answers"
    answers = json.dumps({"answers": dict.fromkeys(range(sized(10**6, 3000)), 1)})
    samples = {"data": {"name": "circle", "points": 100_000}, "epochs": 1, "count": 1000}
    unfair = {"students": ["A"], "problems": [{"kind": "perceptron", "steps": 12, "updates": 1}]}
    words = _table(np.char.add("w", np.random.default_rng(0).integers(0, 40, (sized(100_000, 6500), 20)).astype(str)))
    return {
        "refusing a million answers, s": _timed(client.put, paper, content=answers, status=sized(413, 422)),
        "refusing 1,000 samples of 100,000 points, s": _timed(
            client.post, "/api/v1/resample", json=samples, status=422
        ),
        "refusing 1 update in 12 steps, s": _timed(client.post, "/api/v1/homework", json=unfair, status=422),
        "refusing 100,000 rows of 20 word columns, s": _timed(
            client.post, "/api/v1/tables?words=columns", content=words, status=413
        ),
    }


def _printing(client) -> dict[str, float]:
    students = [f"Student {number}" for number in range(sized(200, 2))]
    homework = {"students": students, "problems": [{"kind": "backprop", "steps": 2}] * sized(10, 1)}
    address = f"/homework/{client.post('/api/v1/homework', json=homework).json()['id']}/print/content?what=key"
    starts = re.findall(r"first=(\d+)", client.get(address).text) or ["1"]
    seconds = [_timed(client.get, f"{address}&first={first}") for first in starts]
    return {"the keys of 200 long papers: parts": len(starts), "the slowest part, s": max(seconds)}


def _uploading(client) -> dict[str, float]:
    table, named = _table(np.random.default_rng(0).integers(0, 99, (sized(100_000, 500), 49))), {"X-Upload": "large"}
    return {
        "a table of 5 million cells: its preview, s": _timed(
            client.post, "/importing/preview", content=table, headers=named
        ),
        "using it, s": _timed(client.post, "/importing/use/preset.xor/1", headers=named | {"X-Kept": "true"}),
    }


def measure() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/limits.db") as server,
        server.client() as client,
    ):
        client.headers.update(KEY)
        sleep(sized(4, 0))
        return _refusals(client) | _printing(client) | _uploading(client)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its server is stopped too.
    for name, value in measure().items():
        print(f"{name:50} {value:7.2f}")
