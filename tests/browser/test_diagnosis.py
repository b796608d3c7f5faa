"""A broken run explains itself in the status line."""

from playwright.sync_api import expect

from tests.browser.legibility import illegible_text
from tests.browser.visitor import press, state

DEAD_RELUS = "/runs/lesson.when-training-goes-wrong.4"


def test_a_cure_does_what_it_promised_and_one_undo_takes_it_back(page):
    page.goto(DEAD_RELUS)
    status = page.locator("#status")
    expect(status).to_contain_text("7 of 10 hidden units dead")
    expect(page.locator("#diagram")).to_contain_text("7 dead")
    press(page, "Layers")
    expect(page.locator(".layers tbody th")).to_have_text(["layer 1 3 dead", "layer 2 4 dead", "output"])
    assert illegible_text(page) == []

    promised = page.locator("#cure small").inner_text()
    page.locator("#cure").press("Enter")
    expect(status).to_contain_text("Changed: lower the rate")
    expect(status).to_be_focused()
    expect(status).to_contain_text("All 100 training points are right")
    assert promised == f"Tried: 0 wrong after {state(page)['epoch']} epochs"

    press(page, "Take it back")
    expect(status).to_contain_text("7 of 10 hidden units dead")
    expect(status).to_be_focused()
    assert (state(page)["epoch"], state(page)["setup"]["training"]["learning_rate"]) == (100, 5)


def test_it_comes_during_play_goes_with_the_run_it_was_about_and_outlasts_a_lost_request(page):
    page.goto(f"{DEAD_RELUS}?speed=epoch")
    press(page, "Reset")
    expect(page.locator("#status")).to_have_attribute("data-epoch", "0")
    expect(page.locator("#diagnosis")).to_be_empty()
    page.route("**/diagnosis", lambda route: route.abort(), times=1)
    press(page, "Play")
    expect(page.locator("#status")).to_contain_text("Too high a rate")
    expect(page.locator("#status .when")).to_be_visible()
    press(page, "Blobs")
    expect(page.locator("#diagnosis")).to_be_empty()


def test_the_lesson_shows_the_whole_diagram_and_crosses_out_the_dead_units(page):
    page.goto("/lessons/when-training-goes-wrong/4")
    expect(page.get_by_text("7 dead")).to_be_visible()
    card, diagram = (page.locator(part).bounding_box() for part in (".figure-diagram", "#diagram"))
    assert diagram["height"] < card["height"]
    lowest, first = page.locator(".layers .tick.beside").last, page.locator(".layers .tick.led")
    assert lowest.bounding_box()["y"] + lowest.bounding_box()["height"] <= first.bounding_box()["y"] + 1
