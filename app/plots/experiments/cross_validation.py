"""The cross-validation figure: a row for each candidate, simplest first, with its folds spread along one axis."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.experiments.cross_validation import CrossValidation
from app.plots.axes import Axis
from app.plots.experiments.parts import epoch_to_replay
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
    has_diverged: bool
    replay: int


class Choice(NamedTuple):
    row: Row
    picture: SmallPlane
    test_score: float | None


@dataclass(frozen=True)
class Figure:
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


def figure_of(trial: CrossValidation, view: View) -> Figure:
    lockstep, counts_errors = trial.study.lockstep, bool(trial.dataset.classes)
    tally = trial.tally(lockstep.standings())
    largest = tally.errors.max() if counts_errors else min(tally.errors.max(), _FAR_WORSE * np.median(tally.means))
    axis = Axis.from_zero(float(largest), most_ticks=6, as_percent=counts_errors)

    def places(*values: float) -> list[float]:
        return [round(100 * share, 2) for share in np.clip(axis.share(np.array(values)), 0, 1).tolist()]

    def row(index: int) -> Row:
        mean, spread, settings = tally.means[index], tally.standard_errors[index], trial.settings[index]
        return Row(
            index,
            settings,
            settings.training.stop_epoch or lockstep.marks[-1],
            trial.weights(index),
            mean,
            spread,
            places(*tally.errors[index]),
            places(mean)[0],
            places(mean - spread, mean + spread),
            places(tally.train_errors[index])[0],
            any(lockstep.members[member].status == "diverged" for member in trial.members_of(index)),
            epoch_to_replay(lockstep.members[trial.refit_of(index)]),
        )

    def choice(index: int) -> Choice:
        refit = trial.refit_of(index)
        # The test points stay out of sight until the end.
        plan = trial.whole_plan(index) if lockstep.is_done else trial.study.plans[refit]
        picture = small_plane(plan, lockstep.members[refit].params, view.axes, CARD)
        return Choice(row(index), picture, trial.test_score(index))

    best = tally.means[tally.best]
    return Figure(
        axis,
        [row(index) for index in sorted(range(len(trial.settings)), key=trial.complexity)],
        places(best, best + tally.standard_errors[tally.best]),
        choice(tally.best),
        choice(tally.simplest),
        trial.count,
        len(trial.dataset.validation_rows),
        counts_errors,
    )
