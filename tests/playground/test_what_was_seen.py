"""A command that arrives late, or twice, still does what the student meant."""

import pytest

from tests.playground.visitor import Visitor


def numbered(sender, number, seen=None):
    return {"id": None, "sender": sender, "number": number, "seen": seen}


def tap_twice(visitor, seen, sender="phone"):
    run = visitor.run
    for number, at in enumerate(([100, 100], [900, 100]), start=1):
        visitor.run = run  # Both were given before the page heard of any copy.
        visitor.do("place", at=at, label=1, envelope=numbered(sender, number, seen))


def test_a_command_is_applied_once_however_much_happens_before_it_is_sent_again(client):
    visitor = Visitor(client, "preset.circle")
    visitor.do("place", at=[100, 100], envelope=numbered("closed tab", 1))
    for _ in range(40):
        visitor.do("step", playing=True)
    visitor.do("place", at=[200, 100], envelope=numbered("new tab", 1))
    visitor.do("place", at=[100, 100], envelope=numbered("closed tab", 1))
    assert len(visitor.data["x"]) == 202


def test_a_drag_moves_the_point_that_was_taken_hold_of_though_the_rows_have_changed(client):
    visitor = Visitor(client, "preset.and")
    origin, above, right, _ = visitor.spots()
    visitor.do("erase", at=origin, row=0)
    # On its way it passes right over another point.
    for start, end in [(above, [503, 497]), ([503, 497], right), (right, [100, 100])]:
        visitor.do("move", row=1, at=end, gesture="drag", **{"from": start})
    assert visitor.data["x"][1:] == [[1, 0], [1, 1]]
    assert visitor.spots()[0] == pytest.approx([100, 100], abs=6)


def test_a_point_that_has_gone_takes_no_neighbour_with_it(client):
    visitor = Visitor(client, "preset.empty")
    for at in ([500, 500], [508, 500]):
        visitor.do("place", at=at)
    first, second = visitor.spots()
    for _ in range(2):
        visitor.do("erase", at=first, row=0)
    assert visitor.send("move", row=0, at=[9, 9], **{"from": first}).status_code == 422
    assert visitor.spots() == [second]


@pytest.mark.parametrize(
    "meanwhile",
    [
        [{"do": "preset", "name": "spiral"}, {"do": "step"}],
        [{"do": "step", "count": 5}, {"do": "place", "at": [5, 5]}, {"do": "look", "changes": {"axes": [1, 0]}}],
        [{"do": "step", "count": -1}, {"do": "place", "at": [5, 5]}],
        [{"do": "reset"}, {"do": "clear"}],
        [{"do": "undo"}],
    ],
)
def test_a_followers_copy_is_of_what_they_saw(client, meanwhile):
    lecturer = Visitor(client)
    lecturer.do("preset", name="xor", model="auto")
    lecturer.do("step", count=2)
    student, direct = Visitor(client, lecturer.run), Visitor(client, lecturer.run)
    seen = student.look()
    tap_twice(direct, seen)
    for command in meanwhile:
        lecturer.do(**command)
    tap_twice(student, seen)
    assert (student.state["step"], student.data["y"]) == (2, [0, 1, 1, 0, 1, 1])
    assert student.state | {"id": ""} == direct.state | {"id": ""}


def test_a_follower_who_saw_the_middle_of_a_drag_gets_its_end(client):
    lecturer = Visitor(client, "preset.and")
    lecturer.do("move", row=0, at=[300, 300], gesture="drag")
    student = Visitor(client, lecturer.run)
    seen = student.look()
    lecturer.do("move", row=0, at=[400, 400], gesture="drag")
    at_the_end = lecturer.data["x"]
    lecturer.do("preset", name="spiral")
    tap_twice(student, seen)
    assert student.data["x"][:4] == at_the_end


def test_what_can_no_longer_be_found_is_refused_and_not_applied_to_other_data(client):
    lecturer = Visitor(client)
    lecturer.do("step")
    reply = Visitor(client, lecturer.run).send("step", envelope={"seen": Visitor(client, "preset.xor").look()})
    assert (reply.status_code, reply.json()["field"]) == (409, "seen")
    assert lecturer.send("step", envelope={"seen": "?"}).json()["field"] == "seen"


def test_a_tab_that_missed_a_change_of_data_carries_on_in_a_copy(client):
    one = Visitor(client, "preset.xor")
    one.do("step")
    other, seen = one.other_tab(), one.look()
    one.do("preset", name="spiral", envelope=numbered("one", 1, seen))
    tap_twice(other, seen)
    assert (len(one.data["x"]), len(other.data["x"])) == (300, 6)
    # The tab that made the change knew of it, though its picture had not come yet.
    run = one.run
    tap_twice(one, seen, "one")
    assert (one.run, len(one.data["x"])) == (run, 301)


@pytest.mark.parametrize(
    ("field", "goes_to_a_copy"), [("training.learning_rate", True), ("training.stop_epoch", False)]
)
def test_a_late_command_does_not_replace_what_was_entered_since(client, field, goes_to_a_copy):
    laptop = Visitor(client, "preset.and")
    laptop.do("step")
    phone, seen = laptop.other_tab(), laptop.look()
    laptop.do("set", field="training.learning_rate", text="0.5", envelope=numbered("laptop", 1, seen))
    phone.do("set", field=field, text="7", envelope=numbered("phone", 1, seen))
    assert (phone.run != laptop.run, laptop.state["setup"]["training"]["learning_rate"]) == (goes_to_a_copy, 0.5)
    assert phone.state["setup"]["training"][field.removeprefix("training.")] == 7


@pytest.mark.parametrize(
    ("run", "steps", "newer", "late"),
    [
        ("preset.blobs", 4, {"do": "weight", "weight": [0, 0, 0], "text": "3"}, {"text": "4"}),
        ("preset.blobs", 4, {"do": "slide", "at": [300, 300]}, {"at": [600, 600]}),
        ("lesson.gates.1", 0, {"do": "lesson", "slider": "theta", "value": 0.75}, {"value": 0.25}),
        ("lesson.gates.1", 0, {"do": "lesson", "answer": "1"}, {"answer": "2"}),
    ],
)
def test_late_weights_and_answers_go_to_a_copy_and_say_so(client, run, steps, newer, late):
    laptop = Visitor(client, run)
    laptop.do("step", count=steps)
    phone, seen = laptop.other_tab(), laptop.look()
    assert "X-Overtaken" not in laptop.do(**newer, envelope=numbered("laptop", 1, seen)).headers
    state = laptop.state
    assert "X-Overtaken" in phone.do(**newer | late, envelope=numbered("phone", 1, seen)).headers
    assert laptop.state == state
    assert phone.state | {"id": ""} != state | {"id": ""}


@pytest.mark.parametrize("late", ["reset", "reseed", "undo"])
def test_a_late_restart_or_undo_leaves_weights_that_were_typed_since(client, late):
    laptop = Visitor(client)
    laptop.do("step", count=4)
    phone, seen = laptop.other_tab(), laptop.look()
    laptop.do("weight", weight=[0, 0, 0], text="3", envelope=numbered("laptop", 1, seen))
    phone.send(late, envelope=numbered("phone", 1, seen))
    assert laptop.state["layers"][0]["weights"][0][0] == 3


def test_the_same_answer_from_two_devices_makes_no_copy(client):
    laptop = Visitor(client, "lesson.gates.1")
    laptop.do("reset")
    phone, seen = laptop.other_tab(), laptop.look()
    for name, device in (("laptop", laptop), ("phone", phone)):
        device.do("lesson", answer="1", envelope=numbered(name, 1, seen))
    assert phone.run == laptop.run


def test_every_waiting_command_is_checked_against_the_other_device_and_not_against_its_own(client):
    laptop = Visitor(client, "preset.and")
    laptop.do("step")
    phone, seen = laptop.other_tab(), laptop.look()
    laptop.do("set", field="training.learning_rate", text="0.5", envelope=numbered("laptop", 1, seen))
    for number in (1, 2):
        phone.do("set", field="training.stop_epoch", value=number, envelope=numbered("phone", number, seen))
    assert phone.run == laptop.run
    phone.do("set", field="training.learning_rate", text="7", envelope=numbered("phone", 3, seen))
    assert [one.state["setup"]["training"]["learning_rate"] for one in (laptop, phone)] == [0.5, 7]


def test_a_programs_edit_is_news_to_the_tab_that_spoke_last(client):
    tab = Visitor(client, "preset.and")
    tab.do("step", envelope=numbered("tab", 1))
    run, seen = tab.run, tab.look()
    client.post(f"/api/v1/runs/{run}/points", json={"x": [2, 2], "y": 1}, headers=tab.headers)
    tab.do("clear", envelope=numbered("tab", 2, seen))
    assert (len(Visitor(client, run).data["x"]), tab.data["x"]) == (5, [])


def test_a_follower_gets_the_step_that_they_saw_while_the_lecturer_goes_back(client):
    lecturer = Visitor(client, "preset.and")
    lecturer.do("step", count=4)
    lecturer.do("place", at=[5, 5])
    lecturer.do("step", count=-1)
    student = Visitor(client, lecturer.run)
    seen, state = student.look(), student.state
    lecturer.do("step", count=-2)
    student.do("step", count=0, envelope={"seen": seen})
    assert student.state | {"id": ""} == state | {"id": ""}


def test_the_playground_leaves_a_lesson_steps_run_for_the_step(client):
    student = Visitor(client, "lesson.gates.1")
    student.do("lesson", slider="theta", value=0.75)
    in_playground = student.other_tab()
    in_playground.do("preset", name="spiral", envelope={"page": "playground"})
    assert (in_playground.state["view"]["lesson"], len(in_playground.data["x"])) == (None, 300)
    assert (student.state["view"]["lesson"], student.state["layers"][0]["bias"]) == ("gates/1", [-0.75])
