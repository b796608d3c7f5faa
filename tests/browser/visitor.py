"""What the tests of the playground do to a page again and again."""

import re

from playwright.sync_api import expect

from tests.browser.student import MODULE

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def command(page, **fields):
    """Sends what a control would send, and waits until the page shows the result."""
    page.evaluate(f"async (command) => (await {MODULE}('session')).send(command)", fields)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def counter(page, name, value):
    expect(page.locator("#status")).to_have_attribute(f"data-{name}", re.compile(f"^{value}$"))
