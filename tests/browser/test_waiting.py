"""At a busy server, a page shows that it is waiting, and carries on by itself."""

import json

from playwright.sync_api import expect

from tests.browser.test_importing import drop, outcome, shows
from tests.browser.visitor import button
from tests.importing.test_uploads import TABLE
from tests.servers import wait_until

SIGNED = {"X-Halfplane": "1", "Retry-After": "0"}


def test_a_download_shows_its_place_in_the_queue_and_then_arrives(new_page):
    page, asked = new_page(fresh=True), []
    page.route("**/replay.html", lambda route: asked.append(route))
    page.goto("/runs/preset.and")
    button(page, "Export").click()
    page.get_by_role("link", name="Replay").click()

    def next_try():
        while not asked:
            page.wait_for_timeout(10)
        return asked.pop()

    waited, shares, notice = [], [], page.locator("dialog[open] #queue")
    for ahead, shown in ((39, "39"), (10, "10"), (12, "10")):
        route = next_try()
        waited.append(int(route.request.headers["x-waited"]))
        route.fulfill(status=503, headers=SIGNED | {"X-Ahead": str(ahead)}, body="{}")
        expect(notice.locator("data")).to_have_text(shown)
        shares.append(float(notice.locator("progress").get_attribute("value")))
    assert waited[0] == 0 < waited[1] < waited[2]
    assert shares[0] < shares[1] == shares[2] == 0.75
    expect(page.locator("#connection")).to_be_hidden()
    with page.expect_download() as download:
        next_try().continue_()
    assert download.value.suggested_filename == "halfplane-replay.html"
    expect(page.locator("#queue")).to_be_hidden()


def test_a_request_that_is_sent_only_once_is_sent_again_if_it_was_never_begun(new_page):
    page = new_page(fresh=True)
    busy = {"status": 503, "headers": SIGNED | {"X-Ahead": "3"}, "body": json.dumps({"cause": "Busy."})}
    page.route("**/exports/try/*", lambda route: route.fulfill(**busy), times=2)
    page.goto("/runs/preset.and")
    button(page, "Export").click()
    expect(page.locator("#try-answer")).to_contain_text("Class")


def test_a_large_file_is_sent_once_unless_the_server_has_lost_it(new_page):
    page, sent = new_page(fresh=True), []
    page.on("request", lambda one: one.method != "GET" and sent.append((one.method, one.headers.get("x-kept"))))
    page.goto("/")
    drop(page, "large.csv", TABLE)
    expect(outcome(page)).to_contain_text("1,100 rows")
    page.keyboard.press("Escape")
    drop(page, "large.csv", TABLE)
    page.get_by_label("Scale the features").click()
    expect(page.locator("#table-busy")).to_be_hidden()
    page.route("**/importing/use/**", lambda route: route.fulfill(status=410, headers=SIGNED, body="{}"), times=1)
    button(page, "Use this data").click()
    shows(page, points=1100)
    with_the_file, by_name = ("POST", "false"), ("POST", "true")
    assert sent == [with_the_file, ("DELETE", None), with_the_file, by_name, by_name, with_the_file]


def test_leaving_the_page_takes_a_large_file_back_from_the_server(new_page):
    page = new_page(fresh=True)
    page.goto("/")
    with page.expect_request("**/importing/preview*") as preview:
        drop(page, "large.csv", TABLE)
    expect(outcome(page)).to_contain_text("1,100 rows")
    named = {name: preview.value.headers[name] for name in ("authorization", "x-upload")} | {"x-kept": "true"}
    assert page.request.post("/importing/preview", headers=named).status == 200
    page.goto("/work")
    wait_until(lambda: page.request.post("/importing/preview", headers=named).status == 410)
