"""A whole room does the same thing at once, each time on a server with two workers that has just started.

`python -m benchmarks.room [--beside CHECKOUT] [ROW ...]` measures every row, or those named. With `--beside`, each is
measured on that checkout too, just before this one. The students share the server's cores.
"""

import argparse
import asyncio
import shutil
import signal
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks._moments import MOMENTS, PAPERS, SAVERS, Figures, Stored
from benchmarks._size import sized
from tests.servers import ForkedServer, Server

HERE = Path(__file__).parents[1]
FAILING = {"data": {"name": "circle"}, "model": {"hidden": [1]}}
ROWS = [*MOMENTS, "start"]


class Site:
    """A checkout, and a database that it has filled."""

    def __init__(self, checkout: Path, folder: Path) -> None:
        self._checkout, self._folder = checkout.resolve(), folder
        (folder / "filled").mkdir(parents=True)
        with self._server("filled") as server, server.client() as client:
            self._stored = _fill(client)
            server.stop()

    def _server(self, name: str, *flags: str) -> Server:
        # Tiny figures mean nothing, so those servers may skip their imports.
        kind = sized(Server, ForkedServer) if self._checkout == HERE else Server
        database = f"sqlite:///{self._folder / name / 'room.db'}"
        # A background process that is started afresh must import that same checkout.
        return kind(database, *flags, checkout=self._checkout, PYTHONPATH=str(self._checkout))

    def measure(self, row: str) -> Figures:
        shutil.copytree(self._folder / "filled", self._folder / row)
        if row == "start":
            return {"s": min(self._first_page(row) for _ in range(sized(3, 1)))}
        with self._server(row, "--workers", sized("2", "1")) as server:
            return asyncio.run(MOMENTS[row](server.port, self._stored))

    def _first_page(self, name: str) -> float:
        """From the command to the first page, with one worker: the best of three"""
        began = perf_counter()
        with self._server(name) as server, server.client() as client:
            client.get("/").raise_for_status()
            return perf_counter() - began


def _fill(client) -> Stored:
    def run(setup: dict, unit: str, count: int) -> str:
        made = client.post("/api/v1/runs", json=setup).raise_for_status().json()
        if count:
            step, key = {"unit": unit, "count": count}, {"Authorization": f"Bearer {made['key']}"}
            client.post(f"/api/v1/runs/{made['id']}/step", json=step, headers=key).raise_for_status()
        return made["id"]

    students = [f"Student {number}" for number in range(PAPERS)]
    homework = {"students": students, "seed": 1, "problems": [{"kind": "perceptron"}, {"kind": "backprop"}]}
    papers = client.post("/api/v1/homework", json=homework).raise_for_status().json()["students"]
    own = [{"data": {"name": "circle"}, "model": {"hidden": [4]}, "seed": seed} for seed in range(SAVERS)]
    return Stored(
        [paper["url"] for paper in papers],
        run(FAILING, "epoch", 0),
        run(FAILING, "epoch", 100),
        [run(setup, sized("epoch", "example"), sized(50, 2)) for setup in own],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.room")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="another version, to compare with")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    asked = parser.parse_args()
    if unknown := [row for row in asked.rows if row not in ROWS]:
        parser.error(f"There is no row named {unknown[0]}. There are: {', '.join(ROWS)}.")
    checkouts = [*filter(None, [asked.beside]), HERE]
    with tempfile.TemporaryDirectory() as folder:
        sites = [Site(checkout, Path(folder, str(number))) for number, checkout in enumerate(checkouts)]
        print(f"{'':46}" + "".join(f"{'this' if one is HERE else one.name:>12}" for one in checkouts))
        for row in dict.fromkeys(asked.rows or ROWS):
            print(f"{MOMENTS.get(row, Site._first_page).__doc__} ({row})", flush=True)
            columns = [site.measure(row) for site in sites]
            for name in columns[-1]:
                print(f"  {name:44}" + "".join(f"{column[name]:12.2f}" for column in columns), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its server is stopped too.
    main()
