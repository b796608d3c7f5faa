"""“Your data”: a file, pasted cells, typed points and a formula."""

import base64
import json
import time

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, button, counter, on_screen

TREES = "Trees measured in May\n\nId;height;girth;kind\n" + "".join(
    f"{i + 1};{height + i % 4},5;{girth + i * 7 % 5}00;{kind}\n"
    for i, (height, girth, kind) in enumerate([(2, 1, "ash"), (11, 9, "birch"), (21, 1, "cedar")] * 8)
)
DROP = """([name, encoded]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], name));
  for (const type of ["dragover", "drop"]) {
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("#plane").dispatchEvent(event);
  }
}"""
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def drop(page, name, content):
    page.evaluate(DROP, [name, base64.b64encode(content.encode() if isinstance(content, str) else content).decode()])


def shows(page, **counters):
    for name, value in counters.items():
        counter(page, name, value)


def outcome(page):
    return page.locator("#table-outcome")


def test_pasted_cells_are_one_step_for_undo(page):
    page.goto("/runs/preset.xor")
    page.evaluate(PASTE, "dose\teffect\n1.5\t0.31\n2.25\t0.58\n4\t0.93\n")
    expect(outcome(page)).to_contain_text("3 rows, 1 feature, 1 target")
    page.keyboard.press("Enter")
    shows(page, points=3)
    button(page, "Undo").click()
    shows(page, points=4)


def test_four_rows_pasted_on_the_first_page_are_all_trained_on(page):
    page.goto("/")
    page.evaluate(PASTE, "0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    expect(page.locator("#choice-held-out option:checked")).to_have_text("none")
    button(page, "Use this data").click()
    page.wait_for_url("**/runs/*")
    data = page.request.get(f"/api/v1/runs/{page.url.rsplit('/', 1)[1]}/export").json()["setup"]["data"]
    assert (data["y"], data.get("validation")) == ([0, 1, 1, 0], None)


def test_a_double_click_that_closes_the_dialog_adds_no_point_to_the_plane_beneath(page):
    page.goto("/runs/preset.xor")
    page.evaluate(PASTE, "0,0,0\n0,1,1\n1,0,1\n")
    button(page, "Use this data").click()
    expect(page.locator("#table-dialog")).to_be_hidden()
    page.mouse.down(click_count=2)
    expect(page.locator("#plane:hover")).to_be_visible()
    page.mouse.up(click_count=2)
    button(page, "Step").click()
    shows(page, step=1, points=3)


def test_nor_does_a_double_tap_but_a_later_tap_does(new_page):
    page = new_page(**PHONE)
    screen, start = page.context.new_cdp_session(page), time.time()

    def tap(x, y, after):
        for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": start + after})

    page.goto("/runs/preset.xor")
    page.evaluate(PASTE, "0,0,0\n0,1,1\n1,0,1\n")
    button(page, "Use this data").click(trial=True)
    box, start = button(page, "Use this data").bounding_box(), time.time()
    tap(box["x"] + 9, box["y"] + 9, after=0)
    expect(page.locator("#table-dialog")).to_be_hidden()
    tap(*on_screen(page, 500, 500), after=0.2)
    button(page, "Step").press("Enter")
    shows(page, step=1, points=3)
    tap(*on_screen(page, 500, 500), after=1)
    shows(page, points=4)


def test_each_choice_can_be_changed_and_a_bad_one_put_right(page):
    page.goto("/")
    button(page, "Your data…").click()
    page.set_input_files("#table-file", {"name": "t.csv", "mimeType": "text/csv", "buffer": TREES.encode()})
    page.get_by_label("Which class is set against the rest").select_option("birch")
    expect(outcome(page)).to_contain_text("24 rows, 2 features, 2 classes")
    for name in ("height", "girth"):
        page.get_by_role("checkbox", name=name).uncheck()
    expect(outcome(page)).to_contain_text("choose at least one")
    expect(button(page, "Use this data")).to_be_disabled()
    page.get_by_role("checkbox", name="girth").check()
    expect(outcome(page)).to_contain_text("1 feature,")
    expect(page.get_by_role("checkbox", name="girth")).to_be_focused()
    page.locator("#choice-label").select_option("height")
    expect(outcome(page)).to_contain_text("4 features, 1 target")  # girth, and the three words of the old label
    page.get_by_text("How the file is read").click()
    page.get_by_label("Separator").select_option("bar")
    expect(outcome(page)).to_contain_text("check the separator")
    page.get_by_label("Separator").select_option("semicolon")
    expect(outcome(page)).to_contain_text("24 rows, 2 features, 3 classes")


def test_too_many_classes_are_offered_to_pick_from(page):
    page.goto("/")
    drop(page, "letters.csv", "a,b,class\n" + "".join(f"{i % 7}.5,{i % 5}.25,{chr(65 + i % 12)}\n" for i in range(60)))
    expect(outcome(page)).to_contain_text("12 classes")
    for letter in "CK":
        page.get_by_role("checkbox", name=f"{letter} 5").check()
    button(page, "Use this data").click()
    shows(page, points=10)


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"%PDF-1.7", "It is a PDF"), (b"", "empty"), (b'{"format": 7}', "format 7, from a newer Halfplane")],
)
def test_a_refused_file_leaves_the_run_as_it_was(page, content, words):
    page.goto("/runs/preset.xor")
    button(page, "Step").click()
    shows(page, step=1)
    drop(page, "wrong", content)
    expect(page.locator("#table-dialog .problem:visible")).to_contain_text(words)
    page.reload()
    shows(page, step=1, points=4)


def test_a_doubt_about_the_header_shows_the_choice_that_settles_it(page):
    page.goto("/")
    drop(page, "numbered.csv", "0,1,2\n" + "".join(f"{i % 5}.5,{i % 3}.25,{i % 2}\n" for i in range(12)))
    expect(page.locator("#table-notes")).to_contain_text("read it as data")
    page.get_by_role("combobox", name="First row").select_option("data")
    expect(outcome(page)).to_contain_text("13 rows")


def test_a_second_paste_replaces_the_first_and_a_failed_preview_is_tried_again(page):
    page.goto("/")
    button(page, "Your data…").click()
    into_the_box = PASTE.replace("document.body", 'document.querySelector("#table-cells")')
    page.evaluate(into_the_box, "a,b\n1,no\n2,yes\n")
    button(page, "Another file").click()
    page.route("**/importing/preview*", lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    page.evaluate(into_the_box, "x1,x2,y1,y2\n0.05,0.10,0.01,0.99")
    expect(button(page, "Try again")).to_be_visible()
    expect(page.locator("#table-cells")).to_have_value("x1,x2,y1,y2\n0.05,0.10,0.01,0.99")
    page.unroute("**/importing/preview*")
    button(page, "Try again").click()
    expect(outcome(page)).to_contain_text("1 row, 2 features, 2 targets")


def test_points_are_typed_and_corrected_and_then_come_from_a_formula(page):
    page.goto("/runs/preset.xor")
    button(page, "Your data…").click()
    page.get_by_text("Type points").click()
    page.get_by_label("Row 5, column 1").click()
    for cell in ("1/2", "half", "1"):
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    button(page, "Use these points").click()
    expect(page.get_by_label("Row 5, column 2")).to_be_focused()
    page.get_by_label("Row 5, column 2").fill("0.5")
    button(page, "Use these points").click()
    shows(page, points=5)

    button(page, "Your data…").click()
    page.get_by_text("A formula").click()
    page.fill("#formula-text", "abs(x")
    expect(page.locator("#formula-outcome")).to_contain_text("At character 4: This bracket has no partner")
    page.fill("#formula-text", "abs(x)")
    page.keyboard.press("Enter")
    shows(page, points=200)
    expect(page.locator("#plane .true-curve")).to_be_visible()


def test_a_dropped_setup_opens_with_its_network(page):
    page.goto("/")
    drop(page, "setup.json", json.dumps({"data": {"x": [[0, 1], [1, 0]], "y": [0, 1]}, "model": {"hidden": [3, 2]}}))
    shows(page, points=2, rule="backprop")


def test_a_large_table_is_used_with_the_latest_choices_after_a_lost_upload(page):
    page.goto("/")
    rows = "".join(",".join(str(i * j % 17 / 2) for j in range(1, 12)) + f",{'abc'[i % 3]}\n" for i in range(3000))
    drop(page, "large.csv", rows)
    expect(outcome(page)).to_contain_text("3,000 rows")
    held = []
    page.route("**/importing/preview*", lambda route: held.append(route))
    page.route("**/importing/use/**", lambda route: route.abort(), times=1)
    with page.expect_request("**/importing/preview*"):
        page.locator("#class-3").uncheck()
    button(page, "Use this data").click()
    held[0].continue_()
    button(page, "Try again").click()
    shows(page, points=2000)
    expect(page.locator("#table-dialog")).to_be_hidden()
