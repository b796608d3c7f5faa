"""A CSV file of 100,000 rows and 10 columns, through the page's own requests, in a fresh process."""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import numpy as np

from benchmarks._size import sized

ROWS, COLUMNS = sized(100_000, 100), 10


def measure() -> dict[str, float]:
    """`seconds` is from the file to its first frame. The memory is that of the application and its client together."""
    x = np.random.default_rng(0).normal(size=(ROWS, COLUMNS - 1))
    header = ",".join([*(f"x{i}" for i in range(1, COLUMNS)), "label"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table = np.column_stack([x, x[:, 0] + 0.3 * x[:, 1] ** 2 > 0])
        np.savetxt(path, table, fmt="%.8g", delimiter=",", header=header, comments="")
        reply = subprocess.run([sys.executable, "-m", "benchmarks.tables", path], stdout=subprocess.PIPE, check=True)
    return json.loads(reply.stdout)


def _load(path: Path) -> dict[str, float]:
    # Imported here, so that only the fresh process pays for the application.
    from fastapi.testclient import TestClient

    from app.main import create_app
    from app.settings import ServerSettings

    app = create_app(ServerSettings(database=f"sqlite:///{path.with_suffix('.db')}"))
    with TestClient(app, headers={"Authorization": f"Bearer {'k' * 24}"}) as client:
        held = dict.fromkeys(("plane-field", "plane-points", "plane-newest", "plane-marks", "status"), "")

        def send(run_id: str, command: dict[str, object]):
            sent = {"command": command, "id": str(perf_counter()), "visit": "benchmark", "panels": held}
            reply = client.post(f"/runs/{run_id}/commands", json=sent).raise_for_status()
            held.update(pair.split(":") for pair in reply.headers["X-Keys"].split(","))
            return reply

        start, worked = perf_counter(), process_time()
        client.post("/importing/preview", content=path.read_bytes()).raise_for_status()
        previewed = perf_counter()
        run = client.post("/importing/use/preset.blobs/benchmark", content=path.read_bytes()).raise_for_status().json()
        frame = client.get(f"/runs/{run['id']}/frame", params={"panels": ",".join(f"{name}:" for name in held)})
        loaded, worked = perf_counter(), process_time() - worked
        if f'data-points="{ROWS}"' not in frame.text:
            raise RuntimeError("the run does not hold every row")
        steps = []
        for _ in range(9):
            before = perf_counter()
            send(run["id"], {"do": "step", "unit": "mistake"})
            steps.append(perf_counter() - before)
    return {
        "preview_seconds": previewed - start,
        "seconds": loaded - start,
        "processor_seconds": worked,
        "step_ms": 1000 * median(steps),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


if __name__ == "__main__":
    print(json.dumps(_load(Path(sys.argv[1])) if sys.argv[1:] else measure(), indent=2))
