import pytest

from tests.data.tables.samples import CLEAN, X, read, says


def column(cells, separator="\t", **choices):
    rows = (f"{cell}{separator}{'ab'[i % 2]}\n" for i, cell in enumerate(cells))
    return read(f"size{separator}kind\n" + "".join(rows), **choices)


@pytest.mark.parametrize(
    "cells",
    [
        ["1,234.5", "2,000"],
        ["1.234,5", "2.000"],
        ["1 234,5", "2\u202f000"],
        ["1'234.5", "2e3"],
        ["$1,234.50", "$2,000"],
    ],
)
def test_grouped_thousands_are_read(cells):
    assert column(cells).x.ravel().tolist() == [1234.5, 2000]


def test_a_number_that_reads_two_ways_gets_a_note_and_a_choice():
    guessed, chosen = column(["1,250", "2,500"]), column(["1,250", "2,500"], decimal="comma")
    assert guessed.x.ravel().tolist() == [1250, 2500]
    assert says(guessed, "“1,250” reads two ways")
    assert chosen.x.ravel().tolist() == [1.25, 2.5]
    assert not says(chosen, "two ways")


def test_between_semicolons_a_doubtful_comma_is_decimal():
    reading = column(["1,250", "2,500"], ";")
    assert reading.x.ravel().tolist() == [1.25, 2.5]
    assert says(reading, "two ways")


def test_a_column_of_points_keeps_them_among_columns_of_commas():
    assert read("a;b;c;y\n1,5;2,5;1.001;0\n2,5;3,5;0.99;1\n").x[:, 2].tolist() == [1.001, 0.99]


def test_accounting_negatives_are_read():
    assert column(["(1.5)", "2.5-", "3"]).x.ravel().tolist() == [-1.5, -2.5, 3]


def test_a_percent_sign_is_dropped_with_a_note():
    reading = column(["12%", "50%"])
    assert reading.x.ravel().tolist() == [12, 50]
    assert says(reading, "%")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *((gap, "a gap in “length”") for gap in ("", "NA", "?", "nan", "#DIV/0!", "-")),
        ("inf", "infinite"),
        ("1e101", "beyond"),
        ("about 5", "“about 5”, which is not a number"),
        ("1_0", "not a number"),
    ],
)
def test_a_cell_without_a_usable_number_drops_its_row(cell, cause):
    reading = read(CLEAN.replace(f"\n{X[3][0]},", f"\n{cell},", 1))
    assert reading.x.tolist() == X[:3] + X[4:]
    assert says(reading, "1 row (line 5)", cause)


def test_gaps_in_unused_columns_drop_nothing():
    assert len(read(CLEAN.replace(f"\n{X[3][0]},", "\nNA,", 1), features="width").x) == len(X)
