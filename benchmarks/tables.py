"""Time and peak memory of reading a CSV file of 100,000 rows and 10 columns, in a fresh process."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROWS, COLUMNS = 100_000, 10
_READER = """
import json, pathlib, resource, sys, time
from app.data.tables import Choices, read_table

content = pathlib.Path(sys.argv[1]).read_bytes()
start = time.perf_counter()
reading = read_table(content, Choices())
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"shape": reading.x.shape, "seconds": seconds, "peak_mb": peak}))
"""


def measure() -> dict[str, float]:
    """The time includes the libraries that the first reading imports; the memory is the whole process's."""
    x = np.random.default_rng(0).normal(size=(ROWS, COLUMNS - 1))
    header = ",".join([*(f"x{i}" for i in range(1, COLUMNS)), "label"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        np.savetxt(path, np.column_stack([x, x[:, 0] > 0]), fmt="%.8g", delimiter=",", header=header, comments="")
        reply = subprocess.run(
            [sys.executable, "-c", _READER, path], cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE, check=True
        )
    result = json.loads(reply.stdout)
    if result["shape"] != list(x.shape):
        raise RuntimeError(f"the table was read as {result['shape']}, not {x.shape}")
    return {"seconds": result["seconds"], "peak_mb": result["peak_mb"]}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
