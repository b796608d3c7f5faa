"""How long an animation of 100 frames takes, from the press to the saved file, and how large a replay is."""

import json
import time

from playwright.sync_api import Page

from app.data.builtin import BUILTINS
from benchmarks._browsing import browser_and_server
from benchmarks._size import sized
from tests.servers import Server

EPOCHS, FRAMES = sized((300, 100), (2, 3))


def _trained(server: Server, preset: str) -> str:
    with server.client() as client:
        run = client.post(f"/api/v1/runs/preset.{preset}/copy").json()
        client.headers["Authorization"] = f"Bearer {run['key']}"
        client.post(f"/api/v1/runs/{run['id']}/step", json={"unit": "epoch", "count": EPOCHS}).raise_for_status()
    return str(run["id"])


def _seconds_to_save(page: Page, kind: str) -> float:
    start = time.monotonic()
    with page.expect_download(timeout=120_000):
        page.click(f"[data-format={kind}]")
    seconds = time.monotonic() - start
    assert f"{FRAMES} frames" in page.inner_text("#animation-outcome")
    return seconds


def _replay_mb(server: Server, preset: str) -> float:
    with server.client() as client:
        return len(client.get(f"/api/v1/runs/{_trained(server, preset)}/replay.html").raise_for_status().content) / 1e6


def measure() -> dict[str, float]:
    figures = {}
    with browser_and_server() as (browser, server):
        with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
            page.goto(f"{server.url}/runs/{_trained(server, 'spiral')}")
            page.click("#export")
            page.click("#animation summary")
            for kind in ("gif", "mp4", "zip"):
                figures[f"plane and curves, {kind}, s"] = _seconds_to_save(page, kind)
            for name in ("Diagram", "Arithmetic"):
                page.get_by_role("checkbox", name=name).check()
            for kind in ("gif", "mp4", "zip"):
                figures[f"all four panels, {kind}, s"] = _seconds_to_save(page, kind)
        size, name = max((_replay_mb(server, name), name) for name in sized(BUILTINS, ["xor"]) if name != "empty")
    return figures | {f"largest replay ({name}), MB": size}


if __name__ == "__main__":
    print(json.dumps({name: round(value, 1) for name, value in measure().items()}, indent=2))
