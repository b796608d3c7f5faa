"""What the benchmarks of the page start from."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.browser.chromium import launch
from tests.servers import Server


@contextmanager
def browser_and_server(checkout: Path | None = None) -> Iterator[tuple[Browser, Server]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/benchmark.db", checkout=checkout) as server,
        sync_playwright() as playwright,
    ):
        yield launch(playwright, ("chromium", "chromium-headless-shell")), server
