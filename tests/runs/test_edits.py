import pytest

from app.base.errors import Refusal
from app.runs.assessment import findings as found
from app.runs.commands import (
    AddPoint,
    ChangePoint,
    Configure,
    ErasePoints,
    PointChange,
    Preset,
    Reseed,
    Reset,
    Seek,
    SetWeights,
    Undo,
)
from app.runs.separability import mistake_bound
from tests.runs.making import AND, XOR, findings, layers, new_run, place, step


def after(run, *commands):
    for command in commands:
        command.apply(run)
    return run


def finished(run):
    return step(run, 500, "epoch")


def relabel(row, y):
    return ChangePoint(row=row, change=PointChange(y=y))


def configure(**changes):
    return Configure(changes=changes)


def test_undo_takes_back_each_kind_of_change_in_turn():
    run, places = step(new_run(data=AND), 9), []
    for command in [
        AddPoint(x=[2, 2], y=1),
        relabel(0, 1),
        ErasePoints(row=1),
        SetWeights(layers=layers([1, 2, 3])),
        configure(training={"learning_rate": 0.5}),
        configure(model={"hidden": [2]}),
        Reseed(seed=4),
        AddPoint(x=[3, 3], y=2, new_class=True),
        Preset(name="moons"),
        Reset(),
    ]:
        places.append(place(run))
        step(after(run, command), 2)
    for earlier in reversed(places):
        assert place(after(run, Undo())) == earlier
    with pytest.raises(Refusal, match=r"^undo: "):
        Undo().apply(run)


def test_an_edit_revives_a_finished_run_from_its_weights():
    run = finished(new_run(data=XOR))
    weights = run.progress.params.tolist()
    assert run.progress.status == "cycling"
    after(run, relabel(3, 1))
    assert (run.progress.status, run.progress.params.tolist()) == ("running", weights)
    assert findings(run.moment)[found.Separable].updates == run.progress.updates
    assert finished(run).progress.status == "converged"
    assert run.progress.updates <= mistake_bound(run.moment)


@pytest.mark.parametrize("order", ["given", "shuffled", "first_mistake", "random_mistake"])
def test_a_pass_that_an_edit_interrupted_proves_nothing(order):
    run = step(new_run(data=AND, model={"layers": layers([2, 2, -3])}, training={"order": order}), 2)
    finished(after(run, relabel(0, 1)))
    assert run.progress.status != "converged"
    assert found.NotSeparable in findings(run.moment)


def test_an_edit_discards_the_future():
    run = step(step(new_run(data=AND), 20), -15)
    direct = step(new_run(data=AND), 5)
    assert place(finished(after(run, relabel(1, 1)))) == place(finished(after(direct, relabel(1, 1))))


def test_going_forward_stops_at_an_edit_that_left_no_points():
    run = after(step(new_run(data=AND), 6), *[ErasePoints(row=0)] * 4)
    edited = place(run)
    assert place(step(step(run, -4), 100)) == edited
    with pytest.raises(Refusal, match=r"^data\.x: "):
        step(run)


def test_an_edit_leaves_the_split_and_the_scaling_alone_and_reset_keeps_it():
    run = step(new_run(data={"name": "moons", "validation": 0.3, "scale": "standard"}), 5)
    old, new = run.plan.dataset, after(run, AddPoint(x=[9, 9], y=0), ErasePoints(row=0), Reset()).plan.dataset
    assert new.held_out.tolist() == [*old.held_out[1:], False]
    assert (new.mean.tolist(), new.deviation.tolist()) == (old.mean.tolist(), old.deviation.tolist())
    assert (run.progress.step, new.x[-1].tolist()) == (0, [9, 9])


@pytest.mark.parametrize(
    ("changes", "steps_kept"),
    [
        ({"training": {"learning_rate": 0.5}}, 5),
        ({"training": {"order": "shuffled", "batch_size": 2}}, 5),
        ({"model": {"tie": "silent", "bias": "frozen"}}, 5),
        ({"training": {"rule": "logistic"}}, 0),
        ({"model": {"hidden": [2]}}, 0),
        ({"model": {"features": ["inputs", "products"]}}, 0),
        ({"data": {"scale": "standard"}}, 0),
        ({"data": {"name": "iris"}}, 0),
    ],
)
def test_training_carries_on_only_where_the_weights_still_mean_the_same(changes, steps_kept):
    run = after(step(new_run(data=AND), 5), Configure(changes=changes))
    assert run.progress.step == steps_kept
    assert step(run).progress.step == steps_kept + 1


def test_xor_goes_from_a_cycling_perceptron_to_a_solved_network():
    run = after(finished(new_run(data=XOR)), configure(model={"hidden": [4]}))
    assert not step(run, 2000, "epoch").moment.wrong.any()


def test_weights_typed_before_the_first_step_are_where_reset_returns():
    run = step(after(new_run(data=AND), SetWeights(layers=layers([1, 2, 3]))), 3)
    assert after(run, SetWeights(layers=layers([7, 7, 7])), Reset()).progress.params.tolist() == [1, 2, 3]


def test_a_new_seed_always_changes_the_run():
    run = new_run(data=AND)
    starts = {after(run, Reseed()).progress.params.tobytes() for _ in range(2)}
    assert len(starts) == 2
    assert run.progress.params.all()


def test_a_diverged_run_carries_on_once_the_rate_is_lowered():
    run = finished(new_run(data=AND, training={"rule": "delta", "learning_rate": 9}))
    assert run.progress.status == "diverged"
    step(after(run, configure(training={"learning_rate": 0.9})), 600, "epoch")
    assert run.progress.params == pytest.approx([0.5, 0.5, -0.25])


def test_the_scrubber_can_settle_for_a_checkpoint():
    run = step(new_run(data=AND, training={"rule": "delta"}), 3000, "epoch")
    after(run, Seek(epoch=1501, seconds=1e-9, snap=True))
    assert run.arrived
    assert place(run) == place(step(new_run(data=AND, training={"rule": "delta"}), run.progress.step))


@pytest.mark.parametrize(
    ("edit", "next_row"),
    [
        (ErasePoints(row=0), [1, 0]),
        (ErasePoints(row=1), [1, 0]),
        (ErasePoints(row=2), [1, 1]),
        (ErasePoints(row=4), [1, 0]),
        (ChangePoint(row=0, change=PointChange(validation=True)), [1, 0]),
        (ChangePoint(row=0, change=PointChange(x=[5, 5])), [1, 0]),
        (AddPoint(x=[1, 0], y=0), [1, 0]),
    ],
)
def test_an_edit_in_the_middle_of_an_epoch_skips_no_example(edit, next_row):
    run = step(after(step(new_run(data={"x": [*AND["x"], [2, 2]], "y": [*AND["y"], 1]}), 2), edit))
    assert run.plan.dataset.x[run.plan.rows[run.progress.last_rows]].tolist() == [next_row]
