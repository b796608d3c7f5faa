"""A lecturer and a few students, each in a browser of their own."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.classroom import at_step, join, on_lesson, says, start_class, tile
from tests.browser.visitor import press
from tests.servers import ForkedServer, free_port

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


def test_students_follow_leave_by_a_touch_and_come_back_by_one_button(page, new_page):
    code = start_class(page)
    ada, alan = join(new_page(**PHONE), code, "Ada"), join(new_page(), code, "Alan")
    says(page, "2 students joined")
    press(page, "Step")
    for student in (ada, alan):
        at_step(student, 1)

    press(alan, "Step")
    says(alan, "On your own")
    at_step(alan, 2)
    at_step(page, 1)
    page.goto("/runs/preset.xor")
    expect(ada.locator("#status")).to_have_attribute("data-points", "4")
    alan.reload()
    says(alan, "On your own")
    at_step(alan, 2)

    press(alan, "Rejoin the class")
    says(alan, "Following")
    for _ in range(3):
        press(page, "Step")
    ada.reload()
    for student in (ada, alan):
        at_step(student, 3)
        assert student.url == page.url
    press(alan, "My copy")
    at_step(alan, 2)
    says(alan, "On your own")


def test_rejoining_stops_play_which_would_only_make_another_copy(page, new_page):
    ada = join(new_page(), start_class(page, "/runs/preset.spiral"), "Ada")
    press(ada, "Play")
    says(ada, "On your own")
    press(ada, "Rejoin the class")
    says(ada, "Following")
    press(page, "Step")
    at_step(ada, 1)
    expect(ada.locator("#play")).to_have_text("Play")


def test_a_lesson_with_a_task_the_wall_and_the_projector(page, new_page):
    code = start_class(page)
    ada, alan = join(new_page(), code, "Ada"), join(new_page(), code, "<i>Alan</i>")
    page.goto("/lessons/gates/1")
    on_lesson(ada, "AND")
    on_lesson(alan, "AND")
    press(page, "Wall")
    expect(page.locator("#wall-count")).to_have_text("0 of 2 solved")
    expect(tile(page, "<i>Alan</i>")).to_contain_text("No copy yet")

    ada.get_by_label("Threshold θ").fill("1.5")
    expect(tile(page, "Ada")).to_contain_text("1 wrong")
    line = tile(page, "Ada").locator(".boundary").get_attribute("d")
    ada.get_by_label("Threshold θ").fill("0.75")
    expect(page.locator("#wall-count")).to_have_text("1 of 2 solved")
    expect(tile(page, "Ada")).to_contain_text("Solved")
    assert tile(page, "Ada").locator(".boundary").get_attribute("d") != line

    tile(page, "Ada").locator(".work").click()
    says(page, "On the projector: Ada")
    says(alan, "Ada’s work")
    says(ada, "Your work is on the projector")
    ada.get_by_label("Threshold θ").fill("0.9")
    for watcher in (page, alan):
        expect(watcher.get_by_label("Threshold θ")).to_have_value("0.9")

    press(page, "Return to my run")
    for watcher in (page, alan):
        expect(watcher.get_by_label("Threshold θ")).to_have_value("0.25")
    page.get_by_role("link", name="Next", exact=True).click()
    on_lesson(alan, "OR")
    says(ada, "the class is at “OR")
    expect(ada.get_by_label("Threshold θ")).to_have_value("0.9")


def solve_and(page):
    page.get_by_label("Threshold θ").fill("0.75")
    expect(page.get_by_text("✓ Solved.")).to_be_visible()


def threshold_is(page, value):
    expect(page.get_by_label("Threshold θ")).to_have_value(value)


@pytest.mark.parametrize("way", ["starting there", "going there", "presenting"])
def test_a_step_that_was_solved_in_rehearsal_opens_unsolved_for_the_class(page, new_page, way):
    page.goto("/lessons/gates/1")
    solve_and(page)
    if way == "presenting":
        page.goto("/lessons/gates/1?present=1")
        threshold_is(page, "0.25")
        page.goto("/lessons/gates/1")
        expect(page.get_by_text("✓ Solved.")).to_be_visible()
        press(page, "Present")
        threshold_is(page, "0.25")
        return
    ada = join(new_page(**PHONE), start_class(page, "/lessons/gates/1" if way == "starting there" else "/"), "Ada")
    if way == "going there":
        page.goto("/lessons/gates/1")
    for screen in (page, ada):
        threshold_is(screen, "0.25")
    solve_and(ada)
    press(page, "Wall")
    expect(page.locator("#wall-count")).to_have_text("1 of 1 solved")


def test_followers_never_see_the_projector_s_answer_as_their_own(page, new_page):
    code = start_class(page, "/lessons/gates/1?beat=question")
    ada = join(new_page(**PHONE), code, "Ada")
    solve_and(page)
    expect(ada.get_by_text("This is not your own answer")).to_be_visible()
    expect(ada.get_by_text("✓ Solved.")).to_be_hidden()

    page.goto("/lessons/gates/2?present=1&beat=question")
    on_lesson(ada, "OR")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"\.solved"))
    page.keyboard.press("PageDown")
    on_lesson(ada, "NOT")
    assert page.request.get(f"/api/v1/classes/{code}").json()["revision"] == 5  # Start, join, and three moves.


def test_the_clicker_never_brings_a_student_s_work_back(page, new_page):
    code = start_class(page, "/lessons/gates/1")
    ada = join(new_page(), code, "Ada")
    ada.get_by_label("Threshold θ").fill("1.5")
    page.goto("/lessons/gates/1?present=1&beat=question")
    press(page, "Wall")
    expect(tile(page, "Ada")).to_contain_text("1 wrong")
    tile(page, "Ada").locator(".work").click()
    threshold_is(page, "1.5")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"\.solved"))
    says(ada, "On your own")
    page.keyboard.press("PageUp")
    threshold_is(page, "0.25")
    assert page.request.get(f"/api/v1/classes/{code}").json()["run"] == "lesson.gates.1"


def test_keys_stay_with_the_wall_after_its_focused_tile_is_removed(page, new_page):
    join(new_page(), start_class(page, "/lessons/gates/1"), "Ada")
    press(page, "Present")
    press(page, "Wall")
    page.once("dialog", lambda question: question.accept())
    press(page, "Remove Ada")
    expect(page.locator("#wall-tiles li")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator("#class-wall")).to_be_hidden()
    expect(page.locator("html")).to_have_class("present")


def test_a_student_who_turns_the_page_is_not_pulled_back(page, new_page):
    ada = join(new_page(), start_class(page, "/lessons/gates/1"), "Ada")
    ada.get_by_role("link", name="Next", exact=True).click()
    says(ada, "the class is at “AND”")
    page.goto("/lessons/gates/3")
    says(ada, "the class is at “NOT”")
    on_lesson(ada, "OR")
    press(ada, "Rejoin the class")
    on_lesson(ada, "NOT")


def test_the_wall_in_a_second_tab_drives_the_projector_and_nobody_else_sees_it(page, new_page):
    code = start_class(page, "/lessons/gates/1")
    press(page, "Present")
    press(page, "Wall")
    page.keyboard.press("Escape")
    ada = join(new_page(), code, "Ada")
    ada.goto("/runs/preset.xor")
    press(ada, "Step")
    wall = page.context.new_page()
    wall.goto(f"/classes/{code}/wall")
    expect(tile(wall, "Ada")).to_contain_text("At: Playground")
    tile(wall, "Ada").locator(".work").click()
    says(page, "On the projector: Ada")
    expect(page).to_have_url(re.compile("/runs/"))
    at_step(page, 1)
    press(wall, "Return to my run")
    on_lesson(page, "AND")
    expect(page.locator("html")).to_have_class("present")

    ada.goto(f"/classes/{code}/wall")
    expect(ada.locator("#wall-problem")).to_contain_text("Only the lecturer")
    expect(ada.locator("#wall-tiles li")).to_have_count(0)

    wall.get_by_label("Hide nicknames").check()
    expect(wall.get_by_text("Ada")).to_be_hidden()
    wall.once("dialog", lambda question: question.accept())
    press(wall, "Remove Ada")
    expect(wall.locator("#wall-tiles li")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_typed_code_joins_on_a_phone_and_everything_fits_and_passes_axe(new_page, scheme):
    page, ada = new_page(color_scheme=scheme), new_page(color_scheme=scheme, **PHONE)
    code = start_class(page)
    ada.goto("/join")
    ada.get_by_label("Code on the screen").fill("aaaaa aaaaa")
    ada.get_by_label("Nickname").fill("W" * 24)
    press(ada, "Join")
    expect(ada.get_by_role("alert")).to_contain_text("No class has this code")
    assert violations(ada) == []
    ada.get_by_label("Code on the screen").fill(code.lower().replace("-", " ").replace("0", "o"))
    ada.keyboard.press("Enter")
    says(ada, "Following")
    press(ada, "Step")
    ada.locator("#presets").scroll_into_view_if_needed()
    expect(ada.get_by_role("button", name="Rejoin the class")).to_be_in_viewport(ratio=1)
    assert ada.evaluate("document.documentElement.scrollWidth") == 390

    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 720]
    expect(page.locator("#plane")).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    press(page, f"Join code {code}")
    invitation = page.locator("#class-invitation")
    expect(invitation.get_by_role("alert")).to_contain_text("Only this computer")
    expect(invitation.get_by_role("img")).to_be_in_viewport(ratio=1)
    assert invitation.get_by_role("img").bounding_box()["height"] > 500
    assert violations(page) == []
    press(page, "Close")
    press(page, "Wall")
    expect(tile(page, "W" * 24)).to_contain_text("wrong")
    assert violations(page) == []


def test_closed_tabs_find_their_class_again_until_it_ends(page, new_page):
    code = start_class(page)
    first = join(new_page(), code, "Ada")
    lecturer, ada = page.context.new_page(), first.context.new_page()
    page.close()
    first.close()
    lecturer.goto("/runs/preset.xor")
    expect(lecturer.locator("#class-banner")).to_be_hidden()
    press(lecturer, "Share")
    press(lecturer, f"Carry on with {code}")
    expect(lecturer.locator("#class-share")).to_contain_text("1 student joined")
    ada.goto(f"/join/{code}")
    expect(ada.get_by_label("Nickname")).to_have_value("Ada")
    press(ada, "Join")
    expect(ada).to_have_url(re.compile("/runs/preset.xor$"))

    lecturer.once("dialog", lambda question: question.accept())
    press(lecturer, "End the class")
    expect(lecturer.get_by_role("button", name="Start a class")).to_be_visible()
    says(ada, "The class has ended")
    press(ada, "Step")
    at_step(ada, 1)


def test_the_wall_asks_nothing_while_it_is_shut_or_its_tab_is_hidden(new_page):
    page, asked = new_page(fresh=True), []
    page.clock.install()
    page.on("request", lambda request: request.url.endswith("/tiles") and asked.append(request))
    start_class(page, "/runs/preset.xor")
    page.clock.run_for(1300)
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    press(page, "Wall")
    expect(page.locator("#wall-title")).to_be_visible()
    page.clock.run_for(1300)
    assert asked == []
    page.evaluate("delete document.hidden")
    expect(page.locator("#wall-count")).to_contain_text("Nobody has joined")


def test_a_student_who_leaves_is_forgotten(page, new_page):
    ada = join(new_page(), start_class(page), "Ada")
    says(page, "1 student joined")
    ada.once("dialog", lambda question: question.accept())
    press(ada, "Leave")
    expect(ada.locator("#class-banner")).to_be_hidden()
    says(page, "0 students joined")


def test_under_a_prefix_a_class_survives_a_crash_and_no_key_is_in_an_address_or_the_log(new_page, tmp_path):
    port, addresses = free_port(), []
    root = f"http://127.0.0.1:{port}/halfplane"
    with ForkedServer(f"sqlite:///{tmp_path / 'halfplane.db'}", "--public-url", root, port=port) as server:
        page, ada = new_page(fresh=True), new_page(fresh=True)
        for one in (page, ada):
            one.on("request", lambda request: addresses.append(request.url))
        join(ada, start_class(page, f"{root}/"), "Lovelace", root)
        server.kill()
        expect(ada.locator("#connection")).to_be_visible()
        press(page, "Step")
        server.start()
        at_step(ada, 1)
        press(ada, "Step")
        press(page, "Wall")
        expect(tile(page, "Lovelace")).to_contain_text("wrong")
        keys = [one.evaluate("localStorage.getItem('halfplane.key')") for one in (page, ada)]
        assert not [secret for secret in (*keys, "Lovelace") if secret in " ".join([*addresses, server.log])]
        assert not [address for address in addresses if not address.startswith((root, "data:"))]
