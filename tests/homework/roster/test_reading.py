"""A class list as lecturers really type, paste and save it."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.errors import Refusal
from app.homework.roster.asking import Said, roster_from, row_keys, table_key
from app.homework.roster.reading import Roster, RosterChoices
from app.homework.roster.sheet import text_of
from tests.homework.roster.exports import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, WORKSHEET


def students_in(roster):
    return [(one.name, one.id, one.email) for one in roster.students.values()]


@pytest.mark.parametrize(
    ("pasted", "first"),
    [
        ("\ufeffAda Byron\r\n\r\n  Bo  \r\n", ("Ada Byron", None, None)),
        ("Byron, Ada\nLi, Bo", ("Byron, Ada", None, None)),
        ("Name\nByron, Ada\nBo", ("Byron, Ada", None, None)),
        ("Ito Kaname\nBo Li", ("Ito Kaname", None, None)),
        ("Ada Byron, 20271, a@x.edu\nBo Li", ("Ada Byron", "20271", "a@x.edu")),
        ("Student 1\nStudent 2", ("Student 1", None, None)),
        ("007\tAda Byron\n008\tBo", ("Ada Byron", "007", None)),
        ("Ada Byron, 20270123\nBo", ("Ada Byron", "20270123", None)),
        ("Ada\tByron\ta@example.edu\nBo\tLi\tb@example.edu", ("Ada Byron", None, "a@example.edu")),
        ('"Byron, Ada",s17\n"Li, Bo",s18', ("Byron, Ada", "s17", None)),
        ("Byron, Ada;17\nLi, Bo;18", ("Byron, Ada", "17", None)),
        ("Ada Byron <a@example.edu>;\nBo <b@example.edu>", ("Ada Byron", None, "a@example.edu")),
        ("First,Surname,ID,Group,Email\nAda,Byron,abc,G1,a@x.edu\nBo,Li,def,G2,", ("Ada Byron", "abc", "a@x.edu")),
        ("No. | Name | Student ID\n1 | Ada Byron | 2027001\n2 | Bo Li | 2027002", ("Ada Byron", "2027001", None)),
        ("Reg No\tCandidate\n21/CS/001\tAda Byron\n21/CS/002\tBo Li", ("Ada Byron", "21/CS/001", None)),
        ("学号,姓名,班级\n2027001,王芳,一班\n2027002,李博,一班", ("王芳", "2027001", None)),
        ("Liste ML 101\n\nNr.;Studierende;Matrikel\n1;Ada Byron;4711\n2;Bo Li;4712", ("Ada Byron", "4711", None)),
        ("Sukunimi,Etunimi,Posti,Koe\nPisteet,,,10\nByron,Ada,a@x.fi,7\nLi,Bo,b@x.fi,7", ("Byron Ada", None, "a@x.fi")),
        ("Who,Mail,Quiz\nAda,a@x.fi,8\nBo,b@x.fi,7", ("Ada", None, "a@x.fi")),
        ("A,B,Id,Mail\nAda,Byron,4711.0,a@x.fi\nBo,Li,4712.0,b@x.fi\nTotal,,9423,", ("Ada Byron", "4711", "a@x.fi")),
        (f"```\n{CANVAS.lower()}```".replace("student, test", "Student, Test"), ("byron, ada", "007", None)),
        (CANVAS, ("Byron, Ada", "007", None)),
        (BLACKBOARD, ("Ada Byron", "abyron", None)),
        (BRIGHTSPACE, ("Ada Byron", "007", None)),
        (MOODLE, ("Ada Byron", "007", "ada@example.edu")),
        (WORKSHEET, ("Ada Byron", None, "ada@example.edu")),
    ],
)
def test_it_is_read_as_it_was_meant(pasted, first):
    students = students_in(Roster.read(pasted))
    assert len(students) == 2
    assert students[0] == first


def test_a_student_with_no_id_keeps_their_place_even_at_the_end():
    assert len(Roster.read("Who,Id,Quiz\nAda Byron,2027001,7\nBo Li,2027002,8\nCy Young,,9").students) == 3


@pytest.mark.parametrize(
    "typed", ["Ada, 20271, a@x.edu\nBo, 20272, b@x.edu\nCy Ott", "Byron, Ada, 20271\nBo Li, 20272\nCy Ott, 20273"]
)
def test_every_line_of_an_uneven_typed_list_gets_a_paper(typed):
    assert list(Roster.read(typed).students) == [1, 2, 3]


def test_what_the_lecturer_says_comes_before_every_guess():
    said = RosterChoices(headings=1, name=[2, 1], id=3, left_out=[2])
    assert students_in(Roster.read("姓,名,組\n教,師,甲\n王,芳,乙", said)) == [("芳 王", "乙", None)]


def test_a_row_stays_left_out_when_the_text_is_edited_but_another_table_gets_its_own_columns():
    text = "Who,Id,Room\nAda,1001,b12\nBo,1002,b13"
    first = Roster.read(text)
    said = Said(table=table_key(first.sheet), id=3, rows={row_keys(first.body)[2]: False}).model_dump_json()
    edited = roster_from(text.replace("Ada", "Cy,1003,b14\nAda"), said)
    assert students_in(edited) == [("Cy", "b14", None), ("Bo", "b13", None)]
    assert students_in(roster_from("Di,2001", said)) == [("Di", "2001", None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "xlsx"])
def test_a_file_gives_what_its_text_would(encoding):
    if encoding == "xlsx":
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in csv.reader(MOODLE.splitlines(), delimiter=";"):
            book.active.append(row)
        book.save(file)
    roster = Roster.read(text_of(file.getvalue() if encoding == "xlsx" else MOODLE.encode(encoding))[0])
    assert (roster.headings, roster.students) == (Roster.read(MOODLE).headings, Roster.read(MOODLE).students)


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("Ada\t2027\nBo\t2028\nCy\t2027", "“2027” is on lines 1 and 3"),
        ("Ada\t2027\nBo\t2027", "“2027” is on lines 1 and 2"),
        ("Ada\t2.0271E+11\nBo\t2.0272E+11", "rounded the id on line 1"),
        ("Ada\n\n" + "o" * 300, "Line 3"),
        ('Ada\n"Bo\nCy', "line 2"),
        ("Ada\n" * 2001, "2,000 names"),
        ('{"x": [[1]], "y": [1]}', "not a class list"),
    ],
)
def test_a_fault_is_named(pasted, words):
    with pytest.raises(Refusal, match=words):
        students_in(Roster.read(pasted))


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from(["Ada", "Name", "007", "a@x.edu", "8.5", '"', "#", " ", *",,;\t\n\n\n"]), max_size=30))
def test_any_text_gives_students_or_a_refusal(pieces):
    try:
        roster = Roster.read("".join(pieces))
        students = roster.students
    except Refusal:
        return
    assert not students or Roster(roster.sheet, roster.decided).students == students
