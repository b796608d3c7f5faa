"""A real server and a real Chromium. A missing browser fails these tests; it never skips them."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.profiles import Profiles
from tests.browser.visitor import LAPTOP
from tests.servers import ForkedServer

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
FEWER_PROCESSES = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,RenderDocument:level/crashed-frame",
    "--process-per-site",
]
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
def profiles(browser, server):
    return Profiles(browser, server)


def is_fault(note):
    """The console reports every failed request, and listening to it costs far less than listening to them all."""
    return any(sign in note for sign in ("Content Security Policy", "ERR_NAME_NOT_RESOLVED", "a status of 500"))


@pytest.fixture
def new_page(browser, profiles):
    """Opens a page as a new visitor. A script error, a blocked style, an outside request or a 500 fails the test."""
    in_use, faults = ExitStack(), []

    def open_page(**options):
        profile = browser.new_context if "base_url" in options else profiles.borrow
        page = in_use.enter_context(profile(**{"viewport": LAPTOP} | options)).new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda note: is_fault(note.text) and faults.append(f"{note.text} {note.location['url']}"))
        return page

    with in_use:
        yield open_page
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
