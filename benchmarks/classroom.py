"""A room full of students, against a real server with two workers on this machine. It takes about 80 s.

Each student sends what the page sends (static/js/run/session.js). The students share the server's cores, so they speak
HTTP in a few lines here rather than through a client library that would cost more than the server does.
"""

import asyncio
import gzip
import json
import random
import re
import secrets
import sys
import tempfile
from collections import Counter
from itertools import cycle
from math import ceil
from time import perf_counter, sleep

import numpy as np

from app.playground.burst import BETWEEN_FRAMES, LONGEST
from benchmarks._size import sized
from tests.servers import Server

FOLLOWER_INTERVAL, SLOW_PANEL_INTERVAL, DISPLAY_FRAME, SHORTEST_BURST = 0.25, 0.25, 1 / 60, 3
STEP = {"do": "step", "unit": "example", "count": 1, "seconds": 1}
AN_EPOCH = {"do": "step", "unit": "epoch", "count": 1, "seconds": 0.05}
FLAT_OUT = {"do": "step", "unit": "epoch", "count": 10**9, "seconds": 0.024}


class Browser:
    def __init__(self, port: int, run: str = "") -> None:
        self.port, self.run, self.key = port, run, secrets.token_hex(16)
        self.panels: dict[str, str] = {}
        self.slow: set[str] = set()
        self.revision, self._slow_asked_at, self._burst = 0, 0.0, 1

    async def __aenter__(self) -> "Browser":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()

    async def ask(self, request: str, body: bytes = b"", more: str = "Accept-Encoding: gzip\r\n") -> tuple:
        head = (
            f"{request} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.key}\r\n{more}"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.writelines([head.encode(), body])
        first, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().rstrip().split("\r\n")
        headers = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
        if "transfer-encoding" not in headers:
            return int(first[9:12]), headers, await self._reader.readexactly(int(headers.get("content-length", 0)))
        chunks = []
        while not chunks or chunks[-1]:
            chunks.append((await self._reader.readexactly(int(await self._reader.readline(), 16) + 2))[:-2])
        return int(first[9:12]), headers, b"".join(chunks)

    async def open_the_page(self) -> None:
        status, _, html = await self.ask(f"GET /runs/{self.run}", more="")
        assert status == 200, html
        for tag in re.findall(r"<[^<>]* data-panel=[^<>]*>", html.decode()):
            name, key = (re.search(f'data-{attribute}="(.*?)"', tag)[1] for attribute in ("panel", "key"))
            self.panels[name] = key
            self.slow |= {name} if "data-slow" in tag else set()

    async def send(self, command: dict, playing: bool = False) -> int:
        """Returns how many frames the reply held."""
        panels = self.panels
        if playing and perf_counter() - self._slow_asked_at < SLOW_PANEL_INTERVAL:
            panels = {name: key for name, key in panels.items() if name not in self.slow}
        else:
            self._slow_asked_at = perf_counter()
        body = {"command": command, "id": secrets.token_hex(8), "visit": "first", "playing": playing, "panels": panels}
        body["burst"], sent_at = self._burst, perf_counter()
        html = await self._frame(f"POST /runs/{self.run}/commands", json.dumps(body).encode())
        needed = max(ceil((perf_counter() - sent_at) / DISPLAY_FRAME) + 1, SHORTEST_BURST)
        self._burst = min(needed, LONGEST) if playing else 1
        return (gzip.decompress(html) if html.startswith(b"\x1f\x8b") else html).count(BETWEEN_FRAMES.encode()) + 1

    async def refresh(self) -> None:
        held = ",".join(f"{name}:{key}" for name, key in self.panels.items())
        await self._frame(f"GET /runs/{self.run}/frame?panels={held}", more=f'If-None-Match: "{self.revision}"\r\n')

    async def _frame(self, request: str, body: bytes = b"", more: str = "") -> bytes:
        for _ in range(10):
            status, headers, text = await self.ask(request, body, f"{more}Accept-Encoding: gzip\r\n")
            if status != 503:
                break
            await asyncio.sleep(int(headers["retry-after"]))
        assert status in (200, 304), (status, text)
        if status == 200:
            self.panels.update(pair.split(":") for pair in headers["x-keys"].split(",") if pair)
            self.run, self.revision = headers["x-run"], int(headers["etag"].strip('"'))
        return text


def heaviest_requests() -> list[list[tuple[str, bytes]]]:
    """For two senders. Each request is at the limits: 5 million cells, and 8 layers of 128 units."""
    cells = np.random.default_rng(0).integers(0, 99, (sized(100_000, 100), 50))
    data = json.dumps({"x": cells.tolist(), "y": (cells[:, 0] % 2).tolist()})
    model = json.dumps({"hidden": [128] * 8})
    table = "\n".join(",".join(map(str, [*row[1:], row[0] % 2])) for row in cells.tolist())
    requests = {
        "train": f'{{"data": {data}, "model": {model}, "epochs": {sized(1_000_000, 1)}}}',
        "tables": table,
        "runs": f'{{"data": {data}, "model": {model}}}',
        "separability": f'{{"data": {data}}}',
    }
    listed = [(f"POST /api/v1/{route}", body.encode()) for route, body in requests.items()]
    return [listed[:2], listed[2:]]


async def stepping(port: int, seconds: float = sized(25, 1)) -> dict[str, float]:
    """60 students step once a second, half on a perceptron and half on a network, while two others do their worst."""
    senders, waits, heavy = heaviest_requests(), [], Counter()
    start = perf_counter() + 2

    async def student(number: int) -> None:
        async with Browser(port, ("preset.blobs", "preset.circle")[number % 2]) as browser:
            await browser.open_the_page()
            for due in start + random.Random(number).random() + np.arange(seconds):
                await asyncio.sleep(due - perf_counter())
                await browser.send(STEP)
                waits.append(perf_counter() - due)  # From when it was due, so that a stall counts in full.

    async def sender(requests: list[tuple[str, bytes]]) -> None:
        await asyncio.sleep(start - perf_counter())
        async with Browser(port) as browser:
            for request, body in cycle(requests):
                if perf_counter() > start + seconds:
                    return
                heavy[(await browser.ask(request, body))[0]] += 1

    await asyncio.gather(*map(student, range(sized(60, 2))), *map(sender, senders))
    median, p95, worst = 1000 * np.percentile(waits, [50, 95, 100])
    return {
        "60 stepping beside heavy requests: median ms": median,
        "60 stepping beside heavy requests: 95th percentile ms": p95,
        "60 stepping beside heavy requests: worst ms": worst,
        "heavy requests answered": heavy[200] + heavy[201],
        "heavy requests refused": heavy.total() - heavy[200] - heavy[201],
    }


async def playing(port: int, name: str, command: dict, seconds: float = sized(7, 1)) -> dict[str, float]:
    """30 students play a network, each asking for the next frame as soon as it has one."""
    start, waits = perf_counter() + sized(4, 1), []

    async def student(seed: int) -> float:
        await asyncio.sleep(seed / 20)
        async with Browser(port, "preset.circle") as browser:
            await browser.open_the_page()
            # On equal runs they would share their pictures, which would flatter the server.
            await browser.send({"do": "configure", "changes": {"seed": seed}})
            frames = 0
            while perf_counter() < start + seconds:
                sent_at = perf_counter()
                frames += await browser.send(command, playing=True) * (start < perf_counter() <= start + seconds)
                waits.append(perf_counter() - sent_at)
            return frames / seconds

    rates = await asyncio.gather(*map(student, range(sized(30, 2))))
    return {
        f"30 playing {name}: mean frames/s": np.mean(rates),
        f"30 playing {name}: lowest frames/s": min(rates),
        f"30 playing {name}: median ms a reply": 1000 * np.median(waits),
    }


async def following(port: int, seconds: float = sized(10, 1)) -> dict[str, float]:
    """300 follow a network that is playing. A follower is behind by the age of the oldest change it has not seen."""
    made_at, lags, shown = [], [], []  # made_at[n] is when revision n + 1 reached its owner.
    start = perf_counter() + sized(4, 1)

    async def lecture(lecturer: Browser) -> None:
        while (began := perf_counter()) < start + seconds:
            frames = await lecturer.send(AN_EPOCH, playing=True)
            made_at.append(perf_counter())
            shown.append(frames * (made_at[-1] > start))
            await asyncio.sleep(began + frames * DISPLAY_FRAME - perf_counter())

    async def follow(number: int, run: str) -> None:
        await asyncio.sleep(number / 100)
        async with Browser(port, run) as browser:
            await browser.open_the_page()
            await browser.refresh()
            while perf_counter() < start + seconds:
                seen = browser.revision
                await browser.refresh()
                if perf_counter() > start:
                    lags.append(perf_counter() - made_at[seen] if seen < len(made_at) else 0)
                await asyncio.sleep(FOLLOWER_INTERVAL)

    async with Browser(port, "preset.circle") as lecturer:
        await lecturer.open_the_page()
        await lecturer.send(AN_EPOCH)
        made_at.append(perf_counter())
        await asyncio.gather(lecture(lecturer), *(follow(number, lecturer.run) for number in range(sized(300, 2))))
    median, p95, worst = 1000 * np.percentile(lags, [50, 95, 100])
    return {
        "300 following: median ms behind": median,
        "300 following: 95th percentile ms behind": p95,
        "300 following: worst ms behind": worst,
        "300 following: the lecturer's frames/s": sum(shown) / seconds,
    }


SCENES = {
    "epoch": lambda port: playing(port, "an epoch a frame", AN_EPOCH),
    "max": lambda port: playing(port, "flat out", FLAT_OUT),
    "following": following,
    "stepping": stepping,
}


def measure(scenes: tuple[str, ...] = tuple(SCENES)) -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/room.db", "--workers", "2") as server:
        # It is announced with its first worker, and a class that arrived then would all land on that one.
        sleep(sized(3, 0))
        for scene in scenes:
            figures |= asyncio.run(asyncio.wait_for(SCENES[scene](server.port), 90))
    return figures


if __name__ == "__main__":
    for name, value in measure(tuple(sys.argv[1:] or SCENES)).items():
        print(f"{name:56} {value:8.1f}")
