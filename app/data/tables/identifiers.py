"""Spots row numbers and ids. In a file sorted by class they predict it perfectly, and teach nothing."""

import re

import numpy as np

from app.data.tables.columns import Column

_ID_NAME = re.compile(
    r"(?i:#|№|index|idx|rowid|row ?names?|unnamed: \d+|level_0|obs|((row|serial|sample|case|sl|sr|s)\W?_? ?)?"
    r"(code )?(no|nr|num|number)\.?|row|(.*[\W_])?id([\W_]?number)?)|.*[a-z](Id|ID)"
)


def identifier_reason(column: Column, first: bool) -> str | None:
    """Why the column only names its rows, or None if it may measure something."""
    if column.numeric and not column.whole:
        return None
    rows = len(column.cells)
    if column.named and _ID_NAME.fullmatch(column.name) and 2 * len(column.counts) > min(rows, 20):
        return "its name marks it as an id, which can give the class away"
    if not column.numeric or not np.isfinite(column.values).all():
        return None
    steps = np.diff(column.values)
    # A short table can count 1, 2, 3 by chance.
    enough = 20 if column.named or not first else 6
    if rows >= enough and np.all(steps == 1) and (first or column.values[0] in (0, 1)):
        return "it numbers the rows, which can give the class away"
    if first and not column.named and rows >= 20:
        rising = np.all(steps > 0) and column.values[-1] - column.values[0] < 2 * rows
        long_codes = len(column.counts) >= 0.9 * rows and np.median(column.values) >= 100_000
        if rising or long_codes:
            return "it looks like an id: a first column of whole numbers that hardly repeat"
    return None
