"""Extra inputs worked out from the given ones, which let even one layer draw a curve."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Literal

import numpy as np

from app.engine.arrays import Floats

Feature = Literal["inputs", "squares", "products", "sines"]

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Features:
    """In order: the inputs, squares, products, the remaining terms of a polynomial by degree, then sines."""

    columns: int
    kinds: tuple[Feature, ...] = ("inputs",)
    degree: int = 1

    @property
    def are_plain(self) -> bool:
        return set(self.kinds) == {"inputs"} and self.degree == 1

    def _has(self, kind: Feature) -> bool:
        return kind in self.kinds or (kind in ("squares", "products") and self.degree > 1)

    @property
    def count(self) -> int:
        """Found without listing the terms, which may be far too many."""
        n = self.columns
        singles = sum(n for kind in ("inputs", "squares", "sines") if self._has(kind))
        higher = sum(comb(n + power - 1, power) for power in range(3, self.degree + 1))
        return singles + self._has("products") * comb(n, 2) + higher

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """Each product's columns: (0, 0, 1) is x₁²x₂."""
        columns = range(self.columns)
        terms: list[tuple[int, ...]] = [(i,) for i in columns if self._has("inputs")]
        terms += [(i, i) for i in columns if self._has("squares")]
        if self._has("products"):
            terms += combinations(columns, 2)
        for power in range(3, self.degree + 1):
            terms += combinations_with_replacement(columns, power)
        return terms

    def __call__(self, x: Floats) -> Floats:
        if self.are_plain:
            return x
        with np.errstate(all="ignore"):
            products = [x[..., term].prod(axis=-1, keepdims=True) for term in self.terms]
            return np.concatenate([*products, np.sin(x)] if self._has("sines") else products, axis=-1)

    def names(self, columns: Sequence[str]) -> list[str]:
        def power(column: int, times: int) -> str:
            return columns[column] + (str(times).translate(_SUPERSCRIPTS) if times > 1 else "")

        products = ["".join(power(*pair) for pair in Counter(term).items()) for term in self.terms]
        return products + [f"sin {name}" for name in columns if self._has("sines")]
