"""One paper on a phone and a laptop, on a bad line, and on a page whose script never came."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.visitor import PHONE, counter, on_screen, press
from tests.homework.by_hand import work


class Paper:
    def __init__(self, page):
        body = {"students": ["Ada"], "problems": [{"kind": "perceptron"}]}
        self.url = page.request.post("/api/v1/homework", data=body).json()["students"][0]["url"]
        self.answers = f"/api/v1{self.url}/answers"
        problem = page.request.get(f"/api/v1{self.url}").json()["problems"][0]
        self.right = {cell: f"{value:g}" for cell, value in work(problem).items()}
        self.cells = list(self.right)


def cell(page, name):
    return page.locator(f'input[name="{name}"]')


def answer(page, name, text):
    cell(page, name).fill(text)
    cell(page, name).press("Enter")


def stored(page):
    return page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_what_a_phone_typed_offline_is_offered_beside_the_later_answer(new_page):
    phone, laptop = new_page(**PHONE), new_page()
    paper = Paper(laptop)
    first, second, only_on_the_phone = paper.cells[:3]
    phone.goto(paper.url)
    phone.route("**/answers", lambda route: route.abort())
    for name, text in [(first, "77"), (second, "88"), (only_on_the_phone, paper.right[only_on_the_phone])]:
        answer(phone, name, text)
    phone.goto("/healthz")
    phone.unroute("**/answers")
    laptop.goto(paper.url)
    for name in (first, second):
        answer(laptop, name, paper.right[name])
    expect(laptop.locator("#score")).to_have_text("2")

    phone.goto("/practice")
    expect(phone.locator("#problem")).to_contain_text("Open the paper to choose")
    expect(laptop.locator("#score")).to_have_text("3")
    expect(cell(laptop, only_on_the_phone)).to_have_value(paper.right[only_on_the_phone])
    expect(laptop.locator(".choices button b")).to_have_text([paper.right[first], "77", paper.right[second], "88"])
    assert paper.url.rpartition("/")[2] not in stored(phone)
    assert violations(laptop) == []

    laptop.get_by_role("button", name="Use 88").click()
    expect(laptop.locator(".choices li")).to_have_count(1)
    laptop.get_by_role("button", name="Keep").click()
    expect(laptop.locator("#saving")).to_have_text("Saved")
    state = laptop.request.get(paper.answers).json()
    assert ([state["answers"][name] for name in (first, second)], state["set_aside"]) == (
        [paper.right[first], "88"],
        {},
    )


def test_typing_on_after_a_reload_with_a_lost_reply_asks_for_no_choice(page):
    paper = Paper(page)
    page.goto(paper.url)
    page.route("**/answers", lambda route: (route.fetch(), route.abort()))
    with page.expect_event("requestfailed", lambda request: request.method == "PUT"):
        answer(page, paper.cells[0], "1")
    page.reload()
    answer(page, paper.cells[0], "12")
    page.unroute_all(behavior="wait")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert page.request.get(paper.answers).json()["answers"] == {paper.cells[0]: "12"}


def test_answers_that_the_release_before_left_in_a_browser_fill_only_empty_cells(page):
    paper = Paper(page)
    answered, empty = paper.cells[:2]
    page.request.put(paper.answers, data={"answers": {answered: "1"}})
    name = "outbox." + "0f" * 12
    left = {"method": "PUT", "path": paper.answers, "json": {"answers": {answered: "2", empty: "3"}}}
    page.goto("/healthz")
    change = json.dumps(left | {"name": name, "madeAt": 1798586440000})
    page.evaluate("(item) => localStorage.setItem(...item)", [f"halfplane.{name}", change])
    page.goto(paper.url)
    expect(page.locator(".choices button b")).to_have_text(["1", "2"])
    expect(cell(page, answered)).to_have_value("1")
    assert page.request.get(paper.answers).json()["answers"] == {answered: "1", empty: "3"}


@pytest.mark.parametrize("is_practice", [False, True])
def test_a_page_whose_script_did_not_load_takes_no_typing_and_promises_nothing(page, is_practice):
    page.route("**/js/homework/*.js", lambda route: route.abort())
    page.goto("/practice/gate/7" if is_practice else Paper(page).url)
    expect(page.get_by_role("link", name="load the page again")).to_be_visible()
    expect(page.locator(".cell input").first).to_be_disabled()
    assert "saved" not in page.locator("main").inner_text().lower()


def test_two_tabs_of_one_practice_problem_keep_each_others_answers(page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/practice/gate/7")
    page.locator(".cell input").nth(0).fill("1")
    expect(other.locator(".cell input").nth(0)).to_have_value("1")
    other.locator(".cell input").nth(1).fill("2")
    page.reload()
    expect(page.locator(".cell input").nth(0)).to_have_value("1")
    expect(page.locator(".cell input").nth(1)).to_have_value("2")


def test_a_late_command_that_goes_into_a_copy_is_reported(page):
    page.goto("/runs/preset.xor")
    press(page, "Step")
    counter(page, "step", 1)
    expect(page.locator("#problem")).to_be_hidden()
    other = page.context.new_page()
    other.goto(page.url)
    on_their_way = []
    page.route("**/commands", lambda route: on_their_way.append(route))
    page.mouse.click(*on_screen(page, 500, 500))
    press(other, "Spiral")
    counter(other, "points", 300)
    on_their_way[0].continue_()
    expect(page.locator("#problem")).to_contain_text("went into a copy")
    counter(page, "points", 5)
