"""A single unit with many inputs: its weights as bars, which read better than a fan of edges."""

from typing import NamedTuple

import numpy as np

from app.runs.moment import Moment

_MOST_BARS = 8


class Bar(NamedTuple):
    name: str
    weight: float
    share: float  # Of the largest weight's size, with its sign.


def weight_bars(moment: Moment) -> list[Bar]:
    """The largest weights, in the order of their inputs."""
    plan, weights = moment.plan, moment.progress.params[:-1]
    names = plan.features.names(plan.dataset.columns)
    largest = np.sort(np.argsort(-np.abs(weights), kind="stable")[:_MOST_BARS])
    return [Bar(names[i], float(weights[i]), float(weights[i] / (np.abs(weights).max() or 1))) for i in largest]
