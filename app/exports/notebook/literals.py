"""Values as Python source that gives them again exactly. Users' text enters a notebook only through these."""

import base64
import re
import textwrap
import zlib
from dataclasses import MISSING, fields
from pprint import pformat
from typing import Any

import numpy as np

from app.engine.arrays import Floats

_MOST_NUMBERS_WRITTEN_OUT = 20_000
_WIDTH = 110


def array(values: Floats, indent: str = "") -> str:
    """A large one is packed, which keeps the notebook quick to open."""
    if not values.size:
        return f"np.zeros({values.shape}, dtype={'float' if values.dtype.kind == 'f' else 'int'})"
    if values.size > _MOST_NUMBERS_WRITTEN_OUT:
        packed = base64.b64encode(zlib.compress(values.astype("<f8").tobytes(), 1)).decode()
        return f'unpacked("{packed}", {values.shape})' + ".astype(int)" * (values.dtype.kind != "f")
    text = re.sub(r"\b(nan|inf)\b", r"np.\1", repr((values + 0).tolist()))
    if len(text) + len(indent) < _WIDTH - 30:
        return f"np.array({text})"
    has_short_rows = values.ndim == 2 and values.shape[1] <= 5
    # A line then breaks only between rows.
    joined = re.sub(r"(?<!\]), ", ",\0", text[1:-1]) if has_short_rows else text[1:-1]
    lines = textwrap.wrap(joined, _WIDTH - len(indent), break_long_words=False, break_on_hyphens=False)
    return "np.array([\n" + "".join(f"{indent}    {line}\n" for line in lines).replace("\0", " ") + f"{indent}])"


def by_column(values: Floats) -> str:
    """One number stands for them all where they are alike, as for pixels."""
    return repr(float(values[0])) if (values == values[0]).all() else f"np.array({values.tolist()})"


def mapping(fields: dict[str, Any]) -> str:
    return pformat(fields, width=_WIDTH, compact=True, sort_dicts=False)


def arguments(record: Any, skipped: tuple[str, ...] = ()) -> list[str]:
    """A dataclass's fields as keyword arguments, without those that have their defaults."""
    written = []
    for field in fields(record):
        value = getattr(record, field.name)
        if field.name in skipped:
            continue
        if isinstance(value, np.ndarray):
            is_blank = value.size > 1 and not value.any()
            written.append(f"{field.name}={f'np.zeros({value.shape})' if is_blank else array(value, '    ')}")
        elif field.default is MISSING or value != field.default:
            written.append(f"{field.name}={_scalar(value)}")
    return written


def _scalar(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value)) if np.isfinite(value) else f'float("{value}")'
    return repr(value.item() if isinstance(value, np.generic) else value)
