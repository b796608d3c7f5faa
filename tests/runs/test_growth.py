"""Whatever is done to a run, and for however long, it stays small and each request stays short."""

from itertools import pairwise

import pytest

from app.runs.commands import ChangePoint, PointChange, Undo
from app.runs.moment import Moment
from app.runs.parts import size_of
from app.runs.time_budget import TRAINING_SECONDS, hindrance, training_seconds
from tests.runs.making import AND, new_run, plan, step

LARGEST = {"data": {"name": "spiral", "points": 100_000}, "model": {"hidden": [128] * 8}}


def stored_bytes(run):
    return sum(map(size_of, run.part_names()))


def test_playing_on_adds_only_the_thinned_history():
    run, sizes = new_run(data=AND, training={"rule": "logistic"}), {}
    for _ in range(160):
        sizes[step(run, 100, "epoch").progress.epoch] = stored_bytes(run)
    assert sizes[16_000] - sizes[8000] < 10_000
    assert sizes[16_000] < 250_000


def test_checkpoints_stay_dense_near_the_present_and_leave_no_wide_gap():
    run = new_run(data=AND, training={"rule": "logistic"})
    for _ in range(600):
        step(run)
    steps = [mark.step for mark in run.timeline.marks]
    assert len(steps) <= 49
    assert steps[-3:] == [598, 599, 600]
    assert max(b - a for a, b in pairwise(steps)) < 60


@pytest.mark.slow
def test_endless_edits_forget_the_oldest():
    run, sizes = new_run(data=AND, training={"rule": "logistic"}), []
    for count in range(400):
        ChangePoint(row=0, change=PointChange(x=[count / 1000, 0])).apply(step(run))
        sizes.append(stored_bytes(run))
    # The history's last block fills and starts again every 128 epochs.
    assert sizes[-1] < 1.02 * sizes[-129]
    assert step(run.fork(), -(10**6)).progress.step == 201
    for _ in range(50):
        Undo().apply(run)
    assert run.progress.step == 351


def test_a_checkpoint_does_not_keep_a_whole_epochs_order_alive():
    for rule in ("perceptron", "backprop"):
        run = step(new_run(data={"name": "moons"}, training={"rule": rule, "order": "shuffled"}))
        assert run.progress.last_rows.base is None


def test_the_largest_setup_trains_for_less_long_to_leave_time_for_its_reply():
    assert training_seconds(plan(data=AND)) == pytest.approx(TRAINING_SECONDS, abs=1e-3)
    assert hindrance(plan(**LARGEST)) is None
    assert 0 < training_seconds(plan(**LARGEST)) < TRAINING_SECONDS / 2


def test_a_step_that_cannot_fit_in_a_request_is_refused():
    refusal = hindrance(plan(**LARGEST, training={"batch_size": "all"}))
    assert refusal.field == "training.batch_size"
    assert "limit of 10 s" in refusal.cause


@pytest.mark.parametrize(
    "training", [{}, {"order": "first_mistake"}, {"order": "random_mistake"}, {"rule": "backprop"}]
)
def test_training_looks_at_the_clock_within_a_long_epoch(training):
    long = plan(data={"name": "overlap", "points": 20_000}, training=training)
    progress = Moment.trained(long, 10**9, deadline=0).progress
    assert progress.epoch == 0
    assert 0 < progress.updates <= 500
