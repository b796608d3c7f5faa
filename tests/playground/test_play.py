"""Play's bursts of frames, alone and in a crowd, and what Pause and a drag do to them."""

import base64
import io
import re

import pytest
from PIL import Image

from app.base import crowding
from app.playground import burst
from tests.playground.visitor import ON_THE_PAGE, Visitor


@pytest.fixture(autouse=True)
def time_enough(monkeypatch):
    monkeypatch.setattr(burst, "_SECONDS", 60)
    monkeypatch.setattr(burst, "_SECONDS_IN_A_CROWD", 60)


@pytest.fixture
def crowd(monkeypatch):
    monkeypatch.setattr(crowding, "is_crowded", lambda: True)


def frames_of(reply):
    return reply.text.split(burst.BETWEEN_FRAMES)


def test_in_a_crowd_play_keeps_the_plane_moving_and_draws_the_rest_in_turn(client, crowd):
    visitor, panels = Visitor(client, "preset.circle"), ["plane-field", "curves"]
    assert "curves" in visitor.do("step", panels=panels).headers["X-Keys"]
    frames = [visitor.do("step", panels=panels, playing=True).headers["X-Keys"] for _ in range(16)]
    assert [sum(name in keys for keys in frames) for name in panels] == [16, 4]


def test_shading_that_a_crowd_made_rough_is_fine_again_after_a_pause(client, crowd):
    def side(reply):
        png = base64.b64decode(re.search(r'base64,([^"]+)', reply.text)[1])
        return Image.open(io.BytesIO(png)).width

    visitor = Visitor(client, "preset.circle")
    playing = visitor.do("step", panels=["plane-field"], playing=True)
    paused = client.get(f"/runs/{visitor.run}/frame", params={"panels": playing.headers["X-Keys"]})
    assert (side(playing), side(paused)) == (40, 96)


def test_for_pictures_the_weights_are_in_every_frame_and_the_plane_in_the_last(client):
    reply = Visitor(client, "preset.digits").do("step", burst=3, panels=["diagram-live", "plane-field"], playing=True)
    drawn = [re.findall(r'data-panel="([\w-]+)"', frame) for frame in frames_of(reply)]
    assert drawn == [["diagram-live"], ["diagram-live"], ["diagram-live", "plane-field"]]


@pytest.mark.parametrize("preset", ["blobs", "circle"])
@pytest.mark.parametrize("is_crowded", [False, True])
def test_a_burst_holds_the_frames_that_single_steps_give(client, monkeypatch, is_crowded, preset):
    monkeypatch.setattr(crowding, "is_crowded", lambda: is_crowded)
    together, apart = Visitor(client, f"preset.{preset}"), Visitor(client, f"preset.{preset}")
    asked = {"panels": ["counters", "plane-field"], "playing": True, "unit": "mistake"}
    reply = together.do("step", burst=4, **asked)
    singles = [apart.do("step", **asked) for _ in range(4)]
    assert frames_of(reply) == [single.text for single in singles]
    assert reply.headers["X-Keys"] == singles[-1].headers["X-Keys"]
    assert together.state["layers"] == apart.state["layers"]


def test_a_burst_ends_where_training_does(client):
    visitor = Visitor(client)
    visitor.do("step", unit="epoch", count=1000)
    visitor.do("step", count=-2)
    reply = visitor.do("step", panels=["counters"], playing=True, burst=6)
    assert (len(frames_of(reply)), reply.headers["X-Status"]) == (2, "converged")


def test_a_burst_sent_twice_is_taken_once(client):
    visitor = Visitor(client, "preset.circle")
    for _ in range(2):
        visitor.do("step", playing=True, burst=3, id="same")
    assert visitor.state["step"] == 3


def test_a_burst_that_is_slow_to_train_is_cut_short(client, monkeypatch):
    monkeypatch.setattr(burst, "_SECONDS", 0)
    visitor = Visitor(client, "preset.circle")
    assert len(frames_of(visitor.do("step", playing=True, burst=6))) == visitor.state["step"] == 1


def play(visitor, frames, unit="epoch"):
    return [*map(int, visitor.do("step", unit=unit, playing=True, burst=frames).headers["X-Steps"].split(","))]


@pytest.mark.parametrize(("preset", "unit"), [("circle", "epoch"), ("blobs", "example")])
@pytest.mark.parametrize("shown", [0, 1, 5])
def test_a_rewound_run_is_one_that_never_went_further(client, preset, unit, shown):
    paused, stepped = Visitor(client, f"preset.{preset}"), Visitor(client, f"preset.{preset}")
    steps = play(paused, 6, unit)
    paused.do("rewind", step=steps[shown], reached=steps[-1])
    stepped.do("step", unit=unit, count=shown)

    def without_keys(visitor):
        return re.sub(r'data-key="\w+"', "", visitor.markup(*ON_THE_PAGE))

    assert paused.state["layers"] == stepped.state["layers"]
    if preset == "circle":  # A perceptron's faint earlier line is the one before its last move, which differs here.
        assert without_keys(paused) == without_keys(stepped)
    assert paused.markup("scrubber", "counters") == stepped.markup("scrubber", "counters")


def furthest(visitor):
    return int(re.search(r'max="(\d+)"', visitor.markup("scrubber"))[1])


@pytest.mark.parametrize(("epochs", "has_an_edit"), [(10, False), (4, True), (6, True)])
def test_rewinding_keeps_a_future_that_play_did_not_make(client, epochs, has_an_edit):
    visitor = Visitor(client, "preset.circle")
    visitor.do("step", unit="epoch", count=epochs)
    if has_an_edit:
        visitor.do("weight", weight=[0, 0, 0], text="1")
    edited_at = visitor.state["step"]
    visitor.do("seek", step=0)
    steps = play(visitor, 6)
    visitor.do("rewind", step=steps[2], reached=steps[-1])
    assert (visitor.state["step"], furthest(visitor)) == (steps[2], max(edited_at, steps[-1]))


def test_a_run_that_another_tab_has_moved_is_not_rewound(client):
    visitor = Visitor(client, "preset.circle")
    steps = play(visitor, 3)
    visitor.other_tab().do("step")
    visitor.do("rewind", step=steps[1], reached=steps[-1])
    assert visitor.state["step"] == steps[-1] + 1


def test_a_drag_takes_frames_along_each_once_and_is_one_undo(client):
    dragged, plain = Visitor(client, "preset.circle"), Visitor(client, "preset.circle")
    for visitor in (dragged, plain):
        visitor.do("step", unit="epoch")
    before = dragged.state
    for number, across in enumerate([100, 200, 300], start=1):
        envelope = {"then": {"unit": "epoch"}, "sender": "page", "number": number}
        for _ in range(2):
            dragged.do("move", row=0, at=[across, 100], gesture="drag", envelope=envelope)
        plain.do("move", row=0, at=[across, 100])
        plain.do("step", unit="epoch")
    assert (dragged.state["epoch"], dragged.state["layers"]) == (4, plain.state["layers"])
    dragged.do("undo")
    assert (dragged.data, dragged.state["layers"]) == (before["setup"]["data"], before["layers"])


def test_an_edit_is_kept_though_its_frame_cannot_be_taken(client):
    visitor = Visitor(client, "preset.circle")
    visitor.do("clear", envelope={"then": {}})
    assert (visitor.spots(), visitor.state["step"]) == ([], 0)
