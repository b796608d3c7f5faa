"""Weka's ARFF files."""

import csv
import io
import re
from typing import Any

from app.data.tables.source import MAX_UNPACKED_BYTES, Source, cell_text, check_size, collect, too_large
from app.data.tables.wording import quoted
from app.errors import Refusal

_FAULTS = (OSError, ValueError, TypeError, LookupError, StopIteration, NotImplementedError, csv.Error)
_LONGEST_LINE = 30_000


def read_arff(text: str) -> Source:
    from scipy.io.arff import loadarff  # takes 0.2 s, which starting the server should not pay

    # scipy keeps nominal values as ASCII, so other characters travel through it as &#233;.
    stripped = (line.strip().encode("ascii", "xmlcharrefreplace").decode() for line in text.split("\n"))
    lines = {number: line for number, line in enumerate(stripped, 1) if line and not line.startswith("%")}
    data_lines = _check_shape(lines)
    stream = io.StringIO("\n".join(lines.values()) + "\n")
    try:
        records, meta = loadarff(stream)
    except _FAULTS as error:
        number = list(lines)[stream.getvalue().count("\n", 0, stream.tell()) - 1]
        raise Refusal(
            "file",
            f"the ARFF file cannot be read at or just before line {number}: {quoted(str(error))}; mend it or use CSV",
        ) from error
    rows = collect(zip(data_lines, ([_text(value) for value in record.item()] for record in records), strict=False))
    return Source(rows, names=[_restore(name).strip("'\"") for name in meta.names()], decimal="point")


def _check_shape(lines: dict[int, str]) -> list[int]:
    """Refuse what scipy cannot read, or not within the limits. Returns the numbers of the lines that hold rows."""
    if any(len(line) > _LONGEST_LINE for line in lines.values()):
        raise too_large(_LONGEST_LINE, "characters on one line of an ARFF file")
    start = next((number for number, line in lines.items() if line.lower().startswith("@data")), None)
    if start is None:
        raise Refusal("file", "the ARFF file has no @data line")
    attributes = [line for number, line in lines.items() if number < start and line.lower().startswith("@attribute")]
    data_lines = [number for number in lines if number > start]
    check_size(len(data_lines), len(attributes))
    if any(line.split()[-1].lower() in ("string", "relational") for line in attributes):
        raise Refusal("file", "ARFF string and relational attributes cannot be read; remove them or save it as CSV")
    if data_lines and lines[data_lines[0]].startswith("{"):
        raise Refusal("file", "sparse ARFF cannot be read; save it as plain ARFF or CSV")
    # Every nominal cell takes the room of its column's longest value.
    row_size = sum(max(map(len, line.partition("{")[2].split(","))) for line in attributes)
    if row_size * len(data_lines) > MAX_UNPACKED_BYTES:
        raise too_large(MAX_UNPACKED_BYTES // 2**20, "MB once unpacked")
    return data_lines


def _text(value: Any) -> str:
    return _restore(value.decode()).strip("'") if isinstance(value, bytes) else cell_text(value)


def _restore(text: str) -> str:
    return re.sub(r"&#(\d{3,6});", lambda escape: chr(int(escape[1])), text) if "&#" in text else text
