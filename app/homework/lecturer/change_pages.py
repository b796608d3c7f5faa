"""The dialogs of the lecturer's pages. Each makes one change, and most answer with the page as it then is."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from app.base.errors import Refusal
from app.homework.dependencies import HomeworkToMark, OwnHomework, TheStore, private, public_address
from app.homework.forms.again import draft_of
from app.homework.forms.form_values import Sent, due_in, marks_in
from app.homework.lecturer import changes, latecomers
from app.homework.lecturer.changes import HomeworkChange, PaperChange
from app.homework.lecturer.latecomers import Latecomers
from app.homework.lecturer.lecturer_pages import Number, marked_paper, overview
from app.homework.lecturer.stored_design import design_of
from app.homework.records import Homework
from app.homework.roster.asking import roster_from, said_of
from app.homework.roster.keeping import arrivals_in, kept_roster
from app.homework.roster.returning import whole_class
from app.http.dependencies import Key
from app.http.rendering import fragment

router = APIRouter(prefix="/homework/{homework_id}")


def _own_due_in(sent: Sent, homework: Homework) -> datetime | None:
    due = due_in(sent)
    if due and not homework.is_closed and due.timestamp() < (homework.due_at or 0):
        raise Refusal("due", "That is before the class's due time, so it would take time away.")
    return due


def _stamp_in(sent: Sent) -> str:
    return str(sent.get("stamp", ""))


@router.post("/close")
def close(homework: OwnHomework, request: Request, store: TheStore) -> Response:
    return overview(changes.change_homework(store, homework, HomeworkChange(closed=True)), request, store)


@router.post("/open")
def open_until(homework: OwnHomework, sent: Sent, request: Request, store: TheStore) -> Response:
    """Moves the due time, or opens it again. A dialog that was drawn before it closed must not open it unawares."""
    if homework.is_closed and "again" not in sent:
        raise Refusal("due", "It has closed since you opened this page. Press Cancel, then Open it again.", 409)
    change = HomeworkChange.read({"closed": False, "due": due_in(sent)})
    return overview(changes.change_homework(store, homework, change, _stamp_in(sent)), request, store)


@router.post("/terms")
def change_terms(homework: OwnHomework, sent: Sent, request: Request, store: TheStore) -> Response:
    terms = {"title": sent.get("title"), "worth": marks_in(sent, "worth"), "class_link": bool(sent.get("class_link"))}
    changed = changes.change_homework(store, homework, HomeworkChange.read(terms), _stamp_in(sent))
    return overview(changed, request, store)


@router.post("/students")
def add_students(homework: OwnHomework, sent: Sent, request: Request, store: TheStore, key: Key) -> Response:
    names = str(sent.get("names", ""))
    roster = roster_from(names, str(sent.get("roster_choices", "")), kept_roster(store, homework))
    if not roster.students:
        raise Refusal("students", "Give at least one name.")
    if (
        not (due := _own_due_in(sent, homework))
        and homework.is_closed
        and arrivals_in(roster, store.entries(homework)).students
    ):
        raise Refusal("due", "The homework is closed, so give them a due time of their own.")
    new = Latecomers.read({"roster": names, "roster_choices": roster.said, "due": due})
    numbers = latecomers.add(store, homework, new, key)
    added = [entry for entry in store.entries(homework) if entry.number in numbers]
    context = {"public": f"{public_address(request)}/homework/{homework.id}", "homework": homework}
    return private(fragment(request, "homework/overview/added.html", **context, added=added))


@router.post("/assistant")
@router.delete("/assistant")
def assistants_link(homework: OwnHomework, request: Request, store: TheStore) -> Response:
    (changes.invite_assistant if request.method == "POST" else changes.withdraw_assistant)(store, homework)
    context = {"public": f"{public_address(request)}/homework/{homework.id}", "homework": homework}
    key = store.assistant_key(homework)
    return private(fragment(request, "homework/overview/assistant.html", **context, assistant_key=key))


@router.post("/again")
def set_again(homework: OwnHomework, store: TheStore) -> dict[str, Any]:
    roster = whole_class(store.entries(homework), kept_roster(store, homework))
    same_list = {"names": roster.sheet.text, "roster_choices": said_of(roster).model_dump_json()}
    return draft_of(homework, design_of(store, homework)) | {"same_list": same_list}


@router.post("/marked")
def change_paper(homework: HomeworkToMark, paper: Number, sent: Sent, request: Request, store: TheStore) -> Response:
    fields: dict[str, Any] = {name: sent[name] for name in ("note", "late", "revision") if name in sent}
    if "due" in sent:
        fields["due"] = _own_due_in(sent, homework)
    if "adjustment" in sent:
        fields["adjustment"] = marks_in(sent, "adjustment")[0]
    if "release" in sent:
        fields["release"] = True
    changes.change_paper(store, homework, str(paper), PaperChange.read(fields), _stamp_in(sent))
    return marked_paper(homework, request, store, paper)
