"""Rows of data stay, whatever words they hold, and the label is a column that changes."""

import json
from itertools import product

import pytest

from tests.data.tables.samples import CLEAN, NAMES, ROWS, X, Y, label, read, says, text

AS_THE_PAGE = {"words": "columns", "gaps": "fill"}
FLATS = [
    [rent, rooms, floor, "take" if rent == "low" and rooms != 1 else "leave"]
    for rent, rooms, floor, _ in product(["high", "low"], [1, 2, 3, "4up"], [0, 1, "top"], range(3))
]


@pytest.mark.parametrize("rows", [FLATS, FLATS[::-1]], ids=["words last", "words first"])
@pytest.mark.parametrize("header", [[], [["rent", "rooms", "floor", "verdict"]]], ids=["bare", "named"])
def test_rows_without_a_digit_are_data_at_either_end(header, rows):
    reading = read(text(header + rows), **AS_THE_PAGE)
    assert reading.y == [row[-1] for row in rows]
    assert [len(column.words) for column in reading.words] == [2, 4, 3]


@pytest.mark.parametrize("place", [0, 12, 24])
@pytest.mark.parametrize("cells", [["unknown", "unknown"], ["unknown", 2.5], ["", ""]])
def test_a_row_that_has_its_class_stays_wherever_it_stands(cells, place):
    reading = read(text([NAMES, *ROWS[:place], [*cells, "ash"], *ROWS[place:]]), **AS_THE_PAGE)
    assert (reading.features, reading.y) == (NAMES[:2], [*Y[:place], "ash", *Y[place:]])
    assert reading.x[place, 0] == pytest.approx(sum(a for a, _ in X) / len(X))


def test_a_word_that_was_filled_in_is_named():
    reading = read(CLEAN + "unknown,1,ash\n" * 8, **AS_THE_PAGE)
    assert says(reading, "“unknown”", "gap")
    assert says(reading, "8 gaps in “length”")


def test_someone_called_max_is_no_summary():
    assert read("name,age,class\nAnn,30,a\nBo,41,b\nMax,25,a\n").y == ["a", "b", "a"]


def test_an_open_ended_count_is_a_category():
    content = text(
        [
            ["size", "children", "class"],
            *([a, [0, 1, 2][i % 3] if i > 1 else "3+", c] for i, (a, _, c) in enumerate(ROWS)),
        ]
    )
    assert read(content, **AS_THE_PAGE).words[0].words == ("0", "1", "2", "3+")
    assert (read(content).y, list(read(content).ignored)) == (Y, ["children"])


def test_a_slip_in_the_first_rows_class_does_not_make_it_a_header():
    assert len(read(text(FLATS).replace("leave", "leav", 1), **AS_THE_PAGE).x) == len(FLATS)


def test_a_header_that_returns_among_words_is_no_row():
    part = text([["rent", "rooms", "floor", "class"], *FLATS])
    assert len(read(part * 2, **AS_THE_PAGE).x) == 2 * len(FLATS)


@pytest.mark.parametrize("digits", [[7, 2, 1, 0, 4, 1, 4, 9, 5, 9], list(range(10))], ids=["a sample", "one of each"])
@pytest.mark.parametrize("specks", [0, 1])
def test_a_few_pictures_keep_the_digit_in_front_as_their_class(digits, specks):
    rows = [[digit, *(i * j % 7 * 30 for j in range(63)), 9 * (i < specks)] for i, digit in enumerate(digits)]
    reading = read(text(rows))
    assert (reading.y, reading.x.shape) == (digits, (10, 64))


def test_a_last_column_that_never_changes_is_not_the_label():
    reading = read(text([[*x, i % 2, 2024] for i, x in enumerate(X)]))
    assert label(reading) == "column 3"
    assert says(reading, "“column 4”, never changes")


@pytest.mark.parametrize(
    "content",
    [
        text([[*NAMES, "part"], *([*row, "Test" if i % 8 == 3 else "Train"] for i, row in enumerate(ROWS))]),
        json.dumps({"x": X, "y": Y, "validation": [3, 11, 19]}),
    ],
    ids=["a column", "JSON"],
)
def test_a_files_own_split_is_read_when_asked_for(content):
    reading = read(content, split="file", **AS_THE_PAGE)
    assert (reading.x.tolist(), reading.y, reading.validation) == (X, Y, [3, 11, 19])
    assert read(content, split="file", classes="birch,cedar").validation == [3, 11]
    assert read(content).validation is None
