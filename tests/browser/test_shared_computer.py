"""One computer and several people, and a browser that 92099e1 last used."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.accessibility import violations
from tests.browser.visitor import counter, downloaded, on_screen, press
from tests.released.installing import install, record_of
from tests.servers import ForkedServer

RELEASE = Path(__file__).parents[1] / "released" / "92099e1"
STORAGE = "JSON.stringify([{...localStorage}, {...sessionStorage}])"
FILL_STORAGE = "(kept) => { Object.assign(localStorage, kept.local); Object.assign(sessionStorage, kept.session) }"


def key_of(page):
    return page.evaluate("localStorage.getItem('halfplane.key')")


def owned_by(page, key):
    runs = page.request.get("/api/v1/runs", headers={"Authorization": f"Bearer {key}"}).json()["runs"]
    return sorted(run["name"] for run in runs)


def key_with_a_run(page, name):
    return page.request.post("/api/v1/runs", data={"data": {"name": name}}).json()["key"]


def restore(page, key):
    page.click("#key summary")
    page.fill("#saved-key", key)
    press(page, "Restore")


def make_a_run(page):
    page.goto("/runs/preset.and")
    press(page, "Step")
    counter(page, "step", 1)
    page.goto("/work")


def test_work_moves_to_a_restored_key_only_on_request_and_only_from_a_key_that_was_never_saved(page):
    first, second = key_with_a_run(page, "or"), key_with_a_run(page, "xor")
    make_a_run(page)
    restore(page, first)
    press(page, "Restore, and move it")
    expect(page.locator("#runs .card")).to_have_count(2)
    expect(page.locator("#news-restored")).to_be_visible()
    restore(page, second)
    expect(page.locator("#runs .card")).to_have_count(1)
    assert [owned_by(page, first), owned_by(page, second)] == [["AND", "OR"], ["XOR"]]


def test_forgetting_sends_what_waits_and_leaves_nothing_in_any_tab(new_page):
    page = new_page(fresh=True)
    body = {"students": ["Ada"], "problems": [{"kind": "perceptron"}]}
    paper = page.request.post("/api/v1/homework", data=body).json()["students"][0]["url"]
    page.goto(paper)
    page.goto("/work")
    other = page.context.new_page()
    other.goto("/runs/preset.xor")
    other.mouse.click(*on_screen(other, 500, 500))
    counter(other, "points", 5)
    key, run = key_of(page), other.url.rpartition("/")[2]
    other.route("**/commands", lambda route: route.abort())
    other.mouse.click(*on_screen(other, 400, 600))

    press(page, "Forget me on this computer")
    expect(page.locator("#forget-dialog [data-if=never-saved]")).to_be_visible()
    assert violations(page) == []
    assert key in downloaded(page, page.get_by_role("link", name="Save this browser’s key")).read_text()
    press(page, "Forget me")
    expect(page.locator("#news-forgotten")).to_be_visible()
    assert len(page.request.get(f"/api/v1/runs/{run}").json()["setup"]["data"]["x"]) == 6
    for tab in (page, other):
        expect(tab.locator("#runs")).to_contain_text("No runs yet")
        assert not any(trace in tab.evaluate(STORAGE) for trace in (key, run, paper))
    assert key_of(page) == key_of(other)
    page.evaluate("history.back()")
    expect(page.locator("#news-forgotten")).to_be_hidden()
    expect(page.locator("#runs")).to_contain_text("No runs yet")


def test_a_browser_of_92099e1_sends_what_waited_and_its_key_is_never_taken_from(new_page, sqlite):
    install(RELEASE, sqlite, None)
    record = record_of(RELEASE)
    kept = record["browser"]
    with ForkedServer(sqlite) as server:
        page = new_page(fresh=True, base_url=server.url)
        page.goto("/healthz")
        page.evaluate(FILL_STORAGE, kept)
        page.goto("/work")
        expect(page.get_by_text("You joined as Wren")).to_be_visible()
        expect(page.locator("a.brand")).to_have_attribute("href", f"/runs/{kept['run']}")
        assert len(page.request.get(f"/api/v1/runs/{kept['run']}").json()["setup"]["data"]["x"]) == 6
        assert page.request.get(f"/api/v1{kept['paper']}").json()["answers"] == {kept["cell"]: "0.25"}
        assert json.loads(page.evaluate(STORAGE))[0]["halfplane.solved"] == "gates/1"

        students_key = key_of(page)
        page.set_input_files("#key-file", RELEASE / "halfplane-key.txt")
        expect(page.locator("#restore-dialog [data-if=maybe-saved]")).to_be_visible()
        expect(page.get_by_role("button", name="Restore, and move it")).to_have_count(0)
        press(page, "Restore, and leave that work")
        expect(page.locator("#runs .card")).to_have_count(len(record["listed"]))
        assert len(owned_by(page, students_key)) == 2
        assert not any(trace in page.evaluate(STORAGE) for trace in ("Wren", kept["run"], students_key))
