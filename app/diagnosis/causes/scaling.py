"""Inputs and targets that are far from ±1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.base.numerals import percent, show
from app.diagnosis import cures
from app.diagnosis.causes.suspect import Suspect, follows_a_rate
from app.diagnosis.cures import Cure
from app.diagnosis.symptoms import Symptoms
from app.engine.arrays import Floats
from app.runs.layer_states import layer_states

# How many times off a column must be to be suspected, and to be convicted.
_SUSPECT, _EVIDENT = 4, 15


class _Column(NamedTuple):
    place: int
    badness: float  # How many times too large, too small or too far off centre it is.
    span: str


def _worst(columns: Floats) -> _Column | None:
    low, high = columns.min(axis=0), columns.max(axis=0)
    size, spread = np.sqrt(np.square(columns).mean(axis=0)), np.where(low < high, columns.std(axis=0), np.inf)
    off_centre = size / spread * ((low > 0) | (high < 0))
    # One narrow column among wide ones may simply not matter.
    narrow = (size == size[low < high].max(initial=0)) * (high - low < 1) * 0.5 / spread
    badness = np.max([size, off_centre, narrow], axis=0)
    worst = int(badness.argmax())
    digits = next((n for n in range(4, 17) if show(low[worst], n) != show(high[worst], n)), 4)
    span = f"from {show(low[worst], digits)} to {show(high[worst], digits)}"
    return _Column(worst, float(badness[worst]), span) if badness[worst] > _SUSPECT else None


def worst_input(s: Symptoms) -> _Column | None:
    """Of those that the model is given."""
    dataset, features = s.plan.dataset, s.plan.features
    used = sorted({*features.sines}.union(*features.terms))
    column = _worst(dataset.x[dataset.training_rows][:, used]) if s.plan.settings.data.scale == "none" else None
    return column and column._replace(place=used[column.place])


def worst_target(s: Symptoms) -> _Column | None:
    is_as_given = not s.plan.dataset.classes and s.plan.settings.data.target_scale == "none"
    return _worst(s.plan.task.examples.training_targets) if is_as_given else None


def _and_at_the_usual_rate(s: Symptoms, cure: Cure) -> list[Cure]:
    """A rate that was chosen to suit the unscaled numbers may not suit the scaled ones."""
    if not (follows_a_rate(s) and s.plan.settings.training.learning_rate):
        return []
    usual = cures.cured(s.plan, cure.changes | {"training": {"learning_rate": None}}).recipe.learning_rate
    return [cure.along_with(cures.rate(s.plan, usual))] if usual != s.recipe.learning_rate else []


def unscaled_inputs(s: Symptoms) -> Iterator[Suspect]:
    if not (column := worst_input(s)):
        return
    goes = f"The input {s.plan.dataset.columns[column.place]} goes {column.span}"
    evidence, is_evident = f"{goes}, and learning is quickest on inputs of about ±1.", column.badness > _EVIDENT
    if s.network.hidden and (flat := s.starting_layers[0].flat.mean()) > 0.5:
        scaled = cures.cured(s.plan, cures.STANDARDISE.changes)
        if layer_states(scaled.task, s.start)[0].flat.mean() < flat / 2:
            outputs = f"{percent(flat)} of the first layer's starting outputs"
            evidence = f"{goes}. Unscaled inputs put {outputs} on the flat ends of {s.network.activations[0]}."
    options = [cures.STANDARDISE, *(_and_at_the_usual_rate(s, cures.STANDARDISE) if is_evident else [])]
    yield Suspect("unscaled_inputs", "Unscaled inputs", evidence, options, is_evident)


def unscaled_targets(s: Symptoms) -> Iterator[Suspect]:
    if not (column := worst_target(s)) or s.network.loss == "cross_entropy":
        return
    cure, whose = cures.STANDARDISE_TARGETS, f" of output {column.place + 1}" if s.network.outputs > 1 else ""
    if s.network.output != "identity":
        cure = cure.along_with(cures.IDENTITY_OUTPUT)
    evidence = f"The targets{whose} go {column.span}, and learning works best on targets of about ±1."
    is_evident = column.badness > _EVIDENT
    # Plain descent on one linear layer goes the same way in any units, so there it takes a cure to convict them.
    is_linear = not s.network.hidden and s.recipe.optimizer == "sgd"
    options = [cure, *(_and_at_the_usual_rate(s, cure) if is_evident and not is_linear else [])]
    yield Suspect("unscaled_targets", "Unscaled targets", evidence, options, is_evident, needs_a_cure=is_linear)
