"""Small palette PNGs for shading. They are translucent, so one picture suits a light page and a dark one."""

import base64
import struct
import zlib
from functools import cache

import numpy as np

from app.engine.arrays import Floats, Indices

# The same hues as --class-0 to --class-9 in theme.css. Orange also means negative, and blue positive.
COLOURS = ("ee7f22", "2b7de9", "1fa571", "b15fd8", "d9a900", "18a5bd", "e2568f", "8a6d4b", "7da324", "6b7590")
LEVELS = 24
_SIGNATURE, _WITH_A_PALETTE = b"\x89PNG\r\n\x1a\n", 3


@cache
def _palette(colours: int, opacity: float) -> tuple[bytes, bytes]:
    rgb = b"".join(bytes.fromhex(colour) * LEVELS for colour in COLOURS[:colours])
    return rgb, bytes(round(255 * opacity * level / (LEVELS - 1)) for level in range(LEVELS)) * colours


def shaded(colour: Indices, strength: Floats, opacity: float, colours: int = len(COLOURS)) -> str:
    """A data URL. `colour` indexes COLOURS, and `strength` runs from 0 (clear) to 1."""
    levels = np.fmin(np.fmax(strength, 0), 1) * (LEVELS - 1) + 0.5
    return _data_url(colour * LEVELS + levels, *_palette(colours, opacity))


def inked(strength: Floats) -> str:
    """Black, from clear at 0 to solid at 1. A dark page inverts it."""
    return _data_url(np.clip(strength, 0, 1) * (LEVELS - 1) + 0.5, bytes(3 * LEVELS), _palette(1, 1.0)[1])


def _data_url(indices: Floats, rgb: bytes, alphas: bytes) -> str:
    """A PNG is a signature and five chunks. Each row of pixels starts with a 0, for "not filtered"."""
    height, width = indices.shape
    rows = np.zeros((height, width + 1), dtype=np.uint8)
    rows[:, 1:] = indices
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, _WITH_A_PALETTE, 0, 0, 0),
        b"PLTE" + rgb,
        b"tRNS" + alphas,
        b"IDAT" + zlib.compress(rows.tobytes(), 2),
        b"IEND",
    )
    file = b"".join((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return "data:image/png;base64," + base64.b64encode(_SIGNATURE + file).decode()


def signed(values: Floats, opacity: float) -> str:
    """Orange at −1, clear at 0, blue at 1."""
    return shaded((values > 0).astype(np.intp), np.abs(values), opacity, colours=2)
