"""From the command to the first page, and what an idle worker then holds. Memory is read from /proc, so Linux only."""

import re
import statistics
import tempfile
from pathlib import Path
from time import perf_counter

import httpx2

from benchmarks._size import sized
from tests.servers import Server


def measure(starts: int = sized(6, 2)) -> dict[str, float]:
    seconds = []
    with tempfile.TemporaryDirectory() as folder, httpx2.Client(trust_env=False) as client:
        for _ in range(starts):
            began = perf_counter()
            with Server(f"sqlite:///{folder}/halfplane.db") as server:
                client.get(server.url).raise_for_status()
                seconds.append(perf_counter() - began)
                status = Path(f"/proc/{server.process.pid}/status").read_text()
    return {
        "first page with a new database, s": seconds[0],
        "first page on later starts, median s": statistics.median(seconds[1:]),
        "idle worker, MB": int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name:40} {value:7.2f}")
