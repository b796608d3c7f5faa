"""Numbers as people read and type them."""

import re
import unicodedata
from fractions import Fraction
from math import floor, isfinite, log10

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_TYPED = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# Closing up “1 1/2” would give 11/2.
_SPACED_DIGITS = re.compile(r"[\d.,]\s+[\d.,]")
# What other keyboards type for our signs. NFKC would know the full-width ones, but it also turns 2² into 22.
_SIGNS = {
    "-": "−–‐‑‒ーｰ",
    ".": "٫。｡",
    ",": "،、､",
    "/": "⁄∕",
    "%": "٪",
    " ": "\u00a0\u2009\u202f\u3000",
    "": "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069",  # Unseen marks of writing direction.
}
_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_TO_ASCII = _FULL_WIDTH | {ord(other): sign for sign, others in _SIGNS.items() for other in others}
_ARABIC_THOUSANDS = re.compile(r"(?<=\d)٬(?=\d{3}(?!\d))")


def show(value: float, digits: int = 4) -> str:
    """At most `digits` significant digits, but all of a whole part below a million, and a real minus sign."""
    text = f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e6 else f"{value + 0.0:.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def brief(value: float, digits: int) -> str:
    """With an exponent where a row of zeros would take too much room."""
    if 0 < abs(value) < 1e-3:
        return f"{value:.1e}".replace("e-0", "e-").replace("-", "−")
    return show(value, digits)


def shows_exactly(value: float, digits: int) -> bool:
    return abs(float(show(value, digits).replace("−", "-")) - value) <= 1e-12 * abs(value)


def percent(share: float) -> str:
    """Only all is 100%."""
    return f"{show(100 * share, max(3, -floor(log10(abs(1 - share) or 1))))}%"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def in_ascii(text: str) -> str:
    """The digits of any script, with their signs and decimal marks, as ASCII: －１．５ and -١٫٥ are both -1.5."""
    if text.isascii():
        return text
    text = _ARABIC_THOUSANDS.sub("", text.translate(_TO_ASCII))
    return "".join(str(unicodedata.decimal(character, character)) for character in text)


def parse(text: str) -> float:
    """Read 0.75, 3/4, 0,75 or 7.5e-1. Raises ValueError with a message for whoever typed it."""
    plain = in_ascii(text[:80])
    tidy = "".join(plain.split()).lower()
    if not tidy:
        raise ValueError("Type a number, such as 0.75 or 3/4.")
    if _MAYBE_THOUSANDS.fullmatch(tidy):
        raise ValueError(f"“{tidy}” could be {tidy.replace(',', '')} or {tidy.replace(',', '.')}. Type one of those.")
    found = _TYPED.fullmatch(tidy.replace(",", "."))
    if not found or len(text) > 80 or _SPACED_DIGITS.search(plain):
        raise ValueError(f"“{text[:20]}” is not a number. Try 0.75 or 3/4.")
    top, bottom = found[1], found[2] or "1"
    if not Fraction(bottom):
        raise ValueError("That divides by zero.")
    value = Fraction(top) / Fraction(bottom)
    if abs(value) > 10**300 or not isfinite(value):
        raise ValueError("That number is too large.")
    return float(value)
