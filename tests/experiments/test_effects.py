"""Each example shows the effect that it is there for, and not by the luck of one seed."""

import numpy as np
import pytest

from app.base.deadlines import NEVER
from app.experiments.catalogue import EXPERIMENTS
from app.experiments.form import Form
from app.runs.run import Run
from app.runs.setup import Setup

pytestmark = pytest.mark.parametrize("seed", [0, 1, 2])


@pytest.fixture
def outcome(seed):
    """The finished figure of an example under another seed, and for generated data on other points."""

    def finish(slug, name, **options):
        example = EXPERIMENTS[slug].examples[name]
        data = example.setup["data"] | {"seed": example.setup["data"].get("seed", 0) + seed}
        run = Run.from_setup(Setup.read(example.setup | {"data": data, "seed": 1000 * seed}))
        return EXPERIMENTS[slug](run, Form(example.options | options)).work("", 10**9, NEVER).figure

    return finish


@pytest.mark.slow
def test_a_network_overfits_unless_it_is_penalised_or_stopped(outcome):
    free, penalised, stopped = (
        outcome("overfitting", name, epochs="5000") for name in ("noise", "penalty", "patience")
    )
    assert (free.learning.verdict, penalised.effect) == ("overfitting", "cured")
    assert free.now.validation_loss > 1.5 * free.best.validation_loss
    assert free.now.weight_norm > 2 * free.best.weight_norm
    assert penalised.now.validation_loss < 0.8 * free.now.validation_loss
    assert (stopped.status, stopped.now.epoch) == ("stopped_early", stopped.best.epoch + 100)
    assert stopped.now.validation_loss == stopped.best.validation_loss


@pytest.mark.slow
def test_cross_validation_finds_that_a_ring_needs_three_units(outcome):
    figure = outcome("cross-validation", "ring")
    assert figure.simplest.row.settings.model.hidden[0] >= 3
    assert figure.simplest.row.weights <= figure.best.row.weights
    assert figure.rows[0].mean > 2 * figure.best.row.mean
    assert figure.simplest.test_score <= 0.25


def test_cross_validation_stops_long_before_the_training_error_does(outcome):
    figure = outcome("cross-validation", "stopping", stop="3 30 2000")
    assert figure.rows[-1].train_at < figure.rows[0].train_at
    assert figure.simplest.row.stop < 2000


@pytest.mark.slow
def test_xor_has_local_optima_that_more_units_remove_and_tiny_starts_stall(outcome):
    two, four, tiny = (
        sum(tile.standing.train_error == 0 for tile in outcome("starts", name).tiles)
        for name in ("xor", "wider", "tiny")
    )
    assert 65 <= two <= 93
    assert four >= 98
    assert tiny <= 10


def test_a_perceptrons_orders_give_many_lines_and_none_beats_the_widest(outcome):
    separators = outcome("starts", "orders").separators
    assert len(separators.margins) == 40
    assert len(set(separators.lines)) > 20
    assert min(separators.margins) < 0.5 * separators.margin
    assert all(margin == 0 or margin > 1e-9 for margin in separators.margins)
    assert max(separators.margins) <= separators.margin + 1e-9


def test_an_outlier_misleads_the_delta_rule_alone(outcome):
    perceptron, delta, logistic = (one.standing.train_error for one in outcome("side-by-side", "rules").variants)
    assert perceptron == logistic == 0 < delta


def test_momentum_gets_further_in_the_same_time(outcome):
    none, some, much = (one.standing.train_loss for one in outcome("side-by-side", "momentum").variants)
    assert much < some < none


def test_starting_weights_can_be_too_small_or_too_large(outcome):
    tiny, fair, huge = (one.standing.train_error for one in outcome("side-by-side", "starts").variants)
    assert fair < 0.03
    assert min(tiny, huge) > 0.15


def test_curvature_takes_fewer_evaluations_than_guessing(outcome):
    variants = outcome("optimisers", "ring", budget="1000", **{"with": "lbfgs hill_climbing genetic"}).variants
    assert variants[0].all_right_at < 200
    assert all((search.all_right_at or 1000) > 3 * variants[0].all_right_at for search in variants[1:])


def test_a_step_is_a_staircase_a_sigmoid_smooth_and_a_linear_unit_a_bowl(outcome, seed):
    step, sigmoid, linear = (one.surface for one in outcome("surface", "units", x=str(seed - 1), y="2"))
    assert len(np.unique(step.losses)) <= 10
    assert not step.gradients.any()
    assert len(np.unique(sigmoid.losses)) > 1000
    assert (np.diff(sigmoid.losses, 2) < 0).any()
    assert np.ptp(np.diff(linear.losses, 2)) < 1e-9 < np.diff(linear.losses, 2).min()
    assert all(
        surface.is_whole and surface.path.points[0].tolist() == [seed - 1, 2] for surface in (step, sigmoid, linear)
    )
