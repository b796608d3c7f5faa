"""Players at the same place share a frame's training, and end with the very run that they would have had alone."""

from itertools import count

import numpy as np
import pytest

from app.base import offload
from app.exports.links import link_to, linked_run
from app.playground import burst, stretches
from app.playground.burst import Burst
from app.runs.commands import Seek, Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.loop import Trainer

AN_EPOCH = Step(unit="epoch")
NO_TIME = Step(unit="epoch", count=1000, seconds=1e-9)
TRAININGS = [{}, {"optimizer": "adam", "dropout": 0.2}, {"optimizer": "lbfgs"}, {"patience": 2}, {"learning_rate": 1e6}]


@pytest.fixture(autouse=True)
def afresh(monkeypatch):
    stretches._taken.clear()
    monkeypatch.setattr(burst, "_SECONDS", 60)
    monkeypatch.setattr(burst, "_SECONDS_IN_A_CROWD", 60)


@pytest.fixture
def trainings(monkeypatch):
    """Has an entry for each time that anything trains."""
    calls, advance = [], Trainer.advance
    monkeypatch.setattr(Trainer, "advance", lambda *given: calls.append(advance(*given)))
    return calls


def fresh(**training):
    data = {"name": "circle", "points": 60, "validation": 0.3}
    return Run.from_setup(Setup.read({"data": data, "model": {"hidden": [3]}, "training": training}))


def played(run, command=AN_EPOCH, is_crowded=False):
    Burst(command, 6, {}, "", rough=is_crowded).apply(run)
    return run


@pytest.mark.parametrize("training", TRAININGS)
def test_the_second_player_trains_nothing_and_has_what_single_steps_give(trainings, training):
    alone, first = fresh(**training), played(fresh(**training))
    while alone.timeline.now.step < first.timeline.now.step:
        AN_EPOCH.apply(alone)
    trainings.clear()
    second = played(fresh(**training))
    assert not trainings
    for run in (first, second):
        assert (run.timeline.now, run.head.ghost) == (alone.timeline.now, alone.head.ghost)
        np.testing.assert_array_equal(run.records(), alone.records())
    for run in (second, alone):
        Seek(step=2).apply(run)
    assert second.timeline.now == alone.timeline.now


def test_a_player_stops_at_an_edit_of_their_own_that_lies_ahead():
    played(fresh())
    run = fresh()
    Step().apply(run)
    run.edit(run.plan.settings, run.plan.dataset, run.progress.params + 1)
    expected = run.fork()
    Seek(step=0).apply(run)
    Step(unit="epoch", count=6).apply(expected)
    assert played(run).timeline.now == expected.timeline.now


def test_one_who_plays_a_link_again_gives_nobody_its_thinned_curves():
    original = fresh()
    Step(unit="epoch", count=600).apply(original)
    link = link_to(original)
    opened = linked_run(link.run_id).fork()
    Seek(step=0).apply(opened)
    played(opened, Step(unit="epoch", count=10))
    assert link.epochs_kept
    np.testing.assert_array_equal(played(fresh(), Step(unit="epoch", count=10)).records(), original.records(60))


@pytest.mark.parametrize("is_crowded", [False, True])
def test_a_frame_that_a_crowd_cut_short_is_shared_only_in_a_crowd(trainings, is_crowded):
    played(fresh(), NO_TIME, is_crowded=True)
    trainings.clear()
    played(fresh(), NO_TIME, is_crowded)
    assert len(trainings) == (0 if is_crowded else 6)


@pytest.mark.parametrize(("seconds", "epochs"), [(0.001, [0, 6]), (0.015, [0, 2, 4, 6]), (0.05, [0, 1, 2, 3, 4, 5, 6])])
def test_a_burst_keeps_only_the_checkpoints_that_save_a_long_replay(monkeypatch, seconds, epochs):
    monkeypatch.setattr(stretches, "processor_seconds", count(0, seconds).__next__)
    monkeypatch.setattr("app.runs.run.SECONDS_BETWEEN_CHECKPOINTS", 60)
    assert [mark.epoch for mark in played(fresh()).timeline.marks] == epochs


def test_frames_that_are_each_light_never_move_play_to_another_process(monkeypatch):
    """Starting one would stop the picture."""
    monkeypatch.setattr(offload, "processor_seconds", count(0, 0.025).__next__)
    with offload.making(offload.Attempt(may_move=True)):
        assert played(fresh(), Step(unit="epoch", count=3)).timeline.now.epoch == 18
        with pytest.raises(offload.TooHeavy):
            played(fresh(), Step(unit="epoch", count=30))
