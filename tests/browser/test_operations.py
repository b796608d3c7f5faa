"""The page, when its server is killed or sits behind a proxy."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import press
from tests.servers import ForkedServer, Nginx, free_port


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path / 'halfplane.db'}"


def step_shown(page):
    return int(page.locator("#status").get_attribute("data-step"))


def wait_for_a_step_past(page, step):
    for _ in range(400):
        if step_shown(page) > step:
            return
        page.wait_for_timeout(50)
    pytest.fail(f"The page stayed at step {step}")


def test_open_pages_say_that_they_are_reconnecting_and_then_carry_on(new_page, database):
    with ForkedServer(database) as server, server.client() as client:
        player, follower = new_page(), new_page()
        player.goto(f"{server.url}/runs/preset.circle?speed=epoch")
        press(player, "Play")
        wait_for_a_step_past(player, 0)
        follower.goto(player.url)
        for _ in range(2):
            server.kill()
            for page in (player, follower):
                expect(page.locator("#connection")).to_contain_text("Reconnecting")
                expect(page.locator("#connection")).to_be_visible()
            reached = step_shown(player)
            server.start()
            for page in (player, follower):
                wait_for_a_step_past(page, reached)
                expect(page.locator("#connection")).to_be_hidden()

        press(player, "Reset")
        expect(player.locator("#status")).to_have_attribute("data-step", "0")
        server.kill()
        for _ in range(3):
            press(player, "Step")
        server.start()
        expect(player.locator("#status")).to_have_attribute("data-step", "3")
        run = re.search(r"/runs/\w+", player.url)[0]
        assert client.get(f"/api/v1{run}").json()["step"] == 3


def test_the_site_works_under_a_prefix_behind_the_documented_nginx(new_page, database):
    page, port = new_page(fresh=True), free_port()
    site = f"http://127.0.0.1:{port}/halfplane"
    with (
        ForkedServer(database, "--public-url", site) as one,
        ForkedServer(database, "--public-url", site) as other,
        Nginx(port, [one.port, other.port]),
    ):
        replies = []
        page.on("response", lambda response: replies.append((response.url, response.status)))
        page.goto(site)
        for step in "1234":
            press(page, "Step")
            expect(page.locator("#status")).to_have_attribute("data-step", step)
        assert page.url.startswith(f"{site}/runs/")
        one.kill()
        page.reload()
        press(page, "Step")
        expect(page.locator("#status")).to_have_attribute("data-step", "5")

        for section in ("Lessons", "Experiments", "Playground", "Teach", "Help"):
            page.get_by_role("navigation", name="Site").get_by_role("link", name=section).click()
            expect(page.locator('nav[aria-label="Site"] [aria-current]')).to_have_text(section)
            expect(page.locator("a[href^='/']:not([href^='/halfplane/'])")).to_have_count(0)
        page.get_by_role("link", name="API").click()
        page.get_by_text("/api/v1/train", exact=True).click()
        press(page, "Execute")
        expect(page.locator(".live-responses-table")).to_contain_text("converged")

        made = page.request.post(f"{site}/api/v1/runs", data={"data": {"name": "and"}}).json()
        assert made["url"] == f"/halfplane/runs/{made['id']}"
        served = [(url, status) for url, status in replies if url.startswith("http")]
        assert [(url, status) for url, status in served if not url.startswith(site) or status >= 400] == []
