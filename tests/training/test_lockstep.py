"""Models that train together end where each would have ended alone."""

import numpy as np
import pytest

from app.experiments.starts.study import many_starts
from app.runs.moment import Moment
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup
from app.training.lockstep import milestones
from app.training.stack import Stack

NEVER = float("inf")
MOONS = {"name": "moons", "points": 60, "validation": 0.25}
CASES = {
    "short last batch": {"data": MOONS, "model": {"hidden": [4, 2]}},
    "momentum and penalties": {
        "data": MOONS,
        "model": {"hidden": [3], "activation": "relu", "skip": True},
        "training": {"momentum": 0.8, "l1": 0.001, "l2": 0.01, "order": "given"},
    },
    "adam on softmax": {"data": {"name": "clusters"}, "model": {"hidden": [3]}, "training": {"optimizer": "adam"}},
    "full batch, frozen bias": {
        "data": {"name": "wave"},
        "model": {"hidden": [3], "bias": "frozen"},
        "training": {"batch_size": "all"},
    },
    "patience": {"data": MOONS, "model": {"hidden": [4]}, "training": {"patience": 3, "learning_rate": 0.5}},
    "stop at a loss": {"data": MOONS, "model": {"hidden": [4]}, "training": {"stop_loss": 0.3}},
    "stop at an epoch": {"data": MOONS, "model": {"hidden": [4]}, "training": {"stop_epoch": 23}},
    "some diverge": {
        "data": {"name": "line"},
        "model": {"hidden": [2], "activation": "identity"},
        "training": {"learning_rate": 0.35},
    },
    "dropout": {
        "data": MOONS,
        "model": {"hidden": [4, 3], "activation": ["relu", "tanh"]},
        "training": {"dropout": 0.3},
    },
    "equal units": {"data": MOONS, "model": {"hidden": [5], "activation": "sigmoid", "init": "zeros"}},
    "perceptron": {"data": {"name": "margin"}, "training": {"order": "shuffled"}},
    "cycling": {"data": {"name": "xor"}},
    "genetic": {"data": MOONS, "model": {"hidden": [2]}, "training": {"optimizer": "genetic"}},
}


def starts(fields, count=8, epochs=40):
    setup = Setup.read(fields)
    return many_starts(plan_of(setup.settings(), dataset_of(setup.data)), count, epochs)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("deadline", [NEVER, 0], ids=["at once", "in the smallest slices"])
def test_together_equals_alone(name, deadline):
    study = starts(CASES[name])
    while not study.lockstep.is_done:
        study.lockstep.advance(deadline)
    for plan, member, standing in zip(study.plans, study.lockstep.members, study.standings, strict=True):
        alone = Moment.trained(plan, 40, NEVER)
        for counter in ("status", "epoch", "step", "updates", "evaluations"):
            assert getattr(member, counter) == getattr(alone.progress, counter)
        np.testing.assert_allclose(member.params, alone.progress.params, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(standing[2:6], np.ravel(alone.scores), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(("name", "ending"), [("some diverge", "diverged"), ("patience", "stopped_early")])
def test_members_end_at_times_of_their_own(name, ending):
    study = starts(CASES[name])
    study.lockstep.advance(NEVER)
    assert ending in study.lockstep.statuses
    assert len({member.step for member in study.lockstep.members}) > 1


def test_equal_units_stay_equal_in_a_stack_as_they_do_alone(client):
    model = {"hidden": [5], "activation": "sigmoid", "init": "zeros"}
    body = {
        "data": {"name": "circle", "points": 100},
        "model": model,
        "training": {"learning_rate": 1.0},
        "epochs": 1000,
    }
    alone = client.post("/api/v1/train", json=body).json()["scores"]["train"]["loss"]
    together = client.post("/api/v1/restarts", json=body | {"count": 3}).json()["results"][0]["train_loss"]
    assert together == pytest.approx(alone, rel=1e-6)
    assert alone == pytest.approx(0.520, abs=5e-4)


def test_an_epoch_can_be_interrupted():
    study = starts({"data": {"name": "moons", "points": 3000}, "model": {"hidden": [2]}}, epochs=2)
    study.lockstep.advance(0)
    assert (study.status, study.epoch, study.lockstep.members[0].step) == ("out_of_time", 0, 100)
    study.lockstep.advance(NEVER)
    alone = Moment.trained(study.plans[3], 2, NEVER).progress
    np.testing.assert_allclose(study.lockstep.members[3].params, alone.params, atol=1e-9)


def test_starts_share_one_stack(monkeypatch):
    sizes, build = [], Stack.__init__
    monkeypatch.setattr(Stack, "__init__", lambda self, *given: sizes.append(len(given[0])) or build(self, *given))
    starts(CASES["short last batch"], count=40).lockstep.advance(NEVER)
    assert sizes == [40]


@pytest.mark.parametrize("last", [0, 1, 59, 5000, 10**9])
def test_milestones_are_few_and_never_far_apart(last):
    marks = np.array(milestones(last))
    assert (marks[0], marks[-1]) == (0, last)
    assert len(marks) < 250
    assert (np.diff(marks) <= np.maximum(1, 0.12 * marks[:-1])).all()
