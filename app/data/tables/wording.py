"""Names from a file, made fit to compare, to keep and to mention in a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Self

from app.base.limits import MAX_NAME_LENGTH

# Colour codes, control characters, halves of surrogate pairs and invisible marks: none can stand in an SVG or a name.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff\ufffe\uffff]")
# The surest first. A plain y is as often a coordinate, so it counts only when it holds classes.
LABEL_NAMES = (
    re.compile(r"(class[ _.-]?)?labels?|targets?|survived"),
    re.compile(r"class(es)?|klasse|classe|clase|outcome|species|variety|diagnosis|response|output|churn"),
    re.compile(r"y|.*[ _.-](label|class|target)|(target|class)[ _.-].*"),
    re.compile(r"quality|(sale ?)?price"),
)
# Where a spreadsheet would start a formula. One set to split at semicolons or tabs starts a cell after those too.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"""(?=[ "']*[-=+@＝＋－＠])"""


class Doubt(str):
    """A note that ends with a remedy. As text it names the choice to make; the page turns the remedy into a button."""

    lead: str
    remedy: str
    choice: tuple[str, str]

    def __new__(cls, lead: str, remedy: str, **choice: str) -> Self:
        [(name, value)] = choice.items()
        doubt = super().__new__(cls, f"{lead} {remedy} ({name}={value}).")
        doubt.lead, doubt.remedy, doubt.choice = lead, remedy, (name, value)
        return doubt


def guarded(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would start a formula."""
    return re.sub(_CELL_START + _FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", text)


def tidy(text: str) -> str:
    """The text on one line, without padding or unprintable characters."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """A key shared by spellings that differ only in case or padding."""
    return tidy(text).casefold()


def is_label_name(name: str) -> bool:
    return any(pattern.fullmatch(fold(name)) for pattern in LABEL_NAMES[:2])


def shorten(text: str, length: int = MAX_NAME_LENGTH) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names within the length limit, with repeats numbered: x, x (2), x (3)."""
    repeats: dict[str, int] = {}
    for name in names:
        unique = stem = shorten(name)
        while unique in repeats:
            repeats[stem] += 1
            suffix = f" ({repeats[stem]})"
            unique = shorten(name, MAX_NAME_LENGTH - len(suffix)) + suffix
        repeats[unique] = 1
    return list(repeats)


def quoted(text: str) -> str:
    return f"“{shorten(tidy(text[:MAX_NAME_LENGTH]), 60)}”"


def listed(names: Sequence[str], most: int = 5, last: str = "and") -> str:
    return series([quoted(name) for name in names[:most]], len(names), last)


def series(shown: list[str], count: int, last: str = "and") -> str:
    if count > len(shown):
        shown = [*shown, f"{count - len(shown):,} more"]
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])) or "none"
