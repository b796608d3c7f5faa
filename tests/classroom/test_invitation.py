import pytest

from app.classroom.invitation import invitation_to
from app.settings import ServerSettings
from tests.classroom.people import API, Lecturer
from tests.clients import serving

HERE, ROOM, PUBLIC = "http://127.0.0.1:8000", "http://room.test:8000", "https://course.test/halfplane"


@pytest.mark.parametrize(
    ("host", "public_url", "origin", "base", "advice"),
    [
        ("127.0.0.1", None, HERE, HERE, "--host 0.0.0.0 and --public-url"),
        ("localhost", None, "http://localhost:8000", "http://localhost:8000", "loopback only"),
        ("::1", None, "http://[::1]:8000", "http://[::1]:8000", "loopback only"),
        ("0.0.0.0", None, HERE, HERE, "again with --public-url"),
        ("0.0.0.0", None, "http://0.0.0.0:9000", "http://0.0.0.0:9000", ":9000"),
        ("0.0.0.0", HERE, ROOM, HERE, "Only this computer"),
        ("127.0.0.1", PUBLIC, HERE, PUBLIC, "Unless a proxy"),
        ("0.0.0.0", None, ROOM, ROOM, None),
        ("0.0.0.0", PUBLIC, HERE, PUBLIC, None),
        ("127.0.0.1", PUBLIC, "http://course.test", PUBLIC, None),
        ("127.0.0.1", None, ROOM, ROOM, None),
    ],
)
def test_the_room_gets_an_address_it_can_reach_or_the_lecturer_a_warning(host, public_url, origin, base, advice):
    invitation = invitation_to("012586VXY1", ServerSettings(host=host, public_url=public_url), origin)
    assert invitation.url == f"{base}/join/01258-6VXY1"
    assert advice in invitation.warning if advice else invitation.warning is None


@pytest.mark.parametrize("host", ["[", "[x]", "a:b", "localhost:99999", "<i>", "", "a" * 5000])
def test_a_malformed_host_is_no_server_error(client, lecturer, host):
    for path in (f"/join/{lecturer.code}/qr.svg", f"/classes/{lecturer.code}/dialogs"):
        reply = client.get(path, headers={"Host": host})
        assert reply.status_code in (200, 400, 422)
        assert "<i>" not in reply.text


def test_every_address_keeps_the_path_prefix(sqlite):
    with serving(sqlite, public_url=PUBLIC) as client:
        lecturer = Lecturer(client, "lesson.gates.1")
        invitation = client.get(f"/halfplane{API}/classes/{lecturer.code}/invitation").json()
        assert invitation["url"] == f"{PUBLIC}/join/{lecturer.code}"
        assert invitation["qr_code"] == f"/halfplane/join/{lecturer.code}/qr.svg"
        assert client.get(invitation["qr_code"]).headers["Content-Type"] == "image/svg+xml"
        assert lecturer.do("GET")["url"] == "/halfplane/lessons/gates/1?run=lesson.gates.1"
