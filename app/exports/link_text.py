"""JSON as the characters of a link, and back."""

import base64
import json
import zlib

import numpy as np

from app.base.errors import Refusal
from app.exports.writing import compact

MOST_UNPACKED_BYTES = 256 * 1024
DAMAGED = "This link is damaged. Its end may have been cut off when it was copied or sent."
_LONGEST_IN_DIGITS = 12


def plain_text(value: object) -> str | None:
    """None if it would unpack to more than the limit."""
    return _encoded(compact(value).encode())


def dense_text(value: object) -> str | None:
    """A long number takes 7 bytes here, against 10 as compressed digits.

    NaN marks its place in the JSON. After a zero byte come those numbers as little-endian doubles: the first byte of
    each, then the second of each, and so on, because only the last two compress.
    """
    numbers: list[float] = []

    def marked(part: object) -> object:
        if isinstance(part, dict):
            return {name: marked(item) for name, item in part.items()}
        if isinstance(part, list):
            return [marked(item) for item in part]
        if isinstance(part, float) and len(repr(part)) > _LONGEST_IN_DIGITS:
            numbers.append(part)
            return float("nan")
        return part

    text = json.dumps(marked(value), ensure_ascii=False, separators=(",", ":"))
    planes = np.array(numbers, dtype="<f8").view(np.uint8).reshape(-1, 8).T
    return _encoded(text.encode() + b"\0", planes[:6].tobytes(), planes[6].tobytes(), planes[7].tobytes())


def _encoded(*sections: bytes) -> str | None:
    if sum(map(len, sections)) > MOST_UNPACKED_BYTES:
        return None
    packer = zlib.compressobj(9)
    # Each section gets a code of its own.
    packed = b"".join(packer.compress(section) + packer.flush(zlib.Z_BLOCK) for section in sections[:-1])
    return base64.urlsafe_b64encode(packed + packer.compress(sections[-1]) + packer.flush()).decode().rstrip("=")


def unpacked(text: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MOST_UNPACKED_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if len(content) > MOST_UNPACKED_BYTES:
        raise Refusal("link", f"Unpacked, it is larger than the limit of {MOST_UNPACKED_BYTES // 1024} KB.", 413)
    if not unpacker.eof:
        raise Refusal("link", DAMAGED)
    return content


def from_dense(text: str) -> object:
    marked, _, planes = unpacked(text).partition(b"\0")
    try:
        numbers = np.frombuffer(planes, np.uint8).reshape(8, -1).T.copy().view("<f8").ravel().tolist()[::-1]
        return json.loads(marked, parse_constant=lambda _: numbers.pop())
    except (ValueError, IndexError, RecursionError):
        raise Refusal("link", DAMAGED) from None
