"""Chromium for the tests and the benchmarks."""

import shutil

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def options(programs=("chromium",), flags=()):
    """The first of those programs that is on the PATH, or else Playwright's own."""
    return {"executable_path": next(filter(None, map(shutil.which, programs)), None), "args": [*_QUIET, *flags]}


def launch(playwright, programs=("chromium",), flags=()):
    return playwright.chromium.launch(**options(programs, flags))
