"""Named arrays, from MATLAB's .mat and numpy's .npz. Those with equally many rows make one sheet."""

import io
import struct
import zlib
from typing import Any

import numpy as np

from app.data.tables.choices import pick_one
from app.data.tables.source import MAX_UNPACKED_BYTES, Numbers, Row, Source, check_size, check_unpacked
from app.data.tables.wording import is_label_name, tidy
from app.errors import Refusal

Arrays = dict[str, Any]


def npz_arrays(content: bytes) -> Arrays:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return dict(archive)
    except Exception as error:  # numpy's parser raises half a dozen kinds.
        raise Refusal("file", "an array is damaged or holds Python objects, which are never unpickled") from error


def mat_arrays(content: bytes) -> Arrays:
    from scipy.io import loadmat, whosmat  # takes 0.2 s, which starting the server should not pay

    file: Any = io.BytesIO(content)
    start, unpacked = 128, 0
    try:
        while start + 8 <= len(content):
            kind, size = struct.unpack_from("<II" if content[126:128] == b"IM" else ">II", content, start)
            if kind == 15:  # A compressed variable, which does not state its size.
                packed = content[start + 8 : start + 8 + size]
                unpacked += len(zlib.decompressobj().decompress(packed, MAX_UNPACKED_BYTES + 1))
                check_unpacked(unpacked)
            start += 8 + size
        plain = [name for name, _, kind in whosmat(file) if kind not in ("cell", "struct", "object")]
        return dict(loadmat(file, variable_names=plain, spmatrix=False))
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("file", "the MATLAB file is damaged or of version 7.3; save it again with -v7") from error


def read_arrays(arrays: Arrays, wanted: str | None) -> Source:
    by_rows: dict[int, Arrays] = {}
    # The training set first, and x before y.
    for name, array in sorted(arrays.items(), key=lambda item: ("train" not in item[0], len(item[0]), item[0].lower())):
        if getattr(array, "ndim", 0) and array.dtype.kind in "biufUS" and 0 not in array.shape and max(array.shape) > 1:
            array = array.T if array.shape[0] == 1 else array
            by_rows.setdefault(array.shape[0], {})[tidy(name)] = array
    if not by_rows:
        raise Refusal("file", "it holds no array of numbers; save a matrix X with a row for each example, and a y")
    sheets = {", ".join(group): group for group in by_rows.values()}
    sheet = list(sheets)[0 if wanted is None else pick_one(wanted, list(sheets), "sheet", "sheet")]
    widths = {name: int(np.prod(array.shape[1:])) for name, array in sheets[sheet].items()}
    check_size(next(iter(sheets[sheet].values())).shape[0], sum(widths.values()))
    label = max(reversed(widths), key=lambda name: (name[:1] in "yYt" or is_label_name(name), -widths[name]))
    order = [*(name for name in widths if name != label), label]
    dense = (array.toarray() if hasattr(array, "toarray") else array for array in map(sheets[sheet].__getitem__, order))
    columns = [column for array in dense for column in array.reshape(len(array), -1).T]
    cells = [list(map(tidy, c.astype(str))) if c.dtype.kind in "US" else Numbers(c.astype(float)) for c in columns]
    rows = [Row(line + 1, [], 0) for line in range(len(cells[0]))]
    names = [name if widths[name] == 1 else f"{name}{i + 1}" for name in order for i in range(widths[name])]
    labels = range(-widths[label], 0) if len(order) > 1 else ()
    return Source(rows, [], names, cells, labels=labels, decimal="point", sheets=list(sheets), sheet=sheet)
