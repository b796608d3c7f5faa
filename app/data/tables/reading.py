"""The last stage of reading: columns in their roles become points, with an account of every decision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from app.base.errors import Refusal
from app.base.limits import MAX_MAGNITUDE
from app.base.numerals import counted, show
from app.data.dataset import Dataset, Label
from app.data.notation import Notation
from app.data.split import hold_out
from app.data.tables.choices import Choices, pick_many
from app.data.tables.classes import find_classes, label_rows
from app.data.tables.columns import Column
from app.data.tables.features import TRAINING_WORDS
from app.data.tables.roles import Roles
from app.data.tables.source import Dropped, check_size
from app.data.tables.wording import distinct_names, listed, quoted
from app.data.words import WordColumn

T = TypeVar("T")
Validation = list[int] | float
# What will be held out, given the number of rows and the file's own split.
SplitRule = Callable[[int, Validation | None], Validation]


@dataclass(frozen=True, eq=False)
class Reading:
    """A table as understood. `notes` also tells of dropped rows, and of columns that were ignored unasked."""

    roles: Roles
    x: NDArray[np.float64]  # rows × features, unscaled
    y: list[Label] | None  # all numbers or all text; None for regression
    targets: NDArray[np.float64] | None  # rows × outputs; None for classes
    features: list[str]  # the columns of `x`
    words: list[WordColumn]
    fillings: dict[Column, float]  # what stands in for a column's missing numbers
    validation: Validation | None  # the rows or the share that the file holds out, if that was asked for
    notes: list[str]
    ignored: dict[str, str]  # column → why
    dropped: list[Dropped]
    classes: dict[Label, int]  # sorted, with each one's usable rows, whether it was chosen or not

    @property
    def fill(self) -> list[float | None] | None:
        """For each column of `x`, what stands in for a missing number. None if nothing was filled."""
        return self._by_column(self.fillings)

    @property
    def notation(self) -> list[Notation | None] | None:
        """For each column of `x`, how the file wrote it. None if all its numbers were plain."""
        worded = {column.name for column in self.words}
        return self._by_column({c: c.notation for c in self.roles.features if c.notation and c.name not in worded})

    def _by_column(self, facts: dict[Column, T]) -> list[T | None] | None:
        widths = {column.name: len(column.marked) for column in self.words}
        spread = [facts.get(column) for column in self.roles.features for _ in range(widths.get(column.name, 1))]
        return spread if facts else None


def reading_of(roles: Roles, choices: Choices, split: SplitRule = lambda rows, own: own or 0) -> Reading:
    _check_features(roles, choices)
    label, rows = roles.outputs[0], _RowFilter(roles.grid.lines)
    classes = find_classes(label) if roles.task == "classes" else None
    if classes:
        rows.drop(classes.codes < 0, f"no class in {quoted(label.name)}")
    for column in roles.features if classes else roles.outputs + roles.features:
        is_feature = column not in roles.outputs
        rows.need(column, not (is_feature and _is_words(column, choices)), bool(is_feature and choices.gaps))
    rows.drop_gaps()
    counts = classes.counts(rows.kept) if classes else {}
    if classes and choices.classes is not None:
        wanted = pick_many(choices.classes, list(map(str, classes.labels)), "classes", "class")
        rows.drop(~np.isin(classes.codes, wanted), "a class that was not chosen")
    kept, dropped = rows.kept, roles.grid.dropped + rows.dropped

    used = roles.outputs + roles.features
    ignored = {c.name: roles.flaws.get(c, "it was not chosen") for c in roles.columns if c not in used}
    notes = [*roles.notes, *(note for column in used for note in column.notes)]
    validation = _held_out(roles, kept) if choices.split else None
    flaws = [reason for column, reason in roles.flaws.items() if not (validation and column is roles.split)]
    for reason in dict.fromkeys(flaws if choices.features is None else ()):
        if names := [name for name in ignored if ignored[name] == reason]:
            notes.append(f"Ignored {'each of ' * (len(names) > 1)}{listed(names)}: {reason}.")
    y = label_rows(classes, kept, choices.positive, counts, notes) if classes else None
    training, count = kept.copy(), int(kept.sum())
    training[kept] = ~_rows_held_out(split(count, validation), count, y)
    x, features, words, fillings = _inputs(roles.features, kept, training, choices, notes)
    targets = None if classes else np.column_stack([column.values[kept] for column in roles.outputs])
    notes += map(str, dropped)
    features = distinct_names(features)
    return Reading(roles, x, y, targets, features, words, fillings, validation, notes, ignored, dropped, counts)


def _rows_held_out(validation: Validation, rows: int, y: list[Label] | None) -> NDArray[np.bool_]:
    """Those that a run on the table will hold out."""
    if isinstance(validation, list) or not validation:
        return np.isin(np.arange(rows), validation or [])
    position_of = {label: position for position, label in enumerate(sorted(set(y or ())))}
    positions = np.fromiter(map(position_of.__getitem__, y), np.float64, rows) if y else np.zeros(rows)
    return hold_out(Dataset.of(np.zeros((rows, 1)), positions[:, None], list(position_of)), validation, 0)


def _held_out(roles: Roles, kept: NDArray[np.bool_]) -> Validation | None:
    if not roles.split:
        return roles.grid.source.share
    held_out = np.array([cell.lower() not in TRAINING_WORDS for cell in roles.split.cells])[kept]
    return np.flatnonzero(held_out).tolist() if held_out.any() and not held_out.all() else None


def _is_words(column: Column, choices: Choices) -> bool:
    has_words = not column.numeric or (column.nominal and len(column.counts) > 2)
    return column.is_two_words or bool(choices.words and has_words)


def _check_features(roles: Roles, choices: Choices) -> None:
    if not roles.features:
        cause = "no column of numbers is left beside the label"
        if worded := next((column for column in roles.flaws if column.strays.any()), None):
            cause += f" ({quoted(worded.name)} holds text, such as {worded.first_stray})"
        raise Refusal("features", f"{cause}; check the label and the separator")
    for column in roles.features:
        if not column.counts or (np.isnan(column.values).all() and not _is_words(column, choices)):
            held = f"holds text, such as {listed(column.words[0][:3])}" if column.counts else "is empty"
            raise Refusal("features", f"{quoted(column.name)} {held}; a feature needs numbers, or words as columns")
    check_width(len(roles.grid.lines), sum(width_of(column, choices) for column in roles.features))


def width_of(column: Column, choices: Choices) -> int:
    return len(column.counts) if _is_words(column, choices) and len(column.counts) > 2 else 1


def check_width(rows: int, width: int) -> None:
    check_size(rows, width, when=" once each word has a column")


def _inputs(
    columns: list[Column], kept: NDArray[np.bool_], training: NDArray[np.bool_], choices: Choices, notes: list[str]
) -> tuple[NDArray[np.float64], list[str], list[WordColumn], dict[Column, float]]:
    blocks, worded, fillings = [], [], {}
    names: list[str] = []
    for column in columns:
        if _is_words(column, choices):
            words, codes = column.words
            made = WordColumn(column.name, len(names), tuple(words))
            blocks.append(made.features_for(codes[kept]))
            names += made.feature_names if choices.words else [column.name]
            worded.append(made)
            if len(words) == 2:
                notes.append(f"In {quoted(column.name)}, {quoted(words[0])} became 0 and {quoted(words[1])} became 1.")
        else:
            if (gaps := np.isnan(column.values[kept])).any():
                # Held-out rows must not shape what the model is trained on.
                known = (column.values[rows & ~np.isnan(column.values)] for rows in (training, kept, np.True_))
                fillings[column] = float(next(filter(len, known)).mean())
            blocks.append(np.where(gaps, fillings.get(column, 0), column.values[kept])[:, None])
            names.append(column.name)
            if strays := list(dict.fromkeys(column.cells[int(i)] for i in np.flatnonzero(column.strays & kept))):
                notes.append(f"In {quoted(column.name)}, what is not a number counts as a gap: {listed(strays)}.")
    if several := [column.name for column in worded if len(column.words) > 2]:
        notes.append(f"Each word in {listed(several)} became a feature that is 1 where the word stands, and else 0.")
    missing = {c: int((np.isnan(c.values) if c in fillings else c.gaps)[kept].sum()) for c in columns}
    if filled := [column for column in columns if missing[column]]:
        mean = "its mean" if (training == kept).all() else "its mean over the training rows"
        means = {c: f"{mean}, {show(fillings[c])}" if c in fillings else _no_word(c) for c in filled}
        told = [f"{counted(missing[c], 'gap')} in {quoted(c.name)} with {means[c]}" for c in filled[:3]]
        notes.append(f"Filled {'; '.join(told)}{f'; and so in {len(filled) - 3} more' if filled[3:] else ''}.")
    return np.hstack(blocks), names, worded, fillings


def _no_word(column: Column) -> str:
    """Of two words, the first is 0 too."""
    return f"0, the same as {quoted(column.words[0][0])}" if len(column.counts) == 2 else "0, for no word"


class _RowFilter:
    """Drops rows, counting each under the first reason that applies to it."""

    def __init__(self, lines: list[int]) -> None:
        self.kept = np.ones(len(lines), dtype=np.bool_)
        self.dropped: list[Dropped] = []
        self._lines = np.array(lines)
        self._with_gaps: list[Column] = []

    def drop(self, rows: NDArray[np.bool_], reason: str) -> None:
        if lines := self._lines[rows & self.kept].tolist():
            self.dropped.append(Dropped(reason, len(lines), lines[:5]))
            self.kept &= ~rows
        if not self.kept.any():
            commonest = max(self.dropped, key=lambda dropped: dropped.count)
            raise Refusal("features", f"no row is left to use, mostly because of this: {commonest.reason}")

    def need(self, column: Column, numbers: bool, may_have_gaps: bool) -> None:
        if numbers:
            if not may_have_gaps and (words := column.strays & self.kept).any():
                example = quoted(column.cells[int(words.argmax())])
                self.drop(words, f"{quoted(column.name)} holds {example}, which is not a number")
            huge = np.abs(column.values) > MAX_MAGNITUDE
            self.drop(huge, f"{quoted(column.name)} is infinite or beyond ±{MAX_MAGNITUDE:g}")
        if not may_have_gaps and (column.gaps & self.kept).any():
            self._with_gaps.append(column)

    def drop_gaps(self) -> None:
        """Gaps come last, as one reason for all columns."""
        if names := [column.name for column in self._with_gaps]:
            gaps = np.any([column.gaps for column in self._with_gaps], axis=0)
            self.drop(gaps, f"a gap in {'any of ' * (len(names) > 1)}{listed(names)}")
