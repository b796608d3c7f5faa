"""A page framed by a course's site. The browser shows its error page for any address there that lacks ?embed=1."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect


@pytest.fixture
def embed(new_page, server, tmp_path):
    """Opens a page of another origin that frames the given path, and returns the frame."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=site.serve_forever, args=[0.01]).start()

    def framed(path):
        (tmp_path / "index.html").write_text(f'<iframe src="{server}{path}" width="1200" height="680"></iframe>')
        page = new_page(fresh=True)
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        return page.frames[1]

    with site:
        yield framed
        site.shutdown()


def new_tab_from(frame, link):
    with frame.page.expect_popup() as opened:
        link.click()
    expect(opened.value.locator("header.site")).to_be_visible()
    return opened.value


def test_next_in_a_lesson_stays_in_the_frame_with_its_options(embed):
    frame = embed("/lessons/unit/1?embed=1&hide=speed")
    frame.click("#next")
    expect(frame.locator('.embedded .lesson[data-step="unit/2"]')).to_be_visible()
    assert frame.url.endswith("/lessons/unit/2?embed=1&hide=speed")


def test_a_terms_lesson_opens_in_a_new_tab_and_the_run_stays(embed):
    frame = embed("/runs/preset.xor?embed=1")
    frame.locator(".term:visible").first.focus()
    assert "/lessons/" in new_tab_from(frame, frame.locator("#meaning a")).url
    expect(frame.locator("#plane")).to_be_visible()


def test_a_form_and_its_redirect_stay_in_the_frame(embed):
    frame = embed("/practice/perceptron/1?embed=1")
    frame.click(".course summary")
    frame.get_by_role("button", name="New problem").click()
    frame.wait_for_url(re.compile(r"/practice/perceptron/\d\d+\?.*embed=1"))
    expect(frame.locator(".embedded #another")).to_be_visible()


def test_a_model_opened_from_an_experiment_stays_in_the_frame(embed):
    frame = embed("/experiments/starts?example=xor&embed=1")
    frame.locator("[data-open]").first.click()
    expect(frame.locator(".playground.embedded #plane")).to_be_visible()
