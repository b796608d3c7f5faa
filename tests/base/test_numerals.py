import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.numerals import counted, parse, percent, show


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (-2.5, "−2.5"),
        (9999.6, "10000"),
        (123456.7, "123457"),
        (1234567, "1.235e6"),
        (1e-7, "1e−7"),
        (-3e100, "−3e100"),
        (1e-100, "1e−100"),
    ],
)
def test_shows_numbers_as_they_are_written_by_hand(value, text):
    assert show(value) == text


@pytest.mark.parametrize(
    "text", ["0.75", ".75", "3/4", " 3 / 4 ", "0,75", "0,750", "7.5E-1", "+0.75", "−3/−4", "1.5/2"]
)
def test_reads_a_number_however_it_is_typed(text):
    assert parse(text) == 0.75


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a number"),
        ("nan", "not a number"),
        ("inf", "not a number"),
        ("1/2/3", "not a number"),
        ("1 1/2", "not a number"),
        ("1 2", "not a number"),
        ("1" * 200, "not a number"),
        ("1/0", "divides by zero"),
        ("1e999", "too large"),
        ("1,000", "could be 1000 or 1.000"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


@given(st.floats(-1e299, 1e299))
def test_what_is_shown_can_be_typed_back(value):
    assert parse(show(value, 17)) == value


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (2 / 3, "66.7%"), (0.9996, "99.96%"), (0.99999, "99.999%"), (1, "100%")]
)
def test_only_all_is_a_hundred_percent(share, text):
    assert percent(share) == text


def test_counts_agree_with_their_nouns():
    assert [counted(1, "row"), counted(1200, "row"), counted(0, "class", "classes")] == [
        "1 row",
        "1,200 rows",
        "0 classes",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "－０．７５",
        "ー０。７５",
        "－３／４",
        "－０，７５",
        "\u061c-٠٫٧٥",
        "-٣/٤",
        "\u200e−۰٫۷۵",
        "-७५e-२",
        "-٧٥٠/١٬٠٠٠",
    ],
)
def test_reads_the_digits_and_signs_of_other_keyboards(text):
    assert parse(text) == -0.75


@pytest.mark.parametrize("text", ["2²", "1½", "１　２", "１，０００", "١٬٥"])
def test_other_scripts_do_not_make_a_doubtful_number_certain(text):
    with pytest.raises(ValueError, match=r"not a number|could be"):
        parse(text)
