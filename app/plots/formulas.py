"""Formulas with the numbers filled in, as plain text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.base.numerals import show, shows_exactly
from app.engine.arrays import Floats

_MOST_TERMS = 9
_DIGITS, _EXACT_DIGITS = 4, 7
# Follows a rounded number while a line is being put together. It is not shown: the line gets ≈ instead.
_ROUNDED = "~"


class Equation(NamedTuple):
    """name = formula = working = result"""

    name: str
    formula: str
    working: str
    result: str
    remark: str = ""
    is_silenced: bool = False  # It is about a unit that dropout left out.

    @property
    def sign(self) -> str:
        """What stands before the result."""
        return "≈" if _ROUNDED in self.working + self.result else "="


def number(value: float) -> str:
    """In full if it is short, and otherwise rounded."""
    return show(value, _EXACT_DIGITS) if shows_exactly(value, _EXACT_DIGITS) else rounded(value)


def rounded(value: float) -> str:
    """A number that is known not to be exact, however short it looks."""
    return show(value, _DIGITS) + _ROUNDED


def plain(text: str) -> str:
    return text.replace(_ROUNDED, "")


def equals(name: str, value: str) -> str:
    return f"{name} {'≈' if _ROUNDED in value else '='} {plain(value)}"


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def vector(values: Floats) -> str:
    shown = ", ".join(number(value) for value in values[:_MOST_TERMS].tolist())
    if len(values) == 1:
        return shown
    return f"({shown}{f', and {len(values) - _MOST_TERMS} more' * (len(values) > _MOST_TERMS)})"


def bracketed(values: Floats) -> str:
    """A vector that follows an operator, where a lone negative number needs brackets too."""
    return factor(values[0]) if len(values) == 1 else vector(values)


def total(terms: Iterable[tuple[float, str]]) -> str:
    """Each term is a number and the text that follows it. A negative one is subtracted."""
    text = ""
    for value, rest in terms:
        text += f" {'−' if value < 0 else '+'} {number(abs(value))}{rest}" if text else f"{number(value)}{rest}"
    return text


def weighted_sum(weights: Floats, inputs: Floats, bias: float | None = None) -> str:
    """Past the first few terms, the rest are added up into one."""
    pairs = zip(weights[:_MOST_TERMS].tolist(), inputs[:_MOST_TERMS].tolist(), strict=True)
    terms = [(weight, f"×{factor(value)}") for weight, value in pairs]
    if len(weights) > _MOST_TERMS:
        with np.errstate(all="ignore"):
            rest = float(np.nan_to_num(weights[_MOST_TERMS:] @ inputs[_MOST_TERMS:]))
        terms.append((rest, f" [{len(weights) - _MOST_TERMS} more terms]"))
    return total(terms if bias is None else [*terms, (bias, "")])


def difference(before: Floats, after: Floats) -> Floats:
    """after − before, without the crumbs that subtracting two decimals leaves."""
    places = 10.0 ** (12 - np.ceil(np.log10(np.maximum(np.maximum(np.abs(before), np.abs(after)), 1e-100))))
    return np.asarray(np.rint((after - before) * places) / places + 0.0)


def with_threshold(units: Floats, threshold: bool) -> Floats:
    """Rows of (w, b), or of (w, θ) where the bias is shown as θ = −b."""
    return np.column_stack([units[:, :-1], -units[:, -1]]) if threshold else units
