"""Hints in practice, and the lecturer's own problems."""

from playwright.sync_api import expect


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
