import json

import pytest

from app.base.errors import Refusal
from tests.data.tables.samples import ARFF, BARE, CLEAN, NAMES, ROWS, X, Y, grid, label, read, says, text, workbook

TABLE = [NAMES, *ROWS]
DATA = {"x": X, "y": Y, "columns": NAMES[:2]}
SAVINGS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": text(TABLE, "\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decimal commas": text(TABLE, ";").replace(".", ","),
    "pasted decimal commas": text(TABLE, "\t").replace(".", ","),
    "blanks and decimal commas": text(TABLE, " ").replace(".", ","),
    "quoted decimal commas": text([[f'"{cell}"' for cell in row] for row in TABLE]).replace(".", ","),
    "padding": text(TABLE, " , "),
    "single quotes": text([[a, b, f"'{c}'"] for a, b, c in TABLE]),
    "bars": text(TABLE, "|"),
    "aligned": "".join(f"{a:>8} {b:>8}  {c}\n" for a, b, c in TABLE),
    "blanks, then a tab": "".join(f"{a} {b}\t{c}\n" for a, b, c in TABLE),
    "a doubled tab": text(TABLE, "\t").replace("\tbirch", "\t\tbirch", 2),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": text([NAMES]) + BARE.replace("\n", ",\n"),
    "a margin": text([["", *row] for row in TABLE]),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "separator hint": "sep=;\n" + text(TABLE, ";"),
    "title": "Trees, measured in May\n\n" + CLEAN,
    "title in a sheet": "Trees,,\nYear,2024,\n,,\n" + CLEAN,
    "group names": "size,size,name\n" + CLEAN,
    "units": text([NAMES, ["cm", "cm", ""], *ROWS]),
    "comments": "# made by hand, in May\n# twice\n" + CLEAN + "# end\n",
    "numpy header": "# " + CLEAN,
    "numpy header and blanks": "# " + text(TABLE, " "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "footer": CLEAN + "Total,12.5,3\n\nSource: our garden\n",
    "two files joined": text([NAMES, *ROWS[:9], NAMES, *ROWS[9:]]),
    "minus signs": CLEAN.replace("-", "−"),
    "label first": text([[c, a, b] for a, b, c in TABLE]),
    "pandas index": text([["", *NAMES], *([(7 * i) % 24, *row] for i, row in enumerate(ROWS))]),
    "R write.table": '"length" "width" "kind"\n'
    + "".join(f'"{i}" {a} {b} "{c}"\n' for i, (a, b, c) in enumerate(ROWS, 1)),
    "xlsx": workbook(Trees=TABLE),
    "xlsx with a cover and a title": workbook(Cover=[["Trees"]], Data=[[], ["Trees"], *([None, *r] for r in TABLE)]),
    "ARFF": ARFF,
    "JSON": json.dumps(DATA),
    "JSON set-up": json.dumps({"data": DATA}),
    "run document": json.dumps({"format": 1, "setup": {"data": DATA}}, indent=1),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_reads_the_same_however_it_was_saved(saving):
    reading = read(SAVINGS[saving])
    assert (reading.x.tolist(), reading.y) == (X, Y)
    assert reading.features == NAMES[:2]


def test_a_clean_file_needs_no_notes():
    reading = read(CLEAN)
    assert reading.notes == []
    assert reading.classes == {"ash": 8, "birch": 8, "cedar": 8}
    assert list(zip(*reading.roles.grid.cells, strict=True)) == [tuple(map(str, row)) for row in ROWS]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("espèce", "Größe", "Temp (°C) size (µm)")),
        ("cp1251", "Вид дерева"),
        ("cp932", "木の種類について"),
        ("cp949", "나무의 종류"),
    ],
)
def test_excels_encodings_are_read_and_named(encoding, name):
    reading = read(CLEAN.replace("kind", name).encode(encoding))
    assert label(reading) == name
    assert says(reading, encoding)


@pytest.mark.parametrize("name", ["é", "Söré-Diçmübä", "✅", "ŷ₁ €"])
def test_valid_utf8_is_never_taken_for_another_encoding(name):
    reading = read(CLEAN.replace("ash", name))
    assert (reading.y[0], reading.notes) == (name, [])


def test_the_encoding_can_be_chosen():
    content = CLEAN.replace("kind", "długość").encode("cp1250")
    assert label(read(content, encoding="cp1250")) == "długość"
    with pytest.raises(Refusal, match="not utf-8"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ("Doe, Ann\t1\nRoe, Bo\t2\n", ["Roe, Bo", "2"]),
        ("1,2,a;b\n3,4,c;d\n", ["3", "4", "c;d"]),
        ("1,5;2\n2,5;3\n", ["2,5", "3"]),
        ('1,"a;b;c"\n2,"d;e;f"\n', ["2", "d;e;f"]),
        ("1,'tis\n2,o'clock\n", ["2", "o'clock"]),
    ],
)
def test_a_mark_within_cells_is_not_taken_for_the_separator(content, cells):
    assert [column[-1] for column in grid(content, header=False).cells] == cells


def test_the_separator_can_be_chosen():
    assert grid(b"1,5;2\n2,5;3\n", separator="comma").cells == [("1", "2"), ("5;2", "5;3")]


def test_blanks_inside_cells_do_not_split_a_paste():
    reading = read("price\tgroup\n1 200,5\tclass 1\n2 300,5\tclass 2\n3 100,5\tclass 1\n", label="group")
    assert reading.x.ravel().tolist() == [1200.5, 2300.5, 3100.5]
    assert reading.y == ["class 1", "class 2", "class 1"]


def test_a_quotation_mark_that_swallows_lines_is_pointed_out():
    assert says(read(CLEAN.replace("cedar", '"cedar', 1)), "quotation mark on line 18")


def test_a_workbook_names_its_sheets_and_reads_the_one_chosen():
    content = workbook(Train=TABLE, Test=[NAMES, *ROWS[6:10]])
    assert says(read(content), "“Train” was read", "Test")
    assert read(content, sheet="test").y == Y[6:10]
    with pytest.raises(Refusal, match="no sheet “Other”"):
        read(content, sheet="Other")


def test_arff_keeps_accents_and_counts_gaps_by_line():
    reading = read(ARFF.replace("ash", "frêne").replace(f"{X[1][0]},", "?,", 1))
    assert reading.y[0] == "frêne"
    assert [dropped.lines for dropped in reading.dropped] == [[9]]


def test_json_is_taken_at_its_word():
    reading = read(json.dumps({"x": [[i, 0.1 + i] for i in range(30)], "targets": [[i % 2] for i in range(30)]}))
    assert reading.features == ["x1", "x2"]
    assert reading.y is None
    assert reading.targets.tolist() == [[i % 2] for i in range(30)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (text([NAMES]), "no rows"),
        ("1\n2\n3\n", "one column"),
        (b"%PDF-1.7", "PDF"),
        (b"\xd0\xcf\x11\xe0", "xls"),
        ("<!DOCTYPE html><p>1,2</p>", "web page"),
        (workbook(Trees=TABLE)[:900], "damaged"),
        ('{"x": [[1], [2]], "y": [0', "broken at line 1"),
        ('{"x": [[1], [2, 3]], "y": [0, 1]}', "equal length"),
        ('{"x": [[1], [2]], "y": [0]}', "one entry for each row"),
        ('{"x": [[1], [2]], "targets": [[0, 1], [1]]}', "2 values"),
        ('{"x": [[1], [2]], "y": [[0, 1], [1, 0]]}', "one value"),
        ('[{"a": 1}]', "must be an object"),
        (ARFF.replace("birch\n", "oak\n", 1), "line 16.*oak"),
        (ARFF.replace("real", "relational"), "relational"),
        (ARFF.replace("@data\n", "@data\n{0 1}\n"), "sparse"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_table_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)
