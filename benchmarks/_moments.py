"""The moments at which a whole room does one thing. Each is a function of a server's port, and gives its figures."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from itertools import count
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks._size import sized
from benchmarks._student import Refused, Student
from benchmarks.classroom import STEP, Browser

Figures = dict[str, float]
PAPERS, CLASS, SAVERS = sized((250, 30, 100), (3, 2, 2))
# Whoever has nothing by then counts as not served, so that a slow server does not make the whole take long.
GIVE_UP, GIVE_UP_SAVING = sized((20, 120), (60, 60))
BYSTANDER_INTERVAL = 0.1


class Stored(NamedTuple):
    """What the lecturer had made before the server was started."""

    papers: list[str]
    failing: str  # A network with too few units, at its start.
    failed: str  # The same after 100 epochs.
    trained: list[str]  # A different run for each of the savers.


async def _bystanding(browser: Browser, waits: list[float]) -> None:
    """Each wait counts from when the step was due, so that a stall counts in full."""
    start = perf_counter()
    for turn in count():
        due = start + turn * BYSTANDER_INTERVAL
        await asyncio.sleep(due - perf_counter())
        try:
            await browser.send(STEP)
        finally:
            waits.append(perf_counter() - due)


@asynccontextmanager
async def _room(port: int, size: int) -> AsyncIterator[list[Student]]:
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(Student(port)) for _ in range(size)]


@asynccontextmanager
async def _beside_a_bystander(port: int, figures: Figures) -> AsyncIterator[None]:
    """Someone else presses Step all the while, on a small run of their own."""
    async with Browser(port, "preset.circle") as browser:
        await browser.open_the_page()
        for _ in range(3):
            await browser.send(STEP)
        waits: list[float] = []
        stepping = asyncio.create_task(_bystanding(browser, waits))
        yield
        stepping.cancel()
        with suppress(asyncio.CancelledError):
            await stepping
    figures["a bystander's step, 95th percentile, ms"] = 1000 * np.percentile(waits, 95)


async def _together(
    port: int, acts: list[Callable[[], Awaitable[object]]], within: float = 1, give_up: float = GIVE_UP
) -> Figures:
    """They begin one after another, all `within` some seconds. A refusal is quick, so it is left out of the times."""

    async def timed(number: int) -> float:
        due = start + within * number / len(acts)
        await asyncio.sleep(due - perf_counter())
        with suppress(Refused, TimeoutError):
            await asyncio.wait_for(acts[number](), give_up)
            return perf_counter() - due
        return np.nan

    beside: Figures = {}
    async with _beside_a_bystander(port, beside):
        start = perf_counter()
        waits = np.array(await asyncio.gather(*map(timed, range(len(acts)))))
    served = waits[~np.isnan(waits)]
    median, most, last = np.percentile(served, [50, 95, 100]) if len(served) else [np.nan] * 3
    shares = {f"served within {give_up} s, %": 100 * len(served) / len(waits)}
    return shares | {"median, s": median, "95th percentile, s": most, "the last, s": last} | beside


async def _opening(port: int, pages: list[str], within: float = 1) -> Figures:
    async with _room(port, len(pages)) as room:
        figures = await _together(
            port, [partial(one.open, page) for one, page in zip(room, pages, strict=True)], within
        )
    return figures | {"requests for a first visit": max(one.requests for one in room)}


async def homework(port: int, stored: Stored) -> Figures:
    """250 open their homework in 10 s"""
    return await _opening(port, stored.papers, within=sized(10, 0.1))


async def digits(port: int, stored: Stored) -> Figures:
    """30 open the digits"""
    return await _opening(port, ["/runs/preset.digits"] * CLASS)


async def lesson(port: int, stored: Stored) -> Figures:
    """30 open lesson 20"""
    return await _opening(port, ["/lessons/reading-digits/1"] * CLASS)


async def play(port: int, stored: Stored, seconds: float = sized(8, 0.5)) -> Figures:
    """30 play the digits"""
    async with _room(port, CLASS) as room:
        players = [await one.take_up("preset.digits") for one in room]
        acts = [partial(one.play, player) for one, player in zip(room, players, strict=True)]
        *_, bystander = (await _together(port, acts, give_up=seconds)).items()
    rates = [one.pictures / seconds for one in room]
    return {"pictures a second, mean": np.mean(rates), "the slowest player's": min(rates)} | dict([bystander])


async def diagnosis(port: int, stored: Stored) -> Figures:
    """30 play one failing network: from Play to its diagnosis"""
    async with _room(port, CLASS) as room:
        return await _together(
            port, [partial(one.play_until_diagnosed, await one.take_up(stored.failing)) for one in room]
        )


async def experiment(port: int, stored: Stored) -> Figures:
    """30 open “many data sets”: the first figure"""
    async with _room(port, CLASS) as room:
        return await _together(port, [partial(one.see_an_experiment, "resampling") for one in room])


async def _saving(port: int, runs: list[str]) -> Figures:
    async with _room(port, len(runs)) as room:
        acts = [partial(one.save_a_replay, run) for one, run in zip(room, runs, strict=True)]
        figures = await _together(port, acts, give_up=GIVE_UP_SAVING)
    return figures | {"shown their place in the queue": sum(bool(one.places) for one in room)}


async def replay(port: int, stored: Stored) -> Figures:
    """100 save a replay of one run"""
    return await _saving(port, stored.trained[:1] * SAVERS)


async def replays(port: int, stored: Stored) -> Figures:
    """100 save a replay, each of a different run"""
    return await _saving(port, stored.trained)


async def _alone(port: int, act: Callable[[Student], Awaitable[object]]) -> Figures:
    """The server's very first request. There is no bystander, who would have warmed it."""
    async with Student(port) as student:
        start = perf_counter()
        await act(student)
        return {"s": perf_counter() - start}


async def digits_alone(port: int, stored: Stored) -> Figures:
    """One student opens the digits"""
    return await _alone(port, lambda one: one.open("/runs/preset.digits"))


async def diagnosis_alone(port: int, stored: Stored) -> Figures:
    """One student asks for a diagnosis"""

    async def ask(student: Student) -> None:
        assert (await student.ask(f"GET /runs/{stored.failed}/diagnosis"))[0] == 200

    return await _alone(port, ask)


async def experiment_alone(port: int, stored: Stored) -> Figures:
    """One student opens “many data sets”: the first figure"""
    return await _alone(port, lambda one: one.see_an_experiment("resampling"))


IN_A_ROOM = (homework, digits, lesson, play, diagnosis, experiment, replay, replays)
MOMENTS = {moment.__name__: moment for moment in (*IN_A_ROOM, digits_alone, diagnosis_alone, experiment_alone)}
