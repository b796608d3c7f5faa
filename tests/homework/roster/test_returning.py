"""A gradebook's export goes in, and comes back with the marks in the form that the gradebook imports."""

import csv
import io
import re

import pytest

from tests.clients import serving
from tests.homework.making import Course
from tests.homework.roster.exports import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, WORKSHEET

NEWER_CANVAS = CANVAS.replace('"Byron', '"Abel, Niels",40,006,nabel,Monday,,,\n"Byron').replace("18.50", "19.00")


class Class(Course):
    """Its homework is out of 10, and the first student has 7.5."""

    def __init__(self, client, roster, title="Week 9", **fields):
        design = {"problems": [{"kind": "gate"}], "worth": [10]}
        super().__init__(client, **{"students": [], "roster": roster, "title": title} | design | fields)
        self.give(0, 7.5)

    def give(self, student, marks):
        assert self.client.patch(
            f"{self.api}/papers/{student + 1}", json={"adjustment": marks}, headers=self.key
        ).is_success

    def add(self, **body):
        return self.client.post(f"{self.api}/students", json=body, headers=self.key)

    def file(self):
        reply = self.client.get(f"{self.api}/gradebook.csv", headers=self.key)
        assert reply.status_code == 200, reply.text
        return reply.content.decode()

    def rows(self):
        return rows_in(self.file())


def rows_in(text):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff")), delimiter=";" if "Prénom" in text else ","))


@pytest.mark.parametrize(
    ("roster", "place", "column"),
    [
        (CANVAS, 6, ["Week 9", "", "10", "7.5", "", ""]),
        (BLACKBOARD, 6, ["Week 9", "7.5", "", ""]),
        (BRIGHTSPACE, 4, ["Week 9 Points Grade <Numeric MaxPoints:10>", "7.5", ""]),
        (MOODLE, 5, ["Week 9", "7,5", ""]),
    ],
)
def test_the_file_gains_one_column_and_is_otherwise_as_it_came(client, roster, place, column):
    rows = Class(client, roster).rows()
    assert [row.pop(place) for row in rows] == column
    assert rows == rows_in(roster)


def test_blackboard_gets_every_cell_in_quotation_marks(client):
    assert Class(client, BLACKBOARD).file().splitlines()[1] == '"Byron","Ada","abyron","007","Yes","18.50","7.5"'


@pytest.mark.parametrize(
    ("roster", "old", "new"),
    [
        (CANVAS, "18.50", "15"),
        (BLACKBOARD, "18.50", "15"),
        (BRIGHTSPACE, "18.5", "15"),
        (WORKSHEET, 'Abgabe",', 'Abgabe",75'),
    ],
)
def test_a_column_that_is_there_already_is_filled_in_and_keeps_its_maximum(client, roster, old, new):
    assert Class(client, roster, "essay").rows() == rows_in(roster.replace(old, new, 1))


@pytest.mark.parametrize(
    ("title", "heading"), [("Final Score", "Final score"), ("Sheet (88)", "Sheet [88]"), ("Section", "Section (marks)")]
)
def test_no_title_is_taken_by_canvas_for_another_column(client, title, heading):
    assert Class(client, CANVAS, title).rows()[0][6] == heading


def test_someone_who_never_began_has_0_once_it_closes(client):
    course = Class(client, BRIGHTSPACE)
    course.close()
    assert [row[4] for row in course.rows()[1:]] == ["7.5", "0"]


@pytest.mark.parametrize(("other", "mark"), [('"1,2"', "7.5"), ('"8,50"', "7,5")])
def test_a_list_of_groups_is_not_taken_for_a_decimal_comma(client, other, mark):
    assert Class(client, f"Name,Id,Other\nAda,20271,{other}\nBo,20272,3").rows()[1][-1] == mark


def test_no_cell_is_a_formula(client):
    course = Class(client, "Who;Id;Note\n=1+1;1001;@x\nBo,=2;1002;-1,5", "+SUM(A1)")
    assert course.file().splitlines() == ["Who;Id;Note;'+SUM(A1)", "'=1+1;1001;'@x;7,5", "Bo,'=2;1002;-1,5;"]


@pytest.mark.parametrize(
    ("listing", "rows"),
    [
        ({"roster": "Ada Byron\nBo"}, [["Name", "Week 9"], ["Ada Byron", "7.5"], ["Bo", ""]]),
        (
            {"roster": None, "students": [{"name": "Ada", "id": "7"}]},
            [["Name", "Id", "Email", "Week 9"], ["Ada", "7", "", "7.5"]],
        ),
    ],
)
def test_a_plain_list_comes_back_with_headings(client, listing, rows):
    assert Class(client, **listing).rows() == rows


def test_a_latecomer_gets_a_row_that_the_gradebook_can_match(client):
    course = Class(client, BRIGHTSPACE)
    course.add(students=[{"name": "Cy Young", "id": "009"}])
    course.give(2, 4)
    assert course.rows()[-1] == ["#009", "", "Cy Young", "", "4", "#"]


def test_a_latecomer_who_was_left_out_at_first_gets_their_own_row(client):
    course = Class(client, BRIGHTSPACE, roster_choices={"left_out": [3]})
    course.add(students=[{"name": "Bo", "id": "008"}])
    course.give(1, 4)
    assert [row[4] for row in course.rows()[1:]] == ["7.5", "4"]


def test_a_newer_export_adds_its_new_students_and_takes_the_place_of_the_old_one(database):
    with serving(database) as client:
        course = Class(client, CANVAS, roster_choices={"id": 4})
        for _ in range(2):
            students = course.add(roster=NEWER_CANVAS).json()["students"]
        assert [student["id"] for student in students] == ["abyron", "bli", "nabel"]
        course.give(2, 4)
    with serving(database) as course.client:
        assert [row[5:7] for row in course.rows()[3:6]] == [["", "4"], ["19.00", "7.5"], ["", ""]]


def test_a_newer_export_with_other_ids_doubles_nobody(client):
    course = Class(client, NEWER_CANVAS)
    assert course.add(roster=NEWER_CANVAS, roster_choices={"id": 2}).json()["field"] == "roster"


@pytest.mark.parametrize("roster", [CANVAS, MOODLE, WORKSHEET, "Byron, Ada, 007\n\nLi, Bo, 008"])
def test_set_this_again_can_bring_the_same_class_with_its_latecomers(client, roster):
    course = Class(client, roster)
    class_then = course.add(students=["Cy"]).json()["students"]
    same_list = client.post(f"{course.page}/again", headers=course.key).json()["same_list"]
    url = client.post("/homework", data=same_list | {"kind": "gate"}, headers=course.key).json()["url"]
    class_now = client.get(f"/api/v1{url}", headers=course.key).json()["students"]
    assert [(one["name"], one["id"]) for one in class_now] == [(one["name"], one["id"]) for one in class_then]


@pytest.mark.parametrize(
    ("listing", "field"),
    [
        ({}, "students"),
        ({"roster": " \n"}, "roster"),
        ({"roster": CANVAS, "students": ["Ada"]}, "roster"),
        ({"students": ["Ada"], "roster_choices": {"id": 1}}, "roster_choices"),
        ({"roster": CANVAS, "roster_choices": {"id": 9}}, "roster_choices.id"),
        ({"roster": CANVAS, "roster_choices": {"marks": 1}}, "roster_choices.marks"),
        ({"roster": CANVAS, "roster_choices": {"left_out": [70]}}, "roster_choices.left_out"),
    ],
)
def test_a_bad_roster_is_named(client, listing, field):
    reply = client.post("/api/v1/homework", json=listing | {"problems": [{"kind": "gate"}]})
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_an_assistant_cannot_see_the_other_grades_in_the_roster(client):
    course = Class(client, CANVAS)
    key = client.post(f"{course.api}/assistant", headers=course.key).json()["key"]
    assert client.get(f"{course.api}/gradebook.csv", headers={"Authorization": f"Bearer {key}"}).status_code == 403


def test_namesakes_differ_above_every_printed_problem(client):
    course = Class(client, "Wei Li\nWei Li", problems=[{"kind": "gate"}] * 2, worth=None)
    html = client.get(f"{course.page}/print/content", headers=course.key).text
    assert re.findall(r"Wei Li\D*(\d)", html) == ["1", "1", "2", "2"]


def test_a_moodle_item_is_found_by_its_title(client):
    roster = "First name,Last name,Email address,Quiz: Week 9 (Real)\nAda,Byron,a@x.edu,-\nBo,Li,b@x.edu,-\n"
    assert Class(client, roster).rows() == rows_in(roster.replace("-", "7.5", 1))
