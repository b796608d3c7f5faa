"""A whole room does the same thing at once, on a server with two workers that has just started.

`python -m benchmarks.room [CHECKOUT ...]` measures each other checkout that is named, and then this one.
"""

import asyncio
import gzip
import html
import re
import sys
import tempfile
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path
from time import perf_counter
from urllib.parse import urljoin

import numpy as np

from benchmarks._size import sized
from benchmarks.classroom import Browser
from tests.servers import Server

STUDENTS, SECONDS = sized((250, 10), (3, 0.1))
CONNECTIONS = 6  # As many as a browser opens to one server.
NAMED = {
    "text/html": re.compile(r'<(?:link|script|img)\b[^>]*? (?:href|src)="([^"]+)"'),
    "text/javascript": re.compile(r'\b(?:from|import) ?"(\.[^"]+\.js)"'),
}
# What a paper asks for once its scripts run: its answers, and whatever htmx is told to load.
ON_LOAD = re.compile(r'hx-get="([^"]+)" hx-trigger="load"')
ANSWERS = re.compile(r'data-answers="([^"]+)"(?=.*id="revision")', re.DOTALL)


def text_of(body: bytes) -> str:
    return (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).decode()


@cache
def named_in(address: str, media_type: str, body: bytes) -> list[str]:
    """Kept, since the students share the server's cores."""
    found = NAMED[media_type].findall(text_of(body)) if media_type in NAMED else []
    return [urljoin(address, html.unescape(name)) for name in found]


class Visit:
    """One page and all that it needs, with an empty cache. Nothing that is refused is asked for again."""

    def __init__(self, port: int, closing: AsyncExitStack) -> None:
        self.statuses: list[int] = []
        self._port, self._closing, self._asked = port, closing, set()
        self._turns, self._idle = asyncio.Semaphore(CONNECTIONS), []

    async def open(self, address: str) -> None:
        page = text_of(await self._fetch(address))
        await self._fetch_all(ON_LOAD.findall(page) + ANSWERS.findall(page))

    async def _fetch_all(self, addresses: list[str]) -> None:
        new = [address for address in dict.fromkeys(addresses) if address not in self._asked]
        self._asked.update(new)
        await asyncio.gather(*map(self._fetch, new))

    async def _fetch(self, address: str) -> bytes:
        async with self._turns:
            browser = self._idle.pop() if self._idle else await self._closing.enter_async_context(Browser(self._port))
            status, headers, body = await browser.ask(f"GET {address}")
            self._idle.append(browser)
        assert status in (200, 503), (address, status)
        self.statuses.append(status)
        if status == 200:
            await self._fetch_all(named_in(address, headers["content-type"].partition(";")[0], body))
        return body


async def opening(port: int, papers: list[str]) -> dict[str, float]:
    start = perf_counter()

    async def student(number: int, paper: str) -> tuple[float, list[int]]:
        due = start + SECONDS * number / len(papers)
        await asyncio.sleep(due - perf_counter())
        async with AsyncExitStack() as closing:
            visit = Visit(port, closing)
            await visit.open(paper)
            return perf_counter() - due, visit.statuses  # From when it was due, so that a stall counts in full.

    visits = await asyncio.gather(*(student(*paper) for paper in enumerate(papers)))
    # A refusal is quick, and would flatter the times.
    served = [(wait, len(statuses)) for wait, statuses in visits if 503 not in statuses]
    waits, requests = np.transpose(served or [(np.nan, np.nan)])
    return {
        "250 open their homework: % refused something": 100 * (1 - len(served) / len(visits)),
        "250 open their homework: median s, of the others": np.median(waits),
        "250 open their homework: 95th percentile s, of the others": np.percentile(waits, 95),
        "250 open their homework: requests each": np.median(requests),
    }


def measure(checkout: Path | None = None) -> dict[str, float]:
    homework = {
        "students": [f"Student {number}" for number in range(STUDENTS)],
        "seed": 1,
        "problems": [{"kind": "perceptron"}, {"kind": "backprop"}],
    }
    with tempfile.TemporaryDirectory() as folder:
        database = f"sqlite:///{folder}/room.db"
        with Server(database, checkout=checkout) as server, server.client() as client:
            students = client.post("/api/v1/homework", json=homework).raise_for_status().json()["students"]
        with Server(database, "--workers", "2", checkout=checkout) as server:
            return asyncio.run(asyncio.wait_for(opening(server.port, [student["url"] for student in students]), 300))


if __name__ == "__main__":
    for checkout in [*map(Path, sys.argv[1:]), None]:
        print(checkout or "This checkout")
        for name, value in measure(checkout).items():
            print(f"  {name:60} {value:8.2f}")
