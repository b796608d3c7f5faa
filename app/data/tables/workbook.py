"""One sheet of an xlsx workbook."""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.base.errors import Refusal
from app.data.tables.choices import Choices, pick_one
from app.data.tables.delimited import holds_a_row, spread_out
from app.data.tables.source import SPARE_ROWS, Source, cell_text, check_size, check_unpacked, collect
from app.data.tables.wording import tidy

DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)
_ROW = re.compile(rb"""<(?:\w{1,20}:)?row(?=[\s/>])(?:[^<>]{0,200}?\sr=["'](\d{1,10}))?""")
# A cell's column and row, which may be left out, and the slash of an empty one that is there only for its colour.
_CELL = re.compile(rb"""<(?:\w{1,20}:)?c(?=[\s/>])(?:[^<>]*?\sr=["']([A-Za-z]{1,7})(\d{1,10}))?[^<>/]*+(/>)?""")


def read_workbook(content: bytes, archive: ZipFile, choices: Choices) -> Source:
    # calamine builds a whole sheet at once, with a copy of a shared text for each cell, which can fill the memory.
    check_unpacked(sum(_check_range(archive, part) for part in archive.namelist()) * _longest_shared_text(archive))
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        names = [sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == shown]
        sheets = list(map(tidy, names))
        if choices.sheet is None:
            sheet = _first_table(workbook, names)
        else:
            sheet = workbook.get_sheet_by_name(names[pick_one(choices.sheet, sheets, "sheet", "sheet")])
        rows = collect(enumerate(_cells(sheet), (sheet.start or (0, 0))[0] + 1))
    return replace(spread_out(rows, choices.separator), decimal="point", sheets=sheets, sheet=tidy(sheet.name))


def _cells(sheet: CalamineSheet, most_rows: int | None = None) -> Iterator[list[str]]:
    check_size(sheet.height, sheet.width, SPARE_ROWS)
    try:
        return (list(map(cell_text, row)) for row in sheet.to_python(nrows=most_rows))
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported and is no Exception.
            raise
        raise Refusal("file", "a cell formatted as a date holds an impossible one; format it as a number") from None


def _first_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with at least two rows and two columns, which passes over a cover or an empty Sheet1."""
    unsplit = None  # Failing that, one whose only column holds whole rows.
    for sheet in map(workbook.get_sheet_by_name, names[:20]):
        if min(sheet.height, sheet.width) > 1:
            return sheet
        if not unsplit and sheet.height > 1 and holds_a_row(next(_cells(sheet, 1))[0]):
            unsplit = sheet
    if not unsplit:
        raise Refusal("file", "no sheet of the workbook holds a table of at least two rows and two columns")
    return unsplit


def _check_range(archive: ZipFile, part: str) -> int:
    """Hold the rectangle that a sheet's filled cells span to the limits. Returns how many refer to shared texts."""
    row = column = height = width = references = 0
    with archive.open(part) as stream:
        tail = b""
        while chunk := stream.read(2**20):
            tags, end, tail = (tail[-1000:] + chunk).rpartition(b">")
            references += tags.count(b't="s"') + tags.count(b"t='s'")
            for index, piece in enumerate(_ROW.split(tags + end)):
                if index % 2:
                    row, column = int(piece or row + 1), 0
                    continue
                for letters, digits, empty in _CELL.findall(piece):
                    column = _column_number(letters) if letters else column + 1
                    if not empty:
                        height, width = max(height, int(digits or row)), max(width, column)
                check_size(height, width, SPARE_ROWS)
    return references


@lru_cache(maxsize=2048)
def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _longest_shared_text(archive: ZipFile) -> int:
    shared = (archive.read(part) for part in archive.namelist() if "sharedstrings" in part.lower())
    return max((len(text[0]) for xml in shared for text in re.finditer(rb"(?s)si>.*?(?=si>)", xml)), default=0)
