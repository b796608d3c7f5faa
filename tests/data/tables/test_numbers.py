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


@pytest.mark.parametrize(
    ("cells", "unit"),
    [
        (["21.5°C", "-3°C", "8°C"], "°C"),
        (["21,5 °C", "−3 ℃", "8"], "°C"),
        (["21.5 km/h", "-3km/h", "8 km/h"], "km/h"),
        (["21.5m²", "-3 m²", "8e0 m²"], "m²"),
        (["２１．５度", "－３度", "８度"], "度"),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_numbers_with_one_unit_are_numbers(cells, unit, separator):
    reading = column(cells, separator)
    assert (reading.features, reading.x.ravel().tolist()) == (["size"], [21.5, -3, 8])
    assert says(reading, f"without “{unit}”")


def test_numbers_in_different_units_are_not_mixed():
    reading = read("mass,b,kind\n2 kg,1,a\n300 g,2,b\n1.5 kg,4,a\n", words="columns")
    assert reading.features == ["b"]
    assert says(reading, "“kg” and “g”")


def test_ordinals_stay_words():
    assert column(["1st", "2nd", "3rd", "3rd"] * 3, words="columns").words[0].words == ("1st", "2nd", "3rd")


def test_names_that_look_like_amounts_are_a_header():
    assert read("400nm,450nm,kind\n0.1,0.2,a\n0.3,0.1,b\n").features == ["400nm", "450nm"]


@pytest.mark.parametrize(
    "content", ["－１．５，２，０\n３，４０００，１\n", "\u061c-١٫٥،٢،٠\n٣،٤٬٠٠٠،١\n", "−۱٫۵\t۲\t۰\n۳\t۴۰۰۰\t۱\n"]
)
def test_a_table_may_be_in_other_digits(content):
    reading = read(content)
    assert (reading.x.tolist(), reading.y) == ([[-1.5, 2], [3, 4000]], [0, 1])
