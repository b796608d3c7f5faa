"""A gradebook's export, from the form that takes it to the button that gives it back."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.visitor import press
from tests.homework.roster.exports import CANVAS


def test_a_file_is_corrected_kept_through_a_reload_renewed_and_given_back(page):
    count = page.locator(".roster-count b")
    page.goto("/homework")
    page.locator("#roster-file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": CANVAS.encode("utf-16")}
    )
    expect(count).to_have_text("2 students")
    page.locator('[data-role="id"]').select_option(label="SIS Login ID")
    page.get_by_label("Line 6 is a student").check()
    page.reload()
    expect(count).to_have_text("3 students")
    assert violations(page) == []
    press(page, "Set the homework")
    expect(page.get_by_role("cell", name="abyron")).to_be_visible()

    press(page, "Add students")
    page.locator("#roster-text").fill(CANVAS + '"Li, Bo",43,009,bli2,Friday,,,\n')
    expect(count).to_have_text("1 new student")
    press(page, "Add them")
    press(page, "Done")
    expect(page.locator("#paper-4")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download for your gradebook")
    lines = Path(download.value.path()).read_text("utf-8-sig").splitlines()
    assert lines[0].endswith("Essay (88),Homework 1,Current Score,Final Score")
    assert lines[-1] == '"Li, Bo",43,009,bli2,Friday,,,,'

    press(page, "Set this again")
    press(page, "Use the same list")
    expect(count).to_have_text("4 students")
