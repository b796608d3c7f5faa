"""A figure as a few sentences and a table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.base.numerals import show

MOST_ROWS = 20


class Description(NamedTuple):
    sentences: Sequence[str]
    caption: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()  # Each begins with its own heading.


def spoken(value: float) -> str:
    return show(value, 3)


def listed(values: Iterable[float]) -> str:
    texts = [spoken(value) for value in values]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
