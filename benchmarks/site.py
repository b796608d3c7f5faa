"""The static site: how soon it draws and answers, how much it downloads, and how fast it plays.

`python -m benchmarks.site FOLDER` measures a site that is already built. The host is on this machine, so no time goes
to a network.
"""

import gzip
import shutil
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from benchmarks._size import sized
from benchmarks.engine import BATCH, RATE
from benchmarks.screen import WATCH_PLAY
from tests.browser.chromium import options
from tests.site.hosting import ASK, UNDER, Host, build_site, wait_for_snapshot
from tests.site.newer_builds import FIND_THE_BUILD, publish_newer_build

SECONDS = sized(4, 0.5)
PATIENCE_SECONDS = 120
NETWORK = {
    "data": {"name": "circle", "points": 500, "validation": 0.5},
    "model": {"hidden": [4, 2]},
    "training": {"batch_size": BATCH, "learning_rate": RATE},
}
# Times are the page's own, from the start of its navigation.
FIRST_PAINT = """() => new Promise((resolve) => new PerformanceObserver((list) => {
  for (const entry of list.getEntriesByName("first-contentful-paint")) resolve(entry.startTime / 1000);
}).observe({ type: "paint", buffered: true }))"""
STEP = """() => new Promise((resolve) => {
  const step = () => document.getElementById("status").dataset.step;
  const [before, began] = [step(), performance.now()];
  document.addEventListener("halfplane:frame", () => step() !== before && resolve([began, performance.now()]));
  document.getElementById("step").click();
})"""

WATCH_FOR_A_TAKEOVER = "() => { navigator.serviceWorker.oncontrollerchange = () => (window.hasChanged = true) }"


def _report(name: str, value: float, digits: int = 1) -> None:
    print(f"{name:<58}{value:>8.{digits}f}", flush=True)


def _visit(playwright: Playwright, profile: str) -> BrowserContext:
    """A browser that has just been started, with that profile on disk."""
    chosen = options(("chromium", "chromium-headless-shell"))
    visit = playwright.chromium.launch_persistent_context(profile, viewport={"width": 1280, "height": 720}, **chosen)
    visit.set_default_timeout(1000 * PATIENCE_SECONDS)
    return visit


def _first_step(page: Page, address: str, visit: str) -> None:
    page.goto(address)
    _, answered = page.evaluate(STEP)
    _report(f"The first picture, {visit}, s", page.evaluate(FIRST_PAINT), 2)
    _report(f"The first Step is answered, {visit}, s", answered / 1000)


def _next_page(page: Page, address: str, visit: str) -> None:
    page.goto(address)
    _report(f"A lesson's text from another page, {visit}, s", page.evaluate(FIRST_PAINT), 2)


def _download(host: Host, folder: Path) -> None:
    _report("Download from a host that compresses nothing, MB", sum(dict(host.sent).values()) / 1e6)
    paths = {folder / unquote(urlsplit(path).path).removeprefix(UNDER).lstrip("/") for path, _ in host.sent}
    contents = [(path / "index.html" if path.is_dir() else path).read_bytes() for path in paths]
    _report("Download, compressed, MB", sum(min(len(one), len(gzip.compress(one, 6))) for one in contents) / 1e6)


def _play(page: Page, host: Host) -> None:
    _, run = page.evaluate(ASK, ["POST", "/api/v1/runs", NETWORK])
    page.goto(f"{host.url}/runs/{run['id']}?speed=epoch")
    figures = page.evaluate(WATCH_PLAY, [SECONDS, None])
    _report("Play, 2-4-2-1 at one epoch a frame, pictures a second", figures["pictures a second"])
    _report("Until Pause holds, ms", figures["ms until Pause holds"], 0)


def _step_beside_long_work(page: Page) -> None:
    long_work = ["POST", "/api/v1/train", NETWORK | {"epochs": sized(100_000, 1000)}]
    page.evaluate(f"(asked) => void ({ASK})(asked)", long_work)
    time.sleep(sized(2, 0))
    waits = [answered - began for began, answered in (page.evaluate(STEP) for _ in range(sized(9, 1)))]
    _report("The longest of nine Steps during long work, ms", max(waits), 0)


def _takeover(page: Page, folder: Path) -> None:
    publish_newer_build(folder)
    page.evaluate(WATCH_FOR_A_TAKEOVER)
    page.evaluate(FIND_THE_BUILD)
    began, waits, has_changed = time.monotonic(), [], False
    while not has_changed:
        if time.monotonic() > began + PATIENCE_SECONDS:
            raise TimeoutError("The newer build has not taken over.")
        has_changed = page.evaluate("window.hasChanged")  # The Step after the change counts too.
        asked, answered = page.evaluate(STEP)
        waits.append(answered - asked)
    _report("Until a newer build has taken over, s", time.monotonic() - began)
    _report("The longest Step meanwhile, s", max(waits) / 1000)


def measure(folder: Path) -> None:
    with sync_playwright() as playwright, Host(folder) as host, tempfile.TemporaryDirectory() as profile:
        with _visit(playwright, profile) as visit:
            page = visit.new_page()
            _first_step(page, f"{host.url}/", "first visit")
            wait_for_snapshot(page)
            _download(host, folder)
            _next_page(page, f"{host.url}/lessons/xor/1", "first visit")
        with _visit(playwright, profile) as visit:
            page = visit.new_page()
            _first_step(page, f"{host.url}/", "later visit")
            _next_page(page, f"{host.url}/lessons/xor/1", "later visit")
            _play(page, host)
            _takeover(page, folder)
            _step_beside_long_work(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as built:
        if len(sys.argv) == 1:
            build_site(built).check_returncode()
        else:  # A newer build is published into it.
            shutil.copytree(sys.argv[1], built, dirs_exist_ok=True)
        measure(Path(built))
