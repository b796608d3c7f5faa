"""Inputs that are far from ±1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.diagnosis import cures
from app.diagnosis.causes.suspect import Suspect, follows_a_rate
from app.diagnosis.symptoms import Symptoms
from app.numerals import percent, show


class _Column(NamedTuple):
    badness: float  # How many times too large, too small or too far off centre it is.
    words: str


def worst_column(s: Symptoms) -> _Column | None:
    x = s.plan.dataset.x[s.plan.dataset.training_rows]
    varies = np.ptp(x, axis=0) > 0
    if s.plan.settings.data.scale == "standard" or not varies.any():
        return None
    size, spread = np.sqrt(np.square(x).mean(axis=0)), np.where(varies, x.std(axis=0), np.inf)
    # One narrow column among wide ones may simply not matter.
    badness = np.max([size, size / spread, (size == size[varies].max()) * 0.5 / spread], axis=0)
    worst = int(badness.argmax())
    low, high = show(x[:, worst].min(), 4), show(x[:, worst].max(), 4)
    words = f"{s.plan.dataset.columns[worst]} goes from {low} to {high}"
    return _Column(float(badness[worst]), words) if badness[worst] > 4 else None


def unscaled_inputs(s: Symptoms) -> Iterator[Suspect]:
    if not (column := worst_column(s)):
        return
    evidence = f"The input {column.words}, and learning is quickest on inputs of about ±1."
    if s.network.hidden and (flat := s.starting_layers[0].flat.mean()) > 0.5:
        evidence = (
            f"The input {column.words}, which put {percent(flat)} of the first layer's starting outputs "
            f"on the flat ends of {s.network.activations[0]}."
        )
    options = [cures.STANDARDISE]
    if column.badness > 15 and follows_a_rate(s) and s.plan.settings.training.learning_rate:
        usual = cures.cured(s.plan, cures.STANDARDISE.changes | {"training": {"learning_rate": None}})
        if usual.recipe.learning_rate != s.recipe.learning_rate:
            options.append(cures.STANDARDISE.along_with(cures.rate(s.plan, usual.recipe.learning_rate)))
    yield Suspect("unscaled_inputs", "Unscaled inputs", evidence, options, column.badness > 15)
