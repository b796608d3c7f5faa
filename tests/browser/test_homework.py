"""Practice and homework, as a distracted student and a lecturer go through them."""

import csv
import re

from playwright.sync_api import expect

from app.homework.practice.pages import generated
from app.homework.problems.kinds import Conventions
from tests.browser.accessibility import violations
from tests.browser.visitor import PHONE, downloaded
from tests.homework.by_hand import work
from tests.homework.making import as_json

IS_TOO_WIDE = "document.documentElement.scrollWidth > 390"


def type_in(page, numbers):
    for number in numbers:
        page.keyboard.type(number if isinstance(number, str) else f"{round(number, 4):g}")
        page.keyboard.press("Enter")


def downloaded_rows(page, button):
    file = downloaded(page, page.get_by_role("button", name=button))
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_a_lesson_leads_to_practice_and_a_slip_to_its_step_in_the_playground(page):
    page.goto("/lessons/perceptron-rule/5")
    page.get_by_role("link", name="Practise this by hand").click()
    page.wait_for_url(re.compile(r"/practice/perceptron/\d+"))
    problem = as_json(generated("perceptron", int(page.url.rpartition("/")[2]), Conventions()))
    numbers = list(work(problem, lambda cell, value: value + 100 * (cell["label"] == "step 3, w₁")).values())
    line = page.locator("[data-own-line] .final-line")
    expect(line).to_have_attribute("d", re.compile("M"))
    at_the_start = line.get_attribute("d")
    page.locator(".cell input").first.click()
    type_in(page, numbers[:15])
    expect(line).not_to_have_attribute("d", at_the_start)

    page.get_by_role("navigation", name="Site").get_by_role("link", name="Practice").click()
    page.get_by_role("link", name="Carry on with your last one").click()
    expect(page.locator(".cell[data-mark=wrong]")).to_have_count(1)
    page.locator(".cell input").nth(15).click()
    type_in(page, numbers[15:])
    expect(page.locator("#verdict")).to_have_text("29 of 30 marks.")
    assert violations(page) == []
    page.get_by_text("Show the working").click()
    expect(page.locator("#working .worked")).to_be_visible()
    page.get_by_role("link", name="Open in the playground").click()
    expect(page.locator("#status")).to_have_attribute("data-step", "3")


def test_homework_is_set_printed_answered_on_a_bad_line_closed_and_deleted(new_page):
    lecturer, student = new_page(), new_page(**PHONE)
    lecturer.goto("/homework")
    lecturer.get_by_label("Students", exact=True).fill("Name\tID\nZoë <b>\t007\nBo\t008")
    lecturer.get_by_label("The bias").select_option("theta")
    lecturer.get_by_label("Students see their marks").select_option("at_once")
    lecturer.reload()
    expect(lecturer.locator("#sample")).to_contain_text("The paper of Zoë <b>")
    expect(lecturer.locator("#sample")).to_contain_text("w·x − θ")
    assert violations(lecturer) == []
    lecturer.get_by_role("button", name="Set the homework").click()
    link = downloaded_rows(lecturer, "Download the links")[0]["url"]
    lecturer.get_by_role("link", name="Sheets").click()
    expect(lecturer.locator(".sheet")).to_have_count(2)
    assert len(re.findall(rb"/Type /Page\b", lecturer.pdf(format="Letter"))) == 2
    lecturer.go_back()
    lecturer.get_by_role("link", name="Worked key").click()
    widths = {lecturer.locator(f".sheet > {part}").first.bounding_box()["width"] for part in ("header", ".exercise")}
    assert len(widths) == 1
    lecturer.go_back()

    trace = student.request.get(link.replace("/homework", "/api/v1/homework")).json()["problems"][0]
    numbers = list(work(trace).values())
    student.goto(link)
    student.get_by_label("Keep this paper under My work").tap()
    expect(student.locator("#remember")).to_be_checked()
    student.locator(".cell input").first.tap()
    type_in(student, [f"{2 * numbers[0]:g}/2".replace("-", "−"), f"{numbers[1]:g},0"])
    expect(student.locator("#score")).to_have_text("2")
    student.route("**/answers", lambda route: route.abort())
    type_in(student, numbers[2:5])
    student.reload()
    expect(student.locator(".cell input").nth(4)).to_have_value(f"{numbers[4]:g}")
    student.unroute("**/answers")
    expect(student.locator("#score")).to_have_text("5")
    student.get_by_role("button", name="Menu").click()
    student.get_by_role("link", name="My work").click()
    expect(student.get_by_role("link", name="Homework 1")).to_be_visible()
    student.go_back()
    expect(student.locator("#score")).to_have_text("5")
    assert not student.evaluate(IS_TOO_WIDE)
    assert violations(student) == []

    student.route("**/answers", lambda route: route.abort())
    student.locator(".cell input").nth(5).tap()
    type_in(student, numbers[5:6])
    lecturer.locator("#close-homework").click()
    lecturer.locator("#close-dialog").get_by_role("button", name="Close it").click()
    expect(lecturer.locator("h1 .badge")).to_have_text("Closed")
    assert violations(lecturer) == []
    student.unroute("**/answers")
    expect(student.locator("#saving")).to_contain_text("kept for your lecturer")
    student.get_by_role("link", name="See your marks").click()
    expect(student.get_by_text("The working")).to_have_count(2)
    marks = downloaded_rows(lecturer, "Download the marks")
    assert [(row["name"], row["id"], row["score"]) for row in marks] == [("Zoë <b>", "007", "5"), ("Bo", "008", "0")]

    lecturer.locator("#delete-homework").click()
    lecturer.get_by_role("button", name="Delete it").click()
    lecturer.wait_for_url("**/work")
    assert student.reload().status == 404


def test_the_form_adds_and_removes_problems_and_says_which_is_at_fault(page):
    page.goto("/homework")
    page.get_by_label("Title").press("Enter")
    page.get_by_role("button", name="Remove back-propagation").click()
    page.get_by_label("Add a problem").select_option("gate")
    expect(page.locator("#sample .exercise").last).to_have_attribute("data-kind", "gate")
    page.locator("[name=steps]").select_option("4")
    page.locator("[name=updates]").select_option("6")
    expect(page.locator("#design").get_by_role("alert")).to_contain_text("Problem 1:")
    page.locator("[name=updates]").select_option("2")
    page.get_by_role("button", name="Set the homework").click()
    expect(page.locator("#sampling")).to_be_hidden()
    expect(page.locator("#refusal")).to_contain_text("Paste at least one name")


def test_homework_that_a_program_set_opens_with_its_key_and_follows_the_class(new_page):
    page = new_page(fresh=True)
    made = page.request.post("/api/v1/homework", data={"students": ["Ada"], "problems": [{"kind": "gate"}]}).json()
    page.clock.install()
    page.goto(made["url"])
    page.get_by_label("Or give the lecturer's key").fill("x" * 20)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("not this homework's key")
    page.get_by_label("Or give the lecturer's key").fill(made["key"])
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Ada").focus()
    paper = f"/api/v1{made['students'][0]['url']}"
    cell = page.request.get(paper).json()["problems"][0]["cells"][0]["id"]
    page.request.put(f"{paper}/answers", data={"answers": {cell: "1"}})
    page.clock.run_for(10_000)
    expect(page.locator("#content > header")).to_contain_text("1 of 1 student has started")
    expect(page.get_by_role("link", name="Ada")).to_be_focused()


def test_the_box_that_remembers_a_paper_shows_only_what_was_stored(page):
    body = {"students": ["Ada"], "problems": [{"kind": "gate"}]}
    page.goto(page.request.post("/api/v1/homework", data=body).json()["students"][0]["url"])
    box = page.locator("#remember")
    box.click()
    expect(box).to_be_checked()
    page.route("**/remembered", lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), times=1)
    box.click()
    expect(page.locator("#problem")).to_contain_text("could not be reached")
    expect(box).to_be_checked()
    box.press("Space")
    expect(box).not_to_be_checked()
    expect(box).to_be_focused()


def test_an_answer_that_failed_to_come_can_be_asked_for_again(page):
    page.route("**/answer", lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    page.goto("/lessons/gates/1")
    page.get_by_label("Threshold θ").fill("0.75")
    expect(page.locator("#answer").get_by_role("alert")).to_contain_text("could not be reached")
    page.unroute("**/answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#answer-text")).to_contain_text("0.75")


def test_a_phones_extra_keys_keep_beside_their_cell_and_off_the_next(new_page):
    student = new_page(**PHONE)
    student.goto("/practice/backprop/7")
    student.locator(".cell input").first.tap()
    for _ in range(9):
        type_in(student, [99])
        cell, keys = (student.locator(part).bounding_box() for part in ("input:focus", "#extra-keys"))
        assert keys["x"] >= cell["x"] + cell["width"] or student.locator("input:focus[data-column]").count()
    student.locator(".cell input").first.tap()
    student.evaluate("document.querySelector('.statement').append('A note that moves the cells down. '.repeat(5))")
    student.wait_for_function(
        """() => {
          const top = (selector) => document.querySelector(selector).getBoundingClientRect().top;
          return top("#extra-keys") === top("input:focus");
        }"""
    )
