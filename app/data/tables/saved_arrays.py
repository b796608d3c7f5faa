"""The variables of a numpy .npz or a MATLAB .mat file. One that cannot be read does not cost the others."""

import io
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from app.base.errors import Refusal
from app.data.tables.source import MAX_UNPACKED_BYTES, check_size, check_unpacked, too_large
from app.data.tables.wording import tidy

# By name: an array, or else the words for what the variable is.
Variables = dict[str, Any]

# The numbers that the MAT format gives to kinds of element, and to classes of array.
_COMPRESSED = 15
_CELL, _STRUCT, _TEXT, _SPARSE, _OPAQUE = 1, 2, 4, 5, 17
_PLAIN = range(4, 16)
_MOST_VARIABLES = 300


def _check_count(count: int) -> None:
    if count > _MOST_VARIABLES:
        raise too_large(_MOST_VARIABLES, "variables")


def npz_arrays(content: bytes) -> Variables:
    variables: Variables = {}
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        _check_count(len(archive))
        for name in archive:
            try:
                array = archive[name]
                variables[tidy(name)] = np.char.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array
            except Exception:  # numpy's parser raises half a dozen kinds.
                variables[tidy(name)] = "damaged or made of Python objects, which are never unpickled"
    return variables


def mat_arrays(content: bytes) -> Variables:
    """scipy gets one variable at a time, and none that nests: it would set aside whatever room a container claims."""
    header, order = content[:128], "<" if content[126:128] == b"IM" else ">"
    variables: Variables = {}
    unpacked = 0
    try:
        if struct.unpack_from(f"{order}H", header, 124) != (0x100,):
            raise Refusal("file", "the MATLAB file is of version 7.3; save it again with -v7")
        for count, (kind, matrix) in enumerate(_elements(memoryview(content)[128:], order), 1):
            _check_count(count)
            if kind == _COMPRESSED:
                inflated = zlib.decompressobj().decompress(matrix, MAX_UNPACKED_BYTES + 1)
                check_unpacked(unpacked := unpacked + len(inflated))
                _, matrix = next(_elements(memoryview(inflated), order))
            name, value = _variable(matrix, header, order)
            # MATLAB keeps the insides of its objects in a variable with no name.
            variables |= {name: value} if name else {}
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("file", "the MATLAB file is damaged; save it again with -v7") from error
    return variables


def _variable(matrix: memoryview, header: bytes, order: str) -> tuple[str, Any]:
    try:
        from scipy.io import loadmat  # takes 0.2 s, which starting the server should not pay
    except ModuleNotFoundError:
        raise Refusal("file", "a MATLAB file needs a Halfplane server; here, save the data as CSV instead") from None

    kind, size, name, contents = _opened(matrix, order)
    if kind == _CELL:
        check_size(size, 1)
        cells = [_opened(cell, order) if cell else (0, 0) for _, cell in islice(contents, size)]
        if len(cells) < size or any(cell[1] and cell[0] != _TEXT for cell in cells):
            return name, "a cell array that holds more than text"
    elif kind not in _PLAIN:
        return name, "a struct" if kind == _STRUCT else "a MATLAB object, such as a table or a categorical array"
    file: Any = io.BytesIO(header + struct.pack(f"{order}II", 14, len(matrix)) + matrix)
    array: Any = next(
        (value for key, value in loadmat(file, spmatrix=False).items() if not key.startswith("__")), "empty"
    )
    if kind == _CELL:
        array = np.array(["".join(cell.flat) for cell in array.flat], dtype=np.dtypes.StringDType()).reshape(
            array.shape
        )
    return name, array


def _opened(matrix: memoryview, order: str) -> tuple[int, int, str, Iterator[tuple[int, memoryview]]]:
    """An array's class, its number of entries, its name, and the elements that hold the entries."""
    parts = _elements(matrix, order)
    kind = struct.unpack_from(f"{order}I", next(parts)[1])[0] & 0xFF
    size = 1 if kind == _OPAQUE else prod(np.frombuffer(next(parts)[1], f"{order}i4")[:32].tolist())
    if kind in _PLAIN and kind != _SPARSE and size > len(matrix):
        raise ValueError("more entries than bytes")
    return kind, size, tidy(bytes(next(parts)[1]).decode("latin-1")), parts


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each has a kind, a size and its bytes, padded to eight. A short one packs all three into eight."""
    start = 0
    while start + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, start)
        if short := kind >> 16:
            yield kind & 0xFFFF, data[start + 4 : start + 4 + short]
            start += 8
        else:
            yield kind, data[start + 8 : start + 8 + size]
            start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
