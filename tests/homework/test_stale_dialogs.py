"""Two markers, or one lecturer in two tabs: a dialog never writes over a change that it did not show."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.clients import serving
from tests.homework.making import Course

JULY, AUGUST = "2036-07-01T12:00Z", "2036-08-01T12:00Z"
SETTINGS = {"title": "Homework", "worth": ["", ""], "class_link": ""}
STUDENTS = [{"name": "Ada", "id": "1"}, {"name": "Bo", "id": "2"}]


def opened(course, dialog):
    """Draws the dialog now. What is returned presses its Save, with the fields given."""
    page = "marked/content" if dialog in ("adjust", "extend") else "content"
    drawn = course.client.get(f"{course.page}/{page}", headers=course.key).text
    action, form = re.search(rf'(?s)id="{dialog}-dialog".*?hx-post="(.*?)"(.*?)</form>', drawn).groups()
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))
    return lambda by=course.client, **typed: by.post(action, data=hidden | typed, headers=course.key).status_code


@pytest.mark.parametrize(
    ("dialog", "is_closed", "meanwhile", "typed"),
    [
        ("adjust", False, {"adjustment": 2}, {"adjustment": "", "note": "Well done"}),
        ("adjust", True, {"adjustment": 2}, {"adjustment": "", "note": "Well done"}),
        ("adjust", False, {"note": "See me"}, {"adjustment": "1", "note": ""}),
        ("extend", False, {"due": AUGUST}, {"due": JULY}),
        ("extend", True, {"due": AUGUST}, {"due": ""}),
        ("terms", False, {"worth": [5, 5]}, SETTINGS | {"title": "Week 3"}),
        ("terms", False, {"title": "Week 3"}, SETTINGS | {"worth": ["5", "5"]}),
        ("terms", False, {"class_link": True}, SETTINGS | {"title": "Week 3"}),
        ("open", False, {"due": AUGUST}, {"due": JULY}),
        ("open", True, {"closed": False, "due": AUGUST}, {"due": ""}),
    ],
)
def test_a_dialog_is_refused_until_it_has_shown_the_other_change(client, dialog, is_closed, meanwhile, typed):
    course = Course(client, students=STUDENTS)
    course.change(closed=is_closed)
    save = opened(course, dialog)
    other = course.change_paper(0, **meanwhile) if dialog in ("adjust", "extend") else course.change(**meanwhile)
    assert other.status_code == 200
    before = course.state()
    assert save(**typed) == 409
    assert course.state() == before
    assert opened(course, dialog)(**typed) == 200
    assert course.state() != before


def test_a_students_typing_and_changes_to_other_things_refuse_no_dialog(client):
    course = Course(client)
    adjust, extend, terms, due = (opened(course, dialog) for dialog in ("adjust", "extend", "terms", "open"))
    course.save(course.solution())
    course.change_paper(1, adjustment=1)
    assert terms(**SETTINGS | {"worth": ["5", "5"]}) == 200
    assert due(due=JULY) == 200
    assert extend(due=AUGUST) == 200
    assert adjust(adjustment="-2", note="") == 200
    assert course.scores() == [8, 1]


def test_a_closed_papers_adjustment_is_not_refused_for_changes_that_leave_its_marks_alone(client):
    course = Course(client)
    course.close()
    adjust = opened(course, "adjust")
    course.change(title="Week 3")
    course.save(course.solution())  # These answers are late.
    assert adjust(adjustment="2") == 200
    assert course.scores() == [2, 0]


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize(
    ("dialog", "typed"),
    [
        ("adjust", {"adjustment": "1.5", "note": "See me"}),
        ("extend", {"due": JULY}),
        ("terms", SETTINGS | {"title": "Week 3", "worth": ["5", ""]}),
        ("open", {"due": JULY}),
    ],
)
def test_saving_again_after_a_lost_reply_is_not_refused(client, dialog, typed, is_closed):
    course = Course(client)
    course.change(closed=is_closed)
    save = opened(course, dialog)
    assert save(**typed) == 200
    saved = course.state()
    assert (save(**typed), course.state()) == (200, saved)


def test_of_many_who_save_at_once_on_two_replicas_only_one_is_told_that_it_was_saved(database):
    with serving(database) as first, serving(database) as second, ThreadPoolExecutor(6) as tabs:
        course, replicas = Course(first), (first, second) * 3
        adjust, terms = opened(course, "adjust"), opened(course, "terms")
        adjusted = list(tabs.map(lambda n: adjust(replicas[n], adjustment=str(n + 1)), range(6)))
        renamed = list(tabs.map(lambda n: terms(replicas[n], **SETTINGS | {"title": str(n)}), range(6)))
        assert sorted(adjusted) == sorted(renamed) == [200, *[409] * 5]
        assert (course.scores()[0], course.state()["title"]) == (adjusted.index(200) + 1, str(renamed.index(200)))


def test_a_marker_does_not_make_up_for_late_answers_that_another_has_accepted(client):
    course = Course(client)
    course.close()
    course.save(course.solution())
    adjust = opened(course, "adjust")
    course.change_paper(0, late="accept")
    assert adjust(adjustment="57") == 409
    assert course.scores() == [57, 0]
