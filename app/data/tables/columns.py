"""What each column of a grid holds: numbers or text, with gaps, and how many different values."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from app.data.notation import OTHER_MARK, UNIT_SIGNS, Decimal, Notation, number_in, split_unit
from app.data.tables.choices import Choices
from app.data.tables.grid import Grid
from app.data.tables.numbers import are_categories, decimal_evidence, is_gap, is_gap_among_numbers, unit_of
from app.data.tables.source import Numbers
from app.data.tables.wording import Doubt, distinct_names, fold, listed, quoted, tidy, unguarded

_COMMON_GAPS = dict.fromkeys(("", "?", "NA"), "nan")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool
    cells: Sequence[str]
    values: NDArray[np.float64]  # NaN where a cell is not a number
    gaps: NDArray[np.bool_]
    numeric: bool
    nominal: bool  # the file declares its values
    keeps_case: bool
    doubts: list[str]
    notation: Notation | None = None  # None where Python reads its numbers as they stand

    @cached_property
    def strays(self) -> NDArray[np.bool_]:
        """The cells that are neither a number nor a gap."""
        return np.isnan(self.values) & ~self.gaps

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        """The gaps, and among numbers the words too."""
        return np.isnan(self.values) if self.numeric else self.gaps

    @property
    def first_stray(self) -> str:
        return quoted(self.cells[int(self.strays.argmax())])

    @cached_property
    def keys(self) -> list[str]:
        """The cells as text, alike where they are one word."""
        return list(map(self._key_of.__getitem__, self.cells))

    @cached_property
    def written(self) -> Counter[str]:
        """Each different cell that is no gap, with how often it occurs."""
        return Counter(compress(self.cells, (~self.gaps).tolist()) if self.gaps.any() else self.cells)

    @cached_property
    def _key_of(self) -> dict[str, str]:
        cells = set(self.cells) if self.gaps.any() else self.written
        return {cell: (tidy if self.keeps_case else fold)(unguarded(cell)) for cell in cells}

    @cached_property
    def counts(self) -> list[int]:
        """How often each different value occurs, gaps aside."""
        if self.numeric:
            return list(map(int, np.unique_counts(self.values[~np.isnan(self.values)]).counts))
        counts = Counter[str]()
        for cell, count in self.written.items():
            counts[self._key_of[cell]] += count
        return list(counts.values())

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """The ways in which each word is written, the commonest first."""
        spellings: dict[str, list[str]] = {}
        for cell, _ in self.written.most_common():
            spellings.setdefault(self._key_of[cell], []).append(tidy(unguarded(cell)))
        return {key: list(dict.fromkeys(spellings[key])) for key in sorted(spellings)}

    @cached_property
    def words(self) -> tuple[list[str], NDArray[np.intp]]:
        """Its words in alphabetical order, and each cell's position among them, which is −1 for a gap."""
        positions = {key: i for i, key in enumerate(self._spellings)}
        codes = np.where(self.gaps, -1, [positions.get(key, -1) for key in self.keys])
        return distinct_names(ways[0] for ways in self._spellings.values()), codes

    @property
    def notes(self) -> list[str]:
        """The doubts about it, which matter only if it is used."""
        merged = [] if self.numeric else [listed(ways) for ways in self._spellings.values() if len(ways) > 1]
        doubts = (f"{ways} differ only in case, and were read as one word. If they are not," for ways in merged[:3])
        return [*self.doubts, *(Doubt(doubt, "keep them apart", case="keep") for doubt in doubts)]

    @property
    def is_two_words(self) -> bool:
        return not self.numeric and len(self.counts) == 2

    @cached_property
    def whole(self) -> bool:
        numbers = self.values[np.isfinite(self.values)]
        return self.numeric and bool(np.all(numbers == np.floor(numbers)))


def columns_of(grid: Grid, choices: Choices) -> tuple[list[Column], Decimal]:
    """With the table's decimal mark. If that was only guessed, a column's own cells can overrule it."""
    decimal = choices.decimal or grid.source.decimal or _guess_decimal(grid.cells, grid.source.separator == "semicolon")
    return [_column(grid, index, decimal, choices) for index in range(len(grid.columns))], decimal


def _column(grid: Grid, index: int, decimal: Decimal, choices: Choices) -> Column:
    name, cells, nominal = grid.columns[index], grid.cells[index], index in grid.source.nominal
    notes: list[str] = []
    column = partial(Column, name, index not in grid.unnamed, cells, nominal=nominal, doubts=notes)
    column = partial(column, keeps_case=choices.case == "keep" or (nominal and not choices.case))
    values = None if nominal else _plain_numbers(cells, decimal)
    if values is not None and not np.isnan(values).all():
        return column(values, np.isnan(values), True, notation=Notation(decimal) if decimal == "comma" else None)

    spellings = Counter(cells)
    unit = "" if nominal else unit_of(spellings)
    bare = {cell: split_unit(cell)[0] if unit else cell for cell in spellings}
    proved, doubtful = decimal_evidence(bare.values())
    if len(proved) == 1 and not (choices.decimal or grid.source.decimal):
        (decimal,) = proved
    parsed = {cell: number_in(number, decimal) for cell, number in bare.items()}
    others = {cell for cell, value in parsed.items() if value != value}
    values = np.full(len(cells), np.nan)
    if len(others) < len(parsed):
        values = np.fromiter(map(parsed.__getitem__, cells), np.float64, len(cells))
    marks = set(filter(is_gap_among_numbers, others))
    numbers = Counter({cell: count for cell, count in spellings.items() if cell not in others})
    words = Counter({cell: spellings[cell] for cell in others - marks})
    column = partial(column, notation=Notation(decimal, unit, words_are_gaps=bool(words and choices.gaps)))
    # A few different words among numbers stand for gaps; many make it a column of codes, such as ticket numbers.
    is_text = numbers.total() <= words.total() or len(words) > max(2, numbers.total() // 9)
    if is_text or are_categories(numbers, words) or (nominal and any(others)):
        is_word = choices.na == "word" or (nominal and not choices.na)
        marks = {cell for cell in others if not tidy(cell) or (is_gap(tidy(cell)) and not is_word)}
        if (named := sorted(mark for mark in marks if mark.isalpha())) and not choices.na:
            doubt = f"In {quoted(name)}, {listed(named)} was taken for a gap. If it is not,"
            notes.append(Doubt(doubt, "read it as a word", na="word"))
        return column(values, _among(marks, cells), False)

    # Nobody doubts that 1.234 has a decimal point, unless the table uses decimal commas.
    if doubtful and not choices.decimal and proved != {decimal} and ("," in doubtful or decimal == "comma"):
        other = OTHER_MARK[decimal]
        doubt = (
            f"In {quoted(name)}, {quoted(doubtful)} reads two ways and was taken as {number_in(doubtful, decimal):g}."
        )
        notes.append(Doubt(f"{doubt} If that is wrong,", f"make the decimal mark a {other}", decimal=other))
    written = "".join(numbers)
    if signs := [unit] * bool(unit) + [sign for sign in UNIT_SIGNS if sign in written]:
        notes.append(f"In {quoted(name)}, the numbers were read as written, without {listed(signs)}.")
    return column(values, _among(marks, cells), True)


def _among(marks: set[str], cells: Sequence[str]) -> NDArray[np.bool_]:
    return (
        np.fromiter(map(marks.__contains__, cells), np.bool_, len(cells)) if marks else np.zeros(len(cells), np.bool_)
    )


def _guess_decimal(columns: Sequence[Sequence[str]], semicolons: bool) -> Decimal:
    """The mark that most columns prove. With no proof, commas between semicolons are decimal ones."""
    votes: Counter[Decimal] = Counter()
    for cells in columns:
        proved, doubtful = decimal_evidence(split_unit(cell)[0] for cell in cells[:: max(1, len(cells) // 100)])
        votes.update(proved)
        if semicolons and doubtful and "," in doubtful and not proved:
            votes["comma"] += 1
    return "comma" if votes["comma"] > votes["point"] else "point"


def _plain_numbers(cells: Sequence[str], decimal: Decimal) -> NDArray[np.float64] | None:
    """The quick way, for the usual column: one decimal mark beyond doubt, no grouping, and only the common gaps."""
    if isinstance(cells, Numbers):
        return cells.values
    written = "".join(cells)
    # Python alone reads the code 12_3 as a number.
    if "_" in written or (decimal == "comma" and "." in written):
        return None
    plain: Iterable[str] = map(_COMMON_GAPS.get, cells, cells)
    if "," in written:
        if decimal == "point" or decimal_evidence(cells[:200])[0] != {"comma"}:
            return None
        plain = (cell.replace(",", ".") for cell in plain)
    try:
        return np.fromiter(map(float, plain), np.float64, len(cells))
    except ValueError:
        return None
