"""The formulas in checks, claims and {{ prose }}: Jinja expressions, which can only read."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.runtime import Context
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


def suggestion(typed: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean “{name}”?" for name in get_close_matches(typed, list(known), 1))


class _Missing(StrictUndefined):
    """Jinja's own message would name a Python class."""

    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, self._undefined_name
        if isinstance(owner, list | tuple):
            return f"There is no item {name} in this list of {len(owner)}. Items count from 0, as in w[0]."
        if owner is None or isinstance(owner, int | float | str):
            return f"A single value has no part “{name}”."
        known = owner if isinstance(owner, dict) else [one for one in dir(owner) if not one.startswith("_")]
        return f"There is no measure “{name}” here.{suggestion(str(name), known)}"


class _Miscalled(ValueError):
    pass


class _Environment(ImmutableSandboxedEnvironment):
    def call(self, context: Context, function: Any, /, *given: Any, **named: Any) -> Any:
        if not callable(function):
            raise _Miscalled("it has brackets after something that is not a function")
        try:
            return super().call(context, function, *given, **named)
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise _Miscalled(f"{_usage(function)} cannot take {written(given)}") from error


def _usage(function: Callable[..., Any]) -> str:
    name = next((name for name, known in FUNCTIONS.items() if known is function), function.__name__)
    return f"{name}({', '.join(inspect.signature(function).parameters)})" if hasattr(function, "__code__") else name


_environment = _Environment(undefined=_Missing)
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


def names_in(formula: str) -> set[str]:
    return _compiled(formula)[1]


def evaluate(formula: str, look_up: Callable[[str], Any]) -> Any:
    """Only the names that the formula uses are looked up, because some of them train a network."""
    compiled, names = _compiled(formula)
    known = {name: FUNCTIONS[name] if name in FUNCTIONS else look_up(name) for name in names}
    try:
        value = compiled(known)
    except _Miscalled as error:
        raise ValueError(f"The formula “{formula}” cannot be worked out: {error}.") from error
    except TypeError as error:
        cause = "it calculates with something that is not a number. For one item of a list, write w[0]"
        raise ValueError(f"The formula “{formula}” cannot be worked out: {cause}.") from error
    except ArithmeticError as error:
        cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else "a number in it is too large"
        raise ValueError(f"The formula “{formula}” cannot be worked out: {cause}.") from error
    if isinstance(value, StrictUndefined):
        str(value)  # Raises, and says what was missing.
    return value


def flaw_in(formula: str, value: Any) -> str | None:
    """Why that value would make no sense in a sentence."""
    if isinstance(value, list | tuple):
        return next(filter(None, (flaw_in(formula, item) for item in value)), None)
    if isinstance(value, _Missing):
        return value._undefined_message
    if isinstance(value, Iterator):
        return f"“{formula}” is not a list yet. End it with “| list”."
    if callable(value):
        return f'“{formula}” is a function. Give it what it needs in brackets, as in weight("w1").'
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return f"“{formula}” has no value here. A validation score, for instance, needs rows that are held out."
    if not isinstance(value, str | int | float | np.generic | np.ndarray):
        return f"“{formula}” has several measures. Name one of them after a full stop."
    return None


def written(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} = {written(item)}" for name, item in value.items())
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
