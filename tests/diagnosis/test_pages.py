import html
import json
import re

import pytest

from app.base.deadlines import NEVER
from app.diagnosis.cures import cured
from app.runs.moment import Moment
from tests.diagnosis.test_causes import QUADRANTS, RING, WAVE, WIDE, ZEROS
from tests.playground.calling import RemoteRun
from tests.playground.visitor import Visitor
from tests.runs.making import AND, XOR, plan


def visiting(client, epochs, **setup):
    run = RemoteRun(client, **setup)
    run.step(epochs, "epoch")
    return Visitor(client, run.created["id"])


def diagnosis(visitor):
    return visitor.client.get(f"/runs/{visitor.run}/diagnosis")


def cure_in(reply):
    return json.loads(html.unescape(re.search(r'data-cure="([^"]+)"', reply.text)[1]))


def test_a_healthy_run_gets_nothing(client):
    assert diagnosis(visiting(client, 100, data=RING, model=WIDE)).status_code == 204


@pytest.mark.parametrize(
    "setup",
    [
        {"data": XOR},
        {"data": AND, "model": {"bias": "frozen"}},
        {"data": WAVE, "model": WIDE, "training": {"learning_rate": 5}},
        {"data": XOR, "model": {"hidden": [3]}, "training": {"learning_rate": 3, "l2": 1}},
        {"data": QUADRANTS, "model": ZEROS, "training": {"learning_rate": 1}},
        {"data": QUADRANTS, "model": WIDE | {"activation": "identity"}},
        {"data": {"name": "outlier"}, "training": {"rule": "delta"}},
    ],
)
def test_a_cause_that_the_status_proves_is_not_said_twice(client, setup):
    reply = diagnosis(visiting(client, 300, **setup))
    assert 'id="cure"' in reply.text
    assert 'class="why"' not in reply.text


def test_a_cure_starts_again_trains_as_far_as_its_trial_and_is_one_edit(client):
    setup = {"data": QUADRANTS, "model": WIDE, "training": {"l2": 0.3}}
    visitor = visiting(client, 60, **setup)
    visitor.do("look", changes={"lines": True})
    before, cure = visitor.state, cure_in(diagnosis(visitor))
    visitor.do(**cure)
    tried = Moment.trained(cured(plan(**setup), cure["changes"]), cure["epochs"], NEVER)
    assert (visitor.state["epoch"], visitor.state["scores"]["train"]["loss"]) == (cure["epochs"], tried.scores[0][0])
    visitor.do("undo")
    assert [visitor.state[field] for field in ("epoch", "layers", "setup")] == [60, before["layers"], before["setup"]]


def test_a_column_name_stays_text(client):
    data = {"x": [[500 + row, row % 3] for row in range(20)], "y": [0] * 10 + [1] * 10, "columns": ["<i>a", "b"]}
    text = diagnosis(visiting(client, 50, data=data, model=WIDE)).text
    assert "&lt;i&gt;a goes from 500 to 519" in text


def test_the_layers_tab_is_for_networks(client):
    visitor = visiting(client, 3, data=XOR, model={"hidden": [2]})
    visitor.do("look", changes={"panel": "layers"})
    assert "layer 1" in visitor.text("detail")
    visitor.do("resize", by=-1)
    assert "Layers" not in visitor.text("detail")
    assert visitor.state["view"]["panel"] == "arithmetic"
