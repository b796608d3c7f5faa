import pytest

from app.serving import followers
from tests.clients import serving
from tests.serving.remote import Remote


@pytest.fixture
def client(sqlite, monkeypatch):
    """Time stands still: a shared reply never goes stale, and every request comes in the same second."""
    monkeypatch.setattr(followers, "_FRESH_SECONDS", 3600)
    monkeypatch.setattr(followers, "monotonic", lambda: 5)
    with serving(sqlite) as client:
        yield client


def frame(client, run, key="a follower's own key", panels="counters:old", **headers):
    return client.get(f"/runs/{run.id}/frame?panels={panels}", headers={"Authorization": f"Bearer {key}"} | headers)


def gather_a_crowd(client, run):
    return [frame(client, run, key=f"follower {number}") for number in range(followers._CROWD + 5)]


def test_a_few_followers_always_get_the_present(client):
    run = Remote(client)
    for revision in (1, 2, 3):
        assert frame(client, run).headers["etag"] == f'"{revision}"'
        run.post(client, "step")


def test_a_crowd_shares_one_reply_and_the_owner_gets_the_present(client):
    run = Remote(client)
    replies = gather_a_crowd(client, run)
    assert replies[-1].text == replies[0].text
    assert replies[-1].headers.multi_items() == replies[0].headers.multi_items()
    run.post(client, "step")
    for key, seen in ((run.key, ('"2"', "true")), ("another", ('"1"', "false"))):
        headers = frame(client, run, key).headers
        assert (headers["etag"], headers["x-owner"]) == seen


def test_followers_who_ask_different_things_get_different_replies(client):
    run, other = Remote(client), Remote(client)
    gather_a_crowd(client, run)
    gather_a_crowd(client, other)
    assert frame(client, other).headers["x-run"] == other.id
    assert frame(client, run, panels="status:old").headers["x-keys"].startswith("status:")
    assert frame(client, run, **{"If-None-Match": '"1"'}).status_code == 304
    assert frame(client, run, panels="curves:old").headers["content-encoding"] == "gzip"
    assert "content-encoding" not in frame(client, run, panels="curves:old", **{"Accept-Encoding": "identity"}).headers


def test_a_run_that_passes_to_another_key_is_that_keys_at_once(client):
    run, heir = Remote(client), Remote(client)
    gather_a_crowd(client, run)
    client.post("/work/key", json={"key": heir.key, "move": True}, headers={"Authorization": f"Bearer {run.key}"})
    assert [frame(client, run, key).headers["x-owner"] for key in (heir.key, run.key)] == ["true", "false"]
