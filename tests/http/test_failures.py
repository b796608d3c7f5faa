"""No error page is a dead end."""

import re

import pytest
from starlette.testclient import TestClient

from app.serving.turns import Busy

NAVIGATION = {"accept": "text/html"}
SAFETY_HEADERS = [
    "content-security-policy",
    "x-content-type-options",
    "referrer-policy",
    "permissions-policy",
    "x-halfplane",
]


def failing_with(error, client, monkeypatch):
    def fail(run_id):
        raise error

    monkeypatch.setattr(client.app.state.runs, "load", fail)
    return TestClient(client.app, raise_server_exceptions=False)


def links_in(reply):
    return re.findall(r'href="(.*?)"', reply.text.partition("<main")[2].partition("</main")[0])


@pytest.mark.parametrize("path", ["/runs/preset.xor", "/api/v1/runs/preset.xor/replay.html"])
def test_a_tab_that_meets_a_busy_server_asks_again_by_itself(client, monkeypatch, path):
    busy = failing_with(Busy(4), client, monkeypatch)
    page, for_a_program = busy.get(path, headers=NAVIGATION), busy.get(path)
    assert (page.status_code, for_a_program.status_code) == (503, 503)
    assert 1 <= int(page.headers["refresh"]) <= 3
    assert "<progress" in page.text
    assert "refresh" not in for_a_program.headers
    assert (for_a_program.json()["field"], for_a_program.headers["x-ahead"]) == ("server", "4")


def test_a_fault_gives_a_tab_a_page_with_ways_on_and_tells_it_nothing_of_the_cause(client, monkeypatch):
    broken = failing_with(ValueError("a secret"), client, monkeypatch)
    page = broken.get("/runs/preset.xor", headers=NAVIGATION)
    assert (page.status_code, links_in(page)) == (500, ["", "/", "/lessons", "/work"])
    assert "a secret" not in page.text
    assert "refresh" not in page.headers
    assert broken.get("/runs/preset.xor").headers["content-type"].startswith("text/plain")


@pytest.mark.parametrize("query", ["", "?embed=1"])
@pytest.mark.parametrize("headers", [NAVIGATION, {}])
def test_a_fault_has_the_safety_headers_of_any_other_reply(client, monkeypatch, query, headers):
    usual = client.get(f"/healthz{query}").headers
    fault = failing_with(ValueError(), client, monkeypatch).get(f"/runs/preset.xor{query}", headers=headers)
    assert fault.status_code == 500
    for name in SAFETY_HEADERS:
        assert fault.headers.get_list(name) == [usual[name]]


def test_a_page_that_is_not_there_leads_on_and_offers_no_second_try(client):
    assert links_in(client.get("/nowhere", headers=NAVIGATION)) == ["/", "/lessons", "/work"]
