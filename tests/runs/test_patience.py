import pytest

from app.runs.assessment import findings as found
from app.runs.commands import AddPoint, Configure, Preset
from app.training.history import column
from tests.runs.making import findings, new_run, step


def overlap():
    run = new_run(data={"name": "and"})
    Preset(name="overlap").apply(run)
    return run


def changed(run, **training):
    Configure(changes={"training": training}).apply(run)
    return run


def validation_error(run):
    return column(run.moment.history, "validation_error")[-1]


def test_patience_set_after_overfitting_goes_back_to_the_lowest_validation_loss():
    run = step(overlap(), 300, "epoch")
    best = int(column(run.moment.history, "validation_loss").argmin())
    step(changed(run, patience=20), 50, "epoch")
    assert (run.progress.status, run.progress.epoch) == ("stopped_early", 301)
    assert (run.progress.params == step(overlap(), best, "epoch").progress.params).all()
    assert best < 100
    assert findings(run.moment)[found.Restored].best_epoch == best


def test_it_does_not_look_back_past_a_change_of_the_points():
    run = step(overlap(), 300, "epoch")
    AddPoint(x=[0, 0], y=1).apply(run)
    step(changed(step(run, 5, "epoch"), patience=3), 500, "epoch")
    assert run.progress.best_epoch > 300


def test_another_change_after_a_stop_is_given_the_whole_patience():
    run = step(changed(overlap(), patience=20), 500, "epoch")
    stopped = run.progress.epoch
    assert step(changed(run, l2=0.01), 500, "epoch").progress.epoch >= stopped + 20


@pytest.mark.parametrize("cure", [{"l2": 0.01}, {"dropout": 0.5}, {"patience": 20}])
def test_on_the_overlap_preset_each_cure_wins_back_held_out_accuracy(cure):
    plain, cured = (step(changed(overlap(), **training), 600, "epoch") for training in ({}, cure))
    assert validation_error(cured) < validation_error(plain) - 0.03
