"""What a student enters stays, and nothing is entered that they did not mean."""

import json

from playwright.sync_api import expect

from tests.browser.student import IDLE
from tests.browser.visitor import command, counter, downloaded, on_screen, press, state


def test_a_tap_on_a_term_in_the_plane_explains_it_and_adds_no_point(page):
    page.goto("/runs/preset.blobs")
    command(page, do="look", changes={"evidence": True})
    page.locator("#plane [data-term]").click()
    expect(page.locator("#meaning")).to_be_visible()
    page.keyboard.press("Enter")
    page.evaluate(IDLE)
    assert len(state(page)["setup"]["data"]["x"]) == 30


def test_only_looking_at_the_first_page_leaves_the_playground_link_on_the_students_work(page):
    link = page.get_by_role("banner").get_by_role("link", name="Playground", exact=True)
    page.goto("/runs/preset.xor")
    command(page, do="step")
    work = state(page)["id"]
    page.goto("/")
    command(page, do="look", changes={"panel": "weights"})
    page.reload()
    expect(link).to_have_attribute("href", f"/runs/{work}")
    command(page, do="step")
    expect(link).to_have_attribute("href", f"/runs/{state(page)['id']}")


def test_a_row_that_is_typed_over_leaves_the_split_that_came_with_the_data(page):
    page.goto("/")
    press(page, "Step")
    counter(page, "step", 1)
    page.mouse.click(*on_screen(page, 100, 100))
    press(page, "Back")
    counter(page, "step", 0)
    first, *others = state(page)["setup"]["data"]["validation"]
    press(page, "Your data…")
    page.get_by_text("Type points").click()
    page.get_by_label(f"Row {first + 1}, column 1", exact=True).fill("0.5")
    press(page, "Use these points")
    page.evaluate(IDLE)
    data = state(page)["setup"]["data"]
    assert (len(data["x"]), data["x"][first][0], data["validation"]) == (31, 0.5, others)


def test_the_owners_own_files_go_back_past_an_erasure(page):
    page.goto("/runs/preset.empty")
    for label, at in enumerate(([200, 200], [800, 800], [300, 700])):
        command(page, do="place", at=at, label=label % 2)
    command(page, do="step")
    command(page, do="erase", at=[300, 700])
    press(page, "Export")
    document = json.loads(downloaded(page, page.get_by_role("link", name="The run")).read_bytes())
    assert [edit["position"]["step"] for edit in document["edits"]] == [0, 1]
    table = downloaded(page, page.get_by_role("link", name="Steps as CSV")).read_text(encoding="utf-8")
    assert (table.count("\ufeff"), len(table.splitlines())) == (1, 4)
