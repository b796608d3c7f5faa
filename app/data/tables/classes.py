"""Turns a label column into classes, and narrows them to those asked for."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.data.tables.choices import pick_many, pick_one
from app.data.tables.columns import Column
from app.data.tables.wording import distinct_names, listed, quoted, shorten, tidy
from app.errors import Refusal
from app.limits import MAX_CLASSES, MAX_MAGNITUDE

Label = int | float | str
NO_CLASS = -1
MOST_LISTED = 100


class TooManyClasses(Refusal):
    """With what it takes to choose among them."""

    counts: dict[Label, int]


@dataclass(frozen=True)
class Classes:
    column: str
    labels: list[Label]  # sorted
    codes: NDArray[np.intp]  # each row's position in `labels`, or NO_CLASS
    notes: list[str]

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self.labels]

    def counts(self) -> dict[Label, int]:
        """The rows of each class, sorted by class. Of very many classes, only the commonest."""
        counts = np.bincount(self.codes[self.codes != NO_CLASS], minlength=len(self.labels))
        return {self.labels[i]: int(counts[i]) for i in np.sort(np.argsort(-counts, kind="stable")[:MOST_LISTED])}

    def outside(self, wanted: str) -> NDArray[np.bool_]:
        """The rows of classes other than the comma-separated ones."""
        return ~np.isin(self.codes, [NO_CLASS, *pick_many(wanted, self.names, "classes", "class")])


def find_classes(column: Column) -> Classes:
    codes = np.full(len(column.cells), NO_CLASS)
    if column.numeric and not column.strays.any():
        usable = np.abs(column.values) <= MAX_MAGNITUDE
        numbers, codes[usable] = np.unique(column.values[usable], return_inverse=True)
        labels = [int(n) if n.is_integer() and abs(n) < 2**53 else n for n in numbers.tolist()]
        return Classes(column.name, labels, codes, column.notes)

    filled = np.flatnonzero(~column.gaps).tolist()
    spellings: dict[str, list[str]] = {}
    for (key, cell), _ in Counter((column.keys[i], column.cells[i]) for i in filled).most_common():
        spellings.setdefault(key, []).append(tidy(cell))
    # Each class is called by its commonest spelling.
    names = dict(zip(spellings, distinct_names(ways[0] for ways in spellings.values()), strict=True))
    positions = {key: i for i, key in enumerate(sorted(names, key=names.__getitem__))}
    codes[filled] = [positions[column.keys[i]] for i in filled]
    merged = [listed(list(dict.fromkeys(ways))) for ways in spellings.values() if len(set(ways)) > 1]
    notes = [f"{ways} differ only in case, and were read as one class." for ways in merged[:MAX_CLASSES]]
    return Classes(column.name, [names[key] for key in positions], codes, notes)


def label_rows(classes: Classes, kept: NDArray[np.bool_], positive: str | None) -> tuple[list[Label], list[str]]:
    """The labels of the rows kept, and notes on them."""
    codes = classes.codes[kept].tolist()
    labels = {code: classes.labels[code] for code in sorted(set(codes))}
    if positive is not None:
        labels = _one_against_the_rest(labels, pick_one(positive, classes.names, "positive", "class"))
    y = [labels[code] for code in codes]
    counts = Counter(y)
    names = [str(label) for label in dict.fromkeys(labels.values())]
    if len(counts) < 2:
        raise Refusal(
            "label", f"in the rows used, {quoted(classes.column)} has only the class {listed(names)}; two are needed"
        )
    if len(counts) > MAX_CLASSES:
        refusal = TooManyClasses(
            "label",
            f"{quoted(classes.column)} has {len(counts):,} classes ({listed(names, most=30)}), past the limit of "
            f"{MAX_CLASSES}; keep some of them, set one against the rest, or choose another label or regression",
        )
        refusal.counts = classes.counts()
        raise refusal
    lonely = [str(label) for label, count in counts.items() if count == 1]
    if lonely and len(y) >= 20:
        return y, [*classes.notes, f"A class with a single row may be a slip of the keyboard: {listed(lonely)}."]
    return y, classes.notes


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
