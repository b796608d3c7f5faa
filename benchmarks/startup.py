"""From the command to the first page, and what the worker then holds. It reads /proc, so Linux only.

`python -m benchmarks.startup [CHECKOUT ...]` starts each other checkout that is named in turn with this one.
"""

import os
import re
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import httpx2

from benchmarks._size import sized
from tests.servers import Server

KEEPING_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


class _Start(NamedTuple):
    seconds: float
    processor_seconds: float  # Steadier on a busy machine.
    megabytes: float


def _start(client: httpx2.Client, database: str, checkout: Path | None) -> _Start:
    began = perf_counter()
    with Server(f"sqlite:///{database}", checkout=checkout, **KEEPING_BYTECODE) as server:
        client.get(server.url).raise_for_status()
        seconds = perf_counter() - began
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        ticks = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return _Start(
        seconds, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024
    )


def measure(checkouts: Sequence[Path | None] = (None,), starts: int = sized(5, 1)) -> list[dict[str, float]]:
    """The first start of each is not counted: it compiles the code, and makes the database of the later ones."""
    with tempfile.TemporaryDirectory() as folder, httpx2.Client(trust_env=False) as client:

        def each_once(database: str) -> list[_Start]:
            return [_start(client, f"{folder}/{database}{i}.db", checkout) for i, checkout in enumerate(checkouts)]

        _, *later = [each_once("kept") for _ in range(1 + starts)]
        new = each_once("new")
    return [
        {
            "first page with a new database, s": first.seconds,
            "first page on later starts, median s": statistics.median(one.seconds for one in others),
            "the same in processor time, s": statistics.median(one.processor_seconds for one in others),
            "the worker then, MB": others[-1].megabytes,
        }
        for first, *others in zip(new, *later, strict=True)
    ]


if __name__ == "__main__":
    named = [*map(Path, sys.argv[1:]), None]
    for checkout, figures in zip(named, measure(named), strict=True):
        print(checkout or "This checkout")
        for name, value in figures.items():
            print(f"  {name:40} {value:7.2f}")
