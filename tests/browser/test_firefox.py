"""The main journey, in a second browser engine."""

import json

import pytest

from tests.browser.firefox import firefox
from tests.servers import wait_until


@pytest.fixture
def tab(tmp_path):
    with firefox(tmp_path) as tab:
        yield tab
    assert tab.errors == []


def counter(tab, name):
    return int(tab.read("#status", f"dataset.{name}"))


def spots(tab):
    layers = tab.evaluate("[...document.querySelectorAll('[data-handles]')].map((layer) => layer.dataset.handles)")
    return {row: (x / 1000, y / 1000) for layer in layers for row, x, y in json.loads(layer)}


def test_a_student_clicks_steps_plays_drags_and_comes_back(tab, server):
    tab.open(f"{server}/runs/preset.blobs")
    before = counter(tab, "points")
    tab.click("#plane", (0.1, 0.9))
    wait_until(lambda: counter(tab, "points") == before + 1)
    tab.drag("#plane", (0.1, 0.9), (0.5, 0.5), (0.9, 0.2))
    wait_until(lambda: spots(tab)[before] == pytest.approx((0.9, 0.2), abs=0.03))

    tab.click("#step")
    wait_until(lambda: counter(tab, "step") == 1)
    ink = tab.style("#plane .boundary", "stroke")
    assert ink.startswith("rgb")
    assert tab.read("#plane .weights", "getBBox().width") > 0
    tab.click("#theme")
    assert tab.style("#plane .boundary", "stroke") not in (ink, "none")

    tab.press(" ")
    wait_until(lambda: tab.read("#status", "dataset.status") == "converged")
    step = counter(tab, "step")
    tab.open(tab.evaluate("location.href"))
    assert (counter(tab, "step"), counter(tab, "points")) == (step, before + 1)

    tab.click('.tile[data-command*="circle"]')
    wait_until(lambda: counter(tab, "points") > 100)
    tab.click("#play")
    wait_until(lambda: counter(tab, "epoch") >= 3)
    tab.click("#play")
    wait_until(lambda: tab.read('[data-part="curves"] .series.validation', "getBBox().width"))

    tab.open(f"{server}/lessons/unit/1")
    tab.click("#choice-2")
    wait_until(lambda: tab.read(".verdict", "dataset.state") == "solved")
