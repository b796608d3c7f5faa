"""Why the perceptron agrees with a hand calculation.

Its weights are sums of steps η·x. In floats 0.1 + 0.2 − 0.3 is not 0, and such crumbs pile up until a tie goes the
wrong way. Sums of whole numbers are exact, so each weight is counted in a unit small enough to make its start and all
of its steps whole: in hundredths, say, for η = 0.1 and inputs with one decimal.
"""

from math import floor, frexp, lcm, log10

import numpy as np

from app.engine.arrays import Floats

# Whole numbers are exact in a float up to 9e15; starting below this leaves the sums room to grow.
_LARGEST_COUNT = 1e11
# Inputs that are not short decimals are counted in a power of two, keeping this many bits of the largest step.
_BITS = 46
_THIRDS_AND_SEVENTHS = 63
_MOST_ZEROS = 60


def _denominator(values: Floats) -> int | None:
    """A small number that makes every value whole when multiplied by it, if there is one."""
    largest = float(np.abs(values).max(initial=0))
    leading_zeros = max(0, -floor(log10(largest or 1)) - 2)
    for base in (1, _THIRDS_AND_SEVENTHS) if leading_zeros <= _MOST_ZEROS else ():
        for denominator in (base * 10**places for places in range(leading_zeros, leading_zeros + 14)):
            if largest * denominator > _LARGEST_COUNT:
                break
            if _are_whole(values[:16] * float(denominator)) and _are_whole(values * float(denominator)):
                return int(denominator)
    return None


def _are_whole(values: Floats) -> bool:
    return bool((np.abs(np.rint(values) - values) <= 1e-15 * np.abs(values)).all())


def counts_per_one(inputs: Floats, weights: Floats, rate: float, divisor: int, summed: int = 1) -> Floats:
    """For each column, how many counting units make 1, and (as 1 or 0) whether the start is whole in them too.

    `inputs` is (rows, columns) and `weights` is (units, columns). A step may be divided by any factor of `divisor`,
    and up to `summed` steps may be added at once.
    """
    of_rate = _denominator(np.array([rate]))
    found = []
    for column, start in zip(np.ascontiguousarray(inputs.T), weights.T, strict=True):
        largest_step = rate * float(np.abs(column).max())
        largest = max(largest_step * summed, float(np.abs(start).max()))
        of_inputs, of_start = _denominator(column), _denominator(start)
        scales: list[float] = []
        if of_inputs and of_rate and of_start:
            scales.append(lcm(of_rate * of_inputs * divisor, of_start))
        if of_inputs and _are_whole(start * (of_inputs * divisor / rate)):
            # However odd η is, from zero it only scales the weights, so they can be counted in fractions of η.
            scales.append(of_inputs * divisor / rate)
        fitting = [(float(scale), 1.0) for scale in scales if scale * largest <= _LARGEST_COUNT]
        found.append(fitting[0] if fitting else (2.0 ** min(_BITS - frexp(largest_step)[1], 600), 0.0))
    return np.array(found).T
