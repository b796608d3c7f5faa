"""Chooses the input columns. Ids stay out: in a file sorted by class they predict it perfectly, and teach nothing."""

import re

import numpy as np

from app.data.notation import split_unit
from app.data.tables.columns import Column
from app.data.tables.grid import Grid
from app.data.tables.label import WIDE
from app.data.tables.wording import listed

_ID_NAME = re.compile(
    r"(?i:#|№|index|idx|rowid|row ?names?|unnamed: \d+|level_0|obs|((row|serial|sample|case|sl|sr|s)\W?_? ?)?"
    r"(code )?(no|nr|num|number)\.?|row|(.*[\W_])?id([\W_]?number)?)|.*[a-z](Id|ID)"
)
TRAINING_WORDS = {"train", "training"}
_SPLIT_WORDS = {*TRAINING_WORDS, "val", "valid", "validation", "dev", "test", "testing"}
MOST_WORDS = 50


def default_features(
    columns: list[Column], label: Column, ids: dict[Column, str], words: bool
) -> tuple[list[Column], dict[Column, str]]:
    """The columns to use when none is asked for, and why the others are left out."""
    flaws = {column: reason for column in columns if (reason := ids.get(column) or _flaw(column, label, words))}
    # Rather than have nothing to learn from, take a table of yes and no, or a lone input that happens to count up.
    features = (
        [column for column in columns if column not in flaws]
        or [column for column in columns if column.is_two_words and column not in ids]
        or [column for column in columns if column.numeric and len(columns) == 1]
    )
    return features, flaws


def _flaw(column: Column, label: Column, words: bool) -> str | None:
    different = len(column.counts)
    if not different:
        return "it is empty"
    if not column.numeric and not words:
        two_words = " (two words, which become 0 and 1 if it is chosen)" * column.is_two_words
        return _why_not_numbers(column) or f"it holds text{two_words}"
    if 2 * column.gaps.sum() > len(column.gaps):
        return "most of its cells are gaps"
    if column.numeric:
        return None
    if different > max(2, min(MOST_WORDS, 0.75 * sum(column.counts))):
        return _why_not_numbers(column) or "its words hardly repeat or are very many, like names"
    if different == 1:
        return "it holds only one word"
    could_be = len(column.cells) >= 20 and different == len(label.counts)
    is_the_label = could_be and different == len(set(zip(column.keys, label.keys, strict=True)))
    return "it is the label in other words" if is_the_label else None


def _why_not_numbers(column: Column) -> str | None:
    """For a column of text that a reader may take for numbers."""
    units = [split_unit(cell)[1] for cell in column.cells[:200] if cell]
    if all(units) and len(set(units)) > 1:
        return f"its numbers end in different ways, such as {listed(list(dict.fromkeys(units))[:2])}"
    is_mixed = column.strays.any() and not np.isnan(column.values).all()
    return f"it mixes numbers with text, such as {column.first_stray}" if is_mixed else None


def marks_the_split(column: Column) -> bool:
    words = set() if column.numeric or column.gaps.any() else {word.lower() for word in column.written}
    return bool(words & TRAINING_WORDS and words - TRAINING_WORDS) and words <= _SPLIT_WORDS


def identifiers(grid: Grid, columns: list[Column]) -> dict[Column, str]:
    """The columns that only name or describe their rows, each with the reason."""
    ids = {
        column: reason
        for i, column in enumerate(columns)
        if (reason := _identifier_reason(column, i == 0, len(columns)))
    }
    index = columns[0]
    # pandas and R leave the header of their row names empty, whatever order the rows are in by then.
    if grid.header and not index.named and (index.whole or not index.numeric) and index.counts:
        ids.setdefault(index, "it has no name, like the row numbers that pandas and R write")
    return ids | {columns[i]: "the file marks it as no feature" for i in grid.source.unused}


def _identifier_reason(column: Column, first: bool, width: int) -> str | None:
    if column.numeric and not column.whole:
        return None
    rows = len(column.cells)
    if column.named and _ID_NAME.fullmatch(column.name) and 2 * len(column.counts) > min(rows, 20):
        return "its name marks it as an id, which can give the class away"
    if not column.numeric or not np.isfinite(column.values).all():
        return None
    steps = np.diff(column.values)
    # A short table can count 1, 2, 3 by chance, and so can one picture of each digit.
    enough = 20 if column.named or not first or width > WIDE else 6
    if rows >= enough and np.all(steps == 1) and (first or column.values[0] in (0, 1)):
        return "it numbers the rows, which can give the class away"
    if first and not column.named and rows >= 20:
        rising = np.all(steps > 0) and column.values[-1] - column.values[0] < 2 * rows
        long_codes = len(column.counts) >= 0.9 * rows and np.median(column.values) >= 100_000
        if rising or long_codes:
            return "it looks like an id: a first column of whole numbers that hardly repeat"
    return None
