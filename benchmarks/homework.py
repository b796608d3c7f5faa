"""Setting 500 papers, and 200 students typing at once, against a real server with two workers on this machine."""

import asyncio
import json
import random
import tempfile
from time import perf_counter

import numpy as np

from app.homework.problems.kinds import KINDS
from benchmarks._size import sized
from benchmarks.classroom import Browser
from tests.homework.by_hand import work
from tests.servers import Server

PAPERS, TYPING = sized((500, 200), (3, 2))


def set_homework(client, kinds) -> tuple[dict, float]:
    body = {"students": [f"Student {n}" for n in range(PAPERS)], "seed": 1, "problems": [{"kind": k} for k in kinds]}
    start = perf_counter()
    homework = client.post("/api/v1/homework", json=body).raise_for_status().json()
    return homework, perf_counter() - start


async def typing(port: int, papers: dict[str, dict], interval: float, saves: int = sized(10, 1)) -> list[float]:
    """Each student has reached a different place in their paper, and saves one more cell every `interval` seconds."""
    waits, start = [], perf_counter() + sized(5, 0)

    async def student(address: str, answers: dict[str, float]) -> None:
        chance, cells = random.Random(address), [(cell, f"{value:.4f}") for cell, value in answers.items()]
        reached = chance.randrange(len(cells) - saves)
        async with Browser(port) as browser:

            async def save(typed: dict[str, str]) -> None:
                status, _, reply = await browser.ask(f"PUT {address}/answers", json.dumps({"answers": typed}).encode())
                assert status == 200, reply

            await save(dict.fromkeys(answers, "") | dict(cells[:reached]))
            for index, due in enumerate(start + interval * (chance.random() + np.arange(saves))):
                cell, text = cells[reached + index]
                await asyncio.sleep(due - perf_counter())
                await save({cell: "7" if chance.random() < 0.1 else text})
                waits.append(perf_counter() - due)  # From when it was due, so that a stall counts in full.

    await asyncio.gather(*(student(*paper) for paper in papers.items()))
    return waits


def measure() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/halfplane.db", "--workers", "2") as server,
        server.client() as client,
    ):
        figures, papers = {}, {}
        _, figures["500 papers of all six kinds: s"] = set_homework(client, KINDS)
        homework, figures["500 papers of a trace and a back-propagation: s"] = set_homework(
            client, ["perceptron", "backprop"]
        )
        for student in homework["students"][:TYPING]:
            address = f"/api/v1{student['url']}"
            problems = client.get(address).json()["problems"]
            papers[address] = {cell: value for problem in problems for cell, value in work(problem).items()}
        for interval in (2, 1):
            waits = asyncio.run(typing(server.port, papers, interval))
            for name, share in (("median", 50), ("95th percentile", 95)):
                figures[f"200 typing, a cell every {interval} s: {name} ms"] = 1000 * np.percentile(waits, share)
        return figures


if __name__ == "__main__":
    for name, figure in measure().items():
        print(f"{name}: {figure:.3g}")
