"""Many data sets: one set-up, trained on fresh samples from its generator, and scored on points that none has seen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from app.base.errors import Refusal
from app.engine.arrays import Floats
from app.experiments.starts.study import seed_after
from app.experiments.study import Study
from app.runs.assessment.learning import is_diverging
from app.runs.planning import Plan, plan_of
from app.runs.points import dataset_of
from app.runs.setup import Data, DataOptions, Settings
from app.training.lockstep import Standing, milestones
from app.training.scores import Scorer

MOST_SAMPLES = 1000
FRESH_POINTS = 2000
# Training samples are numbered from 0.
_FRESH_SAMPLE = -1


class Score(NamedTuple):
    """For real targets, which cannot be miscounted, the loss stands in for the error."""

    updates: float
    train_error: float
    true_error: float
    epoch: float
    has_one_class: float
    has_diverged: float


def is_generated(data: DataOptions) -> bool:
    return data.source is not None and data.source.kind == "generated"


@dataclass(frozen=True)
class Source:
    """Sample i is what the data's seed plus i gives. Under `keeps_its_rule` the seed, and so a random line, stays."""

    settings: Settings
    data: Data
    keeps_its_rule: bool = False

    def __post_init__(self) -> None:
        if not is_generated(self.data):
            cause = "Fresh samples need a generator, and these points have none"
            raise Refusal("data.name", f"{cause}. Choose a generated data set, such as random_line or moons.")

    def of_size(self, points: int) -> "Source":
        return replace(self, data=self.data.model_copy(update={"points": points}))

    def plan(self, index: int) -> Plan:
        if self.keeps_its_rule:
            # No name and seed stand for these points.
            options = self.settings.data.model_copy(update=dict.fromkeys(("name", "points", "noise", "margin")))
            dataset = dataset_of(self.data, sample=index)
        else:
            data = self._data_of(index)
            options = self.settings.data.model_copy(update={"seed": data.seed, "points": data.points})
            dataset = dataset_of(data)
        return plan_of(self.settings.model_copy(update={"data": options}), dataset)

    def fresh_plan(self, index: int, like: Plan | None = None) -> Plan:
        """Many other points from where that sample came from, scaled as `like` is."""
        plain = {"points": FRESH_POINTS, "validation": None, "scale": "none", "scaling": None}
        fresh = dataset_of(self._data_of(index).model_copy(update=plain), _FRESH_SAMPLE - index * self.keeps_its_rule)
        return plan_of(self.settings, fresh.scaled_like(like.dataset) if like else fresh)

    def score(
        self, index: int, plan: Plan, params: Floats, standing: Standing, first_loss: float, status: str
    ) -> Score:
        with np.errstate(all="ignore"):
            loss, error = Scorer(plan.network, params, self.fresh_plan(index, plan).task.examples)()
        errors = (standing.train_error, error[0]) if plan.dataset.classes else (standing.train_loss, loss[0])
        has_diverged = is_diverging(plan, status, first_loss, standing.train_loss)
        return Score(standing.updates, *errors, standing.epoch, _has_one_class(plan), has_diverged)

    def _data_of(self, index: int) -> Data:
        return self.data.model_copy(update={"seed": seed_after(self.data.seed, index * (not self.keeps_its_rule))})


def resampled(plans: Iterable[Plan], epochs: int) -> Study:
    """They share the start and the order, so only the sample differs. Nobody draws their curves, so few are kept."""
    return Study.of(plans, milestones(epochs, evenly=8, growth=1), "count")


def _has_one_class(plan: Plan) -> bool:
    return bool(plan.dataset.classes) and len(np.unique(plan.dataset.labels[plan.dataset.training_rows])) == 1
