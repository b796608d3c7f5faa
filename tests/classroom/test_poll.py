"""A poll, through the API and the page's fragments."""

import re

import pytest

from tests.classroom.people import Lecturer, Person, Student, threshold

# Of three choices, the second is right. The net input is −1.
CHOICE, NUMBER, TASK = "lesson.xor.2", "lesson.unit.2", "lesson.gates.1"


def asked(client, run, students=3):
    lecturer = Lecturer(client, run)
    room = [Student(lecturer, f"Student {number}") for number in range(students)]
    lecturer.do("POST", "/poll", {})
    return lecturer, room


def test_each_vote_is_counted_once_and_students_see_the_tally_only_when_it_is_revealed(client):
    lecturer, room = asked(client, CHOICE)
    for student, choice in zip(room * 2, [1, 1, 2] * 2, strict=True):
        student.vote(choice=choice)
    assert room[0].ask("PUT", "/poll/vote", {"choice": 0}).status_code == 409
    assert lecturer.do("GET", "/poll")["counts"] == [0, 2, 1]
    assert room[0].do("GET", "/poll")["counts"] is None
    assert lecturer.do("POST", "/poll/reveal", {})["counts"] == [0, 2, 1]
    assert room[0].do("GET", "/poll")["counts"] == [0, 2, 1]
    assert [student.do("GET", "/poll")["vote"]["right"] for student in room] == [None] * 3
    lecturer.do("POST", "/poll/answer")
    assert [student.do("GET", "/poll")["vote"]["right"] for student in room] == [True, True, False]
    assert lecturer.do("POST", "/poll/reveal")["phase"] == "answered"


def test_the_projector_is_the_same_whatever_the_votes_are(client):
    seen = []
    for choice in (0, 1):
        lecturer, room = asked(client, CHOICE, 1)
        room[0].vote(choice=choice)
        seen.append((lecturer.poll_panel() + lecturer.poll_panel("/count")).replace(lecturer.code.replace("-", ""), ""))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("run", [CHOICE, NUMBER, TASK])
def test_nothing_is_marked_right_until_the_answer_is_shown(client, run):
    lecturer, (ada, alan, _) = asked(client, run)
    right, wrong = {CHOICE: ({"choice": 1}, {"choice": 0}), NUMBER: ({"number": -1}, {"number": 2.1})}.get(run) or (
        {"run": ada.work(TASK, **threshold(0.75))},
        {"run": alan.work(TASK, **threshold(0.25))},
    )
    assert ada.vote(**right) == alan.vote(**wrong)

    def marks():
        panels = [person.poll_panel() for person in (lecturer, ada, alan)]
        return [bool(re.search(r'class="[^"]*\b(right|good|mistaken)\b', html)) for html in panels]

    for change in ("/poll", "/poll/reveal"):
        lecturer.do("POST", change)
        assert marks() == [False] * 3
        assert set(lecturer.solved().values()) == {None}
        assert not re.search('data-solved|class="boundary"', lecturer.all_tiles()[1])
        assert lecturer.ask("PUT", "/projector", {"student": ada.id}).status_code == 409
    lecturer.do("POST", "/poll/answer")
    assert marks() == [True] * 3
    assert list(lecturer.solved().values()) == [True, False, False]


def test_asking_takes_a_students_work_off_the_projector(client):
    lecturer = Lecturer(client, TASK)
    ada = Student(lecturer, "Ada")
    ada.work(TASK, **threshold(0.75))
    lecturer.do("PUT", "/projector", {"student": ada.id})
    lecturer.do("POST", "/poll")
    assert ada.do("GET")["run"] == TASK


def test_a_second_round_stands_beside_the_first_and_counts_no_vote_that_was_meant_for_it(client):
    lecturer, (ada, alan, grace) = asked(client, CHOICE)
    first = ada.vote(choice=0)["round"]
    assert lecturer.do("POST", "/poll")["id"] == first
    lecturer.do("POST", "/poll/reveal")
    assert alan.ask("PUT", "/poll/vote", {"choice": 2}).json()["field"] == "round"
    lecturer.do("POST", "/poll")
    assert ada.vote(choice=0, round=first) == {"round": first}
    assert alan.ask("PUT", "/poll/vote", {"choice": 2, "round": first}).status_code == 409
    ada.vote(choice=1), grace.vote(choice=1)
    second = lecturer.do("POST", "/poll/reveal")
    assert (second["number"], second["counts"]) == (2, [0, 2, 0])
    assert [one["counts"] for one in second["earlier"]] == [[1, 0, 0]]


def test_only_the_last_rounds_of_the_present_question_are_kept(client):
    lecturer, _ = asked(client, CHOICE, 0)
    for _ in range(4):
        lecturer.do("POST", "/poll/reveal")
        latest = lecturer.do("POST", "/poll")
    assert [one["number"] for one in latest["earlier"]] == [3, 4]
    assert lecturer.go(NUMBER)["poll"] is None
    assert lecturer.go(CHOICE)["poll"]["id"] == latest["id"]
    lecturer.go(NUMBER)
    assert lecturer.do("POST", "/poll")["earlier"] == []
    lecturer.do("DELETE", "/poll")
    assert lecturer.ask("GET", "/poll").status_code == 404


def test_numbers_are_read_as_students_type_them(client):
    lecturer, room = asked(client, NUMBER, 5)
    for student, number in zip(room, [0.75, "3/4", "0,75", "−1", -0.0], strict=True):
        student.vote(number=number)
    poll = lecturer.do("POST", "/poll/reveal")
    assert (poll["numbers"], poll["counts"]) == ([-1, 0, 0.75], [1, 1, 3])


def test_leaving_takes_a_vote_from_an_open_round_but_not_from_a_revealed_one(client):
    lecturer, room = asked(client, CHOICE)
    for student in room:
        student.vote(choice=0)
    room[0].do("DELETE", f"/students/{room[0].id}")
    room[0].do("POST", "/students", {"nickname": "Again"})
    room[0].vote(choice=1)
    lecturer.do("POST", "/poll/reveal")
    lecturer.do("DELETE", f"/students/{room[1].id}")
    assert lecturer.do("GET", "/poll")["counts"] == [2, 1, 0]


@pytest.mark.parametrize(
    ("run", "ballot", "field"),
    [
        *[(CHOICE, {"choice": choice}, "choice") for choice in (3, -1, 1.5, "1", True, None)],
        *[(NUMBER, {"number": number}, "number") for number in ("", "two", "1/0", "1,000", 1e308, True, [1])],
        (CHOICE, {"number": 1}, "choice"),
        (CHOICE, {"choice": 1, "number": 1}, "choice"),
        (CHOICE, {"choice": 1, "round": 10**30}, "round"),
        (NUMBER, {"choice": 0}, "number"),
        (TASK, {}, "run"),
        (TASK, {"run": f"{TASK}.solved"}, "run"),
    ],
)
def test_a_bad_vote_is_named_and_leaves_the_student_their_vote(client, run, ballot, field):
    lecturer, [ada] = asked(client, run, 1)
    reply = ada.ask("PUT", "/poll/vote", ballot)
    assert reply.is_client_error
    assert reply.json()["field"] == field
    assert lecturer.do("GET", "/poll")["answers"] == 0


def test_each_route_is_for_its_own_people(client):
    lecturer, [ada] = asked(client, CHOICE, 1)
    stranger = Person(client, lecturer.code)
    for method, path in [("POST", "/poll"), ("POST", "/poll/reveal"), ("POST", "/poll/answer"), ("DELETE", "/poll")]:
        assert ada.ask(method, path).status_code == 403
    assert stranger.ask("GET", "/poll").status_code == 403
    for person in (lecturer, stranger):
        assert person.ask("PUT", "/poll/vote", {"choice": 0}).status_code == 403
    assert lecturer.do("GET", "/poll")["phase"] == "open"


def test_the_playground_has_nothing_to_ask(lecturer):
    assert lecturer.ask("POST", "/poll", {}).status_code == 409
    assert lecturer.ask("POST", "/poll/reveal", {}).status_code == 404


def test_a_task_draws_each_boundary_as_it_was_sent_and_names_nobody(client):
    lecturer, room = asked(client, TASK)
    for student, theta in zip(room, [0.5, 0.5, 0.75], strict=True):
        run = student.work(TASK, **threshold(theta))
        student.vote(run=run)
        student.touch(run, **threshold(0))
    assert room[0].ask("PUT", "/poll/vote", {"run": room[0].work(CHOICE, do="lesson", answer="1")}).status_code == 422
    assert lecturer.do("POST", "/poll/reveal")["counts"] == [1, 2]
    html = lecturer.poll_panel()
    assert "Student" not in html
    # ½x₁ + ½x₂ = ½ goes through the middle of the four points, and so from corner to corner of the plane.
    (wide, diagonal), (thin, _) = sorted(
        re.findall(r'stroke-width="(.*?)" \S+ d="(.*?)"', html), key=lambda one: -float(one[0])
    )
    assert float(wide) > float(thin)
    assert {abs(float(number)) for number in re.findall(r"[-\d.]+", diagonal)} == {0, 1000}
