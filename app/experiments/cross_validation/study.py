"""Stratified k-fold cross-validation, the one-standard-error rule, and the test that comes after them.

The data set's held-out rows are the test share. No model here is given them: they are read once, by `test_score`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from app.base.errors import Refusal, within
from app.base.numerals import counted
from app.data.dataset import Dataset
from app.data.split import shuffled_by_class
from app.engine.arrays import Floats, Indices
from app.experiments.study import Changes, Study, check_room, trainable, varied
from app.runs.planning import Plan, plan_of
from app.runs.points import rescaled
from app.runs.setup import Settings
from app.training.lockstep import Standing, milestones
from app.training.scores import Scorer

MOST_FOLDS, MOST_CANDIDATES, MOST_MODELS = 200, 100, 1000


def deal_folds(dataset: Dataset, count: int, seed: int) -> Indices:
    """Each row's fold. Rows are dealt like cards, class after class, so every fold gets its share of each."""
    groups = shuffled_by_class(dataset, seed, "folds")
    rows, label = min((len(group), label) for label, group in enumerate(groups) if len(group))
    if count > rows:
        holder = f"the smallest class, {dataset.classes[label]}, has" if dataset.classes else "the data has"
        cause = f"Every fold needs a row, but {holder} only {counted(rows, 'training row')} for {count} folds."
        raise Refusal("folds", f"{cause} {f'Use {rows} or fewer.' if rows > 1 else 'Add more points.'}")
    folds = np.empty(len(dataset.x), dtype=np.intp)
    folds[np.concatenate(groups)] = np.arange(len(folds)) % count
    return folds


class FoldScores(NamedTuple):
    """Arrays have a row a candidate. For real targets, which cannot be miscounted, the loss stands in for the error."""

    errors: Floats  # (candidates, folds)
    means: Floats
    standard_errors: Floats
    losses: Floats
    train_errors: Floats
    tied: list[int]  # All that have the lowest mean.
    simplest: int

    @property
    def best(self) -> int:
        return self.tied[0]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    study: Study  # Candidate by candidate: its folds, then, if refits were asked for, itself on all of them.
    settings: list[Settings]
    dataset: Dataset
    folds: Indices  # For each of the data set's training rows.
    count: int

    @classmethod
    def of(
        cls, settings: Settings, dataset: Dataset, candidates: Sequence[Changes], count: int, epochs: int, refit: bool
    ) -> Self:
        if len(candidates) * count > MOST_MODELS:
            raise Refusal("candidates", f"Candidates times folds may be at most {MOST_MODELS:,}.")
        if not len(dataset.training_rows):
            raise Refusal("data.x", "There are no training points yet. Add some.")
        known = dataset.keeping(dataset.training_rows)
        folds = deal_folds(known, count, settings.data.seed)
        splits = [replace(known, held_out=folds == fold) for fold in range(count)] + [known] * refit
        chosen = []
        for index, changes in enumerate(candidates):
            with within(f"candidates[{index}]" if changes else ""):
                chosen.append(_without_patience(varied(settings, changes)))

        def plans() -> Iterator[Plan]:
            for index, candidate in enumerate(chosen):
                with within(f"candidates[{index}]" if candidates[index] else ""):
                    # Each split is scaled by its own training rows, so that a fold tells its model nothing.
                    yield from (trainable(plan_of(candidate, rescaled(split, candidate.data))) for split in splits)

        field = "candidates" if len(chosen) > 1 else "folds"
        check_room(next(plans()), len(splits), field)
        study = Study.of(plans(), milestones(epochs, 20, 0.2), field)
        return cls(study, chosen, dataset, folds, count)

    @cached_property
    def _stride(self) -> int:
        return len(self.study.plans) // len(self.settings)

    def members_of(self, candidate: int) -> range:
        return range(candidate * self._stride, candidate * self._stride + self.count)

    def refit_of(self, candidate: int) -> int:
        return candidate * self._stride + self.count

    def weights(self, candidate: int) -> int:
        return self.study.plans[candidate * self._stride].network.size

    def complexity(self, candidate: int) -> tuple[float, ...]:
        """Simpler is fewer weights, then a stronger penalty, then an earlier stop."""
        training = self.settings[candidate].training
        return self.weights(candidate), -training.l1 - training.l2, training.stop_epoch or np.inf

    def fold_scores(self, standings: Floats) -> FoldScores:
        table = standings.reshape(len(self.settings), self._stride, -1)[:, : self.count]
        # Capped, so that the spread of a diverged candidate's losses is still a number.
        scores = {name: np.fmin(table[..., index], 1e150) for index, name in enumerate(Standing._fields)}
        kind = "error" if self.dataset.classes else "loss"
        errors = scores[f"validation_{kind}"]
        means, spreads = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(self.count)
        # Equal errors that are added in another order can differ in the last digit.
        tied = np.flatnonzero(means <= means.min() * (1 + 1e-12)).tolist()
        best = tied[0]
        close = np.flatnonzero(means <= (means[best] + spreads[best]) * (1 + 1e-12)).tolist()
        simplest = min(close, key=lambda index: (self.complexity(index), means[index]))
        losses, train_errors = scores["validation_loss"].mean(axis=1), scores[f"train_{kind}"].mean(axis=1)
        return FoldScores(errors, means, spreads, losses, train_errors, tied, simplest)

    def whole_plan(self, candidate: int) -> Plan:
        """The candidate on all the folds, with the test rows held out."""
        settings = self.settings[candidate]
        return plan_of(settings, rescaled(self.dataset, settings.data))

    def test_score(self, candidate: int) -> float | None:
        """Of its refit. There is none before the end, or without a test share."""
        if not len(self.dataset.validation_rows) or self._stride == self.count or not self.study.lockstep.is_done:
            return None
        plan, params = self.whole_plan(candidate), self.study.lockstep.members[self.refit_of(candidate)].kept
        with np.errstate(all="ignore"):
            loss, error = Scorer(plan.network, params, plan.task.examples)()
        return float(error[1] if self.dataset.classes else loss[1])


def _without_patience(settings: Settings) -> Settings:
    if settings.training.patience:
        cause = "Patience needs a validation set of its own: the fold that scores a model must not also stop it."
        raise Refusal("training.patience", f"{cause} Give candidates different values of training.stop_epoch instead.")
    return settings
