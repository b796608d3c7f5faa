"""Extra inputs worked out from the given ones, which let even one layer draw a curve."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Literal, Self, get_args

import numpy as np

from app.engine.arrays import Floats

Kind = Literal["inputs", "squares", "products", "sines"]
Term = tuple[int, ...]  # The columns that it is made of: (0, 0, 1) is x₁²x₂.

# How one feature of each kind is named by itself, with columns counted from 1.
_SPELLINGS: dict[Kind, str] = {"inputs": "x{0}", "squares": "x{0}^2", "products": "x{0}*x{1}", "sines": "sin(x{0})"}
_COLUMN = "[1-9][0-9]{0,3}"
ONE_FEATURE = rf"^(x{_COLUMN}(\^2|\*x{_COLUMN})?|sin\(x{_COLUMN}\))$"
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _parsed(name: str) -> tuple[Kind, Term]:
    term = tuple(sorted(int(number) - 1 for number in re.findall(r"x(\d+)", name)))
    if "^" in name or term[1:] == term[:1]:
        return "squares", (term[0], term[0])
    return "sines" if "sin" in name else "products" if term[1:] else "inputs", term


def _spelled(kind: Kind, term: Term) -> str:
    return _SPELLINGS[kind].format(*(column + 1 for column in term))


def _all_terms(kind: Kind, columns: int) -> list[Term]:
    if kind == "products":
        return list(combinations(range(columns), 2))
    return [(i, i) if kind == "squares" else (i,) for i in range(columns)]


def _count(kind: Kind, columns: int) -> int:
    return comb(columns, 2) if kind == "products" else columns


@dataclass(frozen=True)
class Features:
    """In order: the inputs, squares, products, the remaining terms of a polynomial by degree, then sines."""

    columns: int
    kinds: tuple[Kind, ...] = ("inputs",)  # Those that are on as a whole.
    degree: int = 1
    singles: tuple[tuple[Kind, Term], ...] = ()  # What is on of the other kinds.

    @classmethod
    def of(cls, columns: int, chosen: Iterable[str], degree: int = 1) -> Self:
        """From names of kinds and of single features. The same choice always gives an equal value."""
        names = set(chosen)
        singles = sorted({_parsed(name) for name in names - set(get_args(Kind))})
        if missing := [max(term) + 1 for _, term in singles if max(term) >= columns]:
            raise ValueError(f"There is no x{missing[0]}: the last column is x{columns}.")
        counts = Counter(kind for kind, _ in singles)
        kinds = tuple(kind for kind in get_args(Kind) if kind in names or 0 < counts[kind] == _count(kind, columns))
        return cls(columns, kinds, degree, tuple(single for single in singles if single[0] not in kinds))

    @property
    def chosen(self) -> list[str]:
        """The shortest list that gives these again."""
        return [*self.kinds, *(_spelled(*single) for single in self.singles)]

    def each(self) -> dict[str, bool]:
        """Every feature that can be switched by itself, and whether it was chosen."""
        return {
            _spelled(kind, term): kind in self.kinds or (kind, term) in self.singles
            for kind in get_args(Kind)
            for term in _all_terms(kind, self.columns)
        }

    @property
    def are_plain(self) -> bool:
        return self.kinds == ("inputs",) and not self.singles and self.degree == 1

    def _has_all(self, kind: Kind) -> bool:
        return kind in self.kinds or (kind in ("squares", "products") and self.degree > 1)

    def _terms_of(self, kind: Kind) -> list[Term]:
        if self._has_all(kind):
            return _all_terms(kind, self.columns)
        return [term for its_kind, term in self.singles if its_kind == kind]

    @property
    def count(self) -> int:
        """Found without listing the terms, which may be far too many."""
        n = self.columns
        usual = sum(_count(kind, n) if self._has_all(kind) else len(self._terms_of(kind)) for kind in get_args(Kind))
        return usual + sum(comb(n + power - 1, power) for power in range(3, self.degree + 1))

    @cached_property
    def terms(self) -> list[Term]:
        """All but the sines."""
        terms = [*self._terms_of("inputs"), *self._terms_of("squares"), *self._terms_of("products")]
        for power in range(3, self.degree + 1):
            terms += combinations_with_replacement(range(self.columns), power)
        return terms

    @cached_property
    def sines(self) -> list[int]:
        return [column for (column,) in self._terms_of("sines")]

    def __call__(self, x: Floats) -> Floats:
        if self.are_plain:
            return x
        with np.errstate(all="ignore"):
            products = [x[..., term].prod(axis=-1, keepdims=True) for term in self.terms]
            return np.concatenate([*products, np.sin(x.take(self.sines, axis=-1))], axis=-1)

    def names(self, columns: Sequence[str]) -> list[str]:
        def power(column: int, times: int) -> str:
            return columns[column] + (str(times).translate(_SUPERSCRIPTS) if times > 1 else "")

        products = ["".join(power(*pair) for pair in Counter(term).items()) for term in self.terms]
        return products + [f"sin {columns[column]}" for column in self.sines]
