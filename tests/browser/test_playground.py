"""The playground, used as a student would use it."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.student import IDLE
from tests.browser.visitor import counter, drag, on_screen, points, press, state

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_a_new_users_first_minutes(page):
    status = page.locator("#status")
    page.goto("/")
    expect(page.locator("#detail")).to_contain_text("Press Step")

    page.mouse.click(*on_screen(page, 850, 450))
    counter(page, "points", 31)
    expect(page).to_have_url(re.compile(r"/runs/\w{20}$"))

    line_before = page.locator("#plane .boundary").get_attribute("d")
    press(page, "Step")
    expect(page.locator("#detail")).to_contain_text("0.2×(0 − 1)×(−1.2, −0.9) = (0.24, 0.18)")
    for shape in ("circle.ring", ".ghost", ".arrow.change", ".arrow.weights"):
        expect(page.locator(f"#plane {shape}")).to_be_visible()
    assert page.locator("#plane .boundary").get_attribute("d") != line_before

    press(page, "Play")
    expect(status).to_contain_text(re.compile(r"Converged after \d+ updates"))
    status.locator("[data-term=bound]").click()
    expect(page.locator("#meaning")).to_contain_text(re.compile(r"more than \d+ updates"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    drag(page, points(page)[0], (760, 330))
    expect(status).to_contain_text("Not separable")
    expect(page.locator(".hull")).to_have_count(2)
    expect(page.locator(".witness")).to_be_visible()
    counter(page, "points", 31)

    press(page, "Iris")
    for name in ("virginica", "setosa", "petal length (cm)", "sepal width (cm)"):
        page.locator("#data-controls").get_by_label(name).click()
    page.get_by_label("Held out").select_option(label="30%")
    page.get_by_label("Rule").select_option(label="logistic")
    press(page, "Play")
    counter(page, "epoch", r"\d\d+")
    press(page, "Pause")
    expect(page.locator("#curves .series.train")).to_have_count(2)
    expect(page.locator("#curves .series.validation")).to_have_count(2)
    data = state(page)["setup"]["data"]
    assert (data["classes"], len(data["validation"])) == (["versicolor", "virginica"], 30)
    assert data["columns"] == ["sepal length (cm)", "petal length (cm)"]


def test_xor_goes_from_a_cycling_perceptron_to_a_solved_network(page):
    page.goto("/?speed=epoch")
    press(page, "XOR")
    press(page, "Play")
    expect(page.locator("#status")).to_contain_text("Cycling")
    page.get_by_role("button", name="Add a hidden layer of 4").click()
    expect(page.locator("#status")).to_contain_text("All 4 training points are right")
    assert state(page)["scores"]["train"]["confusion"] == [[2, 0], [0, 2]]


def test_an_update_can_be_walked_through_and_a_weight_checked(page):
    page.goto("/runs/preset.quadrants")
    press(page, "Walk through an update")
    for shown in ("h₁.₄: z", "h₂.₂: z", "out: z", "loss", "out: δ", "h₂.₂: δ", "h₁.₄: δ", "out: (w, b)"):
        expect(page.locator("#detail dt").last).to_have_text(shown)
        counter(page, "step", 1)
        press(page, "Next phase")
    counter(page, "step", 2)
    press(page, "Stop at an edge")
    expect(page.locator(".flow .product")).to_contain_text("added to z of h₁.₁")
    press(page, "Close the working")
    page.locator("circle.hit").first.click()
    expect(page.locator("#detail")).to_contain_text("nudging w both ways")
    page.get_by_label("Bias of h₁.₁").fill("3/4")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Bias of h₁.₁")).to_have_value("0.75")
    assert state(page)["layers"][0]["bias"][0] == 0.75
    press(page, "Show h₂.₁ on the plane")
    expect(page.locator("#plane")).to_contain_text("Showing hidden layer 2, unit 1")
    page.get_by_label("Whose view").select_option(label="Hidden space 2")
    expect(page.locator("#plane")).to_contain_text("the output's boundary is straight")


def test_no_click_is_lost_however_fast_even_during_play(page):
    page.goto("/runs/preset.circle?speed=max&hide=curves")
    press(page, "Play")
    spots = [on_screen(page, 100 + 30 * index, 60) for index in range(25)]
    for spot in spots:
        page.mouse.click(*spot)
    counter(page, "points", 225)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/runs/\w{20}\?speed=max&hide=curves$"))
    expect(page.locator("#curves")).to_be_hidden()


def test_back_the_scrubber_reset_and_undo(page):
    page.goto("/runs/preset.and")
    for _ in range(7):
        press(page, "Step")
    counter(page, "step", 7)
    at_seven = state(page)
    press(page, "Back")
    counter(page, "step", 6)
    page.locator("#scrub").fill("2")
    counter(page, "step", 2)
    page.locator("#scrub").press("End")
    counter(page, "step", 7)
    assert state(page) == at_seven
    press(page, "Reset")
    counter(page, "step", 0)
    press(page, "Undo")
    counter(page, "step", 7)
    page.reload()
    press(page, "Step")
    counter(page, "step", 8)
    assert state(page)["id"] == at_seven["id"]


def test_the_arrow_can_be_dragged_and_the_tools_relabel_and_erase(page):
    page.goto("/runs/preset.blobs")
    line = json.loads(page.locator("[data-line]").get_attribute("data-line"))
    drag(page, line["tip"], (line["tail"][0] + 200, line["tail"][1] - 150))
    expect(page.locator("#status")).to_contain_text("All 30 training points are right")
    page.get_by_role("radio", name="Relabel").check()
    page.mouse.click(*on_screen(page, *points(page)[0]))
    expect(page.locator("#status")).to_contain_text("1 of 30")
    page.get_by_role("radio", name="Erase").check()
    page.mouse.click(*on_screen(page, *points(page)[0]))
    expect(page.locator("#status")).to_contain_text("All 29 training points are right")


def test_points_can_be_added_moved_relabelled_and_erased_by_keyboard(page):
    page.goto("/runs/preset.empty")
    expect(page.locator("#status")).to_contain_text("no training points yet")
    page.locator("#plane").focus()
    for key in (
        "Enter",
        "Shift+ArrowRight",
        "Shift+ArrowRight",
        "r",
        *["ArrowUp"] * 5,
        "Enter",
        *["ArrowUp"] * 5,
        "Enter",
    ):
        page.keyboard.press(key)
        page.evaluate(IDLE)
    counter(page, "points", 3)
    page.keyboard.press("Delete")
    counter(page, "points", 2)
    data = state(page)["setup"]["data"]
    assert (data["x"], data["y"]) == ([[0.31, 0], [0.31, 0.78]], [0, 1])


def test_a_phone_taps_drags_and_never_scrolls_sideways(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    assert page.locator("#plane").bounding_box()["y"] < 200
    page.touchscreen.tap(*on_screen(page, 100, 100))
    counter(page, "points", 31)
    touch = page.context.new_cdp_session(page)
    for kind, spot in (
        ("touchStart", (100, 100)),
        ("touchMove", (100, 200)),
        ("touchMove", (300, 300)),
        ("touchEnd", None),
    ):
        fingers = [dict(zip("xy", on_screen(page, *spot), strict=True))] if spot else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page.locator("[data-handles]")).to_have_attribute("data-handles", re.compile(r"\[30,(29|30)\d,(29|30)\d\]"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_among_many_points_both_the_oldest_and_the_newest_can_be_dragged(page):
    page.goto(
        "/runs/" + page.request.post("/api/v1/runs", data={"data": {"name": "blobs", "points": 300}}).json()["id"]
    )
    page.mouse.click(*on_screen(page, 30, 30))
    counter(page, "points", 301)
    for row, end in ((300, (970, 30)), (0, (30, 970))):
        drag(page, points(page)[row], end)
        expect(page.locator(f'[data-handles*="[{row},"]')).to_have_attribute(
            "data-handles", re.compile(rf"\[{row},{end[0] // 100 or ''}\d\d,{end[1] // 100 or ''}\d\d\]")
        )
    counter(page, "points", 301)


def test_a_refusal_appears_beside_its_control_and_focus_survives_a_redraw(page):
    page.goto("/runs/preset.circle?speed=epoch")
    press(page, "Play")
    rate = page.get_by_label("Rate η")
    rate.fill("quick")
    counter(page, "epoch", r"\d\d+")
    expect(rate).to_be_focused()
    rate.press("Enter")
    problem = page.get_by_role("alert")
    expect(problem).to_contain_text("“quick” is not a number")
    assert abs(problem.bounding_box()["y"] - rate.bounding_box()["y"]) < 100
    rate.fill("3/100")
    rate.press("Enter")
    expect(problem).to_be_hidden()
    expect(rate).to_have_value("0.03")


def test_a_visitor_follows_a_run_until_they_touch_it(new_page):
    owner, visitor = new_page(), new_page()
    owner.goto("/")
    press(owner, "Step")
    counter(owner, "step", 1)
    visitor.goto(owner.url + "?embed=1")
    expect(visitor.get_by_role("banner")).to_have_count(0)
    press(owner, "Step")
    counter(visitor, "step", 2)
    press(visitor, "Reset")
    counter(visitor, "step", 0)
    assert visitor.url.endswith("?embed=1")
    assert state(visitor)["id"] != state(owner)["id"]
    assert state(owner)["step"] == 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("preset", ["blobs", "spiral", "penguins"])
def test_it_fits_a_laptop_and_passes_axe(new_page, preset, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(f"/runs/preset.{preset}")
    press(page, "Step")
    counter(page, "step", 1)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 720]
    for name in ("Play", "Step", "Back", "Reset"):
        expect(page.get_by_role("button", name=name)).to_have_count(1)
    assert violations(page) == []
