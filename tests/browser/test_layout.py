"""The pictures have room: on a laptop, on a phone, enlarged for a class, and embedded in a course page."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom import at_step, join, start_class
from tests.browser.student import IDLE
from tests.browser.visitor import PHONE, command, counter, on_screen, press


def area(locator):
    box = locator.bounding_box()
    return box["width"] * box["height"]


@pytest.mark.parametrize("path", ["/", "/runs/preset.circle", "/runs/preset.spiral"])
def test_on_a_laptop_the_charts_and_the_network_are_large(page, path):
    page.goto(path)
    heights = [chart.bounding_box()["height"] for chart in page.locator("#curves .chart").all()]
    assert len(heights) == 2
    assert min(heights) >= 160
    assert path == "/" or area(page.locator("#diagram")) >= 1280 * 720 / 5


def test_a_hidden_panel_gives_up_its_room(page):
    page.goto("/runs/preset.circle")
    before = area(page.locator("#plane"))
    page.goto("/runs/preset.circle?hide=detail,curves")
    assert area(page.locator("#plane")) > 1.3 * before


def test_on_a_phone_the_plane_the_transport_and_the_status_stay_beside_every_tab(new_page):
    page = new_page(**PHONE)
    page.goto("/runs/preset.spiral")
    for tab in page.locator("#sheet-tabs button").all():
        tab.tap()
        for part in ("#plane", "#step", "#status", "#view-options"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.evaluate("document.documentElement.style.fontSize = '24px'")
    expect(page.locator("#step")).to_be_in_viewport(ratio=0.99)


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


def test_on_a_phone_a_diagnosis_leaves_the_curves_their_size_and_a_caption_leaves_the_points_clear(new_page):
    page = new_page(**PHONE)
    page.goto("/runs/preset.circle")
    command(page, do="set", field="model.hidden", text="1")
    command(page, do="step", unit="epoch", count=400)
    page.tap("button[data-tab=curves]")
    expect(page.locator("#cure")).to_be_visible()
    assert page.locator("#curves .chart").first.bounding_box()["height"] > 100
    assert not overlap(page.locator("#cure"), page.locator("#sheet-tabs"))
    command(page, do="set", field="view.space", text="0")
    assert not overlap(page.locator("#plane .notes"), page.locator("#plane"))
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto("/runs/preset.iris")
    expect(page.get_by_title("Clear: erase every point")).to_be_in_viewport(ratio=1)


def test_before_a_class_a_whole_step_of_arithmetic_is_in_sight(page):
    start_class(page)
    press(page, "Present")
    press(page, "Step")
    at_step(page, 1)
    expect(page.locator("#detail .equations dd").last).to_be_in_viewport(ratio=1)


def test_followers_see_an_enlarged_panel_and_the_clicker_steps(page, new_page):
    ada = join(new_page(), start_class(page, "/runs/preset.circle"), "Ada")
    page.click("[data-enlarge=curves]")
    expect(ada.locator(".enlarged #curves")).to_be_visible()
    press(page, "Present")
    page.keyboard.press("PageDown")
    at_step(ada, 1)
    assert area(page.locator("#curves")) > 1280 * 720 / 2


def test_a_term_explains_itself_and_a_unit_is_previewed(page):
    page.goto("/runs/preset.circle")
    page.locator("#counters .term").first.focus()
    expect(page.locator("#meaning").get_by_role("link", name="See the lesson")).to_be_visible()
    page.locator("#diagram .unit[data-preview]").first.hover()
    expect(page.locator("#plane-preview image")).to_be_visible()


def test_what_is_hidden_cannot_be_used_and_play_fits_a_narrow_column(new_page):
    page = new_page(viewport={"width": 800, "height": 680})
    page.goto("/runs/preset.xor?embed=1")
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)
    page.goto("/runs/preset.xor?embed=1&hide=tools,settings,play")
    page.mouse.click(*on_screen(page, 500, 500))
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="hidden layer")).to_have_count(0)
    press(page, "Step")
    page.evaluate(IDLE)
    counter(page, "step", 1)
    counter(page, "points", 4)
