"""Named arrays and plain values as bytes: a line of JSON with the plain values and the shapes, then the arrays."""

import json
from math import prod
from typing import Any

import numpy as np


def pack(values: dict[str, Any]) -> bytes:
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    plain = {name: value for name, value in values.items() if name not in arrays}
    header = json.dumps([plain, [(name, array.dtype.str, array.shape) for name, array in arrays.items()]])
    return b"".join([header.encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def unpack(content: bytes) -> dict[str, Any]:
    offset = content.index(b"\n") + 1
    values, shapes = json.loads(content[:offset])
    for name, dtype, shape in shapes:
        values[name] = np.frombuffer(content, dtype, prod(shape), offset).reshape(shape).copy()
        offset += values[name].nbytes
    return dict(values)
