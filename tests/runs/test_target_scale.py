"""Scaled targets: the model learns in scaled units, and answers in the targets' own."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from app.base.errors import Refusal
from app.exports.links import link_to, linked_run
from app.exports.model_code import model_code
from app.exports.predicting import predict
from app.plots.field import target_scale
from app.plots.plane import Plane
from app.runs import commands
from app.runs.parts import DATASET
from app.runs.view import View
from tests.exports.samples import document, opened
from tests.playground.visitor import Visitor
from tests.runs.making import AND, new_run, place, plan, step, trained

# The training rows' targets have mean 300 and deviation 100.
PRICES = {"x": [[0], [1], [3]], "targets": [[200], [400], [900]], "validation": [2], "target_scale": "standard"}
DELTA = {"rule": "delta", "learning_rate": 0.5}


def test_one_step_by_hand():
    moment = trained(1, data=PRICES, training=DELTA)
    assert moment.plan.task.examples.targets.tolist() == [[-1], [1], [6]]
    assert moment.progress.params.tolist() == [0.25, 0]
    assert moment.scores[0].tolist() == [(1 + 0.75**2) / 4, 5.25**2 / 2]
    assert moment.outputs.tolist() == [[300], [325], [375]]


def test_every_way_of_asking_gives_the_least_squares_fit_in_the_targets_own_units():
    x = np.random.default_rng(0).normal(size=(20, 2))
    targets = np.column_stack([2e5 + 4e4 * x[:, 0] + 9e3 * x[:, 1] ** 2, 1e-4 * x[:, 1], np.full(20, 7)])
    data = {"x": x.tolist(), "targets": targets.tolist(), "target_scale": "standard"}
    moment, exported = trained(200, data=data, training=DELTA), {}
    exec(model_code(moment), exported)
    for outputs in (moment.outputs, predict(moment, x.tolist())[0], exported["predict"](x)):
        np.testing.assert_allclose(outputs, LinearRegression().fit(x, targets).predict(x), rtol=1e-6)


def test_the_plane_draws_the_same_fit_with_and_without_scaling():
    scaled, plain = (trained(600, data=PRICES | {"target_scale": it}, training=DELTA) for it in ("standard", "none"))
    assert Plane(scaled, View()).fit == Plane(plain, View()).fit
    assert target_scale(scaled.plan, np.array([6.0])) == pytest.approx(target_scale(plain.plan, np.array([900.0])))


def edited():
    run = step(new_run(data=PRICES, training=DELTA), 3)
    commands.ChangePoint(row=0, change=commands.PointChange(targets=[-50])).apply(run)
    return step(run, 2)


def test_an_edit_keeps_the_scaling_and_so_does_switching_the_inputs():
    run = edited()
    commands.Configure(changes={"data": {"scale": "standard"}}).apply(run)
    assert run.plan.dataset.target_scaling.tolist() == [[300], [100]]


def test_switching_it_off_starts_again_on_the_targets_as_they_are():
    run = edited()
    commands.Configure(changes={"data": {"target_scale": "none"}}).apply(run)
    assert (run.progress.step, run.plan.task.examples.targets.tolist()) == (0, [[-50], [400], [900]])


def test_it_travels_in_storage_documents_and_links():
    run = edited()
    assert DATASET.decode(DATASET.encode(run.plan.dataset)).target_scaling.tolist() == [[300], [100]]
    for copy in (opened(document(run)), linked_run(link_to(run).run_id)):
        assert place(copy) == place(run)


def test_a_built_in_set_keeps_it_in_a_document():
    run = step(new_run(data={"name": "hills", "points": 12, "target_scale": "standard"}), 2)
    assert place(opened(document(run))) == place(run)


def test_a_document_that_does_not_use_it_does_not_name_it():
    assert "target_scal" not in str(document(new_run(data={"name": "hills", "points": 12})))


@pytest.mark.parametrize(
    "setup",
    [
        {"data": AND | {"target_scale": "standard"}},
        {"data": PRICES | {"targets": [[0], [1], [1]]}, "training": {"rule": "logistic"}},
        {"data": PRICES | {"targets": [[0], [1e-90], [1e40]]}},
    ],
)
def test_what_cannot_be_scaled_is_refused(setup):
    with pytest.raises(Refusal) as refusal:
        plan(**setup)
    assert refusal.value.field == "data.target_scale"


def test_the_page_says_which_numbers_are_scaled(client):
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": PRICES, "training": DELTA})
    visitor.do("step", unit="epoch", count=1)
    for panel in ("curves", "scores", "weights", "arithmetic"):
        assert "scaled units" in visitor.text(panel), panel
