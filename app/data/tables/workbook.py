"""One sheet of an xlsx workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.data.tables.choices import pick_one
from app.data.tables.delimited import holds_a_row
from app.data.tables.source import (
    MAX_LINES,
    MAX_UNPACKED_BYTES,
    SPARE_ROWS,
    Source,
    cell_text,
    check_size,
    collect,
    too_large,
)
from app.data.tables.wording import listed, quoted, tidy
from app.errors import Refusal

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)
_MAX_PARTS = 2_000
_CHUNK = 1 << 20
# The address in a cell's opening tag. A tag that closes itself is an empty cell, there only for its colour or border.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")
# An address may be left out, and the cell then follows the one before it.
_BARE_CELL = re.compile(rb"""<(?:\w{1,20}:)?c(?=[\s/>])(?![^<>]{0,200}\sr=["'])""")
_ANY_CELL = re.compile(rb"""<(?:\w{1,20}:)?c(?=[\s/>])(?:[^<>]{0,200}\sr=["']([A-Za-z]{1,7}))?""")
_ROW = re.compile(rb"""<(?:\w{1,20}:)?row(?=[\s/>])(?:[^<>]{0,200}?\sr=["'](\d{1,10}))?""")
_SHARED_CELL = re.compile(rb"""t=["']s["']""")


def read_workbook(content: bytes, wanted: str | None) -> Source:
    try:
        _check_unpacked_size(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            names = [
                sheet.name
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            sheets = [tidy(name) for name in names]
            if wanted is None:
                sheet = _first_table(workbook, names)
            else:
                sheet = workbook.get_sheet_by_name(names[pick_one(wanted, sheets, "sheet", "sheet")])
            check_size(sheet.height, sheet.width, SPARE_ROWS)
            first_line = (sheet.start or (0, 0))[0] + 1
            rows = collect(enumerate((list(map(cell_text, row)) for row in sheet.to_python()), first_line))
    except _DAMAGE as error:
        raise Refusal("file", "the workbook is damaged; save it again as xlsx or CSV") from error
    notes = []
    if wanted is None and len(sheets) > 1:
        notes.append(f"The workbook has the sheets {listed(sheets)}; {quoted(sheet.name)} was read.")
    return Source(rows, notes, decimal="point", sheets=sheets, sheet=tidy(sheet.name))


def _first_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with at least two rows and two columns, which passes over a cover or an empty Sheet1."""
    unsplit = None  # Failing that, one whose only column holds whole rows.
    for name in names[:20]:
        sheet = workbook.get_sheet_by_name(name)
        if min(sheet.height, sheet.width) > 1:
            return sheet
        if not unsplit and sheet.height > 1 and holds_a_row(str(sheet.to_python(nrows=1)[0][0])):
            unsplit = sheet
    if unsplit:
        return unsplit
    raise Refusal("file", "no sheet of the workbook holds a table of at least two rows and two columns")


def _check_unpacked_size(content: bytes) -> None:
    """Refuse a small file that would fill the memory, before calamine builds a whole sheet from it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("file", "it is a zip archive or a document, not an xlsx workbook; give the table itself")
        if len(parts) > _MAX_PARTS:
            raise too_large(_MAX_PARTS, "parts in one workbook")
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise too_large(MAX_UNPACKED_BYTES // 2**20, "MB once unpacked")
        # Each cell that refers to a shared text gets its own copy of it.
        references = sum(_check_range(archive, part) for part in parts)
        if references * _longest_shared_text(archive, parts) > MAX_UNPACKED_BYTES:
            raise too_large(MAX_UNPACKED_BYTES // 2**20, "MB once unpacked, with each text as long as its longest")


def _check_range(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """Hold the rectangle that a sheet's filled cells span to the limits. Returns how many refer to shared texts."""
    height = width = cells = references = 0
    has_bare_cells = False
    for tags in _whole_tags(archive, part):
        references += len(_SHARED_CELL.findall(tags))
        has_bare_cells = has_bare_cells or bool(_BARE_CELL.search(tags))
        if addresses := _FILLED_CELL.findall(tags):
            columns, rows = map(set, zip(*addresses, strict=True))
            width, height = max(width, *map(_column_number, columns)), max(height, *map(int, rows))
            cells += len(addresses)
            check_size(max(height, cells // width), width, SPARE_ROWS)
    if has_bare_cells:
        _count_off_range(_whole_tags(archive, part), height, width)
    return references


def _count_off_range(chunks: Iterable[bytes], height: int, width: int) -> None:
    """The slower check for a sheet in which cells lack addresses, and are placed by counting."""
    row = column = rows_seen = 0
    for tags in chunks:
        pieces = _ROW.split(tags)
        rows_seen += len(pieces) // 2
        if rows_seen > MAX_LINES:
            raise too_large(MAX_LINES, "lines, empty ones included")
        for index in range(0, len(pieces), 2):
            if index:
                row, column = int(pieces[index - 1] or row + 1), 0
            if cells := _ANY_CELL.findall(pieces[index]):
                placed = max(map(_column_number, set(cells)))
                column = max(column, placed) + cells.count(b"")
                height, width = max(height, row), max(width, column)
                check_size(height, width, SPARE_ROWS)


def _whole_tags(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part in chunks that do not end inside a tag."""
    tail = b""
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            tags, end, tail = (tail[-1000:] + chunk).rpartition(b">")
            yield tags + end


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _longest_shared_text(archive: zipfile.ZipFile, parts: list[zipfile.ZipInfo]) -> int:
    shared = (archive.read(part) for part in parts if "sharedstrings" in part.filename.lower())
    longest = 0
    for texts in shared:
        start = 0
        while (end := texts.find(b"si>", start)) >= 0:
            longest, start = max(longest, end - start if start else 0), end + 3
    return longest
