import pytest

from tests.servers import ForkedServer
from tests.serving.remote import LARGE, Remote


@pytest.mark.parametrize("path", ["/", "/docs", "/healthz", "/static/vendor/htmx.js", "/api/v1/runs/none", "/nowhere"])
def test_every_reply_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["base-uri"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["frame-ancestors"] == "'self'"
    assert (headers["x-content-type-options"], headers["referrer-policy"]) == ("nosniff", "same-origin")


@pytest.mark.parametrize(("query", "frameable"), [("embed=1", True), ("embed=0", False), ("hide=embed=1", False)])
def test_only_embedded_pages_may_be_framed_by_other_sites(client, query, frameable):
    policy = client.get(f"/?{query}").headers["content-security-policy"]
    assert ("frame-ancestors" not in policy) == frameable
    assert "script-src 'self';" in policy


@pytest.mark.slow
def test_keys_reach_neither_the_log_nor_the_database(sqlite, tmp_path):
    with ForkedServer(sqlite) as server, server.client() as client:
        runs = [Remote(client), Remote(client, LARGE)]
        for run in runs:
            assert run.post(client, "step").status_code == 200
            assert run.post(client, "step", {"count": "many"}).status_code == 422
            assert run.key not in client.get(f"{run.path}/export").text
        written = server.log.encode() + b"".join(path.read_bytes() for path in tmp_path.iterdir())
        for run in runs:
            assert run.id.encode() in written
            assert run.key.encode() not in written
            assert run.id not in server.log


def test_a_redirect_from_an_embedded_page_may_be_framed_too(client):
    reply = client.get("/lessons/unit/1?run=preset.xor&embed=1")
    assert str(reply.url).endswith("/runs/preset.xor?embed=1")
    assert "frame-ancestors" not in reply.headers["content-security-policy"]
