import pytest
from pydantic import ValidationError

from app.base.errors import Refusal
from app.data.scaling import suggests_scaling
from app.data.tables.choices import Choices
from tests.data.tables.samples import CLEAN, NAMES, ROWS, X, Y, grid, label, read, says, text


def test_a_numeric_label_in_front_is_found_and_the_doubt_named():
    reading = read(text([[1 + i // 8, *x] for i, x in enumerate(X)]))
    assert (label(reading), reading.x.tolist()) == ("column 1", X)
    assert [type(label) for label in reading.classes] == [int] * 3
    assert says(reading, "could also be “column 3”")


def test_a_mostly_dark_last_pixel_is_not_the_label():
    rows = [[i % 3, *((i * j) % 256 for j in range(60)), 9 * (i == 7)] for i in range(40)]
    assert label(read(text(rows))) == "column 1"


def test_a_named_label_beats_a_last_column_that_looks_like_one():
    reading = read(text([["species", "a", "b", "year"], *([c, a, b, 2007 + (a > 5)] for a, b, c in ROWS)]))
    assert label(reading) == "species"
    assert says(reading, "could also be “year”")


def test_a_coordinate_called_y_is_not_the_label():
    assert read(text([["x", "y", "colour"], *ROWS])).features == ["x", "y"]


def test_a_truth_table_keeps_all_its_rows_and_columns():
    for content in ("0,0,0\n0,1,1\n1,0,1\n1,1,0", "0 0 0\n0 1 1\n1 0 1\n1 1 0"):
        reading = read(content)
        assert (reading.x.tolist(), reading.y, reading.notes) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], [])


def test_two_words_become_zero_and_one():
    reading = read("p,q,both\nFALSE,FALSE,no\nFALSE,TRUE,no\nTRUE,FALSE,no\nTRUE,TRUE,yes\n")
    assert reading.x.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert says(reading, "“FALSE” became 0")


@pytest.mark.parametrize("name", ["Id", "PassengerId", "customer_id", "Unnamed: 0", "Serial No.", "rownames", "tree"])
def test_ids_are_ignored_unless_asked_for(name):
    content = text([[name, *NAMES], *([i, *row] for i, row in enumerate(ROWS, 1))])
    assert list(read(content).ignored) == [name]
    assert says(read(content), "Ignored", name)
    assert read(content, features=name).x.ravel().tolist() == list(range(1, 25))


def test_a_name_that_merely_ends_in_id_is_a_feature():
    assert read("acid,lipid,kind\n1,7,a\n5,2,b\n3,4,a\n").features == ["acid", "lipid"]


def test_long_codes_without_a_header_are_ids_and_the_label_may_follow():
    reading = read(text([[842302 + (i * 7919) % 5000, "MB"[i % 2], *x] for i, x in enumerate(X)]))
    assert (label(reading), reading.x.tolist()) == ("column 2", X)


def test_many_different_numbers_are_a_target():
    reading = read(text([["a", "b"], *X]))
    assert (reading.roles.task, reading.y, reading.targets.tolist()) == ("regression", None, [[b] for _, b in X])
    assert says(reading, "number to predict")


def test_few_whole_numbers_can_be_made_a_target():
    content = text([[*x, i % 4] for i, x in enumerate(X)])
    assert says(read(content), "read as classes")
    assert read(content, task="regression").targets.ravel().tolist() == [i % 4 for i in range(24)]


def test_labels_that_differ_in_case_or_padding_are_one_class():
    reading = read(CLEAN.replace("ash", " ASH ", 1))
    assert reading.y == Y
    assert says(reading, "only in case")


@pytest.mark.parametrize("name", ["none", "-"])
def test_a_word_for_nothing_can_be_a_class(name):
    assert read(CLEAN.replace("cedar", name)).classes[name] == 8


def test_classes_can_be_narrowed():
    reading = read(CLEAN, classes="cedar,ASH")
    assert reading.y == Y[:8] + Y[16:]
    assert list(reading.classes) == ["ash", "birch", "cedar"]


@pytest.mark.parametrize("name", ["ash", "Zelkova", "!", "1", "z" * 200])
def test_the_class_set_against_the_rest_sorts_later(name):
    y = read(CLEAN.replace("ash", name), positive=name).y
    assert y == [max(y)] * 8 + [min(y)] * 16
    assert max(map(len, y)) <= 200


def test_the_earlier_of_two_numbers_can_be_made_positive():
    content = "1.5,-1\n2.5,1\n"
    assert read(content, positive="-1").y == ["-1", "(not -1)"]
    assert read(content, positive="1").y == [-1, 1]


def test_names_with_commas_can_be_chosen():
    content = text([['"size, cm"', "size", "kind"], *ROWS])
    assert read(content, features="size,size, cm").features == ["size", "size, cm"]


def test_scaling_is_suggested_when_columns_differ_greatly():
    assert not suggests_scaling(read(CLEAN).x)
    assert suggests_scaling(read(text([[a * 1000, b, c] for a, b, c in ROWS])).x)


def test_the_grid_survives_choices_that_cannot_be_met():
    content = text([NAMES, *([*x, f"kind {i % 12}"] for i, x in enumerate(X * 3))])
    with pytest.raises(Refusal, match=r"12 classes.*limit of 10"):
        read(content)
    assert grid(content).columns == NAMES
    assert set(read(content, classes="kind 1,kind 2").y) == {"kind 1", "kind 2"}


@pytest.mark.parametrize(
    ("choices", "field", "cause"),
    [
        ({"label": "colour"}, "label", "no column “colour”.*“length”"),
        ({"features": "length,depth"}, "features", "no column “depth”"),
        ({"label": "kind", "features": "kind"}, "features", "is the label"),
        ({"label": "width", "features": "kind"}, "features", "holds text"),
        ({"label": "kind", "task": "regression"}, "task", "needs numbers"),
        ({"classes": "ash"}, "label", "only the class “ash”"),
        ({"positive": "oak"}, "positive", "no class “oak”"),
        ({"classes": "ash,birch", "positive": "cedar"}, "positive", "none of the rows"),
        ({"skip": 99}, "skip", "nothing is left"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused_by_name(choices, field, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        read(CLEAN, **choices)
    assert caught.value.field == field


def test_an_empty_choice_is_no_choice_and_an_unknown_one_an_error():
    assert Choices(label="", header="", skip="") == Choices()
    with pytest.raises(ValidationError):
        Choices(lable="kind")
