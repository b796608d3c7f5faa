"""My work, by its routes."""

import re

import pytest

from tests.classroom.people import API, Lecturer, Person, Student, threshold
from tests.clients import serving


def call(person, method, path, body=None):
    return person.client.request(method, path, json=body, headers=person.headers)


def names(person, query=""):
    return [run["name"] for run in call(person, "GET", f"{API}/runs{query}").json()["runs"]]


def roles(person):
    return {one["code"]: one["nickname"] for one in call(person, "GET", f"{API}/classes").json()["classes"]}


def test_a_key_lists_names_and_deletes_its_own_runs_on_either_database(database):
    with serving(database) as client:
        ada, other = Lecturer(client), Person(client)
        xor, step, _ = ada.touch("preset.xor"), ada.touch("lesson.gates.1"), ada.touch("preset.or", do="clear")
        copy = other.touch(xor)
        assert (names(ada), names(ada, "?offset=1&limit=1")) == (["Own points", "AND", "XOR"], ["AND"])
        assert call(ada, "GET", f"{API}/runs").json()["runs"][1]["url"] == f"/lessons/gates/1?run={step}"
        assert roles(ada) == {ada.code: None}

        for typed, name in [(" Week\t3 \0✓ ", "Week 3 ✓"), ("", "XOR"), ("Mine", "Mine")]:
            assert call(ada, "PATCH", f"{API}/runs/{xor}", {"name": typed}).json()["name"] == name
        assert call(ada, "PATCH", f"{API}/runs/{xor}", {"name": "n" * 81}).json()["field"] == "name"
        assert (names(ada)[-1], names(other)) == ("Mine", ["XOR"])

        assert call(ada, "DELETE", f"{API}/runs/{xor}").status_code == 204
        assert (client.get(f"{API}/runs/{xor}").status_code, len(names(ada))) == (404, 2)
        assert client.get(f"{API}/runs/{copy}").json()["step"] == 2

        assert call(other, "POST", "/work/key", {"key": ada.key, "move": True}).json()["steps"] == {"gates/1": step}
        assert (len(names(ada)), names(other)) == (3, [])


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_only_its_key_names_or_deletes_a_run(client, method):
    ada, body = Person(client), {"name": "Taken"}
    hers = ada.touch("preset.xor")
    assert client.request(method, f"{API}/runs/{hers}", json=body).status_code == 401
    for run in (hers, "preset.xor"):
        assert call(Person(client), method, f"{API}/runs/{run}", body).status_code == 403
    assert names(ada) == ["XOR"]


def test_a_class_moves_off_a_run_that_is_deleted(client):
    lecturer = Lecturer(client)
    ada, own = Student(lecturer, "Ada"), lecturer.go(lecturer.touch("preset.or"))["run"]
    hers = ada.work("preset.xor")
    lecturer.do("PUT", "/projector", {"student": ada.id})
    call(ada, "DELETE", f"{API}/runs/{hers}")
    shown = ada.do("GET")
    assert (shown["run"], shown["projector"]) == (own, None)
    call(lecturer, "DELETE", f"{API}/runs/{own}")
    assert (ada.do("GET")["run"], ada.do("GET")["revision"]) == ("preset.blobs", shown["revision"] + 1)


def test_cards_come_a_page_at_a_time_and_names_stay_text(client):
    ada = Person(client)
    made = [ada.touch("preset.xor") for _ in range(25)]
    call(ada, "PATCH", f"{API}/runs/{made[0]}", {"name": '"><i>'})
    first, rest = (call(ada, "GET", f"/work/runs?offset={offset}").text for offset in (0, 24))
    assert re.findall(r'data-id="(\w+)"', first + rest) == made[::-1]
    assert ("1 left" in first, "left)" in rest, "<i>" in rest, "&#34;&gt;&lt;i&gt;" in rest) == (
        True,
        False,
        False,
        True,
    )


def test_a_restored_key_takes_over_the_present_ones_work_if_asked_and_finds_its_ticks(client):
    first, second = Lecturer(client), Lecturer(client)
    saved, present = Student(first, "Ada"), Student(first, "Ada again")
    call(present, "POST", f"{API}/classes/{second.code}/students", {"nickname": "Ada"})
    solved, tried = (
        saved.touch("lesson.gates.1", **threshold(1)),
        saved.touch("lesson.gates.2", do="lesson", solve=True),
    )
    latest = present.touch("preset.xor")

    assert call(present, "POST", "/work/key", {"key": saved.key[:-1]}).json()["field"] == "key"
    assert names(present) == ["XOR"]
    found = call(present, "POST", "/work/key", {"key": saved.key, "move": True}).json()
    assert found == {"run": latest, "steps": {"gates/1": solved, "gates/2": tried}, "solved": ["gates/1"]}
    assert roles(saved) == {first.code: "Ada", second.code: "Ada"}
    assert saved.touch(latest) == latest


def test_two_lecturers_who_restore_their_keys_on_one_computer_keep_their_own_work(database):
    with serving(database) as client:
        lectern, first, second = Person(client), Lecturer(client), Lecturer(client)
        for person, preset in ((lectern, "and"), (first, "or"), (second, "xor")):
            person.touch(f"preset.{preset}")
        for present, saved in ((lectern, first), (first, second), (second, first)):
            assert call(present, "POST", "/work/key", {"key": saved.key}).status_code == 200
        assert call(first, "POST", "/work/key", {"key": second.key, "move": True}).status_code == 409
        assert [names(person) for person in (lectern, first, second)] == [["AND"], ["OR"], ["XOR"]]
        assert [roles(first), roles(second)] == [{first.code: None}, {second.code: None}]
