"""A nickname is any short text that can be seen."""

import unicodedata

from app.base.errors import Refusal

LONGEST = 24
# Controls, direction overrides, halves of surrogate pairs and private characters.
_UNPRINTABLE = ("Cc", "Cf", "Cs", "Co")
_JOINERS = "\u200c\u200d"  # Persian and emoji need these two.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def printable(typed: str) -> str:
    """On one line, and without what cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", "".join(filter(_is_kept, typed))).split())


def read_nickname(typed: str) -> str:
    nickname = printable(typed)
    if not likeness(nickname):
        raise Refusal("nickname", "Choose a nickname. It need not be your name.")
    if len(nickname) > LONGEST:
        raise Refusal("nickname", f"A nickname has at most {LONGEST} characters.")
    return nickname


def likeness(nickname: str) -> str:
    """Equal for nicknames that differ only in case, width, or what cannot be seen."""
    folded = unicodedata.normalize("NFKC", nickname).casefold()
    seen = [character for character in folded if unicodedata.category(character)[0] not in "CZ"]
    return "" if all(unicodedata.category(character)[0] == "M" for character in seen) else "".join(seen)


def _is_kept(character: str) -> bool:
    if character.isspace() or character in _JOINERS:
        return True
    return unicodedata.category(character) not in _UNPRINTABLE and character not in _BLANK_LETTERS
