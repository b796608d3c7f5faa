"""A step passes what is right, and nothing that only looks it."""

import pytest

from app.lessons.actions import perform
from app.lessons.schema import Action
from app.lessons.stage import _ALTERED
from tests.lessons.test_course import LIBRARY

TRAIN = "Train from the start"


def verdict(address, **action):
    stage = LIBRARY.stage(address)
    run = stage.start.fork()
    perform(run, [Action(**action)], stage.step.script)
    return stage.judge(run)


@pytest.mark.parametrize(
    ("address", "action", "hint"),
    [
        ("logistic-regression/1", {"answer": 0.26}, "two decimals"),
        ("logistic-regression/4", {"set": {"training.l2": 5}, "examples": 3}, "still moving"),
        ("logistic-regression/4", {"set": {"training.l2": 5}, "press": TRAIN}, "A larger penalty"),
        ("overfitting/4", {"set": {"training.patience": 1}, "press": TRAIN}, "larger patience"),
        ("backpropagation/3", {"answer": -0.0634}, "Multiply"),
        ("gates/2", {"weights": {"w1": -3}}, _ALTERED),
        ("gates/2", {"slide": {"theta": 0.25}}, "can go higher"),
    ],
)
def test_a_near_miss_is_told_why(address, action, hint):
    found = verdict(address, **action)
    assert found.state != "solved"
    assert hint in found.hint.source


@pytest.mark.parametrize(
    ("number", "settings", "epochs"),
    [(7, {"training.patience": 20}, 400), (7, {"training.l2": 0.01}, 300), (6, {"data.scale": "standard"}, 40)],
)
def test_a_goal_that_is_reached_early_is_reached(number, settings, epochs):
    found = verdict(f"when-training-goes-wrong/{number}", set=settings, reset=True, epochs=epochs)
    assert found.state == "solved"


def test_a_short_number_is_written_whole_so_that_its_product_comes_out():
    stage = LIBRARY.stage("backpropagation/4")
    assert "= 0.03125. Times" in stage.filled(stage.step.answer, stage.solved).source
