"""Numbers as people write them: decimal commas, grouped thousands, currency signs, units, and marks for a gap."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from app.base.numerals import in_ascii
from app.data.tables.choices import Decimal

_GAPS = {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "\\n"}
_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#wert!"}
# Among text these can be classes: contact lenses "none", credit "+" or "-".
_GAPS_AMONG_NUMBERS = {"none", "missing", "-", "--", "–", "—", ".", "..", "*"}
UNIT_SIGNS = "$€£¥￥₹₩₽₺₪฿%"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS: dict[Decimal, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PYTHON = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}
OTHER_MARK: dict[Decimal, Decimal] = {"point": "comma", "comma": "point"}
_SIGNS = str.maketrans("", "", UNIT_SIGNS)
_LONGEST_NUMBER = 400
_WITH_A_UNIT = re.compile(r"(.{0,40}?\d)\s?((?:[°º] ?|[℃℉‰]|(?![²³¹¼-¾])[^\W\d_])(?:[^\W\d_]|[/·°.^]){0,12}[23]?)")
_ONE_SPELLING = str.maketrans({"℃": "°C", "℉": "°F", "º": "°", "μ": "µ", " ": ""})
_MOST_CATEGORIES = 10


def is_gap(cell: str) -> bool:
    return (lower := cell.lower()) in _GAPS or lower in _SPREADSHEET_ERRORS


def is_gap_among_numbers(cell: str) -> bool:
    return is_gap(cell) or cell.lower() in _GAPS_AMONG_NUMBERS


def is_number(cell: str) -> bool:
    return not math.isnan(parse(cell, "point"))


def split_unit(cell: str) -> tuple[str, str]:
    """21.5 °C is 21.5 and °C. Any other cell stays whole, with no unit."""
    found = None if cell[:1].isalpha() else _WITH_A_UNIT.fullmatch(cell)
    if not found or is_number(cell) or not is_number(found[1]):
        return cell, ""
    return found[1], found[2].translate(_ONE_SPELLING)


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
    plain = in_ascii(cell)
    if not plain.isascii() or "$" in plain or "%" in plain:
        plain = plain.translate(_SIGNS).strip()
    # Accounting formats write −5 as (5) or 5-.
    if plain.endswith("-"):
        return "-" + plain[:-1]
    return "-" + plain[1:-1] if plain.startswith("(") and plain.endswith(")") else plain
