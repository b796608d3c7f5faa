"""Due times, extensions, opening again, and answers that arrive late."""

import time
from datetime import UTC, datetime, timedelta, timezone
from types import SimpleNamespace

import pytest

from app.homework import store
from app.homework.tables import HOMEWORK
from app.storage import pruning
from tests.clients import serving
from tests.homework.making import Course

HOUR = 3600
START = round(time.time())


def at(hours, zone=UTC):
    return datetime.fromtimestamp(START + hours * HOUR, zone).isoformat()


@pytest.fixture
def go_to(monkeypatch):
    return lambda hours: monkeypatch.setattr(store, "time", SimpleNamespace(time=lambda: START + hours * HOUR))


def open_papers(course):
    return [not student["closed"] for student in course.state()["students"]]


def test_a_due_time_and_an_extension_hold_on_another_replica_and_after_a_restart(database, go_to):
    with serving(database) as first, serving(database) as second:
        course = Course(first, due=at(1, timezone(timedelta(hours=5, minutes=30))), feedback="after_close")
        course.change_paper(1, due=at(3)).raise_for_status()
        course.client = second
        go_to(0.999)
        assert course.save(course.solution()).status_code == 200
    with serving(database) as course.client:
        go_to(1)
        assert [course.save(course.solution(student), student).status_code for student in (0, 1)] == [409, 200]
        assert [course.sees_the_key(student) for student in (0, 1)] == [True, False]
        assert [course.paper(student)["result"].get("score") for student in (0, 1)] == [57, None]
        go_to(3)
        assert course.sees_the_key(1)
        assert course.scores() == [57, 57]


def test_homework_ages_from_the_closing_of_its_last_paper(database):
    with serving(database) as client:
        engine = client.app.state.runs.store.engine
        due, extended, closed_early, never = (Course(client, due=due) for due in (at(1), at(1), at(9), None))
        for course in (extended, never):
            course.change_paper(0, due=at(5))
        closed_early.close()

        def left_after_pruning(hours):
            expected = pruning.prunable(engine, START + hours * HOUR, [pruning.RUNS, HOMEWORK]).counts[HOMEWORK]
            assert pruning.prune(engine, START + hours * HOUR, [HOMEWORK]) == {HOMEWORK: expected}
            return [one for one in (due, extended, closed_early, never) if client.get(one.address()).is_success]

        assert left_after_pruning(0.9) == [due, extended, never]
        assert left_after_pruning(2) == [extended, never]
        assert left_after_pruning(99) == [never]


def test_closing_spares_an_extension_and_one_can_be_given_afterwards(client):
    course = Course(client, students=["Ada", "Bo", "Cy"])
    course.change_paper(0, due=at(2))
    course.close()
    assert course.sees_the_key(1)
    course.change_paper(1, due=at(2))
    assert open_papers(course) == [True, True, False]
    assert not course.sees_the_key(1)
    course.change_paper(0, due=None)
    assert open_papers(course) == [False, True, False]


def test_only_a_students_page_that_shows_the_solutions_records_them_as_seen(client, go_to):
    course = Course(client, due=at(1))
    report, student = f"{course.made['students'][0]['url']}/key-seen", {"Authorization": "Bearer " + "student" * 4}
    client.put(report, headers=student).raise_for_status()
    go_to(2)
    assert course.sees_the_key(0)  # As a link's preview would.
    client.put(report, headers=course.key).raise_for_status()
    for hours in (3, 4):
        go_to(hours)
        client.put(report, headers=student)
    first, other = (one["key_seen"] for one in course.state()["students"])
    assert (datetime.fromisoformat(first).isoformat(), other) == (at(3), None)


def test_a_dialog_gives_no_extension_that_takes_time_away(client):
    course = Course(client, due=at(5))
    before, sent = course.state(), {"due": at(2), "names": "Cy"}
    for path in ("marked?paper=1", "students"):
        assert client.post(f"{course.page}/{path}", data=sent, headers=course.key).json()["field"] == "due"
    assert course.state() == before
    course.close()
    assert client.post(f"{course.page}/marked?paper=1", data=sent, headers=course.key).status_code == 200


def test_a_paper_that_closes_before_the_class_gives_no_solution_away(client):
    course = Course(client, feedback="after_close")
    course.change_paper(0, due=at(-1))
    assert open_papers(course) == [False, True]
    assert not course.sees_the_key(0)
    assert "score" not in course.paper()["result"]


@pytest.mark.parametrize("change", [{"closed": False}, {"due": at(9)}, {"due": None}, {"closed": False, "due": at(9)}])
def test_opening_again_opens_every_paper_even_one_whose_extension_ran_out(client, go_to, change):
    course = Course(client, due=at(1))
    course.change_paper(1, due=at(2))
    go_to(3)
    assert open_papers(course) == [False, False]
    course.change(**change).raise_for_status()
    assert open_papers(course) == [True, True]
    assert not course.sees_the_key(0)


def test_moving_the_due_time_keeps_only_the_extensions_that_still_give_more(client):
    course = Course(client, due=at(1))
    for student, hours in enumerate((2, 6)):
        course.change_paper(student, due=at(hours))
    dues = [datetime.fromisoformat(one["due"]).isoformat() for one in course.change(due=at(4)).json()["students"]]
    assert dues == [at(4), at(6)]


def test_an_open_paper_hears_that_its_due_time_has_moved(client):
    course = Course(client, due=at(1))
    held = {"If-None-Match": client.get(f"{course.address()}/answers").headers["ETag"]}
    course.change(due=at(2))
    assert datetime.fromisoformat(
        client.get(f"{course.address()}/answers", headers=held).json()["due"]
    ).isoformat() == at(2)


def test_my_work_knows_whose_time_has_come(client, go_to):
    course, student = Course(client, due=at(1)), {"Authorization": "Bearer " + "extended" * 3}
    course.change_paper(0, due=at(3))
    client.put(f"{course.address()}/remembered", json={"remembered": True}, headers=student)
    go_to(2)
    assert "closed" in client.get("/homework/mine", headers=course.key).text
    assert f'datetime="{at(3)}"' in client.get("/homework/mine", headers=student).text


@pytest.mark.parametrize(("choice", "score"), [("accept", 57), ("discard", 0)])
def test_late_answers_are_refused_and_kept_and_count_only_if_accepted(client, choice, score):
    course = Course(client, due=at(-1))
    answers = course.solution()
    assert course.save(answers).status_code == 409
    assert (course.scores(), course.paper()["answers"]) == ([0, 0], {})
    assert course.state()["students"][0]["late"] == answers
    decided = course.change_paper(0, late=choice).json()
    assert (decided["score"], decided["late"], decided["closed"]) == (score, {}, True)


def test_late_changes_keep_their_order_and_a_repeat_of_a_timely_one_is_not_late(client):
    course = Course(client)
    cell = next(iter(course.solution()))

    def send(text, number):
        change = {"answers": {cell: text}, "revision": 0, "sender": "phone", "number": number}
        return client.put(f"{course.address()}/answers", json=change).status_code

    send("1", 1)
    send("12", 2)
    course.close()
    assert [send("1", 1), send("1234", 4), send("123", 3)] == [200, 409, 409]
    assert course.state()["students"][0]["late"] == {cell: "1234"}


def test_the_lecturer_accepts_only_the_late_answers_that_they_were_shown(client):
    course = Course(client, due=at(-1))
    course.save({next(iter(course.solution())): "77"})
    shown = client.get(f"{course.address()}/answers").json()["revision"]
    course.save(course.solution())
    assert course.change_paper(0, late="accept", revision=shown).status_code == 409
    assert course.scores() == [0, 0]


def test_an_answer_given_in_extra_time_takes_the_place_of_a_late_one(client):
    course = Course(client, due=at(-1))
    cell = next(iter(course.solution()))
    course.save({cell: "77"})
    course.change_paper(0, due=at(1))
    course.save({cell: "5"})
    course.change_paper(0, late="accept")
    assert course.paper()["answers"] == {cell: "5"}


@pytest.mark.parametrize(
    "due", ["2031-03-01T23:59:00", "2031-03-01", "2031-02-30T10:00Z", "0001-01-01T00:00+14:00", "", 5, []]
)
def test_a_due_time_that_is_no_moment_is_refused_and_changes_nothing(client, due):
    course = Course(client)
    before, new = course.state(), {"students": ["Cy"], "due": due}
    replies = [
        course.change(title="Other", due=due),
        course.change_paper(0, adjustment=1, due=due),
        client.post(f"{course.api}/students", json=new, headers=course.key),
        client.post("/api/v1/homework", json=new | {"problems": [{"kind": "gate"}]}),
    ]
    assert {(reply.status_code, reply.json()["field"]) for reply in replies} == {(422, "due")}
    assert course.state() == before


@pytest.mark.parametrize("due", ["2020-01-01T00:00:00+00:00", "incomplete"])
def test_a_slip_in_a_dialogs_date_closes_nothing(client, due):
    course = Course(client, due=at(1))
    for path in ("open", "marked?paper=1"):
        assert client.post(f"{course.page}/{path}", data={"due": due}, headers=course.key).json()["field"] == "due"
    assert open_papers(course) == [True, True]


def test_a_dialog_that_was_opened_before_the_due_time_does_not_open_closed_papers(client):
    course = Course(client, due=at(-1))
    assert client.post(f"{course.page}/open", data={"due": at(1)}, headers=course.key).status_code == 409
