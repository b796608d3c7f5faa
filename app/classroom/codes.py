"""Join codes: too many to guess, and hard to mistype from the back row."""

import re
import secrets
import unicodedata

from app.base.errors import Refusal
from app.base.numerals import in_ascii

# Of characters that look alike, codes use one, and the others are read as it. 28¹⁰ is about 3 × 10¹⁴.
ALPHABET = "0123456789ACDEFHJKMNPQRTVWXY"
LENGTH = 10
_LOOK_ALIKES = str.maketrans("OILZSGBU", "0112568V")


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str:
    """Case, blanks and dashes of any kind make no difference."""
    code = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", in_ascii(typed[:100]))).upper().translate(_LOOK_ALIKES)
    if len(code) != LENGTH:
        raise Refusal("code", f"A class's code has {LENGTH} letters and digits. Check it against the screen.", 404)
    if not set(code) <= set(ALPHABET):
        raise no_such_class()
    return code


def spelled(code: str) -> str:
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def no_such_class() -> Refusal:
    return Refusal("code", "No class has this code. It may have been mistyped, or the class has ended.", 404)
