import pytest
from playwright.sync_api import expect

from app.lessons.library import Library
from tests.browser.accessibility import violations
from tests.browser.legibility import illegible_text
from tests.browser.student import IDLE, solve
from tests.browser.visitor import LAPTOP, counter

LESSONS = Library.load().lessons
# The questions after a recap are all laid out alike, so the walk takes in only one of each kind.
WALKED = {
    slug: [step for step in lesson.steps if not step.recap or slug == "first-look" or step.address == "unit/5"]
    for slug, lesson in LESSONS.items()
}
PHONE = {"width": 390, "height": 800}
SPILLING = """(selector) => [...document.querySelectorAll(selector)]
  .filter((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)
  .map((box) => box.className || box.tagName)"""
SMALLEST_LABEL = """() => Math.min(100, ...[...document.querySelectorAll(".network text")]
  .filter((text) => text.getBoundingClientRect().width)
  .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def verdict(page):
    return expect(page.locator(".verdict"))


def click(page, key):
    """A press of the clicker, which is done when the address has the new place."""
    before = page.url
    page.keyboard.press(key)
    page.wait_for_url(lambda url: url != before)


def faults_while_presenting(page):
    page.click("#present-lesson")
    page.wait_for_url("**present=1*")
    page.evaluate("document.getElementById('class-banner').hidden = false")  # A class takes this much room.
    faults = []
    while True:
        faults += [
            f"{box} spills"
            for box in page.evaluate(SPILLING, "html, .reading-matter, .bench, .figure, .scrolls, .entries")
        ]
        faults += ["a label of the diagram is under 13 px"] * (page.evaluate(SMALLEST_LABEL) < 13)
        faults += ["text is cut at the foot"] * page.evaluate("pages.scrollHeight > pages.clientHeight + 2")
        if "beat=answer" in page.url:
            break
        click(page, "PageDown")
    page.keyboard.press("Escape")
    return faults


def scheme_of(slug):
    return ("light", "dark")[list(LESSONS).index(slug) % 2]


def first_steps_of_their_kind():
    """The accessibility check is dear, so it sees each kind of figure, control and question once in each theme."""
    first = {}
    for slug, steps in WALKED.items():
        for step in steps:
            script = step.script
            controls = ["slider" if name in script.sliders else name for name in script.controls]
            prose = [mark for mark in ("|--", "```", "$$") if mark in step.prose.source + step.answer.source]
            for kind in (*script.show, *script.reveal, *controls, *prose, (step.kind, bool(script.dial))):
                first.setdefault((kind, scheme_of(slug)), step.address)
    return set(first.values())


@pytest.mark.parametrize("slug", LESSONS)
def test_every_step_is_solved_on_screen_is_accessible_and_fits(new_page, slug):
    page, faults = new_page(color_scheme=scheme_of(slug)), []
    page.goto(f"/lessons/{slug}")
    for step in WALKED[slug]:
        expect(page.locator("h1")).to_have_text(step.title)
        page.wait_for_load_state()
        verdict(page).to_have_attribute("data-state", "open")
        solve(page, step)
        expect(page.locator("#answer-text")).to_be_visible()
        expect(page.locator("#answer-text")).not_to_contain_text("Working it out")
        found = violations(page) if step.address in first_steps_of_their_kind() else []
        found += page.evaluate(SPILLING, "html, .bench") + illegible_text(page, ".bench")
        page.set_viewport_size(PHONE)
        found += ["wider than a phone"] * (page.evaluate("document.documentElement.scrollWidth") > PHONE["width"])
        found += [f"on a phone, {box} spills" for box in page.evaluate(SPILLING, ".bench, .figure, .lesson-controls")]
        page.set_viewport_size(LAPTOP)
        found += [f"presenting, {fault}" for fault in faults_while_presenting(page)]
        faults += [f"{step.address}: {fault}" for fault in dict.fromkeys(found)]
        page.click("#next")
    expect(page.locator("h1")).not_to_have_text(WALKED[slug][-1].title)
    assert faults == []


def test_the_list_is_accessible_and_remembers_progress(page):
    page.goto("/lessons/unit/1")
    page.click("#choice-1")
    verdict(page).to_contain_text("They are given to it")
    assert violations(page) == []
    page.click("#choice-2")
    verdict(page).to_have_attribute("data-state", "solved")
    page.goto("/lessons")
    expect(page.locator("#tally")).to_contain_text("1 of")
    expect(page.get_by_role("link", name="Step 1: A simple model of a nerve cell (solved)")).to_be_visible()
    expect(page.locator("#carry-on")).to_have_text("Continue: The net input")
    assert violations(page) == []
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#forget")
    expect(page.locator(".pips .done")).to_have_count(0)


def test_a_matrix_does_not_look_like_a_term_that_explains_itself(page):
    page.goto("/lessons/layers/1")
    matrix = page.get_by_role("table", name="W", exact=True).locator("..")
    expect(matrix).to_have_css("text-decoration-line", "none")
    expect(matrix).to_have_css("cursor", "auto")


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_a_task_is_done_by_keyboard_alone(page):
    page.goto("/lessons/gates/1")
    tab_to(page, "#check")
    page.keyboard.press("Enter")
    verdict(page).to_contain_text("Compare its weighted sum")
    tab_to(page, "#slider-theta")
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    verdict(page).to_have_attribute("data-state", "solved")
    expect(page.locator(".slider b")).to_have_text("0.75")
    expect(page.locator("#slider-theta")).to_be_focused()
    tab_to(page, "#next")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("OR")


def test_a_prediction_s_figure_keeps_its_secret_until_it_is_answered(page):
    page.goto("/lessons/unit/2")
    net_input = page.locator("tfoot .result > span").first
    expect(net_input).to_be_hidden()
    page.fill("#guess", "2.1")
    page.click("#check-guess")
    verdict(page).to_contain_text("That adds up the weights")
    expect(net_input).to_be_hidden()
    page.get_by_text("Show the answer").click()
    expect(net_input).to_be_visible()


def test_show_me_solves_a_task_and_starting_again_undoes_it(page):
    page.goto("/lessons/gates/1")
    page.fill("#slider-theta", "2")
    page.get_by_text("Show the answer").click()
    page.get_by_role("button", name="Show me").click()
    verdict(page).to_have_attribute("data-state", "solved")
    expect(page.locator("#slider-theta")).to_have_value("0.75")
    expect(page.locator(".pips .done")).to_have_count(0)
    page.get_by_role("button", name="Start the step again").click()
    verdict(page).to_have_attribute("data-state", "open")
    expect(page.locator("#slider-theta")).to_have_value("0.25")


def test_a_correct_prediction_can_be_shown_on_the_figure_and_keeps_its_tick(page):
    page.goto("/lessons/xor/2")
    page.get_by_text("Show the answer").click()
    expect(page.locator("#answer-text")).to_contain_text("This still reaches")
    expect(page.locator("#show-me")).to_be_hidden()
    page.click("#choice-2")
    page.get_by_role("button", name="Show me").click()
    expect(page.locator("#slider-veto")).to_have_value("-1")
    verdict(page).to_contain_text("Correct.")


def test_a_closing_question_s_figure_replaces_the_recap_but_not_in_a_poll(page):
    page.goto("/lessons/half-plane/7")
    expect(page.locator("#plane")).to_be_hidden()
    page.click("#choice-2")
    expect(page.locator("#plane")).to_be_visible()
    expect(page.locator(".figure-recap")).to_be_hidden()
    page.evaluate("document.body.classList.add('withheld')")
    expect(page.locator(".figure-recap")).to_be_visible()


def test_on_a_phone_a_hint_is_in_sight_and_covers_no_control(new_page):
    page = new_page(fresh=True, viewport=PHONE, reduced_motion="reduce")
    page.goto("/lessons/gates/2")
    page.click("#check")
    page.wait_for_function("""() => {
      const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
      return box(".lesson-controls").bottom < box(".verdict p:not(.watched)")?.top;
    }""")
    page.goto("/lessons/gates/6")
    page.click("#choice-1")
    expect(page.locator(".verdict p:not(.watched)")).to_be_in_viewport(ratio=0.99)


def test_a_student_s_copy_can_be_followed_and_opens_in_the_playground(page, new_page):
    page.goto("/lessons/gates/1")
    page.fill("#slider-theta", "2")
    page.wait_for_url("**/lessons/gates/1?run=*")
    follower = new_page()
    follower.goto(page.url)
    page.fill("#slider-theta", "0.6")
    verdict(follower).to_have_attribute("data-state", "solved")
    expect(follower.locator("#slider-theta")).to_have_value("0.6")
    expect(follower.locator(".pips .done")).to_have_count(0)
    page.get_by_role("link", name="Open in the playground").click()
    expect(page.get_by_label("Threshold of").first).to_have_value("0.6")


def test_the_pseudocode_lights_the_lines_that_ran(page):
    page.goto("/lessons/perceptron-rule/1")
    lit = expect(page.locator(".pseudocode [aria-current] code"))
    lit.to_have_text(["w ← 0, b ← 0"])
    page.click("#step")
    lit.to_have_count(6)
    expect(page.locator(".pseudocode [aria-current]").last).to_contain_text("−1")
    page.click("#step")
    lit.to_have_count(4)


def test_a_step_s_points_stay_where_they_are(page):
    page.goto("/lessons/xor/3")
    before = page.locator("[data-handles]").get_attribute("data-handles")
    _, x, y = page.evaluate("(handles) => JSON.parse(handles)[0]", before)
    box = page.locator("#plane").bounding_box()
    page.mouse.move(box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 1000)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"] + 50, steps=3)
    page.mouse.up()
    page.click("#check")
    verdict(page).to_contain_text("has to fall below")


def test_a_clicker_goes_through_text_question_answer_and_on(page):
    page.goto("/lessons/gates/1?present=1")
    expect(page.locator("#prose")).to_be_visible()
    expect(page.locator("#question")).to_be_hidden()
    assert violations(page) == []
    page.keyboard.press("ArrowRight")
    expect(page.locator("#question")).to_be_visible()
    page.focus("#slider-theta")
    page.keyboard.press("PageDown")
    expect(page.locator("#answer-text")).to_contain_text("The four sums")
    expect(page.locator("#slider-theta")).to_have_value("0.75")
    page.keyboard.press("PageDown")
    page.wait_for_url("**/lessons/gates/2?present=1")
    expect(page.locator("header.site")).to_be_hidden()
    page.keyboard.press("PageUp")
    expect(page.locator("#answer-text")).to_contain_text("The four sums")
    expect(page.locator("#slider-theta")).to_have_value("0.75")
    page.keyboard.press("PageUp")
    expect(page.locator("#slider-theta")).to_have_value("0.25")
    expect(page.locator(".pips .done")).to_have_count(0)


def test_the_solution_gives_way_again_to_the_lecturer_s_own_figure(page):
    page.goto("/lessons/gates/1?present=1&beat=question")
    page.fill("#slider-theta", "2")
    page.keyboard.press("PageDown")
    expect(page.locator("#slider-theta")).to_have_value("0.75")
    page.reload()
    page.keyboard.press("PageUp")
    expect(page.locator("#slider-theta")).to_have_value("2")


def test_a_presented_choice_s_figure_shows_what_its_answer_tells_of(page):
    page.goto("/lessons/preference-bias/1?present=1&beat=question")
    page.keyboard.press("PageDown")
    counter(page, "epoch", 1000)
    page.keyboard.press("PageUp")
    counter(page, "epoch", 0)


@pytest.mark.parametrize("presenting", [True, False])
def test_the_answer_marks_the_right_choice(page, presenting):
    [right] = [n for n, choice in enumerate(LESSONS["three-learners"].steps[4].choices, 1) if choice.is_right]
    page.goto("/lessons/three-learners/5" + "?present=1&beat=question" * presenting)
    tick = page.get_by_role("img", name="The right answer")
    expect(tick).to_be_hidden()
    page.get_by_text("Show the answer").click()
    expect(page.locator(f"#choice-{right}").locator(tick)).to_be_in_viewport()


def test_page_up_retraces_page_down_through_text_that_overflows(new_page):
    page = new_page(fresh=True, viewport={"width": 1024, "height": 440})
    page.add_init_script("addEventListener('DOMContentLoaded', () => document.documentElement.style.fontSize = '26px')")

    def screen():
        page.evaluate(IDLE)
        return page.locator(".reading-matter").inner_text(), page.evaluate("pages.scrollLeft")

    page.goto("/lessons/convergence/1?present=1")
    forward = []
    while "convergence/3" not in page.url:
        forward.append(screen())
        click(page, "PageDown")
    assert any("Page 2 of" in text and scrolled > 0 for text, scrolled in forward)
    for expected in reversed(forward):
        click(page, "PageUp")
        page.wait_for_url(lambda url: "beat=last" not in url)
        assert screen() == expected
