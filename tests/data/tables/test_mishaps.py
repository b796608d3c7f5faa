"""Tables that went wrong on their way here, and notes that a reader can act on."""

import csv
import io
import re

import openpyxl
import pytest

from app.base.errors import Refusal
from tests.data.tables.samples import CLEAN, NAMES, ROWS, X, Y, read, saved, says, text, workbook


def in_one_column(content, ending=""):
    saved = io.StringIO()
    csv.writer(saved, quoting=csv.QUOTE_ALL, lineterminator=ending + "\r\n").writerows(
        [line] for line in content.splitlines()
    )
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        in_one_column(CLEAN),
        in_one_column(CLEAN, ";;"),
        in_one_column(text([NAMES, *([a, b, f'"{kind}"'] for a, b, kind in ROWS)])),
        in_one_column(CLEAN.replace(",", ";").replace(".", ",")),
        workbook(trees=[[line] for line in CLEAN.splitlines()]),
    ],
    ids=["plain", "empty cells after", "quotes within", "decimal commas", "workbook"],
)
def test_rows_that_a_spreadsheet_left_in_one_cell_read_like_the_clean_file(content):
    reading = read(content)
    assert (reading.roles.grid.columns, reading.x.tolist(), reading.y) == (NAMES, X, Y)
    assert says(reading, "single cell")


def test_one_column_of_decimal_commas_is_not_split():
    with pytest.raises(Refusal, match="only one column"):
        read(in_one_column("1,5\n2,5\n3,25\n"))


def test_a_label_spread_over_columns_is_not_given_away_in_silence():
    kinds = sorted(set(Y))
    spread = [[a, b, *(int(kind == other) for other in kinds)] for a, b, kind in ROWS]
    assert says(read(text([["a", "b", *kinds], *spread])), "“ash”", "“birch”", "“cedar”", "give the label away")
    assert not says(read(text([row[:-1] for row in spread])), "give the label away")


def test_a_table_without_numbers_shows_a_cell_that_is_not_one():
    with pytest.raises(Refusal, match=f"“length” holds text, such as “ca. {X[0][0]}”"):
        read(text([NAMES, *([f"ca. {a}", f"ca. {b}", kind] for a, b, kind in ROWS)]))


@pytest.mark.parametrize(
    "content",
    [
        text([[0, 1, 2], *([a, b, i % 2] for i, (a, b) in enumerate(X))]),
        text([["a", "b", "grade"], *([a, b, i % 4] for i, (a, b) in enumerate(X))]),
        text([["a", "b", "y"], *([f"{i + 1},{i * 37 % 900 + 100}", i * 7 % 5, i % 2] for i in range(12))], ";"),
    ],
    ids=["header", "task", "decimal"],
)
def test_doing_what_a_note_says_changes_the_reading(content):
    guessed = read(content)
    [(name, value)] = re.findall(r"\((\w+)=(\w+)\)", " ".join(guessed.notes))
    chosen = read(content, **{name: {"true": True, "false": False}.get(value, value)})
    before, after = (one.roles.grid if name == "header" else one.roles for one in (guessed, chosen))
    assert getattr(after, name) != getattr(before, name)


def test_merged_spellings_are_named_class_by_class():
    reading = read("a,b,kind\n1,2,Yes\n2,1,no\n3,3,yes\n0,1,No\n")
    assert sorted(reading.notes) == [
        "“Yes” and “yes” differ only in case, and were read as one word. If they are not, keep them apart (case=keep).",
        "“no” and “No” differ only in case, and were read as one word. If they are not, keep them apart (case=keep).",
    ]


def test_a_blank_after_each_comma_is_no_separator():
    reading = read("hours, sleep, result\n2, 6, fail\n9, 9, high pass")
    assert (reading.features, reading.y) == (["hours", "sleep"], ["fail", "high pass"])


def test_a_number_sign_can_be_part_of_a_name():
    assert read("# of rooms,area,class\n3,80,a\n5,120,b\n").features == ["# of rooms", "area"]


def test_a_date_that_cannot_be_is_refused():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Trees=[NAMES, *ROWS])))
    book.active["A2"], book.active["A2"].number_format = -1e15, "yyyy-mm-dd"
    with pytest.raises(Refusal, match="formatted as a date"):
        read(saved(book))
