"""A real server and a real Chromium. A missing browser fails these tests; it never skips them."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.tabs import Tabs
from tests.browser.visitor import LAPTOP
from tests.servers import ForkedServer

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
FEWER_PROCESSES = ["--disable-gpu", "--in-process-gpu", "--enable-features=NetworkServiceInProcess2"]
# A test's page is gone before optimised code could repay its compilation.
NO_OPTIMISER = "--js-flags=--no-maglev --no-turbofan"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a running Halfplane."""
    with ForkedServer(f"sqlite:///{tmp_path_factory.mktemp('served') / 'halfplane.db'}") as server:
        yield server.url


# Not for the whole session: Playwright holds an event loop, under which no other test could start its own.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        # The shell is the same engine without the window around it, and takes a third less time.
        browser = launch(playwright, ("chromium-headless-shell", "chromium"), [OFFLINE, NO_OPTIMISER, *FEWER_PROCESSES])
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tabs(browser, server):
    return Tabs(browser, server)


def is_fault(note):
    """The console reports every failed request, and listening to it costs far less than listening to them all."""
    return any(sign in note for sign in ("Content Security Policy", "ERR_NAME_NOT_RESOLVED", "a status of 500"))


@pytest.fixture
def new_page(tabs):
    """Opens a page as a new visitor. A script error, a blocked style, an outside request or a 500 fails the test."""
    in_use, faults = ExitStack(), []
    listeners = {
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda note: is_fault(note.text) and faults.append(f"{note.text} {note.location['url']}"),
    }

    def open_page(fresh=False, **options):
        page = in_use.enter_context((tabs.fresh if fresh else tabs.borrowed)(**{"viewport": LAPTOP} | options))
        for event, listener in listeners.items():
            page.on(event, listener)
            in_use.callback(page.remove_listener, event, listener)
        return page

    with in_use:
        yield open_page
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
