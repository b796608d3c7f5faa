"""What the experiments' figures share: scores up to the present, and an axis for losses that span decades."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import Self

import numpy as np

from app.analysis.separability import Overlap
from app.base.numerals import show
from app.engine.arrays import Floats
from app.plots.axes import Axis, Tick
from app.runs.planning import Plan
from app.runs.separability import evidence_for
from app.training.lockstep import Lockstep, Standing
from app.training.progress import Progress

_FEW_DECADES, _MOST_DECADES = 2, 5


def are_inseparable(plans: Sequence[Plan]) -> bool:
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
class LogAxis(Axis):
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
