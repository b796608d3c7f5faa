"""A fortnight of homework, with its lecturer, a student and an assistant in different places."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.visitor import PHONE
from tests.homework.by_hand import work


def press(page, name, within=None):
    (page.locator(within) if within else page).get_by_role("button", name=name, exact=True).click()


def set_and_open(page, view=""):
    """Gives its address in the API, and the headers with its key."""
    made = page.request.post("/api/v1/homework", data={"students": ["Ada"], "problems": [{"kind": "gate"}]}).json()
    page.goto(made["url"] + view)
    page.get_by_label("Or give the lecturer's key").fill(made["key"])
    page.keyboard.press("Enter")
    return f"/api/v1{made['url']}", {"Authorization": f"Bearer {made['key']}"}


def test_a_fortnight_from_the_form_to_setting_it_again(new_page):
    lecturer, assistant = new_page(timezone_id="Europe/Berlin"), new_page()
    student = new_page(**PHONE, timezone_id="Asia/Tokyo")
    lecturer.goto("/homework")
    others = "".join(f"\nStudent {n}\t1{n}" for n in range(9))
    lecturer.get_by_label("Students", exact=True).fill(f"Name\tID\nZoë Okafor\t007{others}")
    lecturer.locator("[name=worth]").first.fill("15")
    lecturer.get_by_label("Students get their papers").select_option("yes")
    lecturer.get_by_label("Due date").press_sequentially("07")
    press(lecturer, "Set the homework")
    expect(lecturer.locator("#refusal")).to_contain_text("Due:")
    lecturer.get_by_label("Due date").fill("2036-07-01")
    press(lecturer, "Set the homework")

    student.goto(lecturer.locator("#class-link").input_value())
    expect(student.locator("time")).to_have_attribute("datetime", "2036-07-01T21:59:00+00:00")
    student.get_by_label("Your student id").fill("007")
    press(student, "Find my paper")
    press(student, "That is me: open my paper")
    expect(student.locator("#due")).to_contain_text(re.compile("2 Jul 2036.*06:59"))
    trace = student.request.get(student.url.replace("/homework", "/api/v1/homework")).json()["problems"][0]
    first, second, *_ = work(trace).values()
    cells = student.locator(".cell input")
    cells.first.fill(f"{first:g}")
    expect(student.locator("#saving")).to_have_text("Saved")
    expect(student.locator(".cell[data-mark=right]")).to_have_count(0)
    press(student, "Check problem 1")
    expect(student.locator(".cell[data-mark=right]")).to_have_count(1)
    expect(student.locator("#checks-1")).to_have_text("2 checks left.")
    assert violations(student) == []

    student.route("**/answers", lambda route: route.abort())
    cells.nth(1).fill(f"{second:g}")
    press(lecturer, "Assistant's link")
    press(lecturer, "Make a link")
    link = lecturer.locator("#assistant-link").input_value()
    press(lecturer, "Done")
    lecturer.locator("#close-homework").click()
    press(lecturer, "Close it", "#close-dialog")
    expect(lecturer.locator("h1 .badge")).to_have_text("Closed")
    student.unroute("**/answers")
    expect(student.locator("#see-marks")).to_be_visible()
    expect(student.locator("#saving")).to_contain_text("kept")

    assistant.goto(link)
    assistant.locator("#late-papers a").click()
    assert "#" not in assistant.url
    press(assistant, "Accept")
    expect(assistant.locator("#content > header")).to_contain_text("1 of 42 marks")
    press(assistant, "Adjust the mark")
    assistant.get_by_label("Marks to add").fill("2,5")
    assistant.keyboard.press("Enter")
    expect(assistant.locator("#content > header")).to_contain_text("3.5 of 42 marks")

    press(lecturer, "Assistant's link")
    press(lecturer, "Withdraw the link")
    expect(lecturer.locator("#assistant-link")).to_have_count(0)
    press(lecturer, "Done")
    assistant.reload()
    expect(assistant.locator("#other-key")).to_be_visible()

    lecturer.get_by_label("Find a student").fill("zoe")
    press(lecturer, "Add students")
    lecturer.get_by_label("One student a line").fill("Zoe Late, 99")
    lecturer.get_by_label("Their own due date").fill("2036-08-01")
    assert violations(lecturer) == []
    press(lecturer, "Add them")
    press(lecturer, "Done", "#added")
    expect(lecturer.locator("#papers tbody tr:visible")).to_have_count(2)
    press(lecturer, "Open it again")
    expect(lecturer.locator("#open-dialog [name=due_time]")).to_have_value("23:59")
    press(lecturer, "Open it")
    expect(lecturer.locator("h1 .badge")).to_have_text("Open")

    press(lecturer, "Set this again")
    expect(lecturer.locator("#sample .tally").first).to_have_text("15 marks")
    expect(lecturer.get_by_label("Due date")).to_have_value("")


def test_the_page_follows_the_class_without_disturbing_a_dialog(new_page):
    page = new_page(fresh=True)
    page.clock.install()
    api, key = set_and_open(page)
    press(page, "Add students")
    page.get_by_label("One student a line").fill("Bo")
    page.get_by_label("Their own due date").fill("2036-08-01")
    page.request.post(f"{api}/close", headers=key)
    page.clock.run_for(10_000)
    expect(page.locator("h1 .badge")).to_have_text("Closed")
    press(page, "Add them")
    page.goto(page.get_by_label("The link of Bo").input_value())
    expect(page.locator("#own-due")).to_be_visible()


def test_a_marker_who_is_refused_is_shown_the_other_adjustment_and_can_then_change_it(new_page):
    page = new_page()
    api, key = set_and_open(page, "/marked")
    press(page, "Adjust the mark")
    page.request.patch(f"{api}/papers/1", data={"adjustment": 2}, headers=key)
    page.get_by_label("A note").fill("Well done")
    press(page, "Save")
    expect(page.locator("#adjust-dialog [data-refusal]")).to_be_visible()
    expect(page.get_by_label("A note")).to_have_value("Well done")
    press(page, "Cancel")
    expect(page.locator(".adjusted")).to_contain_text("2 marks added")
    for note in ("Well done", "Very well done"):
        press(page, "Adjust the mark")
        page.get_by_label("A note").fill(note)
        press(page, "Save")
        expect(page.locator(".adjusted")).to_contain_text(re.compile(f"2 marks added.*{note}", re.DOTALL))


def test_answers_left_offline_arrive_before_the_solutions_count_as_seen(new_page):
    page = new_page()
    problems = [{"kind": "question", "text": "Is it?", "choices": ["Yes", "No"], "answer": 1}, {"kind": "perceptron"}]
    terms = {"students": ["Ada"], "problems": problems, "tries": 3, "due": "2036-07-01T12:00Z"}
    made = page.request.post("/api/v1/homework", data=terms).json()
    api, key = f"/api/v1{made['url']}", {"Authorization": f"Bearer {made['key']}"}
    page.goto(made["students"][0]["url"])
    cell = page.locator("[data-kind=perceptron] .cell input").first
    cell.fill("77")
    page.locator("[data-check]").dispatch_event("click")  # As in Safari, it leaves the focus in the cell.
    expect(page.locator("#checks-2")).to_have_text("2 checks left.")
    expect(page.locator(".cell[data-mark=wrong]")).to_have_count(1)

    page.route("**/answers", lambda route: route.abort())
    cell.fill("88")
    expect(page.locator("#saving strong")).to_be_visible()
    page.goto("about:blank")
    page.unroute("**/answers")
    page.request.post(f"{api}/close", headers=key)
    page.goto(made["students"][0]["url"])
    expect(page.locator("#late tbody")).to_contain_text(re.compile("77.*88"))
    page.wait_for_function("!Object.keys(localStorage).some((name) => name.includes('outbox'))")
    assert page.request.get(api, headers=key).json()["students"][0]["key_seen"]
    assert "after the solutions" not in page.request.get(f"{made['url']}/marked/content", headers=key).text()
