"""Each finding against its definition, worked out here from the curves, the points and the outputs.

`SWEEP=600 pytest tests/runs/assessment/test_sweep.py` goes through more set-ups.
"""

import os
from collections import Counter
from statistics import median

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from scipy.stats import entropy, pearsonr
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures

from app.diagnosis.symptoms import Symptoms
from app.runs.assessment import findings as found
from app.runs.assessment.learning import Learning
from app.runs.status_line import status_line
from app.training.history import column
from tests.runs.assessment.set_ups import set_up
from tests.runs.making import findings, trained


class Facts:
    def __init__(self, seed):
        fields, epochs = set_up(seed)
        self.seed, self.moment = seed, trained(epochs, **fields)
        moment, data = self.moment, fields["data"]
        self.learning, self.found = Learning(moment), findings(moment)
        self.x, self.labels = np.array(data["x"]), np.array(data.get("y", []), dtype=int)
        self.held_out = np.isin(np.arange(len(self.x)), data.get("validation", []))
        self.targets = np.array(data.get("targets", []))
        self.is_perceptron = moment.plan.recipe.rule == "perceptron"
        self.training, self.validation = (
            column(moment.history, name).tolist() for name in ("train_loss", "validation_loss")
        )
        self.loss, self.validation_loss = moment.scores[0].tolist()
        self.y = moment.plan.task.examples.training_targets

    @property
    def constant(self):
        if self.moment.plan.network.loss == "cross_entropy":
            return entropy(np.bincount(self.labels[~self.held_out]))
        squares = self.y.var(axis=0).sum() or np.square(self.y).sum(axis=1).mean() or 1
        return squares / 2 if self.moment.plan.network.loss == "squared" else squares / self.y.shape[1]

    @property
    def diverges(self):
        has_grown = not self.is_perceptron and self.loss > 10 * max(self.training[0], self.constant)
        return self.moment.progress.status == "diverged" or has_grown

    @property
    def has_turned(self):
        def lately(curve):
            return median(curve[(len(curve) - 1) // 2 :][-9:])

        lowest = min(self.validation)
        held_out, loss = min(self.validation_loss, lately(self.validation)), max(self.loss, lately(self.training))
        has_risen = held_out > 1.1 * lowest and held_out > lowest + 0.05 * self.constant
        has_fallen = loss < 0.95 * self.training[self.validation.index(lowest)] and self.loss < 0.95 * self.constant
        return not self.is_perceptron and has_risen and has_fallen and loss < held_out

    @property
    def has_a_gap(self):
        is_wide = self.validation_loss > 2 * self.loss and self.validation_loss - self.loss > 0.3 * self.constant
        errors = self.moment.scores[1]
        return is_wide and self.loss < self.constant / 2 and not (self.is_perceptron and errors[1] <= errors[0])

    @property
    def unexplained(self):
        outputs = self.moment.outputs[~self.held_out]
        y, outputs = (self.y, outputs.clip(0, 1)) if len(self.labels) else (self.targets[~self.held_out], outputs)
        return np.square(y - outputs).mean() / (y.var(axis=0).mean() or np.square(y).mean() or 1)

    @property
    def disagreement(self):
        """Of nearest neighbours: about 0 for a smooth pattern, and 1 for coin tosses."""
        if len(self.x) < 20:
            return 0 if len(self.labels) else self.scatter
        targets = self.moment.plan.task.examples.targets[self.moment.plan.rows.argsort()]
        nearest = cdist(self.x, self.x, "seuclidean").argsort(axis=1)[:, 1]
        return np.square(targets - targets[nearest]).mean() / 2 / targets.var(axis=0).mean()

    @property
    def scatter(self):
        """About the polynomial that does best on a point left out. Past 0.85, it may be a fine pattern."""
        y, least, scatter = self.targets, np.inf, 0
        for degree in (1, 2, 3):
            terms = PolynomialFeatures(degree).fit_transform(self.x)
            if (freedom := len(y) - terms.shape[1]) >= 2:
                misses = cross_val_predict(LinearRegression(), terms, y, cv=LeaveOneOut()) - y
                left = LinearRegression().fit(terms, y).predict(terms) - y
                if np.square(misses).sum() < least / 2:
                    least, scatter = np.square(misses).sum(), np.square(left).sum() / freedom / y.var(ddof=1)
        return scatter if scatter < 0.85 else 0

    @property
    def may_be_coin_tosses(self):
        return len(self.x) >= 20 and self.disagreement >= min(0.85, 1 - 2.3 / len(self.x) ** 0.5)

    def is_separable(self, with_a_bias=True):
        x, signs = self.x[~self.held_out], 2 * self.labels[~self.held_out] - 1
        rows = np.column_stack([x, np.full(len(x), with_a_bias)]) * signs[:, None]
        return linprog(np.zeros(3), A_ub=-rows, b_ub=-np.ones(len(x)), bounds=(None, None)).success

    def wrong(self, rows):
        return int((self.moment.predicted != self.labels)[rows].sum())


@pytest.fixture(scope="module")
def runs():
    return [Facts(seed) for seed in range(int(os.environ.get("SWEEP", "140")))]


def with_finding(runs, *kinds):
    chosen = [(run, run.found[kind]) for run in runs for kind in kinds if kind in run.found]
    assert chosen
    return chosen


def test_the_sweep_reaches_every_verdict(runs):
    verdicts = {run.learning.verdict for run in runs}
    assert verdicts >= {"diverging", "overfitting", "unsteady", "underfitting", "no_pattern", "sound"}


def test_diverging_is_a_loss_ten_times_its_start_and_a_fixed_answers(runs):
    for run in runs:
        assert bool(run.learning.diverging) == run.diverges, run.seed
        assert (found.Overshoot in run.found) == run.diverges, run.seed


def test_overfitting_is_a_lasting_turn_or_a_wide_gap(runs):
    for run in runs:
        finding = run.learning.overfitting
        shows = run.held_out.any() and not run.diverges and (run.has_turned or run.has_a_gap)
        if finding:
            assert shows, run.seed
            assert run.loss < 0.95 * run.constant, run.seed
            assert bool(finding.turn) == run.has_turned, run.seed
            assert not finding.turn or finding.turn.validation_loss == run.validation[finding.turn.epoch]
        elif shows:
            assert run.unexplained > run.disagreement + 0.3, run.seed
            assert not run.may_be_coin_tosses, run.seed


def test_underfitting_is_a_fit_that_the_noise_does_not_explain(runs):
    for run in runs:
        if run.diverges or run.learning.overfitting or run.learning.no_pattern:
            assert not run.learning.underfitting, run.seed
        elif found.OneClassPredicted in run.found:
            assert run.learning.underfitting, run.seed
        elif run.is_perceptron:
            assert bool(run.learning.underfitting) == bool(run.wrong(~run.held_out)), run.seed
        elif run.loss > 0.99 * run.constant:
            assert run.learning.underfitting, run.seed
        elif run.may_be_coin_tosses:
            assert not run.learning.underfitting, run.seed
        elif run.loss >= 0.95 * run.constant or run.unexplained > max(
            run.disagreement + 0.3, 1.25 * run.disagreement + 0.08
        ):
            assert run.learning.underfitting, run.seed
        elif run.unexplained < run.disagreement + 0.08:
            assert not run.learning.underfitting, run.seed


def test_no_pattern_needs_neighbours_that_disagree_or_no_clear_link_with_a_column(runs):
    for run in runs:
        if run.learning.no_pattern and not (run.may_be_coin_tosses and run.loss <= 0.99 * run.constant):
            y = run.labels == 0 if len(run.labels) else run.targets[:, 0]
            assert run.disagreement > 0.5, run.seed
            assert min(pearsonr(x, y).pvalue for x in run.x.T) > 0.001, run.seed


def test_an_unsteady_loss_has_gone_both_ways_and_ends_above_its_lowest(runs):
    for run in runs:
        if run.learning.unsteady:
            assert run.loss > 1.4 * min(run.training), run.seed
            assert np.diff(run.training).min() < 0 < np.diff(run.training).max(), run.seed


def test_the_diagnosis_looks_only_for_a_trouble_that_was_found(runs):
    verdicts = {
        "diverging": {"diverging"},
        "overfitting": {"overfitting"},
        "underfitting": {"underfitting", "no_pattern", "unsteady"},
    }
    for run in runs:
        if trouble := Symptoms(run.moment).trouble:
            assert run.learning.verdict in verdicts[trouble], run.seed


def test_mistakes_are_counted_on_each_set_of_rows(runs):
    for run, mistakes in with_finding(runs, found.Mistakes):
        training, held_out = ~run.held_out, run.held_out
        assert mistakes == found.Mistakes(run.wrong(training), training.sum(), run.wrong(held_out), held_out.sum())


def test_green_is_for_no_mistake_anywhere(runs):
    for run in runs:
        has_ended_well = run.moment.progress.status in ("converged", "stopped_early")
        is_perfect = len(run.labels) > 0 and not run.wrong(slice(None))
        assert (status_line(run.moment).tone == "good") == (has_ended_well and is_perfect), run.seed


def test_converged_means_that_every_training_point_is_right(runs):
    for run, converged in with_finding(runs, found.Converged):
        assert not run.wrong(~run.held_out), run.seed
        assert converged.updates <= (converged.bound or np.inf), run.seed


def test_separability_agrees_with_a_linear_programme(runs):
    for run, _ in with_finding(runs, found.NotSeparable):
        assert not run.is_separable(), run.seed
    for run, _ in with_finding(runs, found.Separable):
        assert run.is_separable(), run.seed
    for run, _ in with_finding(runs, found.FrozenOut):
        assert run.is_separable(), run.seed
        assert not run.is_separable(with_a_bias=False), run.seed


def test_a_perceptron_with_no_mistake_left_makes_no_more_updates(runs):
    for run, finding in with_finding(runs, found.AwaitsCleanPass, found.WorkingWeightsAreRight):
        later = trained(run.moment.progress.epoch + 2, **set_up(run.seed)[0]).progress
        assert later.updates == run.moment.progress.updates, run.seed
        assert (later.status == "converged") == isinstance(finding, found.AwaitsCleanPass), run.seed


def test_restored_weights_have_the_lowest_validation_loss(runs):
    for run, restored in with_finding(runs, found.Restored):
        assert restored.best_epoch == np.argmin(run.validation), run.seed
        assert run.validation_loss == pytest.approx(min(run.validation)) == restored.validation_loss


def test_a_stop_names_the_goal_that_was_reached(runs):
    for run, stopped in with_finding(runs, found.Stopped):
        assert run.loss <= 0.3 if stopped.loss_reached else stopped.epoch == 20, run.seed


def test_one_class_is_reported_when_it_is_every_prediction(runs):
    assert any(finding.is_majority for _, finding in with_finding(runs, found.OneClassPredicted))
    for run in runs:
        if not len(run.labels) or run.diverges or found.PullsCancel in run.found:
            continue
        said, finding = set(run.moment.predicted.tolist()), run.found.get(found.OneClassPredicted)
        is_watched = len(set(run.labels[~run.held_out])) > 1 and (not run.is_perceptron or (~run.held_out).sum() >= 20)
        assert bool(finding) == (len(said) == 1 and is_watched), run.seed
        if finding:
            (first, most), (_, next_most) = Counter(run.labels[~run.held_out].tolist()).most_common(2)
            assert finding.is_majority == (said == {first} and most > next_most), run.seed
