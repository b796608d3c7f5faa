"""A real server and a real Chromium. A missing browser fails these tests; it never skips them."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.servers import Server

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
FEWER_PROCESSES = ["--disable-gpu", "--in-process-gpu", "--enable-features=NetworkServiceInProcess2"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a running Halfplane."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('served') / 'halfplane.db'}") as server:
        yield server.url


# For one module at a time: Playwright holds an event loop, under which no other test could start its own.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # The shell is the same engine without the window around it, and takes a third less time.
        browser = launch(playwright, ("chromium-headless-shell", "chromium"), [OFFLINE, *FEWER_PROCESSES])
        yield browser
        browser.close()


def is_fault(note):
    """The console reports every failed request, and listening to it costs far less than listening to them all."""
    return any(sign in note for sign in ("Content Security Policy", "ERR_NAME_NOT_RESOLVED", "a status of 500"))


@pytest.fixture
def new_page(browser, server):
    """Opens a page as a new visitor. A script error, a blocked style, an outside request or a 500 fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"base_url": server, "viewport": {"width": 1280, "height": 720}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda note: is_fault(note.text) and faults.append(f"{note.text} {note.location['url']}"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
