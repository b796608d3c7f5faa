"""Times as templates show them. The page's script puts a moment into its reader's own zone."""

from datetime import UTC, datetime

from app.base.numerals import counted

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}


def in_utc(stored: float) -> datetime:
    return datetime.fromtimestamp(stored, UTC)


def span_in_words(seconds: float) -> str:
    """In the largest unit of which it has two or more."""
    for unit, length in _UNITS.items():
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")
