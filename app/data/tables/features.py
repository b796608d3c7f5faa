"""Chooses the input columns and turns them into numbers."""

import numpy as np
from numpy.typing import NDArray

from app.data.tables.columns import Column
from app.data.tables.wording import listed, quoted
from app.errors import Refusal


def default_features(columns: list[Column], ids: dict[Column, str]) -> tuple[list[Column], dict[Column, str]]:
    """The columns to use when none is asked for, and why the others are left out."""
    ignored = {column: reason for column in columns if (reason := ids.get(column) or _flaw(column))}
    features = [column for column in columns if column not in ignored]
    # Rather than have nothing to learn from, take a table of yes and no, or a lone input that happens to count up.
    features = (
        features
        or [column for column in columns if _is_two_words(column) and column not in ids]
        or [column for column in columns if column.numeric and len(columns) == 1]
    )
    if not features:
        cause = "no column of numbers is left beside the label"
        if worded := next((column for column in columns if column.strays.any()), None):
            cause += f" ({quoted(worded.name)} holds text, such as {quoted(worded.cells[int(worded.strays.argmax())])})"
        raise Refusal("features", f"{cause}; check the label and the separator")
    return features, {column: reason for column, reason in ignored.items() if column not in features}


def reason_unused(column: Column, ids: dict[Column, str]) -> str:
    return ids.get(column) or _flaw(column) or "it was not chosen"


def feature_values(column: Column) -> tuple[NDArray[np.float64], list[str]]:
    """The column as numbers, NaN where it has none. Two words become 0 and 1, in alphabetical order."""
    if _is_two_words(column):
        low, high = sorted({key for key, gap in zip(column.keys, column.gaps, strict=True) if not gap})
        values = np.where(column.gaps, np.nan, [key == high for key in column.keys])
        return values, [f"In {quoted(column.name)}, {quoted(low)} became 0 and {quoted(high)} became 1."]
    if np.isnan(column.values).all():
        examples = list(dict.fromkeys(filter(None, column.cells[:50])))[:3]
        held = f"holds text, such as {listed(examples)}" if column.counts else "is empty"
        raise Refusal("features", f"{quoted(column.name)} {held}; a feature needs numbers, or just two different words")
    return column.values, column.notes


def suggests_scaling(x: NDArray[np.floating]) -> bool:
    """Whether the columns' spreads differ tenfold, or the largest column is far from unit size."""
    spreads = x.std(axis=0)[np.ptp(x, axis=0) > 0]
    if not spreads.size:
        return False
    sizes = np.abs(x).mean(axis=0)
    return bool(spreads.max() > 10 * spreads.min() or not 0.01 <= sizes.max() <= 10)


def _is_two_words(column: Column) -> bool:
    return not column.numeric and len(column.counts) == 2


def _flaw(column: Column) -> str | None:
    if not column.counts:
        return "it is empty"
    if _is_two_words(column):
        return "it holds text (two words, which become 0 and 1 if it is chosen)"
    if not column.numeric:
        if np.isnan(column.values).all():
            return "it holds text"
        return f"it mixes numbers with text, such as {quoted(column.cells[int(column.strays.argmax())])}"
    if 2 * column.gaps.sum() > len(column.gaps):
        return "most of its cells are gaps"
    return None
