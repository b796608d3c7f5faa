"""Names from a file, made fit to compare, to keep and to mention in a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from app.limits import MAX_NAME_LENGTH

# Colour codes, control characters, halves of surrogate pairs and invisible marks: none can stand in an SVG or a name.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff\ufffe\uffff]")


def tidy(text: str) -> str:
    """The text on one line, without padding or unprintable characters."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """A key shared by spellings that differ only in case or padding."""
    return tidy(text).casefold()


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


def listed(names: Sequence[str], most: int = 5) -> str:
    return _series([quoted(name) for name in names[:most]], len(names))


def on_lines(first_lines: Sequence[int], count: int) -> str:
    return ("line " if count == 1 else "lines ") + _series([str(line) for line in first_lines], count)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _series(shown: list[str], count: int) -> str:
    if count > len(shown):
        shown = [*shown, f"{count - len(shown):,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])) or "none"
