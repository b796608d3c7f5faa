"""A student's work is still there after wandering off, a new laptop or a bad line."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom import at_step, join, says, start_class
from tests.browser.line import Line
from tests.browser.student import IDLE
from tests.browser.visitor import PHONE, counter, downloaded, drag, on_screen, points, press, state


def header(page, name):
    page.wait_for_load_state()
    with page.expect_event("load"):
        page.get_by_role("navigation", name="Site").get_by_role("link", name=name).click()


def add(page, *spots):
    for spot in spots:
        page.mouse.click(*on_screen(page, *spot))


def test_a_run_is_found_named_taken_to_another_browser_and_deleted(page, new_page):
    page.goto("/runs/preset.xor")
    add(page, (500, 500))
    counter(page, "points", 5)
    page.goto("/")
    counter(page, "points", 30)
    page.get_by_role("link", name="Continue your last run").click()
    counter(page, "points", 5)
    run = state(page)["id"]
    header(page, "Experiments")
    assert page.url.endswith(f"?run={run}")

    header(page, "My work")
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        page.get_by_label("Name").fill("Week <3>")
        page.keyboard.press("Enter")
    page.click("#key summary")
    key_file = downloaded(page, page.locator("#download-key"))

    laptop = new_page(fresh=True)
    laptop.goto("/work")
    with laptop.expect_event("load"):
        laptop.set_input_files("#key-file", key_file)
    expect(laptop.get_by_label("Name")).to_have_value("Week <3>")
    laptop.goto(f"/runs/{run}")
    expect(laptop.locator("#run-name")).to_have_text("Week <3>")
    assert (
        "Week"
        not in laptop.request.get(f"/work/runs/{run}/name", headers={"Authorization": "Bearer " + "k" * 24}).text()
    )
    laptop.click("#run-name a")
    laptop.on("dialog", lambda question: question.accept())
    press(laptop, "Delete")
    expect(laptop.locator("#runs")).to_contain_text("No runs yet")
    header(page, "Playground")
    expect(page.get_by_text("deleted or pruned")).to_be_visible()
    header(page, "Playground")
    counter(page, "points", 30)


def test_show_more_misses_no_run_after_a_deletion(new_page):
    page = new_page(fresh=True)
    page.goto("/work")
    key = {"Authorization": "Bearer " + page.evaluate("localStorage.getItem('halfplane.key')")}
    for number in range(26):
        step = {"command": {"do": "step"}, "id": "1", "visit": str(number)}
        page.request.post("/runs/preset.and/commands", data=step, headers=key)
    page.reload()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").first.click()
    expect(page.locator("#runs a").first).to_be_focused()
    page.locator("#more").click()
    expect(page.locator("#runs .card")).to_have_count(25)
    expect(page.locator("#runs time:empty")).to_have_count(0)


def test_a_reload_keeps_the_unit_the_speed_and_the_tool(page):
    page.goto("/runs/preset.and")
    page.select_option("#unit", "epoch")
    page.select_option("#speed", "slow")
    page.get_by_role("radio", name="Erase").check()
    page.reload()
    expect(page.locator("#unit")).to_have_value("epoch")
    expect(page.locator("#speed")).to_have_value("slow")
    expect(page.get_by_role("radio", name="Erase")).to_be_checked()


def test_space_plays_after_a_click_on_a_tile(page):
    page.goto("/")
    press(page, "Circle")
    counter(page, "rule", "backprop")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


def test_a_drag_after_an_unanswered_erasure_moves_the_point_that_was_taken(new_page, server):
    with Line(server) as line:
        page = new_page(fresh=True, base_url=line.url)
        page.goto("/runs/preset.and")
        erased, dragged, *_ = points(page)
        line.fault = "refused"
        page.get_by_role("radio", name="Erase").check()
        add(page, erased)
        page.get_by_role("radio", name="class 1").check()
        drag(page, dragged, (500, 500))
        line.fault = None
        page.evaluate(IDLE)
        assert state(page)["setup"]["data"]["x"] == [pytest.approx([0.5, 0.5], abs=0.02), [1, 0], [1, 1]]


def test_a_follower_on_a_hung_line_is_told_and_their_taps_go_to_the_data_that_they_saw(page, new_page, server):
    code = start_class(page, "/runs/preset.xor")
    with Line(server) as line:
        ada = join(new_page(fresh=True, base_url=line.url, **PHONE), code, "Ada")
        expect(ada.locator("#guide")).to_be_hidden()
        line.fault = "hung"
        says(ada, "Not connected")
        for spot in ((400, 500), (600, 500)):
            ada.touchscreen.tap(*on_screen(ada, *spot))
        expect(ada.locator("#plane-waiting > *")).to_have_count(2)
        press(page, "Spiral")
        counter(page, "points", 300)
        line.fault = None
        counter(ada, "points", 6)
        says(ada, "On your own")


def test_my_copy_outlasts_a_look_at_a_tab_and_a_closed_browser_tab(page, new_page):
    code = start_class(page, "/runs/preset.xor")
    ada = join(new_page(), code, "Ada")
    add(ada, (500, 500))
    counter(ada, "points", 5)
    press(ada, "Rejoin the class")
    counter(ada, "points", 4)
    press(ada, "Weights")
    expect(ada.get_by_role("button", name="Weights")).to_have_attribute("aria-pressed", "true")
    again = ada.context.new_page()
    ada.close()
    again.goto(f"/join/{code}")
    press(again, "Join")
    press(again, "My copy")
    counter(again, "points", 5)


def test_a_second_class_leaves_the_first_within_reach(page, new_page):
    first = start_class(page, "/runs/preset.xor")
    ada = join(new_page(), first, "Ada")
    other_tab = page.context.new_page()
    assert start_class(other_tab, "/runs/preset.circle") != first
    press(page, "Step")
    at_step(ada, 1)
    counter(ada, "points", 4)
    header(other_tab, "My work")
    expect(other_tab.get_by_role("button", name="Lead")).to_have_count(2)
    press(other_tab, f"Lead {first}")
    says(other_tab, "1 student joined")


def test_a_change_that_is_lost_once_and_then_slow_is_waited_for(page):
    page.goto("/runs/preset.xor")
    tries = []

    def lost_and_then_slow(route):
        tries.append(route)
        if len(tries) == 1:
            route.abort()

    page.route("**/commands", lost_and_then_slow)
    add(page, (500, 500))
    for _ in range(3):
        page.wait_for_event("requestfinished", lambda request: request.url.endswith("/healthz"))
    assert len(tries) == 2
    tries[1].continue_()
    counter(page, "points", 5)
