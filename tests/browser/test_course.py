"""What leads a student on: the explanation that opens by itself, the terms, and the mark on what to do next."""

from playwright.sync_api import expect

from tests.browser.student import IDLE, turn_the_line

PHONE = {"width": 390, "height": 800}


def test_on_a_phone_the_explanation_opens_and_the_figure_stays_still(new_page):
    page = new_page(viewport=PHONE)
    page.goto("/lessons/first-look/1")
    page.wait_for_load_state()
    page.evaluate("document.fonts.ready")
    before = page.locator("#plane").bounding_box()
    turn_the_line(page, 0.6, -1)
    expect(page.locator("#answer-text")).to_contain_text("classifier")
    expect(page.locator(".misplaced b")).to_have_text("0")
    assert page.locator("#plane").bounding_box() == before
    page.click("#restart")
    expect(page.locator(".misplaced b")).to_have_text("9")
    expect(page.locator("#answer-text")).to_be_hidden()


def test_before_an_audience_a_solved_step_keeps_its_answer_back(page):
    page.goto("/lessons/gates/1?present=1&beat=question")
    page.fill("#slider-theta", "0.75")
    expect(page.locator(".verdict")).to_have_attribute("data-state", "solved")
    page.evaluate(IDLE)
    expect(page.locator("#answer")).not_to_have_attribute("open", "")


def test_a_term_in_a_lesson_explains_itself(page):
    page.goto("/lessons/convergence/3")
    page.locator('#prose [data-term="origin"]').click()
    expect(page.locator("#meaning a")).to_have_attribute("href", "/lessons/half-plane/1")


def test_the_list_passes_over_an_optional_lesson_unless_the_student_is_in_it(page):
    for address, right, following in (
        ("sigmoid/8", 1, "layers/1"),
        ("logistic-regression/5", 1, "logistic-regression/6"),
    ):
        page.goto(f"/lessons/{address}")
        page.click(f"#choice-{right}")
        expect(page.locator(".pips [aria-current].done")).to_be_visible()
        page.goto("/lessons")
        expect(page.locator("#carry-on")).to_have_js_property("pathname", f"/lessons/{following}")
        expect(page.locator(f'.is-next [data-address="{following}"]')).to_be_visible()
