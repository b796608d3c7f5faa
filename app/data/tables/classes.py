"""Turns a label column into classes, and narrows them to those asked for."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.base.errors import Refusal
from app.base.limits import MAX_CLASSES, MAX_MAGNITUDE
from app.data.dataset import Label
from app.data.tables.choices import pick_one
from app.data.tables.columns import Column
from app.data.tables.wording import listed, quoted, shorten

MOST_LISTED = 100


class WrongClassCount(Refusal):
    """Too few classes or too many, with what it takes to choose among them."""

    def __init__(self, cause: str, counts: dict[Label, int]) -> None:
        super().__init__("label", cause)
        self.counts = counts


@dataclass(frozen=True)
class Classes:
    column: str
    labels: list[Label]  # sorted
    codes: NDArray[np.intp]  # each row's position in `labels`, or −1

    def counts(self, rows: NDArray[np.bool_]) -> dict[Label, int]:
        """The rows of each class, sorted by class. Of very many classes, only the commonest."""
        commonest = Counter(self.codes[rows].tolist()).most_common(MOST_LISTED)
        return {self.labels[code]: count for code, count in sorted(commonest)}


def find_classes(column: Column) -> Classes:
    codes = np.full(len(column.cells), -1)
    if column.numeric and not column.strays.any():
        usable = np.abs(column.values) <= MAX_MAGNITUDE
        numbers, codes[usable] = np.unique(column.values[usable], return_inverse=True)
        labels = [int(n) if n.is_integer() and abs(n) < 2**53 else n for n in numbers.tolist()]
        return Classes(column.name, labels, codes)
    words, codes = column.words
    # Words are in alphabetical order, and a set-up's classes in Python's, which puts capitals first.
    positions = {word: i for i, word in enumerate(sorted(words))}
    return Classes(column.name, list(positions), np.array([*map(positions.get, words), -1])[codes])


def label_rows(
    classes: Classes, kept: NDArray[np.bool_], positive: str | None, usable: dict[Label, int], notes: list[str]
) -> list[Label]:
    codes = classes.codes[kept].tolist()
    labels = {code: classes.labels[code] for code in sorted(set(codes))}
    if positive is not None:
        labels = _one_against_the_rest(labels, pick_one(positive, list(map(str, classes.labels)), "positive", "class"))
    y = [labels[code] for code in codes]
    counts = Counter(y)
    names = [str(label) for label in dict.fromkeys(labels.values())]
    if len(counts) < 2:
        cause = f"in the rows used, {quoted(classes.column)} has only the class {listed(names)}; two are needed"
        raise WrongClassCount(cause, usable)
    if len(counts) > MAX_CLASSES:
        cause = f"{quoted(classes.column)} has {len(counts):,} classes ({listed(names, most=30)}), past the limit of"
        cure = "keep some of them, set one against the rest, or choose another label or regression"
        raise WrongClassCount(f"{cause} {MAX_CLASSES}; {cure}", usable)
    if len(y) >= 20 and (lonely := [str(label) for label, count in counts.items() if count == 1]):
        notes.append(f"A class with a single row may be a slip of the keyboard: {listed(lonely)}.")
    return y


def _one_against_the_rest(labels: dict[int, Label], positive: int) -> dict[int, Label]:
    """Of two classes the one that sorts later is positive, so the rest needs a name that sorts early."""
    if positive not in labels:
        raise Refusal("positive", "none of the rows used is of that class")
    if len(labels) == 2 and positive == max(labels):
        return labels
    name = str(labels[positive])
    rest = shorten(f"(not {name})")
    if rest >= name:
        rest, name = shorten(f"0: not {name}"), shorten(f"1: {name}")
    return {code: name if code == positive else rest for code in labels}
