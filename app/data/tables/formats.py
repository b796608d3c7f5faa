"""Tells the formats apart by their content, since a paste has no file name and a name can mislead."""

import math
import re
from dataclasses import replace

import charset_normalizer

from app.data.tables.arff import read_arff
from app.data.tables.choices import Choices, Encoding
from app.data.tables.delimited import IN_ONE_CELL, holds_a_row, read_delimited
from app.data.tables.document import read_document
from app.data.tables.source import MAX_LINES, Source, too_large
from app.data.tables.workbook import read_workbook
from app.errors import Refusal
from app.limits import MAX_BODY_BYTES

_FORMATS = "CSV, TSV, xlsx, ARFF or JSON"
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls) or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"MATLAB ": "a MATLAB file",
    b"\x93NUMPY": "a numpy file",
    b"PAR1": "a Parquet file",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "rich text",
}
# A table has too few letters to tell a hundred encodings apart, so only those that spreadsheets save most compete.
_LIKELY_ENCODINGS = [
    "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "cp949", "gb18030",
]  # fmt: skip


def read_source(content: bytes, choices: Choices) -> Source:
    if len(content) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES // 2**20, "MB")
    if content.startswith(b"PK\x03\x04"):
        return _spread_out(read_workbook(content, choices.sheet), choices)
    for signature, kind in _NOT_TABLES.items():
        if content.startswith(signature):
            raise Refusal("file", f"it is {kind}; save the table as {_FORMATS}")
    text, notes = _decode(content, choices.encoding)
    # Fixed-width exports pad their cells with NUL.
    text = text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    source = _read_text(text, choices)
    source.notes.extend(notes)
    return source


def _spread_out(sheet: Source, choices: Choices) -> Source:
    """A CSV file that a spreadsheet opened with the wrong separator has all of each row in its first column."""
    rows = sheet.rows
    if any(len(row.cells) != 1 for row in rows) or 2 * sum(holds_a_row(row.cells[0]) for row in rows[:60]) <= len(
        rows[:60]
    ):
        return sheet
    if sum(len(row.cells[0]) for row in rows) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES // 2**20, "MB")
    lines = {row.line: " ".join(row.cells[0].splitlines()) for row in rows}
    split = read_delimited("\n".join(lines.get(line, "") for line in range(1, rows[-1].line + 1)), choices.separator)
    return replace(sheet, rows=split.rows, notes=[*sheet.notes, IN_ONE_CELL, *split.notes], separator=split.separator)


def _decode(content: bytes, encoding: Encoding | None) -> tuple[str, list[str]]:
    if encoding:
        try:
            return content.decode(encoding), []
        except UnicodeError as error:
            raise Refusal("encoding", f"the file is not {encoding} text") from error
    # The library ranks by likeness to prose, which a table lacks: set no bar for that, and let valid UTF-8 win.
    matches = charset_normalizer.from_bytes(
        content, threshold=math.inf, cp_isolation=_LIKELY_ENCODINGS, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise Refusal("file", f"it is not text in a common encoding; choose its encoding, or save it as {_FORMATS}")
    if any(name.startswith("utf") for name in match.could_be_from_charset):
        return str(match), []
    return str(match), [f"The text is not UTF-8 and was read as {match.encoding}. If names look wrong, set encoding."]


def _read_text(text: str, choices: Choices) -> Source:
    opening = text[:1000].lstrip()
    if re.match(r'\{\s*["}]|\[\s*[\[{]', opening):
        return read_document(text)
    if re.match(r"<(!doctype|html|\?xml)", opening, re.IGNORECASE):
        raise Refusal("file", f"it is a web page or XML; download the raw file, or save the table as {_FORMATS}")
    if text.count("\n") > MAX_LINES:
        raise too_large(MAX_LINES, "lines, empty ones included")
    if re.search(r"(?im)^[ \t]*@(relation|attribute)\s", text[:100_000]):
        return read_arff(text)
    return read_delimited(text, choices.separator)
