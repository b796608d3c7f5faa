import pytest

from app.runs import gradient_history as module
from app.runs.commands import Configure
from app.runs.gradient_history import gradient_history
from app.runs.layer_states import gradient_sizes
from tests.runs.making import XOR, new_run, place, step, trained

NETWORK = {"data": XOR, "model": {"hidden": [3, 2]}}


@pytest.fixture(autouse=True)
def nothing_remembered():
    module._known.clear()


def afresh(epochs, **training):
    moment = trained(epochs, **NETWORK, training=training)
    return gradient_sizes(moment.plan.task, moment.progress.params)


def test_each_sample_is_what_a_run_stopped_there_would_measure():
    run = step(new_run(**NETWORK), 99, "epoch")
    before, samples = place(run), gradient_history(run, 60)
    assert [sample.epoch for sample in samples] == [*range(0, 99, 4), 99]
    assert all(sample.sizes == afresh(int(sample.epoch)) for sample in samples)
    assert place(run) == before


def test_runs_that_part_ways_do_not_share_their_later_samples():
    plain, edited = (step(new_run(**NETWORK), 8, "epoch") for _ in range(2))
    Configure(changes={"training": {"learning_rate": 3}}).apply(edited)
    one, other = (gradient_history(step(run, 8, "epoch"), 60) for run in (plain, edited))
    assert one[:9] == other[:9]
    assert all(a.sizes != b.sizes for a, b in zip(one[9:], other[9:], strict=True))


def test_with_no_time_the_checkpoints_stand_in():
    run = step(new_run(**NETWORK), 60, "epoch")
    samples = gradient_history(run, 0)
    assert (samples[0], samples[-1]) == ((0, afresh(0)), (60, afresh(60)))
    assert len(samples) <= len(run.timeline.marks)
