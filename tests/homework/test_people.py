"""Latecomers, setting homework again, the assistant, and one link for the whole class."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from app.homework.tables import homework
from app.my_work.keys import hand_over
from tests.clients import serving
from tests.homework.making import VARIED, Course

STUDENTS = [{"name": "Ada Byron", "id": "007"}, {"name": "Bo Chen", "id": "AB12"}]


def bearer(name):
    return {"Authorization": f"Bearer {name * 16}"}


def add(course, *students, client=None):
    return (client or course.client).post(f"{course.api}/students", json={"students": students}, headers=course.key)


def claim(course, student_id, browser, client=None):
    return (client or course.client).post(f"{course.api}/claim", json={"id": student_id}, headers=bearer(browser))


def test_latecomers_added_at_once_get_papers_of_their_own_and_change_no_other(database):
    with serving(database) as first, serving(database) as second:
        # There are few gates, so numbers that were drawn without care would repeat.
        course = Course(first, students=[f"Student {n}" for n in range(40)], problems=[{"kind": "gate"}])
        before = [course.paper(student) for student in range(40)]
        with ThreadPoolExecutor(2) as lecturers:
            replies = lecturers.map(lambda client: add(course, *["Late"] * 20, client=client), (first, second))
            assert [reply.status_code for reply in replies] == [201, 201]
        course.made = course.state()
        papers = [course.paper(student) for student in range(80)]
        assert papers[:40] == before
        assert len({str(paper["problems"]) for paper in papers}) == 80


def test_a_list_with_one_bad_latecomer_adds_nobody(client):
    course = Course(client, students=STUDENTS, class_link=True)
    for bad in ({"name": "Ada again", "id": "007"}, {"name": "Twice", "id": "1"}, "No id", " "):
        assert add(course, {"name": "Cy", "id": "1"}, bad).status_code == 422
    assert add(course, *({"name": "Cy", "id": f"x{n}"} for n in range(1999))).status_code == 422
    assert len(course.state()["students"]) == 2


@pytest.mark.parametrize(("options", "conventions"), [*VARIED, ({"kind": "gate", "inputs": 3}, {})])
def test_a_design_that_was_never_stored_is_read_off_the_papers(client, options, conventions):
    course = Course(client, bearer("l"), problems=[options], conventions=conventions, students=["Ada"])
    with client.app.state.runs.store.engine.begin() as connection:
        connection.execute(update(homework).filter_by(id=course.made["id"]).values(design=None))
    design = client.get(f"{course.api}/design", headers=course.key).json()
    assert Course(client, bearer("l"), **design).paper()["problems"] == course.paper()["problems"]


def test_setting_it_again_copies_the_design_and_nothing_of_the_class(client):
    course = Course(client, title="Week 3", tries=2, worth=[5, None], due="2031-01-01T00:00Z")
    design = client.get(f"{course.api}/design", headers=course.key).json()
    again = client.post("/api/v1/homework", json=design | {"students": ["Cy"]}).json()
    assert [again[name] for name in ("title", "tries", "worth", "due")] == ["Week 3", 2, [5, 27], None]
    assert again["seed"] != course.made["seed"]


def test_an_assistant_marks_this_homework_and_does_nothing_else_until_withdrawn(client):
    course, other = Course(client, bearer("l")), Course(client, bearer("l"))
    course.close()
    course.save(course.solution())
    invited = client.post(f"{course.api}/assistant", headers=course.key).json()

    def ask(method, url, **body):
        return client.request(method, url, headers={"Authorization": f"Bearer {invited['key']}"}, **body)

    def marking(it):
        pages = [f"{it.page}/content", f"{it.page}/marked/content", f"{it.page}/print/content", f"{it.api}/marks.csv"]
        return [
            *(ask("GET", page) for page in pages),
            ask("PATCH", f"{it.api}/papers/1", json={"late": "accept", "note": "Offline"}),
            ask("POST", f"{it.page}/marked?paper=2", data={"adjustment": "1,5"}),
        ]

    replies = marking(course)
    assert {reply.status_code for reply in replies} == {200}
    assert course.scores() == [57, 1.5]
    assert not [one for one in course.made["students"] for reply in replies if one["token"] in reply.text]
    before = course.state()
    refused = [
        *marking(other),
        *(ask("GET", course.api + path) for path in ("", "/links.csv", "/design")),
        *(ask("DELETE", path) for path in (course.api, f"{course.api}/assistant", f"{course.page}/assistant")),
        *(
            ask("POST", f"{course.api}/{path}", json={"students": ["Cy"]})
            for path in ("students", "close", "assistant")
        ),
        *(
            ask("POST", f"{course.page}/{path}")
            for path in ("students", "open", "close", "terms", "again", "assistant")
        ),
        ask("PATCH", course.api, json={"closed": False}),
        *(ask("PATCH", f"{course.api}/papers/1", json=change) for change in ({"due": None}, {"release": True})),
    ]
    assert {reply.status_code for reply in refused} == {403}
    assert course.state() == before
    assert course.page not in ask("GET", "/homework/mine").text
    client.delete(f"{course.api}/assistant", headers=course.key)
    assert client.post(f"{course.api}/assistant", headers=course.key).json()["key"] != invited["key"]
    assert {reply.status_code for reply in marking(course)} == {403}


def test_of_many_browsers_on_two_replicas_one_gets_the_paper_until_it_is_released(database):
    with serving(database) as first, serving(database) as second:
        course, tokens = Course(first, students=STUDENTS, class_link=True), []
        for _ in range(2):
            with ThreadPoolExecutor(6) as browsers:
                replies = list(browsers.map(lambda n: claim(course, "007", str(n), (first, second)[n % 2]), range(6)))
            assert sorted(reply.status_code for reply in replies) == [200, *[409] * 5]
            [(winner, paper)] = [(str(n), reply.json()) for n, reply in enumerate(replies) if reply.is_success]
            assert claim(course, "007", winner).json() == paper
            second.patch(f"{course.api}/papers/1", json={"release": True}, headers=course.key).raise_for_status()
            assert first.get(paper["url"]).status_code == 404
            tokens.append(paper["token"])
        assert tokens[0] != tokens[1]


def test_a_paper_that_was_begun_cannot_be_claimed_until_released_and_keeps_its_answers(client):
    course = Course(client, students=STUDENTS)
    course.save(course.solution())
    assert claim(course, "007", "a").status_code == 404
    course.change(class_link=True)
    assert claim(course, "007", "a").status_code == 409
    course.change_paper(0, release=True)
    assert client.get("/api/v1" + claim(course, "007", "a").json()["url"]).json()["result"]["score"] == 57


def test_a_released_paper_that_is_answered_at_its_new_link_cannot_be_claimed_again(client):
    course = Course(client, students=STUDENTS, class_link=True)
    claim(course, "007", "impostor")
    course.made["students"][0] = course.change_paper(0, release=True).json()
    course.save(course.solution())
    assert claim(course, "007", "impostor").status_code == 409


@pytest.mark.parametrize(("typed", "name"), [(" ab 12", "Bo Chen"), ("７", "Ada Byron"), ("008", None), ("Ada", None)])
def test_an_id_is_found_as_a_student_types_it(client, typed, name):
    assert claim(Course(client, students=STUDENTS, class_link=True), typed, "a").json().get("name") == name


def test_asking_whose_an_id_is_gives_initials_and_claims_nothing(client):
    course = Course(client, students=STUDENTS, class_link=True)
    shown = client.post(f"{course.page}/claim/whose", data={"id": "007"}, headers=bearer("a")).text
    assert "A. B." in shown
    assert "Byron" not in shown + client.get(course.made["class_url"]).text
    assert claim(course, "007", "b").status_code == 200


def test_a_claim_follows_its_key_is_not_listed_and_is_the_only_way_in_once_closed(client):
    course = Course(client, students=STUDENTS, class_link=True)
    claim(course, "007", "lab")
    assert "Ada" not in client.get("/homework/mine", headers=bearer("lab")).text
    hand_over(client.app.state.runs.store.engine, "lab" * 16, "home" * 16)
    course.close()
    asked = [("007", "home"), ("007", "lab"), ("AB12", "home")]
    assert [claim(course, *pair).status_code for pair in asked] == [200, 409, 409]


def test_one_link_needs_an_id_for_everybody(client):
    course = Course(client)
    assert course.change(title="Other", class_link=True).status_code == 422
    assert course.state()["title"] == "Homework"
