"""The pages' routes: slices that any worker can serve, on any data, and runs that replay what was shown."""

import base64
import json
import re

import numpy as np
import pytest

from app.experiments import slices
from app.experiments.catalogue import EXPERIMENTS
from app.experiments.optimisers.experiment import OPTIMIZERS
from app.experiments.side_by_side.experiment import VARIANTS
from app.experiments.side_by_side.study import side_by_side
from app.runs.points import dataset_of
from app.runs.setup import Setup
from app.training.loop import UNLIMITED

KEY = {"Authorization": "Bearer a-key-for-these-tests"}
CURVES = ("train_loss",)


def a_slice(client, page, checkpoint="", until=None):
    slug, _, query = page.partition("?")
    fields = {"checkpoint": checkpoint} | ({} if until is None else {"until": until})
    return client.post(f"/experiments/{slug}/slice?{query}", data=fields)


def frame_in(reply):
    head, _, html = reply.raise_for_status().text.partition(">")
    checkpoint, position, last = re.search(r'value="(.*?)" data-position="(\d+)" data-last="(\d+)"', head).groups()
    numbers = {"position": int(position), "last": int(last), "done": "data-done" in head}
    return numbers | {"checkpoint": checkpoint, "html": html.partition("</hx-partial>")[0].strip()}


def opening(client, page, index=0, **fields):
    slug, _, query = page.partition("?")
    return client.post(f"/experiments/{slug}/runs?{query}", data={"index": index} | fields, headers=KEY)


def opened(client, page, index=0):
    return re.search(r"/opened/(\w+)/", opening(client, page, index).text)[1]


def frame_at(client, page, until, checkpoint=""):
    while True:
        frame = frame_in(a_slice(client, page, checkpoint, until))
        if frame["done"] or frame["position"] == until:
            return frame
        checkpoint = frame["checkpoint"]


def every_learner():
    setup = Setup.read({"data": {"name": "overlap", "points": 40, "validation": 0.25}})
    variants = [{"model": {"hidden": [2]}, "training": {"optimizer": name}} for name in OPTIMIZERS]
    variants += [
        {"model": {"hidden": [2]}, "training": {"momentum": 0.5, "patience": 1}, "seed": seed} for seed in (1, 2)
    ]
    variants += [{"training": {"order": order}} for order in ("given", "first_mistake", "random_mistake")]
    variants += [{"training": {"keep": "average"}}, {"training": {"keep": "best", "multiclass": "argmax"}}]
    return side_by_side(setup.settings(), dataset_of(setup.data), variants, 4)


def test_work_carried_in_checkpoints_equals_work_done_at_once():
    whole, checkpoint = every_learner(), ""
    whole.lockstep.advance(float("inf"))
    while True:
        study, span = slices.resumed(every_learner, checkpoint, CURVES, UNLIMITED)
        if study.lockstep.is_done:
            break
        checkpoint = slices.pack(study, CURVES, slices.advance_together(study.lockstep, span, UNLIMITED, 0))
    assert study.lockstep.statuses == whole.lockstep.statuses
    np.testing.assert_array_equal(study.lockstep.standings(), whole.lockstep.standings())
    np.testing.assert_allclose(study.lockstep.curve("train_loss"), whole.lockstep.curve("train_loss"), rtol=1e-6)


def test_a_cycle_is_noticed_across_slices(client):
    frame = {"checkpoint": "", "done": False}
    while not frame["done"]:
        frame = frame_in(a_slice(client, "side-by-side?run=preset.xor&b=perceptron&c=none", frame["checkpoint"]))
    alone = client.post("/api/v1/train", json={"data": {"name": "xor"}, "epochs": 200}).json()
    assert (alone["status"], frame["position"]) == ("cycling", alone["epoch"])


def test_going_back_shows_what_was_shown_before(client):
    early = frame_at(client, "side-by-side?example=momentum", 7)
    late = frame_at(client, "side-by-side?example=momentum", 20, early["checkpoint"])
    assert frame_at(client, "side-by-side?example=momentum", 7, late["checkpoint"]) == early != late


@pytest.mark.parametrize(
    ("page", "until"), [("optimisers?with=sgd+newton+genetic&budget=300", 134), ("starts?count=10", 9)]
)
def test_a_frame_depends_on_its_position_and_not_on_where_the_time_ran_out(client, monkeypatch, page, until):
    at_once = frame_at(client, page, until)["html"]
    checkpoint = frame_at(client, page, until - 3)["checkpoint"]
    monkeypatch.setattr(slices, "_OVERTIME", 0)
    while not (frame := frame_in(a_slice(client, page, checkpoint, until)))["html"] or frame["position"] < until:
        checkpoint = frame["checkpoint"]
    assert re.findall(r"<dd>.*?</dd>|title=.*?>", frame["html"]) == re.findall(r"<dd>.*?</dd>|title=.*?>", at_once)


def test_no_optimiser_spends_more_than_the_budget(client):
    """A generation costs 38 evaluations, after 40 for the first population."""
    for until, generations in ((77, 0), (78, 1), (300, 6)):
        html = frame_at(client, "optimisers?with=newton+genetic&budget=300", until)["html"]
        newton, genetic = map(int, re.findall(r"Evals.</abbr></dt><dd>(\d+)", html))
        assert until - 40 < newton <= until
        assert genetic == (40 + 38 * generations if generations else 0)


@pytest.mark.parametrize("page", ["cross-validation?units=", "starts?count=7", "surface?x=abc"])
def test_a_refused_choice_still_has_its_page_and_controls(client, page):
    assert 'id="options"' in client.get(f"/experiments/{page}").raise_for_status().text
    assert opening(client, page).status_code == 422


def test_a_checkpoint_that_is_damaged_or_for_other_work_starts_it_again(client):
    checkpoint = frame_at(client, "side-by-side?example=momentum", 30)["checkpoint"]
    other = frame_at(client, "side-by-side?example=momentum&a=adam", 30)["checkpoint"]
    assert frame_in(a_slice(client, "side-by-side?example=momentum", checkpoint))["position"] > 30
    for wrong in (other, checkpoint[:-8], checkpoint[::-1], "é", base64.b64encode(b"\xff" * 999).decode()):
        assert frame_in(a_slice(client, "side-by-side?example=momentum", wrong))["position"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("slug", EXPERIMENTS)
@pytest.mark.parametrize(
    "name", ["blobs", "xor", "not", "circle", "clusters", "wine", "wave", "hills", "encoder", "empty"]
)
def test_every_experiment_runs_on_every_kind_of_data_or_says_why(client, slug, name):
    page = f"{slug}?run=preset.{name}&count=10"
    assert client.get(f"/experiments/{page}").status_code == 200
    reply = a_slice(client, page, until=2)
    if slug == "resampling" and name in ("xor", "not", "wine", "encoder", "empty"):
        assert reply.json()["field"] == "data.name"
    elif name == "empty":
        assert reply.json()["field"] == "data.x"
    elif slug == "cross-validation" and name in ("xor", "not"):
        assert reply.json()["field"] == "folds"
    elif slug == "overfitting" and name == "not":
        assert reply.json()["field"] == "data.validation"
    else:
        assert reply.status_code == 200, reply.text[:300]
        assert not re.search(r"\b(nan|inf)\b", re.sub(r"base64,[^\"]*", "", frame_in(reply)["html"]))


@pytest.mark.parametrize("name", ["blobs", "circle"])
def test_every_variant_can_be_set_beside_the_plane(client, name):
    for variant in VARIANTS:
        reply = a_slice(client, f"side-by-side?run=preset.{name}&a=plane&b={variant}&c=none", until=1)
        assert VARIANTS[variant].title in frame_in(reply)["html"]


@pytest.mark.parametrize("slug", EXPERIMENTS)
def test_a_run_that_diverges_or_is_wired_by_hand_is_still_drawn(client, slug):
    wild = {"data": {"name": "line", "validation": 0.3}, "training": {"learning_rate": 1e9}}
    wired = {"data": {"name": "moons", "points": 30}, "model": {"hidden": [2], "activation": "step", "output": "step"}}
    for setup in (wild, wired):
        run = client.post("/api/v1/runs", json=setup).json()["id"]
        assert (
            "verdict"
            in frame_at(client, f"{slug}?run={run}&count=10&units={'2' if 'cross' in slug else 'same'}", 3)["html"]
        )


def test_an_opened_start_is_a_run_that_replays_to_the_same_loss(client):
    page = "starts?example=xor&count=10&epochs=500"
    seed, shown = re.findall(r'title="Seed (\d+): loss ([^"]+)"', frame_at(client, page, 500)["html"])[7]
    run = opened(client, page, 7)
    state = client.post(f"/api/v1/runs/{run}/seek", json={"epoch": 500}, headers=KEY).json()
    assert client.get(f"/api/v1/runs/{run}").json()["setup"]["seed"] == int(seed) == 7
    assert f"{state['history']['train_loss'][-1]:.3g}" == shown


def test_an_experiment_leaves_its_run_as_it_was(client):
    run = client.post("/api/v1/runs", json={"data": {"name": "moons"}}).json()["id"]
    before = client.get(f"/api/v1/runs/{run}").json()
    frame_at(client, f"overfitting?run={run}", 5)
    assert opened(client, f"overfitting?run={run}") != run
    assert client.get(f"/api/v1/runs/{run}").json() == before


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("nothing", "no such experiment"),
        ("starts?example=nothing", "no such example"),
        ("starts?run=nothing", "no run at this address"),
        ("starts?count=7", "not one of its choices"),
        ("cross-validation?units=", "Tick at least one"),
        ("cross-validation?layers=1+2+3&stop=3+10", "72 candidates"),
        ("surface?x=abc", "not a number"),
        ("surface?x=1e200", "Start within"),
        ("surface?up=0", "two different weights"),
        ("side-by-side?run=preset.line&a=perceptron", "Perceptron: The perceptron rule needs classes"),
        ("optimisers?run=preset.breast_cancer&units=20", "L-BFGS"),
    ],
)
def test_what_cannot_be_done_says_why(client, page, words):
    reply = a_slice(client, page)
    assert reply.status_code in (404, 422)
    assert words in reply.json()["cause"]


def test_opening_takes_a_key_and_a_model_that_exists(client):
    assert client.post("/experiments/starts/runs", data={"index": 0}).status_code == 401
    assert opening(client, "starts", 100).status_code == 404


def test_an_opened_run_is_taken_to_each_epoch_in_turn_and_then_linked_to(client):
    reply, epochs = opening(client, "overfitting", epochs="30 12").text, []
    while asking := re.search(r"""hx-post="(.*?)" hx-vals='(.*?)'""", reply):
        reply = client.post(asking[1], data=json.loads(asking[2]), headers=KEY).text
        epochs.append(int(re.search(r"epoch (\d+)", reply)[1]))
    assert epochs == [30, 12]
    assert client.get("/api/v1" + re.search('href="(.*?)"', reply)[1]).json()["epoch"] == 12


def test_a_checkpoint_may_be_larger_than_a_usual_field(client):
    assert frame_in(a_slice(client, "starts?count=10", "A" * (4 * slices.MOST_BYTES // 3), 0))["position"] == 0
