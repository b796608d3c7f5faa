"""The formulas in checks, claims and {{ prose }}: Jinja expressions, which can only read."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from app.base import numerals


def near(first: Any, second: Any, within: float = 1e-6) -> bool:
    """For two numbers, or two lists of them."""
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(near(*pair, within) for pair in zip(first, second, strict=True))
    return bool(abs(first - second) <= within * (1 + 1e-9))


def _unless_nan(write: Callable[..., str]) -> Callable[..., Any]:
    """A value that is missing stays so, and is noticed."""
    return lambda value, *rest, **named: value if value != value else write(value, *rest, **named)


FUNCTIONS: dict[str, Any] = {"near": near, "abs": abs, "min": min, "max": max, "len": len, "ln": math.log}

_environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_environment.globals.clear()
_environment.filters |= {"percent": _unless_nan(numerals.percent), "digits": _unless_nan(numerals.show)}

# The = of a keyword, such as within=0.1, is no comparison.
_LONE_EQUALS = re.compile(r"(?<![=!<>])(?<!within)(?<!within )=(?!=)")
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*"})


@cache
def _compiled(formula: str) -> tuple[Callable[..., Any], set[str]]:
    """As it is written, or else as it would be on a blackboard: wrong = 0."""
    with suppress(TemplateSyntaxError):
        return _compile(formula)
    try:
        return _compile(_LONE_EQUALS.sub("==", formula.translate(_SYMBOLS)))
    except TemplateSyntaxError as error:
        cause = str(error.message).replace("chunk after expression", "something is left over at its end")
        raise ValueError(f"The formula “{formula}” cannot be read: {cause.rstrip('.')}.") from None


def _compile(formula: str) -> tuple[Callable[..., Any], set[str]]:
    evaluate = _environment.compile_expression(formula, undefined_to_none=False)
    return evaluate, meta.find_undeclared_variables(_environment.parse("{{ " + formula + " }}"))


def evaluate(formula: str, look_up: Callable[[str], Any]) -> Any:
    """Only the names that the formula uses are looked up, because some of them train a network."""
    compiled, names = _compiled(formula)
    value = compiled({name: FUNCTIONS[name] if name in FUNCTIONS else look_up(name) for name in names})
    if isinstance(value, StrictUndefined):
        str(value)  # Raises, and says what was missing.
    return value


def flaw_in(formula: str, value: Any) -> str | None:
    """Why that value would make no sense in a sentence."""
    if isinstance(value, list | tuple):
        return next(filter(None, (flaw_in(formula, item) for item in value)), None)
    if callable(value):
        return f'“{formula}” is a function. Give it what it needs in brackets, as in weight("w1").'
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return f"“{formula}” has no value here. A validation score, for instance, needs rows that are held out."
    if not isinstance(value, str | int | float | dict | np.generic | np.ndarray):
        return f"“{formula}” has several measures. Name one of them after a full stop."
    return None


def written(value: Any) -> str:
    if not isinstance(value, list | tuple) and flaw_in("", value):
        return "undefined"
    if isinstance(value, list | tuple):
        return "(" + ",\N{NO-BREAK SPACE}".join(map(written, value)) + ")"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, float):
        # A short number is written whole, or a product of it would not come out.
        return numerals.show(value, 5 if numerals.shows_exactly(value, 5) else 3)
    return str(value)
