"""Causes in the starting weights."""

from collections.abc import Iterator

import numpy as np

from app.base.numerals import show
from app.diagnosis import cures
from app.diagnosis.causes.gradient import saturation, saturation_in_words
from app.diagnosis.causes.suspect import Suspect, trend
from app.diagnosis.cures import Cure
from app.diagnosis.symptoms import Symptoms


def _fresh_starts(s: Symptoms) -> list[Cure | list[Cure]]:
    """One random start may be unlucky."""
    seeds = [
        Cure(f"{cures.XAVIER.action}, from seed {other.changes['seed']}", other.changes | cures.XAVIER.changes)
        for other in cures.other_seeds(s.plan)
    ]
    return [cures.XAVIER, cures.start_within(1), seeds]


def symmetric_start(s: Symptoms) -> Iterator[Suspect]:
    if s.recipe.is_search:
        return
    for index, (now, then) in enumerate(zip(s.moment.layers[:-1], s.network.layers(s.start), strict=False)):
        if len(now) > 1 and (then == then[0]).all() and np.allclose(now, now[0]):
            place = "hidden units" if len(s.network.hidden) == 1 else f"units of layer {index + 1}"
            evidence = f"The {len(now)} {place} began with the same weights and are still alike, so they act as one."
            yield Suspect("symmetric_start", "A symmetric start", evidence, _fresh_starts(s))
            return


def small_start(s: Symptoms) -> Iterator[Suspect]:
    if s.network.hidden and s.start_size < 0.3 and not s.recipe.is_search and not any(symmetric_start(s)):
        evidence = (
            f"The starting weights were about {show(s.start_size, 2)} times the size that suits layers like these. "
            "A hidden unit's gradient is multiplied by the weights after it, so small weights keep it small."
        )
        yield Suspect("small_start", "Too small a start", evidence, _fresh_starts(s), s.start_size < 0.15)


def large_start(s: Symptoms) -> Iterator[Suspect]:
    is_saturated = min(saturation(s, s.starting_layers), saturation(s, s.layers)) > 0.5
    if s.start_size < (2 if is_saturated else 4):
        return
    reach = f"The starting weights reached {show(np.abs(s.start * s.network.is_weight).max(), 3)}"
    if is_saturated:
        yield Suspect("saturated_units", "Saturated units", f"{reach}. {saturation_in_words(s)}", _fresh_starts(s))
    else:
        evidence = f"{reach}. They were about {show(s.start_size, 2)} times the size that suits layers like these."
        yield Suspect("large_start", "Too large a start", evidence, _fresh_starts(s), is_evident=s.start_size > 8)


def local_minimum(s: Symptoms) -> Iterator[Suspect]:
    if s.network.hidden and not s.has_hardly_moved:
        before = s.curves.training[s.curves.halfway]
        is_level = 0.8 * before <= s.fit.loss <= 1.05 * before and s.curves.swing < 0.1
        place = "has led to a local minimum or a plateau" if is_level else "has not led to a good fit"
        evidence = f"This start {place}. {trend(s)}"
        yield Suspect("local_minimum", "An unlucky start", evidence, [cures.other_seeds(s.plan)], is_evident=False)
