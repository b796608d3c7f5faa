"""The formulas in checks, claims and {{ prose }}: Jinja expressions, which can only read."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import StrictUndefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from app import numerals


def near(first: Any, second: Any, within: float = 1e-6) -> bool:
    """For two numbers, or two lists of them."""
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(near(*pair, within) for pair in zip(first, second, strict=True))
    return bool(abs(first - second) <= within * (1 + 1e-9))


FUNCTIONS: dict[str, Any] = {"near": near, "abs": abs, "min": min, "max": max, "len": len, "ln": math.log}

_environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_environment.globals.clear()
_environment.filters |= {"percent": numerals.percent, "digits": numerals.show}


@cache
def _compiled(formula: str) -> tuple[Callable[..., Any], set[str]]:
    evaluate = _environment.compile_expression(formula, undefined_to_none=False)
    return evaluate, meta.find_undeclared_variables(_environment.parse("{{ " + formula + " }}"))


def evaluate(formula: str, look_up: Callable[[str], Any]) -> Any:
    """Only the names that the formula uses are looked up, because some of them train a network."""
    compiled, names = _compiled(formula)
    value = compiled({name: FUNCTIONS[name] if name in FUNCTIONS else look_up(name) for name in names})
    if isinstance(value, StrictUndefined):
        str(value)  # Raises, and says what was missing.
    return value


def written(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "(" + ",\N{NO-BREAK SPACE}".join(map(written, value)) + ")"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, float):
        # A short number is written whole, or a product of it would not come out.
        return numerals.show(value, 5 if numerals.shows_exactly(value, 5) else 3)
    return str(value)
