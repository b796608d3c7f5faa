"""Visiting a site in Chromium."""

import re
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP
from tests.site.hosting import ASK

START = 60_000  # For an engine to start, in milliseconds.


@contextmanager
def first_visit(browser, host):
    """A script error, a blocked style, or a request to anywhere but the host fails the test."""
    faults = []
    with browser.new_context(viewport=LAPTOP, base_url=f"{host.url}/") as profile:
        profile.on("weberror", lambda error: faults.append(error.error))
        profile.on(
            "console", lambda note: re.search("Security Policy|Traceback", note.text) and faults.append(note.text)
        )
        profile.on("request", lambda one: urlsplit(one.url).hostname in (None, "127.0.0.1") or faults.append(one.url))
        yield profile.new_page()
    assert not faults, "\n".join(map(str, faults))


def wait_for_engine(page):
    expect(page.locator("#engine")).to_have_attribute("data-stage", "ready", timeout=START)


def wait_for_its_own_page(page):
    expect(page.locator("html:not([data-drawn-ahead]) [data-run]")).to_be_visible(timeout=START)
    page.wait_for_load_state()


def stop_the_engine(page):
    """As a browser does to a service worker that is idle."""
    session = page.context.new_cdp_session(page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")


def ask(page, method, path, body=None, key=None):
    status, content = page.evaluate(ASK, [method, path, body, key])
    assert status < 300, (path, content)
    return content
