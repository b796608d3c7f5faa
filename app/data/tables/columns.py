"""What each column of a grid holds: numbers or text, with gaps, and how many different values."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.data.tables.choices import Decimal
from app.data.tables.numbers import UNIT_SIGNS, decimal_evidence, is_gap, is_gap_among_numbers, parse
from app.data.tables.wording import fold, listed, quoted

Origin = Literal["user", "format", "guess"]
_COMMON_GAPS = dict.fromkeys(("", "?", "NA"), "nan")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool
    cells: Sequence[str]
    values: NDArray[np.float64]  # NaN where a cell is not a number
    gaps: NDArray[np.bool_]
    numeric: bool
    notes: list[str]  # doubts about its numbers, which matter only if the column is used

    @cached_property
    def strays(self) -> NDArray[np.bool_]:
        """The cells that are neither a number nor a gap."""
        return np.isnan(self.values) & ~self.gaps

    @cached_property
    def keys(self) -> list[str]:
        """The cells as text, alike where they differ only in case or padding."""
        folded = {cell: fold(cell) for cell in set(self.cells)}
        return [folded[cell] for cell in self.cells]

    @cached_property
    def counts(self) -> list[int]:
        """How often each different value occurs, gaps aside."""
        if self.numeric:
            return list(map(int, np.unique_counts(self.values[~np.isnan(self.values)]).counts))
        return list(Counter(key for key, gap in zip(self.keys, self.gaps.tolist(), strict=True) if not gap).values())

    @cached_property
    def whole(self) -> bool:
        numbers = self.values[np.isfinite(self.values)]
        return self.numeric and bool(np.all(numbers == np.floor(numbers)))


def make_column(name: str, named: bool, cells: Sequence[str], decimal: Decimal, origin: Origin) -> Column:
    """`decimal` is the table's mark. If that was only guessed, the column's own cells can overrule it."""
    notes: list[str] = []
    values = _plain_numbers(cells, decimal)
    if values is not None:
        return Column(name, named, cells, values, np.isnan(values), not np.isnan(values).all(), notes)

    spellings = dict.fromkeys(cells)
    proved, doubtful = decimal_evidence(spellings)
    if len(proved) == 1 and origin == "guess":
        (decimal,) = proved
    parsed = {cell: parse(cell, decimal) for cell in spellings}
    values = np.fromiter(map(parsed.__getitem__, cells), np.float64, len(cells))
    others = {cell for cell, value in parsed.items() if value != value}
    gaps = _among(cells, set(filter(is_gap_among_numbers, others)))
    numbers = int(np.count_nonzero(~np.isnan(values)))
    strays = len(cells) - numbers - int(gaps.sum())
    # A few words among numbers are slips; many make it a column of codes, such as ticket numbers.
    numeric = numbers > strays and strays <= max(2, numbers // 9)
    if not numeric:
        return Column(
            name,
            named,
            cells,
            values,
            _among(cells, {c for c in others if is_gap(c if c.isprintable() else fold(c))}),
            False,
            notes,
        )

    # Nobody doubts that 1.234 has a decimal point, unless the table uses decimal commas.
    if doubtful and origin != "user" and proved != {decimal} and ("," in doubtful or decimal == "comma"):
        other = "point" if decimal == "comma" else "comma"
        notes.append(
            f"In {quoted(name)}, {quoted(doubtful)} reads two ways and was taken as {parsed[doubtful]:g}. "
            f"If that is wrong, make the decimal mark a {other} (decimal={other})."
        )
    written = "".join(cell for cell in spellings if cell not in others)
    if signs := [sign for sign in UNIT_SIGNS if sign in written]:
        notes.append(f"In {quoted(name)}, the numbers were read as written, without {listed(signs)}.")
    return Column(name, named, cells, values, gaps, True, notes)


def guess_decimal(columns: Sequence[Sequence[str]], semicolons: bool) -> Decimal:
    """The mark that most columns prove. With no proof, commas between semicolons are decimal ones."""
    votes: Counter[Decimal] = Counter()
    for cells in columns:
        proved, doubtful = decimal_evidence(cells[:: max(1, len(cells) // 100)])
        votes.update(proved)
        if semicolons and doubtful and "," in doubtful and not proved:
            votes["comma"] += 1
    return "comma" if votes["comma"] > votes["point"] else "point"


def _plain_numbers(cells: Sequence[str], decimal: Decimal) -> NDArray[np.float64] | None:
    """The quick way, for the usual column: one decimal mark beyond doubt, no grouping, and only the common gaps."""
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


def _among(cells: Sequence[str], wanted: set[str]) -> NDArray[np.bool_]:
    return np.fromiter(map(wanted.__contains__, cells), np.bool_, len(cells))
