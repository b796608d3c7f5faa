"""A poll, on the projector and on a phone."""

from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.classroom import join, start_class
from tests.browser.visitor import press

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


def test_a_vote_outlives_an_outage_and_a_reload_and_a_clicker_leads_to_the_answer(page, new_page):
    ada = join(new_page(fresh=True, **PHONE), start_class(page, "/lessons/xor/2"), "Ada")
    press(page, "Present")
    press(page, "Ask the class")
    ada.get_by_role("radio").nth(1).check()
    ada.route("**/poll/vote", lambda route: route.abort())
    press(ada, "Send my answer")
    ada.reload()
    expect(ada.get_by_role("radio").nth(1)).to_be_checked()
    expect(ada.get_by_role("radio").nth(0)).to_be_disabled()
    expect(page.locator("#poll-count b")).to_have_text("0")
    ada.unroute("**/poll/vote")
    expect(ada.locator("#ballot[data-counted]")).to_be_visible()
    expect(page.locator("#poll-count b")).to_have_text("1")

    page.keyboard.press("PageDown")
    expect(page.locator("#poll-results td b")).to_have_text(["0", "1", "0"])
    expect(ada.locator("#poll td b")).to_have_text(["0", "1", "0"])
    for screen in (page, ada):
        expect(screen.locator("#answer")).to_be_hidden()
    assert violations(page) == []
    page.keyboard.press("PageDown")
    expect(ada.locator(".counted.good")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator("#poll-results")).to_be_hidden()


def test_a_task_that_is_solved_during_a_poll_gets_no_verdict_until_the_poll_ends(page, new_page):
    ada = join(new_page(), start_class(page, "/lessons/gates/1"), "Ada")
    press(page, "Ask the class")
    press(ada, "Send my answer")
    expect(ada.locator("#ballot .problem")).to_be_visible()
    ada.locator("#slider-theta").fill("0.75")
    expect(ada.locator('.verdict[data-state="solved"]')).to_be_attached()
    press(ada, "Send my answer")
    expect(page.locator("#poll-count b")).to_have_text("1")
    for giveaway in (".verdict", "#answer", ".tick-cell span >> nth=0", ".pips .done"):
        expect(ada.locator(giveaway)).to_be_hidden()
    press(page, "Reveal")
    expect(page.locator("#poll-results .answer")).to_have_count(1)
    page.locator("#poll-results").get_by_role("button", name="End the poll").click()
    expect(ada.locator(".verdict")).to_be_visible()
    expect(page.get_by_role("button", name="Ask the class")).to_be_visible()


def test_a_slider_is_the_answer_and_whoever_has_sent_it_goes_on_with_the_class(page, new_page):
    ada = join(new_page(**PHONE), start_class(page, "/lessons/three-learners/1"), "Ada")
    press(page, "Ask the class")
    expect(ada.locator("#ballot")).to_be_visible()
    ada.locator("[data-dial]").fill("4")
    expect(ada.locator("#class-banner")).to_have_attribute("data-mode", "polled")
    expect(ada.get_by_role("button", name="Rejoin the class")).to_be_hidden()
    press(ada, "Send my answer")
    expect(ada.locator("#ballot[data-counted]")).to_be_visible()
    press(page, "Reveal")
    expect(page.locator("#poll-results .poll-histogram li > span")).to_have_text(["4"])
    page.goto("/lessons/xor/2")
    expect(ada.locator(".lesson")).to_have_attribute("data-step", "xor/2")


def test_a_student_is_told_that_their_vote_came_too_late(page, new_page):
    ada = join(new_page(fresh=True, **PHONE), start_class(page, "/lessons/unit/2"), "Ada")
    press(page, "Ask the class")
    ada.locator("#ballot input").fill("-1")
    ada.route("**/poll/vote", lambda route: route.abort())
    press(ada, "Send my answer")
    press(page, "Reveal")
    expect(ada.locator("#ballot")).to_be_hidden()
    ada.unroute("**/poll/vote")
    expect(ada.locator("#problem")).to_contain_text("not counted")
