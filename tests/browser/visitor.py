"""What the tests of the playground do to a page again and again."""

import json
import re

from playwright.sync_api import expect

from tests.browser.student import MODULE

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def command(page, **fields):
    """Sends what a control would send, and waits until the page shows the result."""
    page.evaluate(f"async (command) => (await {MODULE}('run/session')).send(command)", fields)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def counter(page, name, value):
    expect(page.locator("#status")).to_have_attribute(f"data-{name}", re.compile(f"^{value}$"))


def on_screen(page, x, y):
    """From the picture's 1000 × 1000 to the window."""
    box = page.locator("#plane").bounding_box()
    return box["x"] + x * box["width"] / 1000, box["y"] + y * box["height"] / 1000


def points(page):
    layers = page.locator("[data-handles]").all()
    return [spot for layer in layers for _, *spot in json.loads(layer.get_attribute("data-handles"))]


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=6)
    page.mouse.up()


def state(page):
    return page.request.get("/api/v1/runs/" + re.search(r"/runs/(\w+)", page.url)[1]).json()
