"""What a user feels: Chromium on a real server, timed from inside the page.

`python -m benchmarks.screen play [CHECKOUT ...]` measures only Play, in each other checkout and then in this one.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks._browsing import browser_and_server
from benchmarks._size import sized
from benchmarks.engine import BATCH, NETWORKS, RATE, sklearn_epochs_per_second
from tests.servers import Server

SECONDS, CLICKS = sized((4, 60), (0.5, 3))

# A picture counts when the plane's shading or boundary differs from that at the display's previous frame.
WATCH_PLAY = """async ([seconds, point]) => {
  const epoch = () => Number(document.querySelector("#counters b").textContent.replaceAll(",", ""));
  const drawn = (selector, name) => document.querySelector(`#plane-field ${selector}`).getAttribute(name);
  const picture = () => drawn("image", "href") + drawn(".boundary", "d");
  const displayFrame = () => new Promise(requestAnimationFrame);
  const drag = (now) => document.getElementById("plane").dispatchEvent(new PointerEvent("pointermove",
    { pointerId: 1, clientX: point.x + 40 * Math.cos(now / 300), clientY: point.y + 40 * Math.sin(now / 300) }));
  const play = document.getElementById("play");
  play.click();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  performance.clearResourceTimings();
  const [start, first] = [await displayFrame(), epoch()];
  let [now, last, pictures, changed, stillest] = [start, picture(), 0, start, 0];
  while (now - start < 1000 * seconds) {
    if (point) drag(now);
    now = await displayFrame();
    stillest = Math.max(stillest, now - changed);
    if (picture() !== last) [last, pictures, changed] = [picture(), pictures + 1, now];
  }
  const [epochs, elapsed] = [epoch() - first, (now - start) / 1000];
  const bytes = performance.getEntriesByType("resource").reduce((sum, entry) => sum + entry.transferSize, 0);
  play.click();
  const paused = performance.now();
  let moved = paused;
  for (last = epoch(); performance.now() - paused < 600; await displayFrame()) {
    if (epoch() !== last) [moved, last] = [performance.now(), epoch()];
  }
  return {
    "epochs a second": epochs / elapsed,
    "pictures a second": pictures / elapsed,
    "longest wait for a picture, ms": stillest,
    "KB a picture": bytes / pictures / 1000,
    "ms until Pause holds": moved - paused,
  };
}"""

# From the browser's own time stamp on the input to the end of the display frame that shows its result.
WATCH_INPUT = """() => {
  let began = 0;
  window.redraws = [];
  document.addEventListener("pointerup", (event) => { began = event.timeStamp; }, true);
  const record = () => window.redraws.push(performance.now() - began);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(record)))
    .observe(document.getElementById("status"), { attributeFilter: ["data-key"] });
}"""


def _open(browser: Browser, server: Server, setup: dict[str, Any], query: str = "") -> Page:
    with server.client() as client:
        address = client.post("/api/v1/runs", json=setup).json()["url"]
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(server.url + address + query)
    return page


def _network(hidden: list[int]) -> dict[str, Any]:
    data = {"name": "circle", "points": 500, "validation": 0.5}
    return {"data": data, "model": {"hidden": hidden}, "training": {"batch_size": BATCH, "learning_rate": RATE}}


def _play(browser: Browser, server: Server, hidden: list[int], speed: str, delay_ms: int = 0) -> dict[str, float]:
    with _open(browser, server, _network(hidden), f"?speed={speed}") as page:
        if delay_ms:
            session = page.context.new_cdp_session(page)
            session.send("Network.enable")
            conditions = {"offline": False, "latency": delay_ms, "downloadThroughput": -1, "uploadThroughput": -1}
            session.send("Network.emulateNetworkConditions", conditions)
        return dict(page.evaluate(WATCH_PLAY, [SECONDS, None]))


def _both_speeds(browser: Browser, server: Server) -> dict[str, float]:
    figures = {}
    for name, hidden in list(NETWORKS.items())[: sized(None, 1)]:
        by_epoch, flat_out = (_play(browser, server, hidden, speed) for speed in ("epoch", "max"))
        flat_out["times scikit-learn"] = flat_out["epochs a second"] / sklearn_epochs_per_second(hidden)
        share = flat_out["pictures a second"] / max(by_epoch["pictures a second"], 1)
        flat_out["% of the pictures at speed=epoch"] = 100 * share
        for speed, played in (("epoch", by_epoch), ("max", flat_out)):
            figures |= {f"{name} at speed={speed}: {key}": value for key, value in played.items()}
    return figures


def _play_while_dragging(browser: Browser, server: Server) -> dict[str, float]:
    """The mouse takes hold of a point, which then goes round and round, moving at every frame of the display."""
    with _open(browser, server, _network([4, 2]), "?speed=epoch") as page:
        box, handles = page.locator("#plane").bounding_box(), page.get_attribute("[data-handles]", "data-handles")
        assert box
        assert handles
        _, across, down = json.loads(handles)[0]
        point = {"x": box["x"] + across * box["width"] / 1000, "y": box["y"] + down * box["height"] / 1000}
        page.mouse.move(point["x"], point["y"])
        page.mouse.down()
        played = dict(page.evaluate(WATCH_PLAY, [SECONDS, point]))
        assert page.get_attribute("[data-handles]", "data-handles") != handles, "The point did not move."
        return played


def _redraw_ms(browser: Browser, server: Server, setup: dict[str, Any], target: str) -> float:
    """The 95th percentile of real clicks."""
    with _open(browser, server, setup) as page:
        page.evaluate(WATCH_INPUT)
        box = page.locator(target).bounding_box()
        assert box
        for across, down in np.random.default_rng(0).uniform(0.1, 0.9, (CLICKS, 2)):
            page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
            page.wait_for_timeout(120)
        return float(np.percentile(page.evaluate("window.redraws"), 95))


def _first_visit_kb(browser: Browser, server: Server) -> float:
    with browser.new_page() as page:
        page.goto(server.url, wait_until="networkidle")
        return (
            float(page.evaluate("performance.getEntries().reduce((sum, one) => sum + (one.transferSize ?? 0), 0)"))
            / 1000
        )


def _tab_mb(browser: Browser, server: Server) -> list[float]:
    """The script heap after 5 s and after 20 s of Play."""
    with _open(browser, server, _network([4, 2]), "?speed=epoch") as page:
        session, sizes = page.context.new_cdp_session(page), []
        page.click("#play")
        for seconds in sized((5, 15), (0.1, 0.1)):
            page.wait_for_timeout(1000 * seconds)
            session.send("HeapProfiler.collectGarbage")
            usage = session.send("Runtime.getHeapUsage")
            sizes.append((usage["usedSize"] + usage["embedderHeapUsedSize"]) / 1e6)
        return sizes


def measure() -> dict[str, float]:
    figures = {}
    with browser_and_server() as (browser, server):
        figures["first visit, KB"] = _first_visit_kb(browser, server)
        figures |= _both_speeds(browser, server)
        figures |= {f"dragging a point: {key}": value for key, value in _play_while_dragging(browser, server).items()}
        figures |= {
            f"50 ms of delay: {key}": value for key, value in _play(browser, server, [4, 2], "epoch", 50).items()
        }
        perceptron = {"data": {"name": "blobs", "points": 500, "noise": 1}}
        for name, setup in (("perceptron", perceptron), ("2-4-2-1", _network([4, 2]))):
            for action, target in (("click", "#plane"), ("step", "#step")):
                figures[f"{name}: {action} to redraw, ms"] = _redraw_ms(browser, server, setup, target)
        figures["tab after 5 s, MB"], figures["tab after 20 s, MB"] = _tab_mb(browser, server)
    return figures


def measure_play(checkout: Path | None) -> dict[str, float]:
    with browser_and_server(checkout) as (browser, server):
        return _both_speeds(browser, server)


def _report(figures: dict[str, float]) -> None:
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    if sys.argv[1:2] == ["play"]:
        for checkout in [*map(Path, sys.argv[2:]), None]:
            print(checkout or "This checkout")
            _report(measure_play(checkout))
    else:
        _report(measure())
