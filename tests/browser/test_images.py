"""Digits: training, the gallery and the pad, by mouse, keyboard and finger."""

from playwright.sync_api import expect

from tests.browser.legibility import illegible_text
from tests.browser.student import IDLE, draw
from tests.browser.visitor import PHONE, command
from tests.images.handwriting import plainly


def test_a_student_looks_at_mistakes_draws_digits_and_adds_one(page, new_page):
    page.goto("/runs/preset.digits")
    expect(page.locator(".credit")).to_contain_text("Alpaydin")
    command(page, do="step", unit="epoch", count=12)

    page.get_by_role("button", name="Scores").click()
    cell = page.locator(".confusion td.bad button").last
    cell.click()
    expect(page.locator("#gallery img")).to_have_count(int(cell.inner_text()))
    page.locator("#gallery img").first.click()
    point = page.locator("#gallery [aria-pressed=true]").get_attribute("title").partition(":")[0]
    expect(page.locator("#diagram")).to_contain_text(point.lower())

    reading = page.locator("#reading")
    page.get_by_role("button", name="Draw").click()
    draw(page, plainly(2, size=8, at=(50, 130)))
    expect(reading).to_contain_text("It reads “2”")
    expect(page.locator("#diagram")).to_contain_text("your drawing")
    page.evaluate(IDLE)
    strokes = page.get_attribute("#pad-ink", "d")
    draw(page, "M150 20L190 60")
    page.get_by_role("button", name="Last stroke").click()
    page.evaluate(IDLE)
    page.reload()
    expect(page.locator("#pad-ink")).to_have_attribute("d", strokes)
    assert illegible_text(page) == []

    page.locator("#pad").focus()
    page.context.set_offline(True)
    for key in ["Delete", "Enter", *["ArrowDown"] * 10, "Enter"]:
        page.keyboard.press(key)
    page.context.set_offline(False)
    expect(reading).to_contain_text("It reads “1”")
    page.get_by_role("button", name="Add it as 1").press("Enter")
    expect(page.locator("#status")).to_have_attribute("data-points", "1798")
    expect(page.locator("#pad-ink")).to_have_attribute("d", "")

    phone = new_page(**PHONE)
    phone.goto(page.url)
    box, finger = phone.locator("#pad").bounding_box(), phone.context.new_cdp_session(phone)
    for kind, across, down in [("touchStart", 0.3, 0.2), ("touchMove", 0.7, 0.2), ("touchMove", 0.45, 0.85)]:
        spot = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [spot]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(phone.locator("#reading")).to_contain_text("It reads “7”")
    assert illegible_text(phone) == []
