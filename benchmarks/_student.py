"""A student's browser, as the server sees it: it has an empty cache, and waits as the page's scripts do."""

import asyncio
import gzip
import html
import json
import re
from contextlib import AsyncExitStack
from functools import cache
from time import perf_counter
from urllib.parse import urlencode, urljoin

from benchmarks.classroom import AN_EPOCH, DISPLAY_FRAME, Browser

CONNECTIONS = 6  # As many as a browser opens to one server.
NAMED = {
    "text/html": re.compile(r'<(?:link|script|img)\b[^>]*? (?:href|src)="([^"]+)"'),
    "text/javascript": re.compile(r'\b(?:from|import) ?"(\.[^"]+\.js)"'),
}
# What a paper asks for once its scripts run: its answers, and whatever htmx is told to load.
ON_LOAD = re.compile(r'hx-get="([^"]+)" hx-trigger="load"')
ANSWERS = re.compile(r'data-answers="([^"]+)"(?=.*id="revision")', re.DOTALL)
GZIP = "Accept-Encoding: gzip\r\n"
# As in static/js/diagnosis/status.js.
DIAGNOSIS_INTERVAL, LONGEST_RETRY = 2, 15


class Refused(Exception):
    """The student is looking at an error, and nothing will try again."""


def text_of(body: bytes) -> str:
    return (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).decode()


@cache
def named_in(address: str, media_type: str, body: bytes) -> list[str]:
    """Kept, since the students share the server's cores."""
    found = NAMED[media_type].findall(text_of(body)) if media_type in NAMED else []
    return [urljoin(address, html.unescape(name)) for name in found]


class Student(AsyncExitStack):
    def __init__(self, port: int) -> None:
        super().__init__()
        self.requests, self.pictures, self.places = 0, 0, list[int]()
        self._port, self._asked = port, set()
        self._turns, self._idle = asyncio.Semaphore(CONNECTIONS), []

    async def ask(self, request: str, body: bytes = b"", more: str = "") -> tuple:
        async with self._turns:
            browser = self._idle.pop() if self._idle else await self.enter_async_context(Browser(self._port))
            reply = await browser.ask(request, body, GZIP + more)
            self._idle.append(browser)
        self.requests += 1
        assert reply[0] in (200, 204, 503), (request, reply)
        return reply

    async def ask_in_turn(self, request: str, body: bytes = b"", more: str = "") -> tuple:
        """As static/js/lib/network.js does."""
        began, waited = perf_counter(), 0
        while "x-ahead" in (reply := await self.ask(request, body, f"{more}X-Waited: {waited}\r\n"))[1]:
            self.places.append(int(reply[1]["x-ahead"]))
            await asyncio.sleep(int(reply[1]["retry-after"]))
            waited = round(1000 * (perf_counter() - began))
        return reply

    async def open(self, address: str) -> str:
        page = text_of(await self._fetch(address, "Accept: text/html\r\n"))
        await self._fetch_all(ON_LOAD.findall(page) + ANSWERS.findall(page))
        return page

    async def _fetch_all(self, addresses: list[str]) -> None:
        new = [address for address in dict.fromkeys(addresses) if address not in self._asked]
        self._asked.update(new)
        for outcome in await asyncio.gather(*map(self._fetch, new), return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def _fetch(self, address: str, more: str = "") -> bytes:
        status, headers, body = await self.ask(f"GET {address}", more=more)
        if status == 503:
            raise Refused
        await self._fetch_all(named_in(address, headers.get("content-type", "").partition(";")[0], body))
        return body

    async def save_a_replay(self, run: str) -> None:
        status, _, body = await self.ask_in_turn(f"GET /api/v1/runs/{run}/replay.html")
        if status == 503:
            raise Refused
        assert len(body) > 10_000

    async def see_an_experiment(self, slug: str) -> None:
        """As far as its first figure. The first release's page sent JSON, and later ones send a form."""
        sends_a_form, checkpoint = 'hx-post="' in await self.open(f"/experiments/{slug}"), ""
        kind = "Content-Type: application/x-www-form-urlencoded\r\n" * sends_a_form
        while True:
            body = (urlencode if sends_a_form else json.dumps)({"checkpoint": checkpoint}).encode()
            status, _, reply = await self.ask_in_turn(f"POST /experiments/{slug}/slice", body, kind)
            if status == 503:
                await asyncio.sleep(1)
            elif "<svg" in (text := text_of(reply)):
                return
            else:
                checkpoint = re.search(r'(?:value=|"checkpoint":)"(.*?)"', text)[1]

    async def take_up(self, run: str) -> Browser:
        player = await self.enter_async_context(Browser(self._port, run))
        await player.open_the_page()
        return player

    async def play(self, player: Browser) -> None:
        while True:
            began = perf_counter()
            frames = await player.send(AN_EPOCH, playing=True)
            self.pictures += frames
            await asyncio.sleep(began + frames * DISPLAY_FRAME - perf_counter())

    async def play_until_diagnosed(self, player: Browser) -> None:
        playing, pause = asyncio.create_task(self.play(player)), DIAGNOSIS_INTERVAL
        try:
            while True:
                await asyncio.sleep(pause)
                status, _, _ = await self.ask(f"GET /runs/{player.run}/diagnosis")
                if status == 200:
                    return
                pause = min(3 * pause, LONGEST_RETRY) if status == 503 else DIAGNOSIS_INTERVAL
        finally:
            # The room plays on until everyone has one.
            self.callback(playing.cancel)
