"""Columns of words, and gaps."""

import pytest
from sklearn.impute import SimpleImputer

from app.base.errors import Refusal
from tests.data.tables.samples import read, says, text

ROWS = [
    ["Ann", 30, "no", "Oslo", "fail"],
    ["Bo", "", "yes", "Rome", "pass"],
    ["Cy", 50, "yes", "Bern", "pass"],
    ["Di", 10, "", "Oslo", "fail"],
    ["Ed", 22, "no", "?", "fail"],
    ["Flo", 38, "no", "Rome", "pass"],
]
PEOPLE = text([["name", "age", "smoker", "town", "class"], *ROWS])


def test_words_become_features_and_gaps_are_filled():
    reading = read(PEOPLE, words="columns", gaps="fill")
    assert reading.features == ["age", "smoker: yes", "town: Bern", "town: Oslo", "town: Rome"]
    assert reading.x.tolist() == [
        [30, 0, 0, 1, 0],
        [30, 1, 0, 0, 1],
        [50, 1, 1, 0, 0],
        [10, 0, 0, 1, 0],
        [22, 0, 0, 0, 0],
        [38, 0, 0, 0, 1],
    ]
    assert list(reading.ignored) == ["name"]
    assert says(reading, "1 gap in “age”", "30")


def test_without_those_choices_words_stay_out_and_a_gap_costs_its_row():
    reading = read(PEOPLE)
    assert (reading.features, reading.x.ravel().tolist()) == (["age"], [30, 50, 10, 22, 38])
    assert reading.classes == {"fail": 3, "pass": 2}


def test_a_gap_among_words_costs_its_row_unless_it_is_filled():
    assert read(PEOPLE, words="columns").x[:, 0].tolist() == [30, 50, 38]


def test_the_filling_is_the_mean_of_the_rows_that_are_used():
    rows = [[None if i % 4 == 1 else i * i / 8, i % 3] for i in range(18)]
    reading = read(text([["a", "class"], *rows]).replace("None", ""), gaps="fill", classes="0,1")
    assert reading.x == pytest.approx(SimpleImputer().fit_transform([[a] for a, label in rows if label < 2]))


def test_a_table_of_nothing_but_words_is_read():
    rows = [[a, b, "win" if a == b else "loss"] for a in "xob" for b in "xob"] * 2
    reading = read(text([["left", "right", "class"], *rows]), words="columns")
    assert reading.x.shape == (18, 6)
    assert reading.x.sum(axis=1).tolist() == [2] * 18


def test_the_label_in_other_words_stays_out():
    rows = [[i * 7 % 11, ["no", "yes"][i % 2], i % 2] for i in range(24)]
    assert list(read(text([["age", "alive", "survived"], *rows]), words="columns").ignored) == ["alive"]


def test_too_many_words_are_refused_by_the_limit_on_columns():
    content = text([["word", "class"], *([f"w{i}", i % 2] for i in range(1001))])
    with pytest.raises(Refusal, match="1,000 columns once each word has a column"):
        read(content, words="columns", features="word")


def test_a_class_called_na_can_be_kept():
    content = "a,class\n1.5,NA\n2.5,EU\n3.5,AS\n0.5,NA\n"
    assert read(content).y == ["EU", "AS"]
    assert read(content, na="word").y == ["NA", "EU", "AS", "NA"]


def test_classes_that_differ_in_case_can_be_kept_apart():
    content = "a,class\n1.5,AA\n2.5,Aa\n3.5,aa\n0.5,AA\n4.5,B\n"
    assert read(content).y == ["AA"] * 4 + ["B"]
    assert read(content, case="keep").y == ["AA", "Aa", "aa", "AA", "B"]


def test_a_gap_between_two_words_is_said_to_be_the_first():
    assert says(read(PEOPLE, words="columns", gaps="fill"), "“smoker” with 0, the same as “no”")
