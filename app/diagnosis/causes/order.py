"""Which causes are looked for, and in what order."""

from collections.abc import Callable, Iterator

import numpy as np

from app.diagnosis.causes.gradient import dead_output, dead_units, saturated_units, vanishing_gradient
from app.diagnosis.causes.model import (
    cannot_bend,
    frozen_bias,
    least_squares,
    missing_inputs,
    output_range,
    too_few_units,
)
from app.diagnosis.causes.rate import plain_descent_is_slow, rate_too_high, rate_too_low
from app.diagnosis.causes.regularisation import overfitting, stopped_too_soon, strong_penalty
from app.diagnosis.causes.rows import imbalanced_classes, sorted_rows, unrepresentative_split
from app.diagnosis.causes.scaling import unscaled_inputs, unscaled_targets
from app.diagnosis.causes.start import large_start, local_minimum, small_start, symmetric_start
from app.diagnosis.causes.suspect import Suspect
from app.diagnosis.symptoms import Symptoms, Trouble

_Look = Callable[[Symptoms], Iterator[Suspect]]

# A cause comes before what it can bring about: a high rate kills units, and a penalty shrinks the gradient.
_IN_ORDER: list[_Look] = [
    stopped_too_soon, output_range, frozen_bias, missing_inputs, symmetric_start, cannot_bend, strong_penalty,
    unscaled_inputs, unscaled_targets, small_start, large_start, sorted_rows, rate_too_high, least_squares,
    dead_output, dead_units, vanishing_gradient, local_minimum, rate_too_low, imbalanced_classes, saturated_units,
    plain_descent_is_slow, unrepresentative_split,
]  # fmt: skip
_LOOKS: dict[Trouble | None, list[_Look]] = {
    "underfitting": _IN_ORDER,
    "diverging": [strong_penalty, unscaled_inputs, unscaled_targets, large_start, rate_too_high],
    "overfitting": [unrepresentative_split, overfitting],
    None: [unrepresentative_split, sorted_rows],
}
_ABOUT_SPEED = ("rate_too_low", "saturated_units")


def suspects_of(s: Symptoms) -> list[Suspect]:
    """Those that measurements alone give, the likeliest first."""
    with np.errstate(all="ignore"):
        found = [suspect for look in _LOOKS[s.trouble] for suspect in look(s)]
    return sorted(found, key=lambda suspect: not suspect.is_evident)


def with_the_shape(s: Symptoms, suspects: list[Suspect]) -> Iterator[Suspect]:
    """Suspecting the network's size takes training, so it is put off until the likelier causes have been cleared."""
    last = [suspect for suspect in suspects if suspect.cause in _ABOUT_SPEED]
    yield from (suspect for suspect in suspects if suspect not in last)
    if s.trouble == "underfitting":
        yield from too_few_units(s)
    yield from last
