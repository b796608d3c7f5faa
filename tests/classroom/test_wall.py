import re

import numpy as np
import pytest

from app.classroom.codes import read_code
from app.classroom.thumbnail import thumbnail_of
from app.classroom.tiles import redraw
from app.classroom.wall import Wall
from app.data.builtin import BUILTINS
from tests.classroom.people import API, Student, drawn_in, keys_in, threshold

AND, OR = "lesson.gates.1", "lesson.gates.2"
GATE = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 0, 0, 1]}


def test_the_wall_says_who_has_solved_the_present_task(lecturer):
    ada, alan, grace, _ = (Student(lecturer, name) for name in ("Ada", "Alan", "Grace", "Frank"))
    assert set(lecturer.solved().values()) == {None}
    lecturer.go(AND)
    ada.work(AND, **threshold(0.75))
    his = alan.work(AND, **threshold(0.5))
    grace.work(OR, **threshold(0.5))
    assert lecturer.solved() == {"Ada": True, "Alan": False, "Grace": False, "Frank": False}
    alan.touch(his, **threshold(1))
    assert lecturer.solved()["Alan"] is True
    lecturer.go(OR)
    assert lecturer.solved() == {"Ada": False, "Alan": False, "Grace": True, "Frank": False}


def test_a_student_who_works_ahead_still_shows_this_steps_copy(lecturer):
    ada = Student(lecturer, "Ada")
    lecturer.go(AND)
    first, second = ada.work(AND, **threshold(0.75)), ada.work(OR, **threshold(0.1))
    assert (lecturer.wall()["Ada"]["run"], lecturer.solved()["Ada"]) == (first, True)
    assert lecturer.do("PUT", "/projector", {"student": ada.id})["url"] == f"/lessons/gates/1?run={first}"
    lecturer.go("preset.xor")
    assert lecturer.wall()["Ada"]["run"] == second
    assert "At: OR, and its range of thresholds" in lecturer.tiles().text


def test_a_new_copy_of_a_solved_step_keeps_the_tick(lecturer):
    ada = Student(lecturer, "Ada")
    lecturer.go(AND)
    ada.work(AND, **threshold(0.75))
    for _ in range(2):
        latest = ada.work(AND, **threshold(0.1))
        assert (lecturer.wall()["Ada"]["run"], lecturer.solved()["Ada"]) == (latest, True)


def test_a_tile_shows_the_choice_that_was_made(client, lecturer):
    steps = (step for lesson in client.app.state.lessons.lessons.values() for step in lesson.steps)
    step = next(step for step in steps if step.kind == "choice")
    lecturer.go(step.run_id)
    for number in range(1, len(step.choices) + 1):
        Student(lecturer, str(number)).work(step.run_id, do="lesson", answer=str(number))
    assert list(lecturer.solved().values()) == [choice.is_right for choice in step.choices]
    assert re.findall(r"Choice (\d)", lecturer.all_tiles()[1]) == list(lecturer.wall())


@pytest.mark.parametrize("is_a_new_copy", [False, True])
def test_a_tick_outlasts_another_choice_and_never_stands_beside_a_wrong_one(lecturer, is_a_new_copy):
    ada, step = Student(lecturer, "Ada"), "lesson.unit.1"
    lecturer.go(step)
    hers = ada.work(step, do="lesson", answer="2")
    ada.work(step if is_a_new_copy else hers, do="lesson", answer="1")
    html = lecturer.tiles().text
    assert lecturer.solved()["Ada"] is True
    assert "Solved earlier" in html
    assert "Choice" not in html


def test_being_shown_the_solution_or_copying_the_lecturers_earns_no_tick(lecturer):
    ada, alan = Student(lecturer, "Ada"), Student(lecturer, "Alan")
    lecturer.go(solved := lecturer.touch(AND, **threshold(0.75)))
    hers, _ = ada.work(AND, do="lesson", solve=True), alan.work(solved, **threshold(0.8))
    ada.touch(hers, **threshold(0.8))
    assert lecturer.solved() == {"Ada": False, "Alan": False}
    assert lecturer.all_tiles()[1].count("Saw the answer") == 2
    for command in ({"do": "lesson", "restart": True}, threshold(0.6), {"do": "lesson", "solve": True}):
        ada.touch(hers, **command)
    assert lecturer.solved()["Ada"] is True


def test_only_tiles_that_changed_are_sent(lecturer):
    ada, alan, grace = (Student(lecturer, name) for name in ("Ada", "Alan", "Grace"))
    hers, _ = ada.work("preset.xor"), alan.work("preset.moons")
    held, _ = lecturer.all_tiles()
    assert len(held) == 3
    unchanged = lecturer.tiles(held.items())
    assert (drawn_in(unchanged), keys_in(unchanged)) == ([], {})
    ada.touch(hers)
    lecturer.do("DELETE", f"/students/{grace.id}")
    reply = lecturer.tiles(held.items())
    assert drawn_in(reply) == [ada.id]
    assert list(keys_in(reply)) == [str(alan.id), str(ada.id)]
    assert f'hx-target="#student-{grace.id}" hx-swap="delete"' in reply.text


def test_ticks_on_tiles_that_are_not_sent_again_are_still_counted(lecturer):
    lecturer.go("lesson.gates.1")
    Student(lecturer, "Ada").work("lesson.gates.1", **threshold(0.75))
    held, _ = lecturer.all_tiles()
    alan = Student(lecturer, "Alan")
    reply = lecturer.tiles(held.items())
    assert drawn_in(reply) == [alan.id]
    assert "1 of 2 solved" in reply.text


def test_when_time_is_short_newcomers_go_first_and_then_the_oldest_picture(client, lecturer):
    first, second, third = (Student(lecturer, name).id for name in ("Ada", "Alan", "Grace"))
    wall = Wall(client.app.state.classes, read_code(lecturer.code), lecturer.key)
    held, order = {str(second): "old", str(first): "old"}, []
    for is_whole in (False, False, True):
        redrawing = redraw(wall, held, seconds=-1)
        [tile] = redrawing.tiles
        assert redrawing.is_whole == is_whole
        held = redrawing.held
        order.append(tile.seat.student)
    assert order == [third, second, first]


def test_a_thumbnail_shows_the_students_own_line(client, lecturer):
    """x₁ + x₂ = ½ gets two rows of AND wrong, and passes halfway between (0, 0) and each of them."""
    run = Student(lecturer, "Ada").bring({"data": GATE, "model": {"layers": [{"weights": [[1, 1]], "bias": [-0.5]}]}})
    picture = thumbnail_of(client.app.state.runs.load(run["id"])).plane
    start, end = np.array(re.findall(r"[\d.]+", picture.field.boundary), float).reshape(-1, 2)[[0, -1]]
    (across, down), corners = end - start, picture.scatter.spots
    for halfway in (corners[0] + corners[1:3]) / 2:
        assert abs((halfway - start) @ [down, -across]) / np.hypot(across, down) < 1
    assert "2 wrong" in lecturer.tiles().text


def test_a_tile_counts_the_same_mistakes_as_the_students_own_status(client, lecturer):
    """Each point is on the wrong side, and half of them are held out."""
    data = {"x": [[-1], [1]] * 10, "y": [1, 0] * 10, "validation": 0.5}
    run = Student(lecturer, "Ada").bring({"data": data, "model": {"layers": [{"weights": [[1]], "bias": [0]}]}})
    assert "10 of 10 training and 10 of 10 held-out points are wrong" in run["message"]
    assert ">10 wrong" in lecturer.tiles().text


def test_every_built_in_set_has_a_small_tile(lecturer):
    for name in BUILTINS:
        command = {"do": "step"} if name != "empty" else {"do": "reset"}
        Student(lecturer, name).work(f"preset.{name}", **command)
    tiles = re.findall(r"<li .*?</li>", lecturer.all_tiles()[1], re.DOTALL)
    assert len(tiles) == len(BUILTINS)
    assert sum('class="point ' in tile for tile in tiles) == len(BUILTINS) - 1
    assert max(map(len, tiles)) < 20_000


def test_each_lessons_first_step_has_a_tile_and_its_solution_a_tick(client, lecturer):
    library, runs, ada = client.app.state.lessons, client.app.state.runs, Student(lecturer, "Ada")
    for lesson in library.lessons.values():
        step = lesson.steps[0]
        lecturer.go(step.run_id)
        ada.do("PUT", "/me/run", {"run": runs.create(library.stage(step.address).solved.fork(), ada.key).id})
        html = lecturer.tiles().text
        assert ("✓ Solved" in html) == (step.kind is not None), step.address
        assert "No copy" not in html, step.address


@pytest.mark.parametrize(
    ("setup", "then", "caption"),
    [
        ({"data": GATE}, ("DELETE", "points", None), "Epoch 0"),
        ({"data": GATE}, ("POST", "step", {"unit": "epoch", "count": 99}), "Converged, epoch 6"),
        (
            {"data": GATE, "training": {"rule": "delta", "learning_rate": 1000}},
            ("POST", "step", {"unit": "epoch", "count": 999}),
            "Diverged",
        ),
        ({"data": {"x": [[0], [1]], "y": ["a", "b"]}}, ("POST", "step", {}), "wrong"),
        ({"data": {"x": [[0, 1, 2], [1, 0, 5]], "targets": [[1, 2], [3, 4]]}}, ("POST", "step", {}), "Loss"),
        ({"data": {"x": [[1e100, 0], [-1e100, 0]], "y": [0, 1]}}, ("POST", "step", {}), "wrong"),
        ({"data": {"name": "spiral", "points": 2000}, "model": {"hidden": [128] * 3}}, ("POST", "step", {}), "Epoch 0"),
    ],
)
def test_an_odd_run_does_not_spoil_the_wall(client, lecturer, setup, then, caption):
    run, (method, path, body) = Student(lecturer, "Ada").bring(setup), then
    headers = {"Authorization": f"Bearer {run['key']}"}
    assert client.request(method, f"{API}/runs/{run['id']}/{path}", json=body, headers=headers).is_success
    html = lecturer.tiles().text
    assert caption in html
    assert not re.search(r'd="[^"]*(nan|inf)', html)


def test_a_tile_that_says_converged_counts_its_held_out_mistakes(lecturer):
    ada = Student(lecturer, "Ada")
    xor = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 1, 1, 0], "validation": [3]}
    run = ada.touch("preset.xor", do="configure", changes={"data": xor, "training": {"rule": "perceptron"}})
    ada.work(run, do="step", unit="epoch", count=50)
    assert "Converged, 1 held-out wrong" in lecturer.tiles().text
