"""A large file is sent once and read once."""

import os
import tempfile

import pytest

from app.importing import pages
from app.storage import uploads
from tests.servers import Server

KEY = {"Authorization": "Bearer " + "k" * 20, "X-Upload": "first"}
NAMED = KEY | {"X-Kept": "true"}
ROWS = [[(row * 7 + column * 3) % 11 + 0.5 for column in range(20)] for row in range(1100)]
TABLE = "\n".join(",".join([*map(str, row), "ab"[number % 2]]) for number, row in enumerate(ROWS)).encode()


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return lambda: list(folder.iterdir())


@pytest.fixture
def readings(monkeypatch):
    preview_of, read = pages.preview_of, []
    monkeypatch.setattr(pages, "preview_of", lambda content, how: read.append(content) or preview_of(content, how))
    return read


def data_of(client, used):
    return client.get(f"/api/v1/runs/{used.json()['id']}/export").json()["setup"]["data"]


def test_what_was_previewed_is_used_without_the_file_and_gives_the_same_run(client, kept, readings):
    assert client.post("/importing/preview", content=TABLE, headers=KEY).headers["x-kept"] == "true"
    assert {path.stat().st_mode & 0o777 for path in kept()} == {0o600}
    used = client.post("/importing/use/preset.xor/one", headers=NAMED)
    assert (readings, kept()) == ([TABLE], [])
    sent_again = client.post("/importing/use/preset.xor/two", content=TABLE, headers=KEY)
    assert data_of(client, used) == data_of(client, sent_again)
    assert data_of(client, used)["x"] == ROWS


def test_other_choices_are_read_from_the_file_that_was_kept(client):
    client.post("/importing/preview", content=TABLE, headers=KEY)
    assert client.post("/importing/preview?untick=1", headers=NAMED).status_code == 200
    used = client.post("/importing/use/preset.xor/three?untick=0", headers=NAMED)
    assert data_of(client, used)["x"] == [row[1:] for row in ROWS]


def test_no_other_key_gets_it_and_closing_the_dialog_deletes_it(client, kept):
    client.post("/importing/preview", content=TABLE, headers=KEY)
    for stranger in ("Bearer " + "s" * 20, ""):
        assert client.post("/importing/preview", headers=NAMED | {"Authorization": stranger}).status_code == 410
    client.delete("/importing/preview", headers=KEY)
    assert kept() == []
    assert client.post("/importing/use/preset.xor/one", headers=NAMED).status_code == 410


def test_a_small_file_is_never_kept_and_a_large_one_need_not_be(client, kept, monkeypatch):
    assert "x-kept" not in client.post("/importing/preview", content=b"a,b\n1,x\n2,y\n", headers=KEY).headers
    assert kept() == []
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    reply = client.post("/importing/preview", content=TABLE, headers=KEY)
    assert (reply.status_code, "x-kept" in reply.headers) == (200, False)


def test_files_expire_and_the_oldest_make_room(kept, monkeypatch):
    monkeypatch.setattr(uploads, "_MOST_BYTES", 25)
    for name, age in (("expired", 1000), ("old", 20), ("recent", 10), ("new", 0)):
        uploads.keep(name, b"0123456789")
        written_at = uploads._path(name).stat().st_mtime - age
        os.utime(uploads._path(name), (written_at, written_at))
        assert uploads.recall("expired") is None or name == "expired"
    assert [name for name in ("old", "recent", "new") if uploads.recall(name)] == ["recent", "new"]


def test_a_server_that_stops_deletes_its_own_files_and_no_others(kept, tmp_path):
    uploads.keep("another server's", b"")
    others = kept()
    with Server(f"sqlite:///{tmp_path}/own.db", TMPDIR=tempfile.tempdir) as server, server.client() as client:
        client.post("/importing/preview", content=TABLE, headers=KEY)
        assert client.post("/importing/preview?untick=1", headers=NAMED).status_code == 200
        server.stop()
        assert [path for path in kept() if "upload" in path.name] == others
