"""Who sees and changes what, and what is kept."""

import pytest
from cachetools import TTLCache
from sqlalchemy import event, select

from app.classroom.tables import students
from app.storage.tables import metadata
from tests.classroom.people import API, Lecturer, Person, Student, threshold

FOR_THE_LECTURER = [
    ("GET", API + "/classes/{code}/wall", None),
    ("POST", "/classes/{code}/tiles", {}),
    ("PUT", "/classes/{code}/projector/2", None),
    ("PUT", API + "/classes/{code}/run", {"run": "preset.xor"}),
    ("PUT", API + "/classes/{code}/projector", {"student": 2}),
    ("DELETE", API + "/classes/{code}/projector", None),
    ("DELETE", API + "/classes/{code}/students/2", None),
    ("DELETE", API + "/classes/{code}", None),
]
FOR_ANYONE = [
    API + "/classes/{code}",
    API + "/classes/{code}/invitation",
    "/classes/{code}/state",
    "/classes/{code}/dialogs",
    "/classes/{code}/wall",
    "/join/{code}",
    "/join/{code}/qr.svg",
]


def everything_stored(client):
    with client.app.state.runs.store.engine.connect() as connection:
        return repr([connection.execute(select(table)).all() for table in metadata.sorted_tables])


@pytest.fixture
def statements(client):
    engine, seen = client.app.state.runs.store.engine, []

    def note(connection, cursor, statement, *_):
        seen.append(statement)

    event.listen(engine, "before_cursor_execute", note)
    yield seen
    event.remove(engine, "before_cursor_execute", note)


@pytest.mark.parametrize(("method", "path", "body"), FOR_THE_LECTURER)
def test_only_the_lecturers_key_sees_the_wall_or_moves_the_class(client, lecturer, method, path, body):
    ada, alan = Student(lecturer, "Lovelace"), Student(lecturer, "Turing")
    assert ada.id == 2
    hers, path, before = ada.work("preset.xor"), path.format(code=lecturer.code), lecturer.do("GET")
    others = [({}, 401), (alan.headers, 403), (Lecturer(client).headers, 403)]
    for headers, status in others:
        reply = client.request(method, path, json=body, headers=headers, params={"key": lecturer.key})
        assert reply.status_code == status
        assert "Lovelace" not in reply.text
        assert hers not in reply.text
    assert lecturer.do("GET") == before
    assert client.request(method, path, json=body, headers=lecturer.headers).is_success


@pytest.mark.parametrize("path", FOR_ANYONE)
def test_the_code_alone_shows_no_student_and_no_key(client, lecturer, path):
    hers = Student(lecturer, "Lovelace").work("preset.xor")
    reply = client.get(path.format(code=lecturer.code))
    assert reply.status_code == 200
    assert not [secret for secret in ("Lovelace", hers, lecturer.key, "key_hash") if secret in reply.text]
    assert "set-cookie" not in reply.headers


def test_the_wall_is_never_cached(lecturer):
    assert lecturer.tiles().headers["Cache-Control"] == "no-store"


def test_a_student_puts_only_their_own_work_on_the_wall(client, lecturer):
    ada, alan = Student(lecturer, "Ada"), Student(lecturer, "Alan")
    hers = ada.work("preset.xor")
    for work in ({"run": hers}, {"run": hers, "key": alan.key}, {"run": "preset.xor"}):
        assert alan.ask("PUT", "/me/run", work).status_code == 403
    stranger = Person(client, lecturer.code)
    assert stranger.ask("PUT", "/me/run", {"run": stranger.touch(hers)}).status_code == 403
    assert {name: student["run"] for name, student in lecturer.wall().items()} == {"Ada": hers, "Alan": None}


def test_a_removed_student_is_off_the_wall(lecturer):
    ada = Student(lecturer, "Ada")
    hers = ada.work("lesson.gates.1", **threshold(1))
    lecturer.do("DELETE", f"/students/{ada.id}")
    assert ada.ask("PUT", "/me/run", {"run": hers}).status_code == 403
    assert lecturer.wall() == {}


def test_nicknames_and_answers_stay_text(client, lecturer):
    steps = (step for lesson in client.app.state.lessons.lessons.values() for step in lesson.steps)
    step = next(step for step in steps if step.kind == "number")
    lecturer.go(step.run_id)
    Student(lecturer, '"><i>{{7*7}}').work(step.run_id, do="lesson", answer="<u>1")
    html = lecturer.tiles().text
    assert "&#34;&gt;&lt;i&gt;{{7*7}}" in html
    assert "Answer: &lt;u&gt;1" in html
    assert "<i>" not in html + client.get("/join/%22%3E%3Ci%3E").text


def test_nothing_but_a_nickname_is_kept_and_ending_the_class_deletes_that(client, lecturer):
    ada = Person(client, lecturer.code)
    ada.headers |= {"User-Agent": "Her phone", "X-Forwarded-For": "Her address"}
    assert ada.do("POST", "/students", {"nickname": "Enchantress"})["key"] is None
    hers = ada.touch("lesson.gates.1", **threshold(1))
    ada.do("PUT", "/me/run", {"run": hers})
    assert students.columns.keys() == ["code", "id", "key_hash", "nickname", "run_id"]
    stored, export = everything_stored(client), client.get(f"{API}/runs/{hers}/export").text
    assert stored.count("Enchantress") == 1
    assert not [secret for secret in (ada.key, lecturer.key, "Her phone", "Her address") if secret in stored + export]
    assert not [secret for secret in ("Enchantress", lecturer.code) if secret in export]
    lecturer.do("DELETE")
    assert "Enchantress" not in everything_stored(client)


def test_looking_never_writes(client, lecturer, statements):
    ada = Student(lecturer, "Ada")
    lecturer.go("lesson.gates.1")
    ada.work("lesson.gates.1", **threshold(1))
    statements.clear()
    for path in FOR_ANYONE:
        client.get(path.format(code=lecturer.code), headers=ada.headers)
    ada.do("GET", "/me")
    lecturer.wall()
    lecturer.tiles()
    assert {statement.split()[0] for statement in statements} == {"SELECT"}


def test_followers_who_ask_at_the_same_moment_share_one_query(client, lecturer, statements, monkeypatch):
    cache = client.app.state.classes._recent
    monkeypatch.setattr(client.app.state.classes, "_recent", TTLCache(cache.maxsize, cache.ttl, timer=lambda: 0))
    statements.clear()
    assert {client.get(f"/classes/{lecturer.code}/state").status_code for _ in range(300)} == {200}
    assert len(statements) == 1
