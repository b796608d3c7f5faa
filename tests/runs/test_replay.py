"""However a position is reached, it is the same position, bit for bit."""

from itertools import product
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.runs import parts
from app.runs.commands import AddPoint, Configure, ErasePoints, Reset, Seek, SetWeights, Step, Undo
from app.runs.planning import layers_of
from app.runs.recent import recent_events
from app.storage.access import Runs, Submission
from app.storage.database import connect
from app.storage.store import Store
from app.training.task import Optimizer, Order
from tests.runs.making import AND, XOR, new_run, place, step, trained

POINTS = {"name": "overlap", "points": 10, "validation": 0.3}
NETWORK = {"data": POINTS, "model": {"hidden": [3]}}
SETUPS = [
    NETWORK | {"training": {"dropout": 0.5, "batch_size": 4}},
    *({"data": data, "training": {"order": order}} for data, order in product([AND, XOR, POINTS], get_args(Order))),
    *({"data": POINTS, "training": {"batch_size": size, "learning_rate": 0.1}} for size in (3, 4, "all")),
    {"data": POINTS | {"scale": "standard"}, "model": {"init": "uniform"}, "training": {"batch_size": 2}},
    {"data": {"name": "clusters", "points": 7, "noise": 2}, "training": {"order": "shuffled"}},
    {"data": POINTS, "training": {"rule": "delta", "batch_size": 1, "order": "shuffled"}},
    {"data": POINTS, "training": {"rule": "delta", "batch_size": 2, "learning_rate": 20}},
    {"data": POINTS, "training": {"rule": "logistic", "l1": 0.01, "stop_epoch": 9}},
    NETWORK | {"training": {"batch_size": 3, "momentum": 0.9, "l2": 0.01}},
    NETWORK | {"training": {"batch_size": 3, "learning_rate": 2, "patience": 2}},
    {"data": POINTS, "model": {"hidden": [5, 3], "init": "zeros", "activation": "sigmoid", "skip": True}},
    *(NETWORK | {"training": {"optimizer": name, "batch_size": 2}} for name in get_args(Optimizer)),
]
each_setup = pytest.mark.parametrize("fields", SETUPS)


def walk(run, steps):
    """The counters and the place at each step from the present one."""
    visited = {run.progress.step: (run.progress, place(run))}
    for _ in range(steps):
        step(run)
        visited[run.progress.step] = run.progress, place(run)
    return visited


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    engine = connect(f"sqlite:///{tmp_path_factory.mktemp('replay') / 'runs.db'}")
    yield Runs(Store(engine))
    engine.dispose()


@pytest.mark.slow
@each_setup
def test_single_steps_through_a_forgetful_store_equal_one_long_step(runs, fields):
    stored = runs.create(new_run(**fields), "key")
    for _ in range(30):
        parts._cache.clear()
        reached = runs.change(stored.id, "key", Submission(Step()), place)
    assert reached == place(step(new_run(**fields), 30))


@each_setup
def test_epochs_and_mistakes_can_be_taken_singly_or_together(fields):
    for unit in ("mistake", "epoch"):
        run = new_run(**fields)
        for _ in range(7):
            step(run, 1, unit)
        assert place(run) == place(step(new_run(**fields), 7, unit))
    unstored = trained(7, **fields)
    assert (parts.PROGRESS.encode(unstored.progress), unstored.history.tobytes()) == place(run)[:2]


@pytest.mark.slow
@each_setup
def test_back_retraces_every_unit(fields):
    visited = walk(new_run(**fields), 30)
    for unit, counter in (("example", "step"), ("mistake", "updates"), ("epoch", "epoch")):
        beginnings = {progress.count(counter): at for at, (progress, _) in reversed(visited.items())}
        run = step(new_run(**fields), 30)
        for at in sorted(set(beginnings.values()) - {run.progress.step}, reverse=True):
            assert place(step(run, -1, unit)) == visited[at][1]
        assert place(step(run, -1, unit)) == visited[0][1]
        assert place(step(run, 30)) == visited[max(visited)][1]


@each_setup
def test_reset_replays_the_same_run_and_can_be_undone(fields):
    run = step(new_run(**fields), 17)
    reached = place(run)
    Reset().apply(run)
    assert place(run) == place(new_run(**fields))
    assert place(step(run, 17)) == reached
    step(run, -5)
    Undo().apply(run)
    assert place(run) == reached


def an_edit(kind, run):
    if kind == "weights":
        return SetWeights(layers=layers_of(run.plan.network, (run.progress.params.clip(-9, 9) + 0.3).round(1)))
    if kind == "batch" and not run.plan.recipe.order.endswith("mistake"):
        return Configure(changes={"training": {"batch_size": 5}})
    if kind == "erase" and len(run.plan.dataset.x) > 8:
        return ErasePoints(row=2)
    if kind == "rate":
        return Configure(changes={"training": {"learning_rate": 0.07}})
    return AddPoint(x=[0.3, -0.45], y=1)


EDITS = st.tuples(st.sampled_from(["point", "erase", "weights", "rate", "batch"]), st.integers(1, 12))


@pytest.mark.slow
@settings(max_examples=120)
@given(st.sampled_from(SETUPS), st.lists(EDITS, min_size=1, max_size=3), st.randoms())
def test_every_step_can_be_found_again_across_edits(fields, edits, random):
    slowly, quickly = new_run(**fields), step(new_run(**fields), 3)
    visited = walk(slowly, 3)
    for kind, steps in edits:
        for run in (slowly, quickly):
            an_edit(kind, run).apply(run)
        visited |= walk(slowly, steps)
        assert place(step(quickly, steps)) == place(slowly)
    for at in random.sample(sorted(visited), len(visited)):
        Seek(step=at).apply(quickly)
        assert place(quickly) == visited[at][1]


def test_a_batch_size_changed_between_batches_keeps_the_perceptron_exact():
    """The epoch's last batch then has 3 rows, though neither 4 nor 8 has that factor."""
    data = {"x": [[n] for n in range(1, 9)], "y": [0, 1, 0, 1, 1, 0, 1, 1]}
    singly, together = (step(new_run(data=data)) for _ in range(2))
    for run in (singly, together):
        Configure(changes={"training": {"batch_size": 4}}).apply(run)
    walk(singly, 6)
    assert place(singly) == place(step(together, 6))


def test_back_is_exact_where_the_history_is_thinned():
    fields = {"data": AND, "training": {"rule": "logistic"}}
    assert place(step(step(new_run(**fields), 4300, "epoch"), -1297, "epoch")) == place(step(new_run(**fields), 3003))


def test_running_out_of_time_changes_where_a_run_stops_but_not_its_path():
    run = new_run(**NETWORK)
    Step(unit="epoch", count=10**6, seconds=1e-9).apply(run)
    assert not run.arrived
    assert 0 < run.progress.step < 1000
    assert place(run) == place(step(new_run(**NETWORK), run.progress.step))


def test_the_table_of_recent_steps_is_what_happened():
    visited = walk(new_run(data=AND), 20)
    _, *listed = recent_events(step(new_run(data=AND), 20), 8, seconds=60)
    assert [one.after.params.tolist() for one in listed] == [visited[at][0].params.tolist() for at in range(13, 21)]
    assert [one.kind == "update" for one in listed] == [
        visited[at][0].updates > visited[at - 1][0].updates for at in range(13, 21)
    ]
    assert [one.epoch for one in listed] == [4] * 4 + [5] * 4
