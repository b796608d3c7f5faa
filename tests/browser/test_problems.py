"""Hints in practice, and the lecturer's own problems."""

from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.visitor import PHONE
from tests.homework.making import MITCHELL, THREE_CLASSES


def set_homework(page, problems, **terms):
    return page.request.post("/api/v1/homework", data={"students": ["Ada"], "problems": problems, **terms}).json()


def test_a_hint_comes_in_stages_for_the_cell_that_the_student_is_at(page):
    page.goto("/practice/backprop/7?level=easy")
    cell, stages = page.get_by_label("δ of h₁"), page.locator(".stages-of-hint > :visible")
    cell.click()
    page.get_by_role("button", name="Hint").click()
    expect(stages).to_have_count(1)
    page.get_by_role("button", name="Hint").click()
    cell.press("?")
    expect(stages).to_have_count(3)
    cell.fill(stages.last.inner_text().removeprefix("= "))
    cell.press("Enter")
    expect(page.locator(".cell[data-mark=right]")).to_have_count(1)
    expect(stages).to_have_count(0)


def test_every_column_of_a_wide_trace_is_in_sight_on_a_phone(new_page):
    phone = new_page(**PHONE)
    problems = [{"kind": "perceptron", "inputs": 3}, {"kind": "perceptron", "setup": THREE_CLASSES}]
    phone.goto(set_homework(phone, problems)["students"][0]["url"])
    edges = phone.locator(".tables :is(th, td)").evaluate_all(
        "all => all.map((one) => one.getBoundingClientRect().right)"
    )
    assert len(edges) > 150
    assert max(edges) <= 390


def test_a_run_a_step_and_a_question_are_set_from_the_pages_and_set_again(page):
    page.goto(f"/runs/{page.request.post('/api/v1/runs', data=MITCHELL).json()['id']}")
    for next_page in ("/lessons/xor/3", None):
        page.get_by_role("button", name="Share").click()
        page.get_by_role("link", name="Set this as a problem").click()
        expect(page.locator("#sample .exercise")).to_have_count(1 if next_page else 2)
        if next_page:
            page.goto(next_page)
    page.get_by_label("Add a problem").select_option("choice")
    page.get_by_label("Question", exact=True).fill("Which is not separable?")
    page.get_by_label("Choices, one").fill("AND\nXOR")
    page.get_by_label("The right choice").select_option("2")
    page.get_by_label("Choices, one").fill("OR\n\nAND\nXOR")
    page.locator("[name=names]").fill("Ada")
    page.reload()
    expect(page.locator("#sample .still-figure #plane")).to_be_visible()
    page.get_by_role("button", name="Set the homework").click()
    page.get_by_text("Set this again").click()
    expect(page.get_by_label("The right choice")).to_have_value("3")
    expect(page.locator("#sample .tally")).to_have_text(["32 marks", "1 mark", "1 mark"])


def test_a_figure_and_a_choice_are_saved_through_an_outage_and_reach_another_device(new_page):
    laptop, phone = new_page(fresh=True), new_page(**PHONE)
    problems = [{"kind": "lesson", "step": step} for step in ("xor.3", "perceptron-rule.4", "xor.2")]
    url = set_homework(laptop, problems, tries=2)["students"][0]["url"]
    laptop.goto(url)
    xor, training = (laptop.frame_locator("iframe").nth(index) for index in (0, 1))
    training.get_by_role("button", name="Play").click()
    expect(training.locator("#status")).to_have_attribute("data-status", "converged", timeout=20_000)
    laptop.get_by_role("button", name="Check problem 2").click()
    expect(laptop.locator(".cell[data-mark=right]")).to_have_count(1)
    laptop.context.set_offline(True)
    xor.get_by_role("slider").fill("-2")
    laptop.get_by_role("radio").nth(1).check()
    expect(laptop.locator("#saving")).to_have_text("Saving…")
    laptop.context.set_offline(False)
    expect(laptop.locator("#saving")).to_have_text("Saved")
    assert url.rpartition("/")[2] not in laptop.evaluate("JSON.stringify([localStorage, sessionStorage])")

    phone.goto(url)
    expect(phone.frame_locator("iframe").first.get_by_role("slider")).to_have_value("-2")
    expect(phone.get_by_role("radio").nth(1)).to_be_checked()
    phone.get_by_role("button", name="Check problem 1").click()
    expect(phone.locator(".cell[data-mark=right]")).to_have_count(2)
    assert violations(phone) == []
