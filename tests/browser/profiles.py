"""Browser profiles that one test after another borrows. Starting a new one costs more than most tests do."""

from collections import defaultdict
from contextlib import contextmanager


class Profiles:
    """A borrowed profile has Halfplane's scripts in its cache, and nothing else of the visitor before."""

    def __init__(self, browser, server):
        self._browser, self._server = browser, server
        self._spare_tabs = defaultdict(list)

    def _open_spare_tab(self, options):
        """It keeps the profile's process alive between tests, and can reach its storage."""
        tab = self._browser.new_context(base_url=self._server, **options).new_page()
        tab.goto("/healthz")
        return tab

    @contextmanager
    def borrow(self, **options):
        free = self._spare_tabs[repr(options)]
        spare = free.pop() if free else self._open_spare_tab(options)
        spare.evaluate("localStorage.clear()")
        yield spare.context
        for tab in set(spare.context.pages) - {spare}:
            tab.close()
        spare.context.set_offline(False)
        free.append(spare)
