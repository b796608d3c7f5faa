import pytest

from app.exports.links import link_to
from tests.classroom.people import API, Student


def test_a_class_outlives_presets_copies_links_and_lesson_steps(client, lecturer):
    ada, copy = Student(lecturer, "Ada"), lecturer.touch("preset.xor")
    link = link_to(client.app.state.runs.load(copy)).run_id
    step = lecturer.touch("lesson.gates.2")
    for run, url in [
        ("preset.xor", "/runs/preset.xor"),
        (copy, f"/runs/{copy}"),
        (link, f"/runs/{link}"),
        ("lesson.gates.1", "/lessons/gates/1?run=lesson.gates.1"),
        (step, f"/lessons/gates/2?run={step}"),
    ]:
        lecturer.go(run)
        assert ada.do("GET")["url"] == url
        assert f'data-run="{run}"' in client.get(url, follow_redirects=False).text


def test_a_lesson_step_can_be_shown_in_the_playground_but_not_the_other_way_round(lecturer):
    assert lecturer.go("lesson.gates.1")["title"] == "AND"
    assert lecturer.go("lesson.gates.1", page="playground")["url"] == "/runs/lesson.gates.1"
    assert lecturer.ask("PUT", "/run", {"run": "preset.xor", "page": "lesson"}).json()["field"] == "page"


@pytest.mark.parametrize("run", ["", "nothing", "a" * 20, "link.AAAA", "preset.xor/../x", "a\0", "x" * 8000, 3])
def test_a_class_cannot_be_sent_where_there_is_no_run(client, lecturer, run):
    assert lecturer.ask("PUT", "/run", {"run": run}).status_code in (404, 422)
    assert client.post(f"{API}/classes", json={"run": run}).status_code in (404, 422)
    assert lecturer.do("GET")["run"] == "preset.blobs"


def test_a_follower_is_told_only_of_changes(client, lecturer):
    path = f"/classes/{lecturer.code}/state"
    revision = client.get(path).json()["revision"]
    for tag in (f'"{revision}"', f'W/"{revision}"'):
        assert client.get(path, headers={"If-None-Match": tag}).status_code == 304
    lecturer.go("preset.xor")
    assert client.get(path, headers={"If-None-Match": f'"{revision}"'}).json()["run"] == "preset.xor"


def test_the_projector_comes_back_to_the_lecturers_run_from_any_number_of_students(lecturer):
    own = lecturer.go(lecturer.touch("lesson.gates.1"))
    for name in ("Ada", "Alan"):
        student = Student(lecturer, name)
        copy = student.work("preset.xor")
        shown = lecturer.do("PUT", "/projector", {"student": student.id})
        assert (shown["url"], shown["projector"]) == (f"/runs/{copy}", {"student": student.id, "nickname": name})
        assert lecturer.do("GET", "/wall")["lesson"] == "gates/1"
    for _ in range(2):
        back = lecturer.do("DELETE", "/projector")
        assert (back["url"], back["projector"]) == (own["url"], None)


def test_carrying_on_from_a_students_work_leaves_it_alone_and_keeps_the_way_back(client, lecturer):
    ada = Student(lecturer, "Ada")
    hers = ada.work("preset.xor")
    assert not lecturer.do("PUT", "/projector", {"student": ada.id})["adapted"]
    assert "On the projector" in lecturer.tiles().text
    carried_on = lecturer.go(lecturer.touch(hers))
    assert (carried_on["projector"]["nickname"], carried_on["adapted"]) == ("Ada", True)
    assert "On the projector" not in lecturer.tiles().text
    assert client.get(f"{API}/runs/{hers}").json()["step"] == 1
    assert lecturer.do("DELETE", "/projector")["run"] == "preset.blobs"


def test_going_somewhere_else_ends_a_students_turn(lecturer):
    ada = Student(lecturer, "Ada")
    ada.work("preset.xor")
    lecturer.do("PUT", "/projector", {"student": ada.id})
    assert lecturer.go("preset.moons")["projector"] is None
    assert lecturer.do("DELETE", "/projector")["run"] == "preset.moons"


def test_a_student_who_leaves_takes_their_name_and_their_work_off_the_projector(lecturer):
    ada = Student(lecturer, "Ada")
    ada.work("preset.xor")
    lecturer.do("PUT", "/projector", {"student": ada.id})
    ada.do("DELETE", f"/students/{ada.id}")
    assert [lecturer.do("GET")[field] for field in ("projector", "run")] == [None, "preset.blobs"]


def test_a_student_who_leaves_does_not_take_the_lecturers_copy_of_their_work(lecturer):
    ada = Student(lecturer, "Ada")
    hers = ada.work("preset.xor")
    lecturer.do("PUT", "/projector", {"student": ada.id})
    own = lecturer.go(lecturer.touch(hers))["run"]
    ada.do("DELETE", f"/students/{ada.id}")
    assert [lecturer.do("GET")[field] for field in ("projector", "run")] == [{"student": ada.id, "nickname": None}, own]
    assert lecturer.do("DELETE", "/projector")["run"] == "preset.blobs"


def test_a_removed_student_is_told_and_nobody_else(client, lecturer):
    ada, alan = Student(lecturer, "Ada"), Student(lecturer, "Alan")
    lecturer.do("DELETE", f"/students/{ada.id}")
    # The last is a student whose joining this worker has not heard of yet.
    replies = [client.get(f"/classes/{lecturer.code}/state?student={one}") for one in (ada.id, alan.id, 99)]
    assert [reply.status_code for reply in replies] == [403, 200, 200]


def test_only_a_student_with_a_copy_can_be_shown(lecturer):
    ada = Student(lecturer, "Ada")
    assert lecturer.ask("PUT", "/projector", {"student": ada.id}).status_code == 409
    assert lecturer.ask("PUT", "/projector", {"student": ada.id + 1}).status_code == 404
    assert lecturer.ask("DELETE", f"/students/{2**70}").status_code == 422


def test_an_ended_class_is_gone_and_everyone_keeps_their_runs(client, lecturer):
    ada = Student(lecturer, "Ada")
    hers, own = ada.work("preset.xor"), lecturer.go(lecturer.touch("preset.or"))["run"]
    lecturer.do("DELETE")
    assert {ada.ask("GET", path).json()["field"] for path in ("", "/me", "/invitation")} == {"code"}
    assert (ada.touch(hers), lecturer.touch(own)) == (hers, own)


def test_a_student_s_work_is_named_however_the_lecturer_comes_to_it(lecturer):
    ada = Student(lecturer, "Ada")
    state = lecturer.go(ada.work("preset.xor"))
    assert state["projector"] == {"student": ada.id, "nickname": "Ada"}
    lecturer.do("DELETE", f"/students/{ada.id}")
    assert lecturer.do("GET")["run"] == "preset.blobs"
