"""Tells the formats apart by their content, since a paste has no file name and a name can mislead."""

import codecs
import io
import math
import re
import zipfile
from dataclasses import replace

import charset_normalizer

from app.base.errors import Refusal
from app.base.limits import MAX_BODY_BYTES
from app.data.tables import libsvm
from app.data.tables.arff import read_arff
from app.data.tables.choices import Choices
from app.data.tables.delimited import read_delimited
from app.data.tables.document import read_document
from app.data.tables.matrices import read_arrays
from app.data.tables.saved_arrays import mat_arrays, npz_arrays
from app.data.tables.source import MAX_LINES, Source, check_unpacked, too_large
from app.data.tables.workbook import DAMAGE, read_workbook

_SAVE = "save the table as CSV or xlsx"
_SAVED_WORK = (
    "it holds all your work, so give it to Open a saved file, in My work on the site where you saved it; "
    "or unzip it, and drop one file from its runs folder"
)
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls) or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x93NUMPY": "a single numpy array",
    b"PAR1": "a Parquet file",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "rich text",
}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MOST_PARTS = 2_000


def read_source(content: bytes, choices: Choices) -> Source:
    if len(content) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES // 2**20, "MB")
    if content.startswith(b"PK\x03\x04"):
        return _read_archive(content, choices)
    if content.startswith(b"MATLAB ") and content[126:128] in (b"IM", b"MI"):
        return read_arrays(mat_arrays(content), choices)
    for signature, kind in _NOT_TABLES.items():
        if content.startswith(signature):
            raise Refusal("file", f"it is {kind}; {_SAVE}")
    encoding = choices.encoding or _guess_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise Refusal("encoding", f"the file is not {encoding} text; choose its encoding, or {_SAVE}") from error
    # Fixed-width exports pad their cells with NUL.
    text = text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return replace(_read_text(text, choices), encoding=codecs.lookup(encoding).name)


def _guess_encoding(content: bytes) -> str:
    """The library ranks by likeness to prose, which a table lacks: set no bar for that, and let valid UTF-8 win."""
    # °C and µm are Korean letters too, so other scripts compete only where several such bytes stand together.
    likely = _ENCODINGS + (["cp1251", "cp932", "cp949", "gb18030"] if re.search(rb"[\x81-\xff]{3}", content) else [])
    fits = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=likely, preemptive_behaviour=False)
    return next((fit.encoding for fit in sorted(fits, key=lambda fit: fit.encoding != "utf_8")), "utf-8")


def _read_archive(content: bytes, choices: Choices) -> Source:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if len(archive.filelist) > _MOST_PARTS:
                raise too_large(_MOST_PARTS, "parts in one archive")
            check_unpacked(sum(part.file_size for part in archive.filelist))
            if "xl/workbook.xml" in archive.namelist():
                return read_workbook(content, archive, choices)
            if all(name.endswith(".npy") for name in archive.namelist()):
                return read_arrays(npz_arrays(content), choices)
            if {name.partition("/")[0] for name in archive.namelist()} == {"contents.json", "runs"}:
                raise Refusal("file", _SAVED_WORK)
    except DAMAGE as error:
        raise Refusal("file", f"it is damaged; {_SAVE}") from error
    raise Refusal("file", "it is a zip archive or a document, not an xlsx workbook; give the table itself")


def _read_text(text: str, choices: Choices) -> Source:
    opening = text[:1000].lstrip()
    if re.match(r'\{\s*["}]|\[\s*[\[{]', opening):
        return read_document(text, bool(choices.split))
    if re.match(r"<(!doctype|html|\?xml)", opening, re.IGNORECASE):
        raise Refusal("file", f"it is a web page or XML; download the raw file, or {_SAVE}")
    if text.count("\n") > MAX_LINES:
        raise too_large(MAX_LINES, "lines, empty ones included")
    if re.search(r"(?im)^[ \t]*@(relation|attribute)\s", text[:100_000]):
        return read_arff(text)
    if not choices.separator and libsvm.OPENING.match(text):
        return libsvm.read_libsvm(text)
    return read_delimited(text, choices.separator)
