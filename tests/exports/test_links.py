import base64
import zlib

import numpy as np
import pytest

from app.errors import Refusal
from app.exports.links import LONGEST_ID, link_to, linked_run
from app.runs import commands, presets
from tests.exports.samples import SETUPS, document, epochs, started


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
    assert link_to(started({"data": {"name": "breast_cancer"}})) is None


def test_a_link_that_was_cut_or_changed_says_so():
    whole = link_to(started(SETUPS["and"])).run_id
    for run_id in (whole[:-1], whole[:-9], whole[:40] + "AAAA" + whole[44:], "link.", "link.é"):
        with pytest.raises(Refusal, match="damaged"):
            linked_run(run_id)


def test_a_link_that_unpacks_large_is_refused():
    packed = base64.urlsafe_b64encode(zlib.compress(b" " * 4_000_000, 9)).decode()
    with pytest.raises(Refusal, match="limit of 256 KB"):
        linked_run(f"link.{packed}")
