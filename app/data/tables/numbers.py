"""Numbers as people write them: decimal commas, grouped thousands, currency signs, and marks for a gap."""

import math
import re
import unicodedata
from collections.abc import Iterable

from app.data.tables.choices import Decimal

_GAPS = {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "\\n"}
_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#wert!"}
# Among text these can be classes: contact lenses "none", credit "+" or "-".
_GAPS_AMONG_NUMBERS = {"none", "missing", "-", "--", "–", "—", ".", "..", "*"}
UNIT_SIGNS = "$€£¥₹%"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS: dict[Decimal, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PYTHON = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}
OTHER_MARK: dict[Decimal, Decimal] = {"point": "comma", "comma": "point"}
_SIGNS = str.maketrans("−–", "--", UNIT_SIGNS)
_LONGEST_NUMBER = 400


def is_gap(cell: str) -> bool:
    return (lower := cell.lower()) in _GAPS or lower in _SPREADSHEET_ERRORS


def is_gap_among_numbers(cell: str) -> bool:
    return is_gap(cell) or cell.lower() in _GAPS_AMONG_NUMBERS


def is_number(cell: str) -> bool:
    return not math.isnan(parse(cell, "point"))


def parse(cell: str, decimal: Decimal) -> float:
    """The cell's value, or NaN. The decimal mark given matters only to a cell that reads both ways."""
    if cell[:1].isalpha() and cell[0] not in "iI":
        return math.nan
    plain = _plain(cell)
    for mark in (decimal, OTHER_MARK[decimal]):
        if _PATTERNS[mark].fullmatch(plain):
            return float(plain.translate(_TO_PYTHON[mark]))
    return math.inf if plain.lstrip("+-").lower() in ("inf", "infinity") else math.nan


def decimal_evidence(cells: Iterable[str]) -> tuple[set[Decimal], str | None]:
    """The decimal marks that some cell proves (1,5 or 0.25), and any cell that reads both ways (1,250)."""
    proved: set[Decimal] = set()
    doubtful = None
    for cell in cells:
        if "," in cell or "." in cell:
            plain = _plain(cell)
            fitting = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(plain)]
            if len(fitting) == 1:
                proved.add(fitting[0])
            elif fitting and doubtful is None:
                doubtful = cell
    return proved, doubtful


def _plain(cell: str) -> str:
    if len(cell) > _LONGEST_NUMBER:
        return ""
    plain = unicodedata.normalize("NFKC", cell)
    if not plain.isascii() or "$" in plain or "%" in plain:
        plain = plain.translate(_SIGNS).strip()
    # Accounting formats write −5 as (5) or 5-.
    if plain.endswith("-"):
        return "-" + plain[:-1]
    return "-" + plain[1:-1] if plain.startswith("(") and plain.endswith(")") else plain
