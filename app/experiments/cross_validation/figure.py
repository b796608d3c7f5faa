"""The cross-validation figure: a row for each candidate, simplest first, with its folds spread along one axis."""

from typing import NamedTuple

import numpy as np

from app.experiments.cross_validation.study import CrossValidation
from app.experiments.figures import epoch_to_replay, standings_now
from app.plots.axes import Axis
from app.plots.small_plane import CARD, SmallPlane, small_plane
from app.runs.setup import Settings
from app.runs.view import View

# A candidate this many times worse than the middle one runs off the axis, instead of flattening the rest.
_FAR_WORSE = 8


class Row(NamedTuple):
    """Places are percent along the axis."""

    candidate: int
    settings: Settings
    stop: int
    weights: int
    mean: float
    standard_error: float
    folds_at: list[float]
    mean_at: float
    spread_at: list[float]
    train_at: float
    is_best: bool  # Several may share the lowest mean.
    has_diverged: bool
    replay: int


class Choice(NamedTuple):
    row: Row
    picture: SmallPlane
    test_score: float | None


class CrossValidationFigure(NamedTuple):
    axis: Axis
    rows: list[Row]
    band_at: list[float]  # From the best mean to a standard error above it.
    best: Choice
    simplest: Choice
    folds: int
    test_rows: int
    counts_errors: bool

    @property
    def stops_differ(self) -> bool:
        return len({row.stop for row in self.rows}) > 1


def figure_of(validation: CrossValidation, view: View) -> CrossValidationFigure:
    lockstep, counts_errors = validation.study.lockstep, bool(validation.dataset.classes)
    now = standings_now(lockstep)
    fold_scores, diverged = validation.fold_scores(np.array(now)), validation.study.diverging(now)
    largest = (
        fold_scores.errors.max()
        if counts_errors
        else min(fold_scores.errors.max(), _FAR_WORSE * np.median(fold_scores.means))
    )
    axis = Axis.from_zero(float(largest), most_ticks=6, as_percent=counts_errors)

    def places(*values: float) -> list[float]:
        return [round(100 * share, 2) for share in np.clip(axis.share(np.array(values)), 0, 1).tolist()]

    def row(index: int) -> Row:
        mean, spread, settings = (
            fold_scores.means[index],
            fold_scores.standard_errors[index],
            validation.settings[index],
        )
        return Row(
            index,
            settings,
            settings.training.stop_epoch or lockstep.marks[-1],
            validation.weights(index),
            mean,
            spread,
            places(*fold_scores.errors[index]),
            places(mean)[0],
            places(mean - spread, mean + spread),
            places(fold_scores.train_errors[index])[0],
            index in fold_scores.tied,
            any(diverged[member] for member in validation.members_of(index)),
            epoch_to_replay(lockstep.members[validation.refit_of(index)]),
        )

    def choice(index: int) -> Choice:
        refit = validation.refit_of(index)
        # The test points stay out of sight until the end.
        plan = validation.whole_plan(index) if lockstep.is_done else validation.study.plans[refit]
        picture = small_plane(plan, lockstep.members[refit].kept, view.axes, CARD)
        return Choice(row(index), picture, validation.test_score(index))

    best = fold_scores.means[fold_scores.best]
    return CrossValidationFigure(
        axis,
        [row(index) for index in sorted(range(len(validation.settings)), key=validation.complexity)],
        places(best, best + fold_scores.standard_errors[fold_scores.best]),
        choice(fold_scores.best),
        choice(fold_scores.simplest),
        validation.count,
        len(validation.dataset.validation_rows),
        counts_errors,
    )
