"""Networks that read pictures: how fluid Play is, and how often a drawn digit is read rightly."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Browser

from app.data import builtin
from app.images.reading import PictureReading, drawn_row
from app.runs import presets
from app.runs.moment import Moment
from app.runs.run import Run
from benchmarks._browsing import browser_and_server
from benchmarks._size import sized
from tests.images import handwriting
from tests.servers import Server

SECONDS, EPOCHS, SEEDS, DRAWINGS_OF_EACH = sized((6, 30, 5, 60), (1, 1, 1, 1))

# A picture counts when the diagram differs from that at the display's previous frame.
WATCH_PLAY = """async (seconds) => {
  const shown = () => document.getElementById("diagram-live").dataset.key;
  const displayFrame = () => new Promise(requestAnimationFrame);
  const start = await displayFrame();
  let [now, last, pictures] = [start, shown(), 0];
  while (now - start < 1000 * seconds) {
    now = await displayFrame();
    pictures += shown() !== last;
    last = shown();
  }
  return [pictures, (now - start) / 1000];
}"""


def _large_digits(rows: int) -> dict[str, Any]:
    """The bundled digits, enlarged to 20×20 and put a little off the middle of 28×28."""
    digits, random = builtin.load("digits"), np.random.default_rng(0)
    chosen, x = random.integers(len(digits.x), size=rows), np.zeros((rows, 28, 28))
    for frame, pixels, (top, left) in zip(x, digits.x[chosen], random.integers(3, 6, (rows, 2)), strict=True):
        small = Image.fromarray((pixels.reshape(8, 8) / 16).astype(np.float32))
        frame[top : top + 20, left : left + 20] = np.asarray(small.resize((20, 20), Image.Resampling.BILINEAR))
    data = {"x": x.reshape(rows, -1).round(2).tolist(), "y": digits.labels[chosen].tolist(), "image": [28, 28]}
    training = {"optimizer": "adam", "learning_rate": 0.003}
    return {"data": data | {"validation": 0.2}, "model": {"hidden": [32]}, "training": training}


def _cpu_seconds(pid: int) -> float:
    """Of a process and all below it. Only Linux says."""
    process = Path(f"/proc/{pid}")
    if not process.exists():
        return float("nan")
    ticks = process.joinpath("stat").read_text().rpartition(")")[2].split()[11:13]
    children = " ".join(file.read_text() for file in process.glob("task/*/children")).split()
    return sum(map(int, ticks)) / 100 + sum(_cpu_seconds(int(child)) for child in children)


def _play(browser: Browser, server: Server, setup: dict[str, Any]) -> dict[str, float]:
    with server.client() as client:
        address = client.post("/api/v1/runs", json=setup).json()["url"]
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(server.url + address)
        page.click("#play")
        page.wait_for_selector("#status:not([data-step='0'])")
        page.wait_for_timeout(sized(3000, 0))
        step, cpu = page.get_attribute("#status", "data-step"), _cpu_seconds(server.process.pid)
        pictures, seconds = page.evaluate(WATCH_PLAY, SECONDS)
        steps = int(page.get_attribute("#status", "data-step") or 0) - int(step or 0)
        return {
            "pictures a second": pictures / seconds,
            "batches a second": steps / seconds,
            "server's CPU time for a picture, ms": 1000 * (_cpu_seconds(server.process.pid) - cpu) / max(pictures, 1),
        }


def _accuracy() -> dict[str, float]:
    held_out, drawn = [], []
    for seed in range(SEEDS):
        plan = Run.from_setup(presets.suggested("digits").model_copy(update={"seed": seed})).plan
        moment = Moment.trained(plan, EPOCHS, float("inf"))
        held_out.append(100 * (1 - moment.scores[1][1]))
        for digit, drawing in handwriting.many(DRAWINGS_OF_EACH, seed + 1):
            drawn.append(PictureReading(plan, moment.progress.params, drawn_row(plan, drawing)).said == digit)
    return {
        "held-out digits read rightly, worst seed, %": min(held_out),
        "held-out digits read rightly, mean, %": float(np.mean(held_out)),
        "model-drawn digits read rightly, %": 100 * float(np.mean(drawn)),
    }


def measure() -> dict[str, float]:
    figures = {}
    setups = {
        "64-16-10": presets.suggested("digits").model_dump(exclude_unset=True),
        "784-32-10": _large_digits(sized(5000, 50)),
    }
    with browser_and_server() as (browser, server):
        for name, setup in setups.items():
            figures |= {f"{name}: {key}": value for key, value in _play(browser, server, setup).items()}
    return figures | _accuracy()


if __name__ == "__main__":
    print(json.dumps({name: round(value, 1) for name, value in measure().items()}, indent=2))
