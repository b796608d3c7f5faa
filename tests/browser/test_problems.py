"""Hints in practice, and the lecturer's own problems."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.homework.making import THREE_CLASSES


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
