"""Guesses which column is to be predicted, and whether it holds classes."""

from itertools import takewhile

import numpy as np

from app.base.limits import MAX_CLASSES
from app.data.tables.columns import Column
from app.data.tables.wording import LABEL_NAMES, fold, listed, quoted

_ROWS_BEYOND_CHANCE = 12
# With more columns than this the rows are likely pictures, of which a sample has too few for its classes to repeat.
WIDE = 50


def holds_classes(column: Column, must_repeat: bool = True) -> bool:
    """Whether it has a few values that repeat, and these are words, whole numbers or just two."""
    different = len(column.counts)
    most = min(MAX_CLASSES, 2 * sum(column.counts) // 3) if must_repeat else MAX_CLASSES
    return different == 2 or (2 < different <= most and (column.whole or not column.numeric))


def guess_label(columns: list[Column], regression: bool) -> tuple[Column, list[str]]:
    """The likeliest label among columns that have values and are not ids, and a note on any doubt."""
    if regression:
        columns = [column for column in columns if column.numeric] or columns
    named = _named_as_labels(columns)
    first, last = columns[0], columns[-1]
    if not named and len(last.counts) == 1 and (varying := [column for column in columns if len(column.counts) > 1]):
        label = varying[-1] if regression else varying[0] if len(columns) > WIDE else _by_position(varying)
        doubt = f"The last column, {quoted(last.name)}, never changes, so {quoted(label.name)} was taken as the label."
        return label, [f"{doubt} If that is wrong, choose the label."]
    if named:
        label = named[0]
        rivals = [column for column in columns if column in named or (column is last and holds_classes(last))]
    else:
        label = last if regression else _by_position(columns)
        rivals = [c for c in columns if c is last or (holds_classes(c) and (c is first or not c.numeric))]
        # Where every column is 0 or 1, as in a truth table, only the position says anything.
        if label is last and all(column.numeric and holds_classes(column) for column in columns):
            rivals = []
    if others := [column.name for column in rivals if column is not label]:
        doubt = f"{quoted(label.name)} was taken as the label, but it could also be {listed(others, last='or')}."
        return label, [f"{doubt} If so, choose the label."]
    return label, []


def one_hot_doubt(label: Column, columns: list[Column]) -> list[str]:
    """A note if the label and its neighbours are one class spread over columns, which then give each other away."""
    place = columns.index(label)
    for neighbours in (columns[place::-1], columns[place:]):
        group, ones = [], np.zeros(len(label.values))
        for column in takewhile(lambda column: np.isin(column.values, (0, 1)).all(), neighbours[:MAX_CLASSES]):
            group.append(column.name)
            ones += column.values
            if len(group) > 1 and len(ones) >= _ROWS_BEYOND_CHANCE and (ones == 1).all():
                return [
                    f"Each row has a 1 in just one of {listed(group)}, so the others give the label away. "
                    "If they are one class spread over columns, leave the others out of the features."
                ]
    return []


def _named_as_labels(columns: list[Column]) -> list[Column]:
    return [
        column
        for rank, pattern in enumerate(LABEL_NAMES)
        for column in reversed(columns)
        if pattern.fullmatch(fold(column.name)) and (rank != 2 or holds_classes(column))
        if rank != 3 or not holds_classes(columns[-1]) or column is columns[-1]
    ]


def _by_position(columns: list[Column]) -> Column:
    first, last = columns[0], columns[-1]
    # The corner pixel of an image is nearly always 0, and the label then comes first.
    lopsided = len(columns) > WIDE and last.numeric and max(last.counts) >= 0.9 * sum(last.counts)
    if lopsided and holds_classes(first, must_repeat=False):
        return first
    if holds_classes(last) or _repeats_words(last):
        return last
    if holds_classes(first) or _repeats_words(first):
        return first
    if last.numeric:
        return last
    # The last column is free text, such as a name or a remark.
    rest = [column for column in columns[-2::-1] if len(column.counts) > 1]
    numeric = [column for column in rest if column.numeric]
    # The only column of numbers is needed as the feature.
    return next((column for column in rest if holds_classes(column)), numeric[0] if len(numeric) > 1 else last)


def _repeats_words(column: Column) -> bool:
    """Classes, though perhaps too many to use all at once."""
    return not column.numeric and 1 < len(column.counts) <= min(100, sum(column.counts) // 5)
