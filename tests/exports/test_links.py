import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from app.base.errors import Refusal
from app.data.builtin import BUILTINS
from app.exports.link_text import dense_text
from app.exports.links import LONGEST_ID, SHORT_PREFIX, link_to, linked_run
from app.exports.short_form import shortened
from app.exports.writing import document_of
from app.runs import commands, presets
from app.runs.parts import PROGRESS
from tests.exports.samples import SETUPS, TOO_LARGE, document, epochs, started


@pytest.mark.parametrize("name", ["and", "xor cycles", "adam", "regression"])
def test_a_link_holds_the_whole_run(name):
    run = started(SETUPS[name], commands.Step(count=3), commands.ErasePoints(row=0), epochs(2))
    link = link_to(run)
    assert link.epochs_kept is None
    assert document(linked_run(link.run_id)) == document(run)


def test_a_long_history_is_thinned_to_fit_and_training_still_carries_on_exactly():
    run = started(presets.suggested("circle").model_dump(), epochs(600))
    link = link_to(run)
    assert len(link.run_id) <= LONGEST_ID
    twin = linked_run(link.run_id).fork()
    kept = twin.moment.history
    assert 20 < link.epochs_kept == len(kept) < 600
    assert np.array_equal(kept, run.moment.history[kept[:, 0].astype(int)])
    for count in (5, -12):
        epochs(count).apply(run)
        epochs(count).apply(twin)
        assert twin.progress.params.tolist() == run.progress.params.tolist()
        assert twin.moment.history[-1].tolist() == run.moment.history[-1].tolist()


def test_a_large_run_has_no_link():
    assert link_to(started(TOO_LARGE)) is None


@pytest.mark.parametrize("name", ["spiral", "wine", "hills", "breast_cancer"])
def test_a_trained_preset_fits_and_carries_on_exactly(name):
    run = started(presets.suggested(name).model_dump(), epochs(120), commands.Step(count=3))
    twin = linked_run(link_to(run).run_id).fork()
    assert document(twin)["setup"] == document(run)["setup"]
    for command in (epochs(2), commands.Seek(step=5)):
        assert twin.moment.history[-1].tolist() == pytest.approx(run.moment.history[-1].tolist(), rel=1e-3, nan_ok=True)
        command.apply(run)
        command.apply(twin)
        assert PROGRESS.encode(twin.progress) == PROGRESS.encode(run.progress)


def test_edited_built_in_points_travel_as_their_differences():
    moved = commands.ChangePoint(row=500, change=commands.PointChange(y="benign", validation=True))
    added = commands.AddPoint(x=[0.1 + 0.2] * 30, y="malignant")
    run = started(presets.suggested("breast_cancer").model_dump(), commands.ErasePoints(row=3), moved, added, epochs(2))
    assert document(linked_run(link_to(run).run_id)) == document(run)


def test_the_past_is_the_last_thing_given_up():
    faster = commands.Configure(changes={"training": {"learning_rate": 0.02}})
    run = started(presets.suggested("spiral").model_dump(), epochs(30), faster, epochs(30))
    link = link_to(run)
    twin = linked_run(link.run_id).fork()
    assert (link.left_out, twin.timeline.marks[0].step) == ("past", run.progress.step)
    epochs(1).apply(run)
    epochs(1).apply(twin)
    assert twin.progress.params.tolist() == run.progress.params.tolist()


def test_links_that_were_written_once_open_for_ever():
    """If this fails, a data set, the split or the seeded start has changed. Give the new one a new name instead."""
    written = json.loads(Path(__file__).with_name("links.json").read_text(encoding="utf-8"))
    assert written.keys() >= BUILTINS.keys() - {"empty"}, "A new data set needs a link here too"
    for name, run_id in written.items():
        assert run_id.startswith(SHORT_PREFIX)
        assert linked_run(run_id).plan.settings.data.name == name


def short_link(**changes):
    run = started(SETUPS["adam"])
    return SHORT_PREFIX + dense_text(shortened(document_of(run), run.plan) | changes)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"built_in": {"name": "moons", "points": 24}}, "cannot make the very points"),
        ({"built_in": {"name": "circle", "points": 100_000}}, "up to 5,000 points"),
        ({"document": {}}, "damaged"),
        ({"document": {"setup": {"data": 3}}}, "damaged"),
        ({"changes": [{"at": 2, "remove": 1, "x": [[1.0]]}]}, "differ in length"),
    ],
)
def test_a_short_link_opens_as_written_or_not_at_all(changes, words):
    assert linked_run(short_link())
    with pytest.raises(Refusal, match=words):
        linked_run(short_link(**changes))


def test_a_link_that_was_cut_or_changed_says_so():
    whole = link_to(started(SETUPS["and"])).run_id
    for run_id in (
        whole[:-1],
        whole[:-9],
        whole[:40] + "AAAA" + whole[44:],
        "link.",
        "link.é",
        "link.2.",
        short_link()[:-5],
    ):
        with pytest.raises(Refusal, match="damaged"):
            linked_run(run_id)


def test_a_link_that_unpacks_large_is_refused():
    packed = base64.urlsafe_b64encode(zlib.compress(b" " * 4_000_000, 9)).decode()
    with pytest.raises(Refusal, match="limit of 256 KB"):
        linked_run(f"link.{packed}")


def test_a_run_names_the_perceptrons_variants_only_if_it_uses_them():
    plain, pocket = (document(started(SETUPS[name]))["setup"]["training"] for name in ("and", "pocket"))
    assert [{"multiclass", "keep"} & training.keys() for training in (plain, pocket)] == [set(), {"keep"}]


def test_share_says_what_a_long_run_lost_in_separate_sentences(client):
    made = client.post("/api/v1/runs", json=presets.suggested("circle").model_dump(mode="json")).json()
    key = {"Authorization": f"Bearer {made['key']}"}
    client.post(f"/api/v1/runs/{made['id']}/step", json={"unit": "epoch", "count": 600}, headers=key)
    assert ". The weights are exact." in " ".join(client.get(f"/exports/share/{made['id']}").text.split())
