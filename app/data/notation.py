"""Numbers as people write them: decimal commas, thousands, currency signs and units. Exports carry this code."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from app.base.numerals import in_ascii

Decimal = Literal["point", "comma"]
UNIT_SIGNS = "$€£¥￥₹₩₽₺₪฿%"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS: dict[Decimal, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PYTHON = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}
OTHER_MARK: dict[Decimal, Decimal] = {"point": "comma", "comma": "point"}
_NO_SIGNS = str.maketrans("", "", UNIT_SIGNS)
_LONGEST_NUMBER = 400
_WITH_A_UNIT = re.compile(r"(.{0,40}?\d)\s?((?:[°º] ?|[℃℉‰]|(?![²³¹¼-¾])[^\W\d_])(?:[^\W\d_]|[/·°.^]){0,12}[23]?)")
_ONE_SPELLING = str.maketrans({"℃": "°C", "℉": "°F", "º": "°", "μ": "µ", " ": ""})


@dataclass(frozen=True)
class Notation:
    """How one column writes its numbers."""

    decimal: Decimal = "point"
    unit: str = ""
    words_are_gaps: bool = False  # The file had words among these numbers, such as “unknown”.

    def __call__(self, cell: str) -> float:
        """The cell's number, or NaN for a gap."""
        bare, unit = split_unit(cell) if self.unit else (cell, "")
        number = number_in(bare, self.decimal)
        if unit not in ("", self.unit) or (math.isnan(number) and not self.words_are_gaps):
            raise ValueError(cell)
        return number


def number_in(cell: str, decimal: Decimal) -> float:
    """The cell's value, or NaN. The decimal mark given matters only to a cell that reads both ways."""
    if cell[:1].isalpha() and cell[0] not in "iI":
        return math.nan
    plain = _plain(cell)
    for mark in (decimal, OTHER_MARK[decimal]):
        if _PATTERNS[mark].fullmatch(plain):
            return float(plain.translate(_TO_PYTHON[mark]))
    return math.inf if plain.lstrip("+-").lower() in ("inf", "infinity") else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(number_in(cell, "point"))


def split_unit(cell: str) -> tuple[str, str]:
    """21.5 °C is 21.5 and °C. Any other cell stays whole, with no unit."""
    found = None if cell[:1].isalpha() else _WITH_A_UNIT.fullmatch(cell)
    if not found or is_number(cell) or not is_number(found[1]):
        return cell, ""
    return found[1], found[2].translate(_ONE_SPELLING)


def marks_that_fit(cell: str) -> list[Decimal]:
    plain = _plain(cell)
    return [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(plain)]


def _plain(cell: str) -> str:
    if len(cell) > _LONGEST_NUMBER:
        return ""
    plain = in_ascii(cell)
    if not plain.isascii() or "$" in plain or "%" in plain:
        plain = plain.translate(_NO_SIGNS).strip()
    # Accounting formats write −5 as (5) or 5-.
    if plain.endswith("-"):
        return "-" + plain[:-1]
    return "-" + plain[1:-1] if plain.startswith("(") and plain.endswith(")") else plain
