"""300 votes in 5 s, against a real server with two workers: whether each is counted once, and how soon it is shown.

Every student also follows the class as the page does, and one vote in five is sent twice, as after a lost reply.
"""

import asyncio
import json
import re
import tempfile
from statistics import median
from time import perf_counter

from benchmarks._size import sized
from benchmarks.classroom import Browser
from tests.servers import Server

STUDENTS, SECONDS = sized(300, 6), sized(5, 0.2)
COUNT_INTERVAL, STATE_INTERVAL = 0.4, 1  # As in templates/classroom/poll/lecturer.html and following.js.
STEP, CHOICES = "lesson.xor.2", 3


async def _ask(person: Browser, request: str, body: dict | None = None) -> bytes:
    status, _, text = await person.ask(request, b"" if body is None else json.dumps(body).encode(), more="")
    assert status in (200, 201), (status, text)
    return text


async def _follow(port: int, code: str, revision: int, phase: float) -> None:
    await asyncio.sleep(phase)
    async with Browser(port) as student:
        while True:
            await student.ask(f"GET /classes/{code}/state", more=f'If-None-Match: "{revision}"\r\n')
            await asyncio.sleep(STATE_INTERVAL)


async def _vote(student: Browser, code: str, number: int) -> tuple[float, float]:
    """When it was due to be sent, and when it had been counted."""
    due = perf_counter() + SECONDS * number / STUDENTS
    await asyncio.sleep(due - perf_counter())
    async with student:
        request, ballot = f"PUT /api/v1/classes/{code}/poll/vote", {"choice": number % CHOICES}
        await _ask(student, request, ballot)
        counted = perf_counter()
        if number % 5 == 0:
            await _ask(student, request, ballot)
        await _ask(student, f"GET /classes/{code}/poll")
    return due, counted


async def _watch(projector: Browser, code: str) -> list[tuple[float, float, int]]:
    """When each count was asked for, when it came, and what it was."""
    counts, give_up = [], perf_counter() + SECONDS + 30
    while (
        not counts or counts[-1][2] < STUDENTS or len(counts) < 2 or counts[-2][2] < STUDENTS
    ) and perf_counter() < give_up:
        asked = perf_counter()
        html = await _ask(projector, f"GET /classes/{code}/poll/count")
        counts.append((asked, perf_counter(), int(re.search(rb'<progress value="(\d+)"', html)[1])))
        await asyncio.sleep(asked + COUNT_INTERVAL - perf_counter())
    return counts


async def _measure(port: int) -> dict[str, float]:
    async with Browser(port) as lecturer:
        code = json.loads(await _ask(lecturer, "POST /api/v1/classes", {"run": STEP}))["code"]
    room, path = [Browser(port) for _ in range(STUDENTS)], f"/api/v1/classes/{code}"
    for number, student in enumerate(room):
        async with student:
            await _ask(student, f"POST {path}/students", {"nickname": str(number)})
            await _ask(student, f"GET /lessons/xor/2?run={STEP}" if number < 10 else f"GET {path}")
    async with lecturer:
        revision = json.loads(await _ask(lecturer, f"POST {path}/poll", {}))["id"]
        following = [asyncio.create_task(_follow(port, code, revision, one / STUDENTS)) for one in range(STUDENTS)]
        counts, *votes = await asyncio.gather(
            _watch(lecturer, code), *(_vote(student, code, number) for number, student in enumerate(room))
        )
        tally = json.loads(await _ask(lecturer, f"POST {path}/poll/reveal", {}))["counts"]
    for task in following:
        task.cancel()
    assert tally == [STUDENTS // CHOICES] * CHOICES, tally
    # A count that was asked for after a vote's reply is sure to hold that vote.
    delays = [next(came for asked, came, _ in counts if asked >= counted) - due for due, counted in votes]
    return {
        "votes_counted": sum(tally),
        "vote_median_ms": 1000 * median(counted - due for due, counted in votes),
        "on_projector_median_s": median(delays),
        "on_projector_worst_s": max(delays),
    }


def measure() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/halfplane.db", "--workers", "2") as server,
    ):
        return asyncio.run(_measure(server.port))


if __name__ == "__main__":
    print(measure())
