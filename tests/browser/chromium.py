"""Chromium for the tests and the benchmarks."""

import shutil

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch(playwright, programs=("chromium",), flags=()):
    """The first of those programs that is on the PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, programs)), None)
    return playwright.chromium.launch(executable_path=path, args=[*_QUIET, *flags])
