import html
import json
import re

import pytest

from app.exports import replay
from app.playground.frames import draw
from app.playground.scene import Scene
from app.runs import commands, presets
from app.runs.run import Run
from app.runs.tour import Tour
from app.training.loop import Goal
from tests.exports.samples import AND, CIRCLE, SETUPS, epochs, started


def frames_in(page):
    """Each as its panels' HTML, by name."""
    drawings = re.findall(r"<template>(.*?)</template>", page, re.DOTALL)
    places = json.loads(html.unescape(re.search(r'data-frames="(.*?)"', page)[1]))
    return [{re.search(r'data-panel="(.*?)"', drawings[i])[1]: drawings[i] for i in frame} for frame in places]


def counts_in(frame):
    return [int(count.replace(",", "")) for count in re.findall(r">([\d,]+)</b>", frame["counters"])]


def test_each_frame_is_what_the_page_draws_after_that_many_steps():
    page = replay.replay_html(started({"data": AND}, epochs(2)))
    assert "It holds every step." in page
    frames = frames_in(page)
    assert len(frames) == 9
    for step, frame in enumerate(frames[1:], 1):
        stepped = started({"data": AND}, commands.Step(count=step))
        stepped.head.ghost = None
        for name in ("plane-field", "plane-points", "plane-marks", "plain-diagram-live", "arithmetic", "counters"):
            assert frame[name] == draw(Scene(stepped), name, "", "")


def test_edits_and_what_lies_ahead_are_recorded_and_the_run_stays_put():
    run = started({"data": AND}, epochs(1), commands.ErasePoints(row=1), epochs(1), commands.Step(count=-2))
    timeline = run.timeline
    frames = frames_in(replay.replay_html(run))
    assert [re.search(r"(\d) points", frame["plane-newest"])[1] for frame in frames] == list("44443333")
    assert [step for step, frame in enumerate(frames) if "before your change" in frame["arithmetic"]] == [4]
    assert run.timeline is timeline


def test_a_long_perceptron_run_keeps_every_update(monkeypatch):
    monkeypatch.setattr(replay, "MOST_FRAMES", 20)
    run = started({"data": AND}, epochs(99))
    page = replay.replay_html(run)
    assert "It holds every update" in page
    assert {counts_in(frame)[2] for frame in frames_in(page)} == set(range(run.progress.updates + 1))


def test_a_replay_that_must_be_cut_short_still_spans_the_run(monkeypatch):
    monkeypatch.setattr(replay, "_FRAME_BYTES", 120_000)
    page = replay.replay_html(started({"data": CIRCLE, "model": {"hidden": [3]}}, epochs(200)))
    shown = [counts_in(frame)[0] for frame in frames_in(page)]
    assert (shown[0], shown[-1]) == (0, 200)
    assert 4 < len(shown) < 30
    assert shown == sorted(set(shown))
    assert f"It holds {len(shown)} frames from" in page


def test_with_no_time_to_train_a_tour_stays_within_the_run():
    run = started({"data": CIRCLE, "model": {"hidden": [3]}}, epochs(200))
    tour = Tour(run)
    assert tour.reach(Goal("epoch", 150), deadline=0).epoch <= 150
    assert tour.reach(Goal("epoch", 201), deadline=0) == run.timeline.now


@pytest.mark.parametrize("name", ["diverges", "patience", "genetic", "regression", "three perceptrons"])
def test_a_recording_asks_for_no_click(name):
    frames = frames_in(replay.replay_html(started(SETUPS[name], epochs(4))))
    assert len(frames) > 2
    assert not [frame for frame in frames if re.search("Click|Press|<button", frame["arithmetic"])]


@pytest.mark.slow
def test_the_preset_with_the_largest_frames_stays_under_3_mb():
    run = Run.from_setup(presets.suggested("spiral"))
    epochs(150).apply(run)
    assert len(replay.replay_html(run).encode()) < 3_000_000


def test_the_route_records_a_run_that_has_not_started_or_cannot(client):
    reply = client.get("/api/v1/runs/preset.and/replay.html")
    assert reply.headers["content-disposition"] == 'attachment; filename="halfplane-replay.html"'
    assert "Converged" in frames_in(reply.text)[-1]["verdict"]
    unit = {"data": AND, "model": {"hidden": [2], "activation": "step"}}
    stuck = client.post("/api/v1/runs", json=unit).json()
    assert "no steps to play" in client.get(f"/api/v1/runs/{stuck['id']}/replay.html").text


def test_a_replay_holds_labels_as_text_and_no_address(client):
    label = "</template><i>"
    run = client.post("/api/v1/runs", json={"data": {"x": AND["x"], "y": ["a", "a", "a", label]}}).json()
    page = client.get(f"/api/v1/runs/{run['id']}/replay.html").text
    assert "&lt;/template" in page
    assert page.count("<template>") == page.count("</template>")
    assert run["id"] not in page
