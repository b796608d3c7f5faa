"""Tabs that one test after another borrows. Opening a new one, with a cold cache, costs more than most tests do."""

from collections import defaultdict
from contextlib import contextmanager

from playwright.sync_api import Error


class Tabs:
    """Each has a browser profile of its own, and keeps Halfplane's scripts but nothing of the visitor before.

    A test that changes its tab for good, as by slowing its network or listening to its requests, needs a fresh one.
    """

    def __init__(self, browser, server):
        self._browser, self._server = browser, server
        self._free = defaultdict(list)

    @contextmanager
    def fresh(self, **options):
        with self._browser.new_context(**{"base_url": self._server} | options) as profile:
            yield profile.new_page()

    @contextmanager
    def borrowed(self, viewport, color_scheme="light", **device):
        free = self._free[repr(device)]
        tab = free.pop() if free else self._browser.new_context(base_url=self._server, **device).new_page()
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=color_scheme)
        yield tab
        try:
            free.append(_wiped(tab.context))
        except Error:  # It was still on its way to another page.
            tab.context.close()


def _wiped(profile):
    tab, *others = profile.pages
    for other in others:
        other.close()
    profile.set_offline(False)
    tab.unroute_all(behavior="ignoreErrors")
    tab.goto("/healthz")  # It has the site's storage, and no script that could write to it again.
    tab.evaluate("localStorage.clear(); sessionStorage.clear()")
    tab.mouse.move(0, 0)
    return tab
