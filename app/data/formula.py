"""Points from a typed formula: a condition such as x2 > sin(3*x1) gives classes, and anything else a target.

simpleeval walks the formula, over whole arrays of floats. With no loops, texts or large whole numbers to be had, the
work is bounded by the formula's length.
"""

import ast
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from itertools import pairwise
from math import floor, log10
from typing import Any

import numpy as np
from simpleeval import SimpleEval

from app.base.errors import Refusal
from app.base.limits import MAX_MAGNITUDE
from app.base.numerals import in_ascii
from app.data.dataset import Dataset
from app.data.generators import Draw
from app.engine.arrays import Flags, Floats

LONGEST = 200
REACH = 3
FUNCTIONS: dict[str, np.ufunc] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "abs", "sign", "floor")},
    **{"ln": np.log, "min": np.minimum, "max": np.maximum},
}
_CONSTANTS = {"pi": np.pi, "e": np.e}
_COLUMNS = {"x": 0, "x1": 0, "y": 1, "x2": 1}
_ARITHMETIC: dict[type, Any] = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide}
_ARITHMETIC |= {ast.Pow: np.power, ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive}
_COMPARISONS: dict[type, np.ufunc] = {ast.Gt: np.greater, ast.GtE: np.greater_equal, ast.Eq: np.equal}
_COMPARISONS |= {ast.Lt: np.less, ast.LtE: np.less_equal, ast.NotEq: np.not_equal}
_AS_PYTHON = {"^": "**", "²": "**2", "³": "**3", "×": "*", "·": "*", "÷": "/", "≥": ">=", "≤": "<="}
_AS_PYTHON |= {"≠": "!=", "π": "pi", "₁": "1", "₂": "2"}
# A number, a closing bracket or an input, with another operand straight after it.
_NUMBER, _NO_WORD = r"(?<![a-z\d.])[\d.]++(?:e[-+]?\d+)?+", r" *+(?!and\b|or\b)"
_NO_STAR = rf"(?:{_NUMBER}|\)|\b(?:x[12]?|y|pi)\b){_NO_WORD}(?P<place>[a-z(])"
_SLIPS = {
    r"(?P<place>[^a-z0-9 .,()+\-*/%<>=!])": "This sign cannot be used. The signs are + − * / ^ % < > and brackets.",
    _NO_STAR: "A product needs its *, as in 2*x.",
    r"(?<![<>=!])(?P<place>=)(?!=)": "For classes, compare with < or >. For a target, write only the right-hand side.",
}


class Mistake(ValueError):
    """In a formula, at a character that is counted from 0."""

    def __init__(self, place: int, cause: str) -> None:
        super().__init__(f"At character {place + 1}: {cause}")
        self.place, self.cause = place, cause


@dataclass(frozen=True)
class Condition:
    """Where a comparison holds, and a surface that crosses 0 at its boundary. In arithmetic it is 1 or 0."""

    holds: Flags
    surface: Floats

    def __array__(self, *args: object, **kwargs: object) -> Floats:
        return np.where(np.isnan(self.surface), np.nan, self.holds)

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(self.holds & other.holds, np.minimum(self.surface, other.surface))

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(self.holds | other.holds, np.maximum(self.surface, other.surface))

    def __invert__(self) -> "Condition":
        return Condition(~self.holds, -self.surface)


def _compared(sign: ast.cmpop, left: Floats, right: Floats) -> Condition:
    holds, gap = _COMPARISONS[type(sign)](left, right), np.subtract(left, right)
    size = np.where(np.isnan(gap), np.nan, 1) if isinstance(sign, ast.Eq | ast.NotEq) else np.abs(gap) + 1e-12
    return Condition(holds, np.where(holds, size, -size))


class _Evaluator(SimpleEval):  # type: ignore[misc]
    """simpleeval's own `and`, `or` and comparisons take single numbers."""

    def __init__(self, x: Floats) -> None:
        names = {name: x[:, column] for name, column in _COLUMNS.items() if column < x.shape[1]}
        super().__init__(_ARITHMETIC | {ast.Not: Condition.__invert__}, FUNCTIONS, _CONSTANTS | names)
        self.nodes |= {ast.Constant: lambda node: float(node.value), ast.BoolOp: self._join, ast.Compare: self._compare}

    def _join(self, node: ast.BoolOp) -> Condition:
        join = Condition.__and__ if isinstance(node.op, ast.And) else Condition.__or__
        parts: list[Condition] = list(map(self._eval, node.values))
        return reduce(join, parts)

    def _compare(self, node: ast.Compare) -> Condition:
        sides = pairwise(map(self._eval, [node.left, *node.comparators]))
        return reduce(Condition.__and__, (_compared(sign, *pair) for sign, pair in zip(node.ops, sides, strict=True)))


@dataclass(frozen=True)
class Formula:
    tree: ast.expr

    @property
    def gives_classes(self) -> bool:
        return _is_condition(self.tree)

    @cached_property
    def columns(self) -> int:
        """x₁ calls for an x₂ beside it, where there are classes to draw."""
        names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        return 2 if names & {"x2", "y"} or (self.gives_classes and "x1" in names) else 1

    def _at(self, x: Floats) -> Any:
        with np.errstate(all="ignore"):
            return _Evaluator(x).eval("", previously_parsed=self.tree)

    def surface(self, x: Floats) -> Floats:
        """For each row, the target, or for classes a number that is above 0 in class 1. NaN where it has no value."""
        value = self._at(x)
        surface = np.broadcast_to(value.surface if self.gives_classes else value, len(x))
        return np.where(np.abs(surface) <= MAX_MAGNITUDE / 10, surface, np.nan)

    def points(self, draw: Draw) -> Dataset:
        """Spread evenly over ±3, wherever the formula has a value. The noise is added once the answers are known."""
        spare = replace(draw, points=max(4 * draw.points, 10_000))
        x = np.round(np.stack([spare.between(-REACH, REACH, f"x{i + 1}") for i in range(self.columns)], axis=1), 2)
        surface = self.surface(x)
        rows = np.flatnonzero(~np.isnan(surface))[: draw.points]
        if len(rows) < draw.points:
            raise Refusal("data.formula", f"It has no value at most places from −{REACH} to {REACH}.")
        x, answers = x[rows] + 0.0, surface[rows, None]
        if not self.gives_classes:
            decimals = 2 - min(0, floor(log10(max(np.abs(answers).max(), 1e-100))))
            return Dataset.of(x, np.round(answers + draw.jitter(1), decimals) + 0.0)
        # A small sample may have one class by chance, which is no fault of the formula.
        if len(np.unique(surface[~np.isnan(surface)] > 0)) == 1:
            verdict = "true" if answers[0, 0] > 0 else "false"
            cause = f"It is {verdict} at all {draw.points:,} points, so there is one class. They lie within ±{REACH}."
            raise Refusal("data.formula", cause)
        return Dataset.of(np.round(x + draw.jitter(self.columns), 2) + 0.0, 1.0 * (answers > 0), (0, 1))


@lru_cache(maxsize=256)
def formula_of(text: str) -> Formula:
    """Raises `Mistake`."""
    start = len(re.match(r"\s*((y|f\([\w ,]*\))\s*=(?!=)\s*)?", text, re.IGNORECASE)[0])  # type: ignore[index]
    pieces = [" " if sign.isspace() else _AS_PYTHON.get(sign, sign.lower()) for sign in map(in_ascii, text[start:])]
    # For each character of the Python, and for its end, where it stands in what was typed.
    python, places = "".join(pieces), [*(i for i, piece in enumerate(pieces, start) for _ in piece), len(text)]

    def mistake(offset: int, cause: str) -> Mistake:
        return Mistake(places[min(offset, len(python))], cause)

    for slip, cause in _SLIPS.items():
        if found := re.search(slip, python):
            raise mistake(found.start("place"), cause)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python, mode="eval").body
    except SyntaxError as error:
        offset = error.offset - 1 if error.offset else len(python)
        if "never closed" in error.msg or "unmatched" in error.msg:
            raise mistake(offset, "This bracket has no partner.") from None
        if offset >= len(python.rstrip()):
            raise mistake(offset, "Something is missing at the end.") from None
        raise mistake(offset, "Something is missing or out of place here.") from None
    _check(tree, mistake)
    return Formula(tree)


def _is_condition(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare | ast.BoolOp) or (isinstance(node, ast.UnaryOp) and type(node.op) is ast.Not)


def _check(node: ast.expr, mistake: Callable[[int, str], Mistake]) -> None:
    """Only arithmetic gets as far as the evaluator, which could not say where a fault lies."""
    parts: list[ast.expr] = []
    cause = None
    match node:
        case ast.Constant(value=int() | float()):
            pass
        case ast.Name(id=name) if name in FUNCTIONS:
            cause = f"{name} needs brackets, as in {name}(x)."
        case ast.Name(id=name):
            known = name in _COLUMNS or name in _CONSTANTS
            cause = None if known else f"“{name}” is unknown. Use x, or x1 and x2, and the numbers pi and e."
        case ast.Call(func=ast.Name(id=name), args=parts, keywords=[]):
            if name not in FUNCTIONS:
                cause = f"There is no function “{name}”. There are {', '.join(FUNCTIONS)}."
            elif len(parts) != FUNCTIONS[name].nin:
                cause = f"{name} takes {'one number' if FUNCTIONS[name].nin == 1 else 'two numbers'}."
        case ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
            parts = node.values if isinstance(node, ast.BoolOp) else [node.operand]
            if number := next((part for part in parts if not _is_condition(part)), None):
                raise mistake(number.col_offset, "“and”, “or” and “not” go with comparisons, such as x1 > 0.")
        case ast.UnaryOp(op=sign) if type(sign) in _ARITHMETIC:
            parts = [node.operand]
        case ast.BinOp(op=sign) if type(sign) in _ARITHMETIC:
            parts = [node.left, node.right]
        case ast.Compare(ops=signs) if all(type(sign) in _COMPARISONS for sign in signs):
            parts = [node.left, *node.comparators]
        case ast.Tuple(elts=[first, *_]):
            raise mistake(first.end_col_offset or 0, "A comma stands only within min and max. Write 0.5 with a point.")
        case _:
            cause = "This is not arithmetic."
    if cause:
        raise mistake(node.col_offset, cause)
    for part in parts:
        _check(part, mistake)
