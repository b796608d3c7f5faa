"""The chain rule on one unit: a nudge to its first weight, as it passes through z and a to the loss."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import output_delta
from app.runs.moment import Moment
from app.training.trace import work_through

_LEAST_REACH = 0.02


class Link(NamedTuple):
    name: str
    before: float
    now: float
    share: float  # Of the bar's room, from −1 to 1.

    @property
    def change(self) -> float:
        return round(self.now - self.before, 12)


class Factor(NamedTuple):
    """Between two links."""

    rule: str
    measured: float | None  # One link's change divided by the change of the link before it.
    slope: float  # What that tends to, for a tiny nudge.


class Nudge(NamedTuple):
    links: list[Link]
    factors: list[Factor]

    @property
    def slope(self) -> float:
        return float(np.prod([factor.slope for factor in self.factors]))

    @property
    def measured(self) -> float | None:
        return self.links[-1].change / self.links[0].change if self.links[0].change else None


def nudge_of(moment: Moment, start: Floats) -> Nudge | None:
    """On the first row, from the first weight of `start` to the present one."""
    task, network, params = moment.plan.task, moment.plan.network, moment.progress.params
    is_smooth = network.output != "step" and network.loss != "cross_entropy"
    if network.hidden or network.outputs > 1 or not is_smooth or not task.examples.training_count:
        return None
    before, now = (work_through(task, np.append(w, params[1:]), 0) for w in (start[0], params[0]))
    values = np.array(
        [[w, work.layers[0].z[0], work.layers[0].a[0], work.loss] for w, work in ((start[0], before), (params[0], now))]
    )
    changes = values[1] - values[0]
    # A small nudge is magnified, but a larger one must always look larger.
    largest = float(np.abs(changes).max())
    shares = changes / (largest + 0.25 * largest**0.5 + _LEAST_REACH)
    links = [Link(*link) for link in zip(("w", "z", "a", "loss"), *values.tolist(), shares.tolist(), strict=True)]
    unit = before.layers[0]
    loss_slope = output_delta(network.loss, "identity", unit.a[:, None], before.target[:, None]).item()
    rules = (
        "z = w·x + b",
        f"a = {network.activation(0).formula}",
        f"loss = {'½' * (network.loss == 'squared')}(y − a)²",
    )
    factors = [
        Factor(rule, below.change / above.change if above.change else None, float(slope))
        for rule, slope, (above, below) in zip(
            rules, (unit.inputs[0], unit.slope[0], loss_slope), pairwise(links), strict=True
        )
    ]
    return Nudge(links, factors)
