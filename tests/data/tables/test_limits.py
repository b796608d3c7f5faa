import io
import json
import zipfile

import openpyxl
import pytest

from app.base.errors import Refusal
from app.base.limits import MAX_BODY_BYTES, MAX_COLUMNS, MAX_ROWS
from app.data.tables import workbook as workbook_reader
from tests.data.tables.samples import ARFF, NAMES, ROWS, read, saved, workbook


@pytest.fixture
def unopened(monkeypatch):
    """The refusal has to come before the sheet is built."""
    monkeypatch.setattr(workbook_reader, "CalamineWorkbook", None)


def repacked(name: str, chunks: list[bytes]) -> bytes:
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Trees=[NAMES, *ROWS]))) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for other in set(old.namelist()) - {name, "xl/sharedStrings.xml"}:
            new.writestr(other, old.read(other))
        with new.open(name, "w") as part:
            part.writelines(chunks)
    return stream.getvalue()


@pytest.mark.slow
def test_the_largest_tables_allowed_are_read():
    assert len(read("a,b\n" + "1,0\n2,1\n" * (MAX_ROWS // 2)).x) == MAX_ROWS
    assert read("".join("0.5," * (MAX_COLUMNS - 1) + f"{y}\n" for y in (0, 1, 0))).x.shape == (3, MAX_COLUMNS - 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b" " * (MAX_BODY_BYTES + 1), "25 MB"),
        (lambda: "1,0\n" * (MAX_ROWS + 1), "100,000 rows"),
        (lambda: "1," * MAX_COLUMNS + "1\n", "1,000 columns"),
        (lambda: "1 " * 50_000, "1,000 columns"),
        (lambda: "1,0\n" * 6000 + "1," * 999 + "1\n", "5,000,000 cells"),
        (lambda: "\n" * 2_000_000, "lines"),
        (lambda: ARFF + "1,1,ash\n" * MAX_ROWS, "100,000 rows"),
        (lambda: json.dumps({"x": [[0] * MAX_COLUMNS], "y": [0]}), "1,000 columns"),
    ],
)
def test_a_refusal_names_the_limit(make, limit):
    with pytest.raises(Refusal, match=limit) as caught:
        read(make())
    assert caught.value.status == 413


@pytest.mark.usefixtures("unopened")
@pytest.mark.parametrize(("corner", "limit"), [("XFD2", "columns"), ("B1048576", "rows"), ("ALL50000", "cells")])
def test_a_sheet_that_spans_too_much_is_refused_unbuilt(corner, limit):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    with pytest.raises(Refusal, match=limit):
        read(saved(book))


def test_formatting_far_from_the_table_is_no_obstacle():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Trees=[NAMES, *ROWS])))
    book.active["XFD9000"].number_format = "0.00"
    assert len(read(saved(book)).x) == len(ROWS)


@pytest.mark.usefixtures("unopened")
def test_a_small_workbook_that_unpacks_huge_is_refused_unbuilt():
    with pytest.raises(Refusal, match="200 MB once unpacked"):
        read(repacked("xl/worksheets/sheet1.xml", [b" " * 2**20] * 201))


@pytest.mark.usefixtures("unopened")
def test_a_long_text_shared_by_many_cells_is_refused_unbuilt():
    cells = [b'<row><c t="s"><v>0</v></c></row>'] * 1000
    content = io.BytesIO(repacked("xl/worksheets/sheet1.xml", cells))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 2**20}</t></si></sst>")
    with pytest.raises(Refusal, match="once unpacked"):
        read(content.getvalue())


@pytest.mark.usefixtures("unopened")
@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        ([b"<row><c><v>1</v></c></row>" * (MAX_ROWS + 300)], "100,000 rows"),
        ([b"<row>", b"<c/>" * MAX_COLUMNS, b"<c><v>1</v></c></row>"], "1,000 columns"),
        ([b'<x:row r="900000"/><x:row><x:c><x:v>1</x:v></x:c></x:row>'], "100,000 rows"),
        ([b'<row><c r="XFC1"/><c t="n"><v>1</v></c></row>'], "1,000 columns"),
        ([b"<row>", b"<c><v>1</v></c>" * 900, b"</row>", b"<row><c><v>1</v></c></row>" * 9000], "cells"),
    ],
)
def test_a_sheet_without_cell_addresses_is_held_to_the_limits_unbuilt(rows, limit):
    with pytest.raises(Refusal, match=limit):
        read(repacked("xl/worksheets/sheet1.xml", rows))


def test_a_sheet_without_cell_addresses_is_read():
    rows = "".join(f"<row><c><v>{x}</v></c><c><v>{y}</v></c></row>" for x, y in [(1.5, 0), (2.5, 1), (0.5, 0)])
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    assert read(repacked("xl/worksheets/sheet1.xml", [sheet.encode()])).x.tolist() == [[1.5], [2.5], [0.5]]
