"""Two devices on one paper, and a computer that two students share."""

import random
import re

import pytest
from sqlalchemy import update

from app.homework.papers.cell_history import CellHistory, Origin
from app.homework.tables import papers
from tests.clients import serving
from tests.homework.by_hand import typed, work
from tests.homework.making import Course

ADA, BO = ({"Authorization": "Bearer " + letter * 24} for letter in "ab")


@pytest.fixture
def course(client):
    return Course(client, problems=[{"kind": "perceptron"}])


@pytest.fixture
def cell(course):
    return course.paper()["problems"][0]["cells"][0]["id"]


def send(course, answers, revision, sender, number=1, **more):
    body = {"answers": answers, "revision": revision, "sender": sender, "number": number, **more}
    return course.client.put(f"{course.address()}/answers", json=body).raise_for_status().json()


def standing(state, cell):
    return state["answers"].get(cell, ""), state["set_aside"].get(cell, [])


def listed(course, key):
    return re.findall(r'href="([^"]+)"', course.client.get("/homework/mine", headers=key).text)


def test_answers_typed_offline_do_not_replace_those_worked_again_since(database):
    with serving(database) as client:
        course = Course(client, problems=[{"kind": "perceptron"}])
        right = typed(work(course.paper()["problems"][0]))
        *worked_again, only_on_the_phone = right
        send(course, {cell: right[cell] for cell in worked_again}, 0, "laptop")
        late = dict.fromkeys(worked_again[:4], "77") | {only_on_the_phone: right[only_on_the_phone]}
        state = send(course, late, 0, "phone")
        assert (state["score"], state["answers"]) == (30, right)
        assert state["set_aside"] == {cell: ["77"] for cell in worked_again[:4]}
        assert client.get(f"{course.address()}/answers").json() == state


@pytest.mark.parametrize("chosen", ["1", "2", "3"])
def test_answering_again_settles_it_and_a_late_retry_does_not_bring_it_back(course, cell, chosen):
    send(course, {cell: "1"}, 0, "laptop")
    shown = send(course, {cell: "2"}, 0, "phone")
    send(course, {cell: chosen}, shown["revision"], "laptop", 2)
    assert standing(send(course, {cell: "2"}, 0, "phone"), cell) == (chosen, [])


def test_an_answer_that_was_set_aside_stays_until_it_has_been_seen(course, cell):
    send(course, {cell: "1"}, 0, "laptop")
    send(course, {cell: "2"}, 0, "phone")
    assert standing(send(course, {cell: "3"}, 1, "laptop", 2), cell) == ("3", ["2"])


@pytest.mark.parametrize("since", [["1"], ["5", "1"], [""]])
def test_retyping_or_clearing_a_cell_counts_as_a_newer_answer(course, cell, since):
    seen = send(course, {cell: "1"}, 0, "phone")["revision"]
    for number, text in enumerate(since, 1):
        send(course, {cell: text}, seen, "laptop", number)
    assert standing(send(course, {cell: "2"}, seen, "phone", 2), cell) == (since[-1], ["2"])


def test_a_senders_changes_follow_on_from_its_own_in_whatever_order_they_arrive(course, cell):
    for number, text in [(1, "0"), (3, "0.25"), (2, "0.2")]:
        state = send(course, {cell: text}, 0, "phone", number)
    assert standing(state, cell) == ("0.25", [])


@pytest.mark.parametrize("order", [1, -1])
def test_typing_over_what_an_earlier_page_left_unconfirmed_is_no_conflict(course, cell, order):
    for text, sender, replaces in [("1", "before", {}), ("2", "after", {"before": 1})][::order]:
        state = send(course, {cell: text}, 0, sender, replaces=replaces)
    assert standing(state, cell) == ("2", [])


def test_the_same_answer_from_two_devices_is_no_conflict(course, cell):
    send(course, {cell: "1"}, 0, "laptop")
    assert standing(send(course, {cell: "1 "}, 0, "phone"), cell) == ("1", [])


def test_a_program_that_names_no_revision_replaces_the_answer_and_is_not_overwritten_in_silence(course, cell):
    seen = send(course, {cell: "1"}, 0, "phone")["revision"]
    course.save({cell: "2"})
    assert standing(send(course, {cell: "3"}, seen, "phone", 2), cell) == ("2", ["3"])


def test_an_answer_stored_before_cells_had_histories_is_protected_too(course, cell):
    course.save({cell: "1"})
    with course.client.app.state.runs.store.engine.begin() as connection:
        connection.execute(update(papers).values(cell_histories="{}"))
    assert standing(send(course, {cell: "2"}, 0, "phone"), cell) == ("1", ["2"])


def test_a_revision_that_the_paper_never_had_replaces_nothing(course, cell):
    course.save({cell: "1"})
    assert standing(send(course, {cell: "2"}, 50, "phone"), cell) == ("1", ["2"])


def test_a_sender_without_a_revision_is_refused(course, cell):
    refused = course.client.put(f"{course.address()}/answers", json={"answers": {cell: "1"}, "sender": "phone"})
    assert (refused.status_code, refused.json()["field"]) == (422, "revision")


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_order_of_arrival_only_text_that_was_typed_over_is_lost(seed):
    chance, history, revision = random.Random(seed), CellHistory.starting_from(""), 0
    views = {device: (0, set()) for device in "abc"}  # The revision that each has seen, and the texts in it.
    on_the_way, all_typed, typed_over = [], set(), set()

    def texts():
        return {one.text for one in (history.standing, *history.set_aside)} - {""}

    def arrive(text, origin):
        nonlocal history, revision
        history, revision = history.after(text, origin, revision + 1), revision + 1

    for number in range(1, 40):
        device, action = chance.choice("abc"), chance.random()
        seen, shown = views[device]
        if action < 0.3:
            typed_over |= shown | {text for text, origin in on_the_way if origin.sender == device}
            all_typed.add(str(number))
            on_the_way.append((str(number), Origin(seen, device, number, {})))
        elif action < 0.5:
            views[device] = revision, texts()
        elif on_the_way:
            arrive(*chance.choice(on_the_way))
    for change in on_the_way:
        arrive(*change)
    assert texts() == all_typed - typed_over


def test_an_unchanged_paper_is_not_sent_again_until_it_is_closed(course, cell):
    def status():
        return course.client.get(f"{course.address()}/answers", headers={"If-None-Match": '"1"'}).status_code

    course.save({cell: "1"})
    assert status() == 304
    course.close()
    assert status() == 200


def test_a_paper_is_under_my_work_only_while_its_student_wants_it_there(database):
    with serving(database) as client:
        course = Course(client, problems=[{"kind": "gate"}])
        address, url = f"{course.address()}/remembered", course.made["students"][0]["url"]
        course.save({course.paper()["problems"][0]["cells"][0]["id"]: "1"}, headers=ADA)
        assert listed(course, ADA) == []
        client.put(address, json={"remembered": True}, headers=ADA)
        client.put(address, json={"remembered": False}, headers=BO)
        assert (listed(course, ADA), listed(course, BO)) == ([url], [])
        assert [client.get(address, headers=key).json()["remembered"] for key in (ADA, BO)] == [True, False]
        client.put(address, json={"remembered": False}, headers=ADA)
        assert listed(course, ADA) == []


def test_an_answer_that_was_never_chosen_is_shown_to_student_and_lecturer_after_closing(course, cell):
    send(course, {cell: "1"}, 0, "laptop")
    send(course, {cell: "<7>"}, 0, "phone")
    course.close()
    for page in (course.made["students"][0]["url"], f"{course.page}/marked/content"):
        assert "“&lt;7&gt;”" in course.client.get(page, headers=course.key).text
