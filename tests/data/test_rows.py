import numpy as np
import pytest

from app.data.notation import Notation
from app.data.rows import FileColumn, numbers_in, table_of

COLUMNS = [
    FileColumn("age", fill=30.0),
    FileColumn("fare"),
    FileColumn("adult", ("False", "True")),
    FileColumn("deck", ("1", "B", "None")),
]


@pytest.mark.parametrize(
    ("row", "numbers"),
    [
        ([22, 7.5, "True", "B"], [22, 7.5, 1, 0, 1, 0]),
        (["22.0", " 7.5", True, " b "], [22, 7.5, 1, 0, 1, 0]),
        ([None, 7, None, None], [30, 7, 0, 0, 0, 0]),
        ([np.nan, np.float32(7), "", "NA"], [30, 7, 0, 0, 0, 0]),
        (["?", 7, False, "None"], [30, 7, 0, 0, 0, 1]),
        ([22, 7, 1, 1.0], [22, 7, 1, 1, 0, 0]),
        ([None, 7, 1, 0, 0, 1], [30, 7, 1, 0, 0, 1]),
        ({"deck": "B", "name": "unused", "adult": "false", "fare": "7", "age": ""}, [30, 7, 0, 0, 1, 0]),
        ({"age": 2, "fare": 7, "adult: True": 1, "deck: 1": 0, "deck: B": 1, "deck: None": 0}, [2, 7, 1, 0, 1, 0]),
    ],
)
def test_a_row_is_read_however_a_program_holds_it(row, numbers):
    assert numbers_in(row, COLUMNS) == numbers


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ([22, None, "True", "B"], "fare"),
        (["old", 7, "True", "B"], "age"),
        (["inf", 7, "True", "B"], "age"),
        ([22, 7, "yes", "B"], "adult"),
        ([22, 7, "True", 2], "deck"),
        ([22, 7, "True"], "age, fare, adult, deck"),
        ({"Age": 22, "fare": 7, "adult": "True", "deck": "B"}, "age, fare, adult, deck"),
    ],
)
def test_what_cannot_be_read_is_an_error_that_names_the_column(row, named):
    with pytest.raises(ValueError, match=named):
        numbers_in(row, COLUMNS)


def test_an_array_has_its_gaps_filled_too():
    assert table_of(np.array([[np.nan, 7], [1, 2]]), COLUMNS[:2]).tolist() == [[30, 7], [1, 2]]


class Frame:
    """As much of a pandas DataFrame as is used."""

    def __init__(self, columns, rows):
        self.columns, self.rows = columns, rows

    def to_dict(self, _):
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_numpy(self):
        return np.array(self.rows)


@pytest.mark.parametrize(
    "rows",
    [
        Frame(["fare", "label", "age"], [[7, "a", 22]]),
        Frame(["\ufeffage", " fare"], [[22, 7]]),
        Frame([0, 1], [[22, 7]]),
        np.array([[22, 7]], dtype="uint8"),
        [22, 7],
        {"fare": 7, "age": 22},
    ],
)
def test_a_table_is_read_however_a_program_holds_it(rows):
    assert table_of(rows, COLUMNS[:2]).tolist() == [[22, 7]]


def test_a_frame_with_only_some_of_the_names_is_not_taken_in_order():
    with pytest.raises(ValueError, match="age, fare"):
        table_of(Frame(["fare", "years"], [[7, 22]]), COLUMNS[:2])


def test_a_frame_of_a_file_with_no_header_may_hold_the_label():
    columns = [FileColumn("column 2"), FileColumn("column 3")]
    assert table_of(Frame([0, 1, 2], [["a", 22, 7]]), columns).tolist() == [[22, 7]]


def test_a_word_is_a_gap_only_where_the_file_had_words_and_another_unit_never_is():
    def warmth(cell, **notation):
        return FileColumn("warmth", fill=9.0, read=Notation(unit="°C", **notation)).numbers(cell)

    assert warmth("unknown", words_are_gaps=True) == [9]
    with pytest.raises(ValueError, match="unknown"):
        warmth("unknown")
    with pytest.raises(ValueError, match="in °C"):
        warmth("70°F", words_are_gaps=True)
