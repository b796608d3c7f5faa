"""What is erased does not travel."""

import re

import numpy as np
import pytest

from tests.playground.visitor import Visitor

SECRET = "987.654"
# The secret row is the second to be trained on, is no mistake, and is the far end of an axis.
TABLE = {"x": [[1, 1], [float(SECRET), 2], *([row, -row] for row in range(2, 12))], "y": [1, 1, *[0, 1] * 5]}
FILES = ["export", "steps.csv", "steps.md", "steps.tex", "arithmetic.md", "notebook.ipynb", "replay.html", "points.csv"]


def api(visitor, path, method="POST", **options):
    return visitor.client.request(method, f"/api/v1/runs/{visitor.run}/{path}", **options)


def copy_of(visitor, **options):
    made = api(visitor, "copy", **options).json()
    copy = Visitor(visitor.client, made["id"])
    copy.headers = {"Authorization": f"Bearer {made['key']}"}
    return copy


def own_file(visitor):
    return api(visitor, "export", "GET", headers=visitor.headers).text


@pytest.fixture
def loaded(client):
    owner = Visitor(client)
    owner.do("configure", changes={"data": TABLE})
    owner.do("step", count=2)
    return owner


@pytest.fixture
def owner(loaded):
    assert api(loaded, "points/1", "DELETE", headers=loaded.headers).is_success
    return loaded


@pytest.mark.parametrize("path", FILES)
def test_no_file_holds_the_row_without_the_key(owner, path):
    owner.do("step")
    reply = api(owner, path, "GET")
    assert (reply.status_code, SECRET in reply.text) == (200, False)


def test_the_owner_keeps_everything(owner):
    assert SECRET in own_file(owner)
    assert SECRET in api(owner, "steps.csv", "GET", headers=owner.headers).text
    assert SECRET in own_file(copy_of(owner, headers=owner.headers))
    assert SECRET in owner.text("steps")


@pytest.mark.parametrize("back", [0, -1])
def test_no_copy_or_link_holds_the_row(client, owner, back):
    owner.do("step", count=back)
    made_by_the_page = Visitor(client, owner.run)
    made_by_the_page.do("step", count=-1)
    link = Visitor(client, api(owner, "link", "GET", headers=owner.headers).json()["url"].removeprefix("/runs/"))
    for copy in (copy_of(owner), made_by_the_page, copy_of(link)):
        api(copy, "seek", json={"step": 0}, headers=copy.headers)
        assert (SECRET in own_file(copy), copy.state["step"]) == (False, 2 + back)


def test_a_frozen_copy_does_not_hold_the_row_even_for_its_owner(client, owner):
    made = client.post(f"/exports/frozen/{owner.run}", headers=owner.headers).text
    frozen = owner.other_tab()
    frozen.run = re.search(r"/runs/([a-z2-7]{20})", made)[1]
    assert (frozen.run != owner.run, SECRET in own_file(frozen)) == (True, False)


def test_a_follower_is_not_shown_the_row_in_history_or_the_arithmetic(client, owner):
    assert SECRET in owner.text("arithmetic")
    follower = Visitor(client, owner.run)
    assert SECRET not in follower.text("steps") + follower.text("arithmetic")


def test_a_run_that_a_program_took_back_before_the_erasure_does_not_show_the_row(owner):
    api(owner, "step", json={"count": -1}, headers=owner.headers)
    assert (len(owner.data["x"]), SECRET in api(owner, "export", "GET").text) == (11, False)
    assert len(owner.client.get(f"/api/v1/runs/{owner.run}", headers=owner.headers).json()["setup"]["data"]["x"]) == 12


def test_a_follower_who_saw_the_row_gets_a_copy_without_it(client, loaded):
    follower = Visitor(client, loaded.run)
    seen = follower.look()
    api(loaded, "points/1", "DELETE", headers=loaded.headers)
    follower.do("step", envelope={"seen": seen})
    assert SECRET not in own_file(follower)


def test_a_number_that_was_typed_over_is_erased_too(loaded):
    rows = [{"cells": [str(x).replace(SECRET, "5") for x in (*row, y)]} for row, y in zip(*TABLE.values(), strict=True)]
    loaded.do("type_points", columns=["x₁", "x₂"], has_classes=True, rows=rows)
    assert (SECRET in own_file(loaded), SECRET in api(loaded, "export", "GET").text) == (True, False)


def erase_the_secret(owner):
    owner.do("erase", at=owner.spots()[1], row=1)


@pytest.mark.parametrize("scale", ["none", "standard", "largest"])
@pytest.mark.parametrize("rows", [5, 12])
def test_after_reset_a_shared_run_is_the_same_whatever_the_erased_row_was(client, rows, scale):
    shared = []
    for secret in (987.654, 55.5):
        owner, x = Visitor(client), [[1, 1], [secret, secret], *TABLE["x"][2:rows]]
        owner.do("configure", changes={"data": {"x": x, "y": TABLE["y"][:rows], "scale": scale}})
        owner.do("step", count=3)
        erase_the_secret(owner)
        owner.do("reset")
        shared.append(api(owner, "export", "GET").json())
    assert shared[0] == shared[1]


REAL = {"x": TABLE["x"], "targets": [[y * 30 + x[0]] for x, y in zip(*TABLE.values(), strict=True)]}


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (TABLE, {"training": {"keep": "average"}}),
        (TABLE, {"model": {"hidden": [3], "skip": True}}),
        (REAL | {"target_scale": "standard"}, {"model": {"hidden": [2]}}),
    ],
)
def test_the_scaling_forgets_an_erased_row_and_the_model_answers_as_before(client, data, settings):
    owner, asked = Visitor(client), {"x": np.random.default_rng(0).uniform(-900, 900, (30, 2)).tolist()}
    owner.do("configure", changes={"data": data | {"scale": "standard"}} | settings)
    owner.do("step", count=15)
    before = api(owner, "predict", json=asked).json()["outputs"]
    erase_the_secret(owner)
    shared = api(owner, "export", "GET").json()["setup"]["data"]
    assert shared["scaling"]["mean"] == pytest.approx(np.mean(shared["x"], axis=0))
    assert np.array(api(owner, "predict", json=asked).json()["outputs"]) == pytest.approx(np.array(before))


def test_a_programs_erasure_keeps_the_scaling(client):
    owner = Visitor(client)
    owner.do("configure", changes={"data": TABLE | {"scale": "standard"}})
    api(owner, "points/1", "DELETE", headers=owner.headers)
    assert owner.data["scaling"]["mean"] == pytest.approx(np.mean(TABLE["x"], axis=0))


@pytest.mark.parametrize("back_to", [0, 1, 3, 8])
def test_the_owners_file_after_back_keeps_the_later_points_and_steps(client, back_to):
    owner = Visitor(client)
    owner.do("configure", changes={"data": TABLE | {"scale": "standard"}, "model": {"hidden": [2]}})
    for edit in (erase_the_secret, lambda one: one.do("place", at=[500, 500])):
        owner.do("step", count=2)
        edit(owner)
    owner.do("set", field="training.learning_rate", text="0.05")
    owner.do("step", count=4)
    owner.do("seek", step=back_to)
    opened = owner.other_tab()
    opened.run = client.post("/importing/open", content=own_file(owner), headers=owner.headers).json()["id"]
    for step in (back_to, 8, 1, 3):
        files = []
        for one in (owner, opened):
            one.do("seek", step=step)
            files.append(api(one, "export", "GET", headers=owner.headers).json())
        assert [files[1][name] for name in ("setup", "position")] == [files[0][name] for name in ("setup", "position")]
        assert (files[1]["position"].get("step", 0), len(files[1]["setup"]["data"]["x"])) == (step, 12)


@pytest.mark.parametrize(("back_to", "furthest"), [(1, 1), (2, 6), (3, 6)])
def test_others_get_the_steps_ahead_only_from_the_erasure_on(owner, back_to, furthest):
    owner.do("step", count=2)
    owner.do("place", at=[500, 500])
    owner.do("step", count=2)
    owner.do("seek", step=back_to)
    shared = api(owner, "export", "GET")
    steps = shared.json().get("recorded", {"checkpoints": [shared.json()["position"]]})["checkpoints"]
    assert (SECRET in shared.text, steps[-1]["step"]) == (False, furthest)


def test_erasing_a_built_in_row_or_adding_one_costs_others_no_past(client):
    owner = Visitor(client)
    owner.do("step")
    owner.do("erase", at=owner.spots()[0])
    owner.do("step")
    owner.do("place", at=[100, 100])
    copy = copy_of(owner)
    assert api(copy, "seek", json={"step": 0}, headers=copy.headers).json()["step"] == 0


def test_a_copy_has_no_undo_and_no_idempotency_keys(loaded):
    once = {"Idempotency-Key": "step-1"}
    loaded.do("preset", name="xor", model="auto")
    api(loaded, "step", headers=loaded.headers | once)
    copy = copy_of(loaded)
    assert api(copy, "undo", headers=copy.headers).status_code == 409
    assert api(copy, "step", headers=copy.headers | once).json()["step"] == 2
