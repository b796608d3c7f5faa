"""How well some weights fit, beside how well anything could."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import scale
from app.runs.assessment.noise import FEWEST_NEIGHBOURS, Noise, estimated_noise, is_a_sample, shows_a_pattern, variation
from app.runs.planning import Plan
from app.training.scores import Scorer

# Neighbours that disagree this often are a fine pattern, such as parity, as likely as noise.
_NO_PATTERN = 0.85
# About two standard errors of their disagreement, times the root of their number.
_CHANCE = 2.3


class Fit(NamedTuple):
    """NaN stands for a score that does not exist."""

    loss: float
    validation_loss: float
    error: float
    validation_error: float
    unexplained: float  # 1 − R², which compares fits under different losses: 0 is exact, 1 is a constant's.


def fit_of(plan: Plan, params: Floats) -> Fit:
    network, examples = plan.network, plan.task.examples
    scorer, y = Scorer(network, params, examples), examples.training_targets
    with np.errstate(all="ignore"):
        z, a = scorer.forward()
        loss, error = scorer.of(z, a)
        answers = a.T[: len(y)].clip(network.off, 1) if examples.are_classes else a.T[: len(y)]
        unexplained = np.square(y - answers).sum() / variation(y)
    return Fit(loss[0], loss[1], error[0], error[1], float(np.nan_to_num(unexplained, nan=np.inf)))


class Standard:
    """What counts as a good fit of these points."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @cached_property
    def noise(self) -> Noise:
        """Nothing is put down to noise where it cannot be told from a fine pattern."""
        return self._estimate if self._estimate.unexplained < _NO_PATTERN else Noise()

    @property
    def neighbours_disagree(self) -> bool:
        """On few points, coin tosses may by chance agree with their neighbours fairly often."""
        rows = len(self._plan.rows)
        by_chance = 1 - _CHANCE / np.sqrt(rows)
        return rows >= FEWEST_NEIGHBOURS and bool(self._estimate.unexplained >= min(_NO_PATTERN, by_chance))

    @cached_property
    def looks_random(self) -> bool:
        """Whether a sample's targets go with its inputs no better than shuffled ones do."""
        dataset = self._plan.dataset
        # Where neighbours mostly agree, the test is not worth its time.
        return self._estimate.unexplained > 0.5 and is_a_sample(dataset) and not shows_a_pattern(dataset)

    @cached_property
    def _estimate(self) -> Noise:
        return estimated_noise(self._plan)

    @cached_property
    def constant_loss(self) -> float:
        """The loss of giving every point the same, best answer."""
        return self._best_constant(self._plan.task.examples.training_targets)

    def _best_constant(self, y: Floats) -> float:
        network = self._plan.network
        if network.loss != "cross_entropy":
            return scale(network.loss, network.outputs) / 2 * variation(y) / len(y)
        chances = y.mean(axis=0) if network.output == "softmax" else np.append(y.mean(axis=0), 1 - y.mean(axis=0))
        return float(-chances[chances > 0] @ np.log(chances[chances > 0])) or 1.0

    def exceeds(self, loss: float, other: float) -> bool:
        """Whether one loss is above another by enough to speak of."""
        return bool(loss - other > max(0.05 * other, 0.01 * self.constant_loss))

    def is_beaten_on_held_out(self, fit: Fit) -> bool:
        """Whether the model clearly does better there than any one answer could."""
        examples = self._plan.task.examples
        held_out = examples.targets[examples.training_count :]
        return len(held_out) >= FEWEST_NEIGHBOURS and fit.validation_loss < 0.95 * self._best_constant(held_out)

    def is_beyond_chance(self, fit: Fit) -> bool:
        """On pure noise, k weights explain about k/n of the variance, give or take √(2k)/n."""
        weights, rows = self._plan.network.is_weight.sum(), self._plan.task.examples.training_count
        return bool(1 - fit.unexplained > (weights + 3 * np.sqrt(2 * weights)) / rows)

    def is_far_from(self, fit: Fit) -> bool:
        """Whether neighbouring points show a pattern that the fit has plainly missed."""
        return not self.neighbours_disagree and fit.unexplained > self.noise.unexplained + 0.3

    def has_few_mistakes(self, fit: Fit) -> bool:
        return fit.error <= self.noise.error + 0.03

    def is_met_by(self, fit: Fit) -> bool:
        """With few mistakes, the outputs need not be very sure."""
        if self.has_few_mistakes(fit):
            return fit.unexplained <= self.noise.unexplained + 0.3
        return fit.unexplained <= 1.25 * self.noise.unexplained + 0.08
