"""A class list as lecturers really paste it."""

import pytest

from app.base.errors import Refusal
from app.homework.class_list import read_class_list


@pytest.mark.parametrize(
    ("pasted", "first"),
    [
        ("\ufeffAda Byron\r\n\r\n  Bo  \r\n", ("Ada Byron", None, None)),
        ("Byron, Ada\nLi, Bo", ("Byron, Ada", None, None)),
        ("Name\nByron, Ada\nBo", ("Byron, Ada", None, None)),
        ("Student 1\nStudent 2", ("Student 1", None, None)),
        ("007\tAda Byron\n008\tBo", ("Ada Byron", "007", None)),
        ("Ada\tByron\ta@example.edu\nBo\tLi\tb@example.edu", ("Ada Byron", None, "a@example.edu")),
        ('"Byron, Ada",s17\n"Li, Bo",s18', ("Byron, Ada", "s17", None)),
        ("Byron, Ada;17\nLi, Bo;18", ("Byron, Ada", "17", None)),
        ("Ada Byron <a@example.edu>;\nBo <b@example.edu>", ("Ada Byron", None, "a@example.edu")),
        (
            "First name,Surname,ID number,Group,Email address\nAda,Byron,abc,G1,a@x.edu\nBo,Li,def,G2,",
            ("Ada Byron", "abc", "a@x.edu"),
        ),
    ],
)
def test_it_is_read_as_it_was_meant(pasted, first):
    students = read_class_list(pasted)
    assert len(students) == 2
    assert (students[0].name, students[0].id, students[0].email) == first


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("Ada\t17\nBo\t17", "“17” is in the list 2 times"),
        ("Ada\n\n" + "o" * 300, "Line 3"),
        ("Ada\n" * 2001, "2,000 names"),
    ],
)
def test_a_fault_is_named(pasted, words):
    with pytest.raises(Refusal, match=words):
        read_class_list(pasted)
