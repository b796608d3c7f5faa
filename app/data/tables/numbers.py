"""What a column's cells tell of its numbers: its gaps, its unit and its decimal mark."""

from collections import Counter
from collections.abc import Iterable

from app.data.notation import Decimal, marks_that_fit, split_unit
from app.data.rows import GAP_MARKS, GAP_MARKS_AMONG_NUMBERS

_MOST_CATEGORIES = 10


def is_gap(cell: str) -> bool:
    return cell.lower() in GAP_MARKS


def is_gap_among_numbers(cell: str) -> bool:
    return cell.lower() in GAP_MARKS_AMONG_NUMBERS


def unit_of(cells: Counter[str]) -> str:
    """The unit of a column, if it has just one, on most of its cells. So 1st, 2nd and 3, 4, 5more have none."""
    units: Counter[str] = Counter()
    for cell, count in cells.items():
        if unit := split_unit(cell)[1]:
            units[unit] += count
    filled = sum(count for cell, count in cells.items() if not is_gap_among_numbers(cell)) if units else 0
    return next(iter(units)) if len(units) == 1 and 2 * units.total() > filled else ""


def are_categories(numbers: Counter[str], words: Counter[str]) -> bool:
    """Whether a column has a few values that repeat, with a word among them: 0, 1, 2 and 3+."""
    few = min(_MOST_CATEGORIES, (numbers.total() + words.total()) // 2)
    return len(numbers) + len(words) <= few and any(count > 1 for count in words.values())


def decimal_evidence(cells: Iterable[str]) -> tuple[set[Decimal], str | None]:
    """The decimal marks that some cell proves (1,5 or 0.25), and any cell that reads both ways (1,250)."""
    proved: set[Decimal] = set()
    doubtful = None
    for cell in cells:
        if "," in cell or "." in cell:
            fitting = marks_that_fit(cell)
            if len(fitting) == 1:
                proved.add(fitting[0])
            elif fitting and doubtful is None:
                doubtful = cell
    return proved, doubtful
