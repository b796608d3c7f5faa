"""How a roster is being read, beside the form that takes it."""

from collections import Counter
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from app.base.errors import Refusal
from app.homework.class_list import Student
from app.homework.dependencies import OwnHomework, TheStore, private
from app.homework.forms.form_values import Sent
from app.homework.records import ClassListEntry
from app.homework.roster.asking import roster_from, row_keys, table_key
from app.homework.roster.keeping import arrivals_in, kept_roster
from app.homework.roster.reading import Roster
from app.homework.roster.sheet import cell, text_of
from app.http.dependencies import Content
from app.http.rendering import fragment

_COLUMNS_SHOWN = 8

router = APIRouter(prefix="/homework")


@router.post("/roster/text")
def read_file(content: Content) -> dict[str, str]:
    text, note = text_of(content)
    return {"text": text, "note": note}


@router.post("/roster")
def preview(sent: Sent, request: Request) -> Response:
    return _preview(request, sent, str(sent.get("title", "")))


@router.post("/{homework_id}/roster")
def preview_latecomers(homework: OwnHomework, sent: Sent, request: Request, store: TheStore) -> Response:
    return _preview(request, sent, homework.title, store.entries(homework), kept_roster(store, homework))


def _preview(
    request: Request, sent: Sent, title: str, present: Sequence[ClassListEntry] = (), earlier: Roster | None = None
) -> Response:
    """A list that cannot be used is shown all the same, so that the lecturer can choose differently."""
    roster: Roster | None = None
    students: list[Student] = []
    problem, replaces = "", False
    try:
        roster = roster_from(str(sent.get("names", "")), str(sent.get("roster_choices", "")), earlier)
        arrivals = arrivals_in(roster, present)
        students, replaces = list(arrivals.students.values()), bool(arrivals.lines)
    except Refusal as refusal:
        problem = refusal.cause
    context = {"students": students, "problem": problem, "replaces": replaces, "is_adding": bool(present)}
    if roster and roster.sheet.rows:
        marks = roster.marks_column(title)
        chosen = {*roster.name, roster.id, roster.email, marks}
        context |= {
            "marks": marks,
            "columns": [one for one in roster.sheet.columns if one <= _COLUMNS_SHOWN or one in chosen],
            "keys": row_keys(roster.body),
            "table": table_key(roster.sheet),
            "namesakes": [name for name, times in Counter(one.name for one in students).items() if times > 1],
        }
    return private(fragment(request, "homework/roster/preview.html", roster=roster, cell=cell, **context))
