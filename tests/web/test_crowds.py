"""What Play's frames hold while the worker is crowded."""

import base64
import io
import re

import pytest
from PIL import Image

from app import crowding
from app.web import burst
from tests.web.visitor import Visitor


@pytest.fixture
def crowd(monkeypatch):
    monkeypatch.setattr(crowding, "is_crowded", lambda: True)
    monkeypatch.setattr(burst, "_SECONDS", 60)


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


@pytest.mark.parametrize("preset", ["blobs", "circle"])
def test_a_burst_holds_the_frames_that_single_steps_give(client, crowd, preset):
    together, apart = Visitor(client, f"preset.{preset}"), Visitor(client, f"preset.{preset}")
    asked = {"panels": ["counters", "plane-field"], "playing": True, "unit": "mistake"}
    reply = together.do("step", burst=4, **asked)
    singles = [apart.do("step", **asked) for _ in range(4)]
    assert frames_of(reply) == [single.text for single in singles]
    assert reply.headers["X-Keys"] == singles[-1].headers["X-Keys"]
    assert together.state["layers"] == apart.state["layers"]


def test_a_burst_ends_where_training_does(client, crowd):
    visitor = Visitor(client)
    visitor.do("step", unit="epoch", count=1000)
    visitor.do("step", count=-2)
    reply = visitor.do("step", panels=["counters"], playing=True, burst=6)
    assert (len(frames_of(reply)), reply.headers["X-Status"]) == (2, "converged")


def test_a_burst_sent_twice_is_taken_once(client, crowd):
    visitor = Visitor(client, "preset.circle")
    for _ in range(2):
        visitor.do("step", playing=True, burst=3, id="same")
    assert visitor.state["step"] == 3


def test_without_a_crowd_a_reply_holds_one_frame(client):
    visitor = Visitor(client, "preset.circle")
    assert len(frames_of(visitor.do("step", playing=True, burst=6))) == visitor.state["step"] == 1
