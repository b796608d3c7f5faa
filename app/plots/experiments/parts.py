"""What the experiments' figures share: small planes, and an axis for losses that span decades."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import NamedTuple, Self

import numpy as np

from app.analysis.separability import Overlap
from app.engine.arrays import Floats
from app.numerals import show
from app.plots.axes import Axis, Tick
from app.plots.chart import Series
from app.plots.field import Field, field_of
from app.plots.plane import Plane
from app.plots.scatter import scatter_of, thinned
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.separability import evidence_for
from app.runs.view import View
from app.training.lockstep import Lockstep, Standing
from app.training.progress import Progress

_FEW_DECADES, _MOST_DECADES = 2, 5
_MOST_POINTS_ON_A_TILE = 60


class Picture(NamedTuple):
    """A model on a small plane: its shading and boundary, or over one input its fitted curve."""

    field: Field
    fit: str


def _plane(plan: Plan, params: Floats, view: View) -> Plane:
    progress = Progress.at_start(params)
    return Plane(Moment(plan, progress, np.empty(0), progress), View(axes=view.axes))


def picture_of(plan: Plan, params: Floats, view: View, resolution: int = 64) -> Picture:
    plane = _plane(plan, params, view)
    if plane.window.shows_targets:
        return Picture(Field(None, [], ""), plane.fit[-1].path)
    return Picture(field_of(plan, params, view.axes, most=resolution) if params.any() else Field(None, [], ""), "")


def points_of(plan: Plan, view: View, on_a_tile: bool = False) -> list[Series]:
    """A tile gets fewer and larger points."""
    plane = _plane(plan, np.zeros(plan.network.size), view)
    rows = thinned(plane.rows, _MOST_POINTS_ON_A_TILE) if on_a_tile else plane.rows
    radius = (70 if len(rows) <= 8 else 24) if on_a_tile else 1.4 * plane.radius
    return scatter_of(plan.dataset, rows, plane.spots_of(rows), radius).groups


def are_hopeless(plans: Sequence[Plan]) -> bool:
    """Whether it is proved that none of them can get every training point right."""
    return all((evidence := evidence_for(plan)) and isinstance(evidence.finding, Overlap) for plan in plans)


def standings_now(lockstep: Lockstep) -> list[Standing]:
    return [Standing(*row) for row in lockstep.standings().tolist()]


def up_to_now(lockstep: Lockstep, now: list[Standing], name: str) -> Floats:
    """(members, points): a curve through the milestones, and on to the present."""
    return np.column_stack([lockstep.curve(name), [getattr(standing, name) for standing in now]])


def epoch_to_replay(member: Progress) -> int:
    """A run that diverged did so in the epoch after its last finished one."""
    return member.epoch + (member.status == "diverged")


@dataclass(frozen=True)
class Decades(Axis):
    """Logarithmic between round numbers. What falls outside lies along the edge."""

    is_cut: bool = False

    @classmethod
    def around(cls, losses: Floats) -> Self:
        """Fitted to (members, points), but not to a member that has blown up far past every start."""
        top = ceil(log10(np.clip(min(losses.max(), 100 * losses[:, 0].max()), 1e-30, 1e38)))
        least = losses.min(where=losses > 0, initial=np.inf)
        bottom = floor(log10(np.clip(least, 10.0 ** (top - _MOST_DECADES), 10.0 ** (top - 1))) + 1e-9)
        low, high = 10.0**bottom, 10.0**top
        if top - bottom <= _FEW_DECADES and low <= losses.min() and losses.max() <= high:
            # Whole decades would squash curves that differ by a factor of two.
            rungs = _rungs(bottom, top, (1, 2, 5))
            low = max(rung for rung in rungs[:-1] if rung <= losses.min())
            high = min(rung for rung in rungs if rung > low and rung >= losses.max())
        return cls(low, high, is_cut=bool(losses.min() < low))

    def share(self, values: Floats) -> Floats:
        return np.asarray(np.log(np.clip(values, self.low, self.high) / self.low) / np.log(self.high / self.low))

    @cached_property
    def ticks(self) -> list[Tick]:
        steps = (1, 2, 5) if self.high / self.low < 0.99 * 10**_FEW_DECADES else (1,)
        rungs = _rungs(floor(log10(self.low)), ceil(log10(self.high)), steps)
        values = [rung for rung in rungs if 0.99 * self.low < rung < 1.01 * self.high]
        labels = ["≤" * (self.is_cut and value == values[0]) + show(value) for value in values]
        places = self.share(np.array(values)).tolist()
        return [Tick(round(100 * at, 2), label) for at, label in zip(places, labels, strict=True)]


def _rungs(bottom: int, top: int, steps: Sequence[int]) -> list[float]:
    """The steps in each decade, from one power of ten to another."""
    return [*(step * 10.0**power for power in range(bottom, top) for step in steps), 10.0**top]
