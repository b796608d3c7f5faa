import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.errors import Refusal
from app.classroom import codes, roster
from app.classroom.nicknames import LONGEST, read_nickname
from tests.classroom.people import API, Lecturer, Person, Student


def test_guessing_one_of_a_hundred_live_codes_takes_decades_at_two_thousand_tries_a_second():
    drawn = [codes.new_code() for _ in range(5000)]
    assert len(set(drawn)) == len(drawn)
    places = [Counter(code[place] for code in drawn) for place in range(codes.LENGTH)]
    bits = -sum(count / 5000 * math.log2(count / 5000) for place in places for count in place.values())
    assert 2**bits / 100 / 2000 / (365 * 86_400) > 40


@pytest.mark.parametrize(
    "typed",
    [
        "01258-6VXY1",
        "012586vxy1",
        " 01258 6VXY1 ",
        "OIZSB-GUXYL",
        "oizsb–guxyl",
        "0-1-2-5-8_6.V.X.Y.1",
        "０１２５８６ＶＸＹ１",
    ],
)
def test_a_code_is_read_whatever_its_case_dashes_and_look_alikes(typed):
    assert codes.read_code(typed) == "012586VXY1"


def test_every_letter_and_digit_reads_as_one_that_codes_use():
    read = {codes.read_code(character * 10)[0] for character in "0123456789abcdefghijklmnopqrstuvwxyz"}
    assert read == set(codes.ALPHABET)
    assert all(codes.read_code(character * 10) == character * 10 for character in codes.ALPHABET)


@pytest.mark.parametrize("typed", ["AAAAA", "AAAAA-AAAAA", "A" * 5000, "é" * 10, "%00" * 10, "ß" * 5])
def test_a_wrong_code_is_explained_and_can_be_mended(client, typed):
    assert client.get(f"{API}/classes/{typed}").json()["field"] == "code"
    page = client.get(f"/join/{typed}")
    assert page.status_code == 404
    assert 'id="join-code"' in page.text
    assert "code" in page.text.partition('role="alert" data-refusal>')[2].partition("<")[0]


def test_wrong_codes_from_the_rooms_address_shut_nobody_out(client, lecturer):
    assert {client.get(f"{API}/classes/{codes.new_code()}").status_code for _ in range(100)} == {404}
    for number in range(40):
        Student(lecturer, f"student {number}")
    assert lecturer.do("GET")["students"] == 40


def test_a_carelessly_typed_code_joins(client, lecturer):
    typed = lecturer.code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    Person(client, typed).do("POST", "/students", {"nickname": "Ada"})
    assert list(lecturer.wall()) == ["Ada"]
    assert f'value="{lecturer.code}"' in client.get(f"/join/{typed}").text


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ada \n\t Lovelace ", "Ada Lovelace"),
        ("Zoe\u0308", "Zoë"),
        ("a\x00b\u202ec\ud800", "abc"),
        ("👩\u200d🔬", "👩\u200d🔬"),
        ("علی\u200cرضا", "علی\u200cرضا"),
        ("<b>'; --", "<b>'; --"),
    ],
)
def test_a_nickname_keeps_what_can_be_seen(typed, kept):
    assert read_nickname(typed) == kept


@pytest.mark.parametrize("typed", ["", "   ", "\u200d\u200b", "\u3164", "\u0301\ufe0f", "x" * 25, "x" * 5000, 7, None])
def test_a_blank_or_long_nickname_is_refused(client, lecturer, typed):
    reply = Person(client, lecturer.code).ask("POST", "/students", {"nickname": typed})
    assert (reply.status_code, reply.json()["field"]) == (422, "nickname")
    assert lecturer.wall() == {}


@given(st.text(st.characters(), max_size=30))
def test_any_text_is_refused_or_becomes_a_nickname_that_reads_as_itself(typed):
    try:
        nickname = read_nickname(typed)
    except Refusal:
        return
    assert read_nickname(nickname) == nickname
    assert 0 < len(nickname) <= LONGEST
    assert b"\0" not in nickname.encode()


@pytest.mark.parametrize("twin", ["ada", "ADA ", "A\u200dda", "Ａda", "A da"])
def test_two_students_cannot_look_the_same(client, lecturer, twin):
    Student(lecturer, "Ada")
    assert Person(client, lecturer.code).ask("POST", "/students", {"nickname": twin}).status_code == 409
    assert Student(Lecturer(client), twin).id


def test_joining_again_renames_and_keeps_the_work(lecturer):
    ada = Student(lecturer, "Ada")
    copy = ada.work("preset.xor")
    for nickname in ("ADA", "Countess"):
        assert ada.do("POST", "/students", {"nickname": nickname})["id"] == ada.id
    assert ada.do("GET", "/me") == {"id": ada.id, "nickname": "Countess", "run": copy}
    assert list(lecturer.wall()) == ["Countess"]


def test_the_lecturer_cannot_join_with_the_key_that_changes_the_classs_run(lecturer):
    assert "private window" in lecturer.ask("POST", "/students", {"nickname": "Me"}).json()["detail"]


def test_a_full_class_takes_nobody_new_until_someone_leaves(client, lecturer, monkeypatch):
    monkeypatch.setattr(roster, "MOST_STUDENTS", 2)
    ada, _ = Student(lecturer, "Ada"), Student(lecturer, "Alan")
    assert "full" in Person(client, lecturer.code).ask("POST", "/students", {"nickname": "Grace"}).json()["detail"]
    ada.do("POST", "/students", {"nickname": "Countess"})
    ada.do("DELETE", f"/students/{ada.id}")
    assert Student(lecturer, "Grace").id > ada.id


def test_a_program_without_a_key_is_given_one(client):
    started = client.post(f"{API}/classes", json={"run": "preset.xor"}).json()
    path = f"{API}/classes/{started['code']}"
    joined = client.post(f"{path}/students", json={"nickname": "Ada"}).json()
    assert client.get(f"{path}/me", headers={"Authorization": f"Bearer {joined['key']}"}).json()["nickname"] == "Ada"
    assert client.get(f"{path}/wall", headers={"Authorization": f"Bearer {started['key']}"}).status_code == 200


def test_a_key_that_could_be_guessed_is_refused(client, lecturer):
    weak = {"Authorization": "Bearer 1234"}
    assert client.post(f"{API}/classes", json={"run": "preset.xor"}, headers=weak).status_code == 401
    assert (
        client.post(f"{API}/classes/{lecturer.code}/students", json={"nickname": "A"}, headers=weak).status_code == 401
    )
