import pytest

from tests.data.tables.samples import BARE, CLEAN, NAMES, ROWS, X, Y, read, says, text

NUMBERED = text([[*x, i % 2] for i, x in enumerate(X)])


def test_without_a_header_columns_are_numbered_from_one():
    reading = read(BARE)
    assert (reading.roles.grid.header, reading.roles.grid.columns, reading.y) == (
        False,
        ["column 1", "column 2", "column 3"],
        Y,
    )
    assert reading.notes == []


@pytest.mark.parametrize("first", ["2,3,4", "0,1,2", "0,1,0"])
def test_a_header_of_numbers_is_taken_with_a_note_and_can_be_overruled(first):
    content = f"{first}\n{NUMBERED}"
    assert read(content).x.tolist() == X
    assert says(read(content), "first row", "header")
    assert not says(read(content, header=True), "first row")
    assert len(read(content, header=False).x) == len(X) + 1


def test_a_first_row_that_would_be_a_class_of_its_own_is_doubted():
    reading = read("400,450,7\n" + NUMBERED)
    assert not reading.roles.grid.header
    assert says(reading, "first row", "read as data")


def test_numbered_features_beside_a_named_label_are_a_header():
    assert read("400,450,target\n" + NUMBERED).roles.grid.columns == ["400", "450", "target"]


def test_a_gap_in_the_first_row_does_not_make_it_a_header():
    reading = read("?,?,ash\n" + BARE)
    assert not reading.roles.grid.header
    assert [(dropped.lines, "gap" in dropped.reason) for dropped in reading.dropped] == [([1], True)]


def test_a_title_above_a_table_without_a_header_is_reported():
    reading = read("Trees\n" + BARE)
    assert (reading.roles.grid.header, reading.y) == (False, Y)
    assert says(reading, "line 1", "above the table")


def test_skip_settles_which_row_is_the_header():
    assert read("a,b,c\n" + CLEAN, skip=1).roles.grid.columns == NAMES


def test_a_first_column_called_hash_is_not_a_comment():
    reading = read(text([["#", *NAMES], *([i, *row] for i, row in enumerate(ROWS, 1))]))
    assert reading.roles.grid.columns == ["#", *NAMES]
    assert reading.x.tolist() == X


def test_a_total_does_not_become_a_class():
    rows = [[f"tree {i}", *x, i % 2] for i, x in enumerate(X)]
    reading = read(text([["tree", *NAMES], *rows, ["Total", 120.5, 3.5, 12]]))
    assert reading.classes == {0: 12, 1: 12}
    assert says(reading, "line 26", "Total")


def test_a_class_called_average_is_not_a_footer():
    assert read(CLEAN.replace("cedar", "average")).classes["average"] == 8


def test_a_row_with_too_many_cells_is_dropped_and_counted():
    reading = read(CLEAN + "1,5,2.5,ash\n")
    assert reading.x.tolist() == X
    assert says(reading, "line 26", "more cells")


def test_a_header_that_does_not_fit_the_rows_is_pointed_out():
    assert says(read("tree length tree width kind\n" + text(ROWS, " ")), "header has 5 cells", "rows have 3")


def test_a_comment_that_states_a_fact_is_not_a_header():
    assert not read("# columns: 3\n" + text(ROWS, " ")).roles.grid.header


def test_repeated_and_overlong_names_are_told_apart():
    reading = read(text([["a" * 300, "a" * 300, "kind"], *ROWS]))
    assert len(set(reading.features)) == 2
    assert max(map(len, reading.features)) == 200
