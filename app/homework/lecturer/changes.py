"""What a lecturer changes after setting homework, for the class or for one student. Each change is all or nothing."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictBool
from sqlalchemy import Connection, Row, func, select, update

from app.base.errors import Refusal
from app.homework.class_list import Line
from app.homework.lecturer.stamps import require_as_shown
from app.homework.papers import claims
from app.homework.papers.answer_store import MOST_ATTEMPTS, contested
from app.homework.papers.answers import Answered
from app.homework.records import Homework, Paper
from app.homework.store import HomeworkStore, missing, new_id
from app.homework.tables import homework, papers
from app.homework.terms import MOST_MARKS, Due, Worth, as_stored, stored_worth
from app.runs.setup import Strict

LONGEST_NOTE = 500
_MARKING = {"adjustment", "note", "late", "revision"}


def _printable(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


class HomeworkChange(Strict):
    """What is left out stays as it is."""

    title: Line = "Homework"
    due: Due | None = Field(None, description="Null takes the due time away.")
    closed: StrictBool = Field(False, description="False opens it again, and takes away a due time that has passed.")
    worth: Worth | None = None
    class_link: StrictBool = False


class PaperChange(Strict):
    """What is left out stays as it is."""

    due: Due | None = Field(None, description="This student's own. It holds even if the homework is closed.")
    adjustment: float | None = Field(
        None,
        strict=True,
        ge=-MOST_MARKS,
        le=MOST_MARKS,
        description="Marks added or taken away, in place of any before.",
    )
    note: Annotated[str, Field(max_length=LONGEST_NOTE), AfterValidator(_printable)] | None = Field(
        None, description="The student sees it with their marks."
    )
    late: Literal["accept", "discard"] | None = Field(None, description="For the answers that arrived after it closed.")
    release: StrictBool = Field(False, description="The paper gets a new token, and can be claimed again.")
    revision: int | None = Field(None, ge=0, description="The change is refused if the paper has changed since.")


def change_homework(store: HomeworkStore, it: Homework, change: HomeworkChange, stamp: str | None = None) -> Homework:
    given, values = change.model_fields_set, dict[str, Any]()
    if "title" in given:
        values["title"] = change.title
    if "worth" in given:
        values["worth"] = stored_worth(change.worth, len(it.outlines))
    if "class_link" in given:
        values["has_class_link"] = change.class_link
    if change.class_link:
        claims.require_ids((entry.name, entry.student_id) for entry in store.entries(it))
    if not given:
        return it
    with store.engine.begin() as connection:
        row = _locked(connection, it)
        it = Homework.of(row, it.read_at)
        values |= _times(it, change)
        require_as_shown(it, stamp, row, values)
        connection.execute(update(homework).filter_by(id=it.id).values(values))
        # An open paper then hears of the change, and a save that is under way begins again.
        its_papers = update(papers).filter_by(homework=it.id)
        connection.execute(its_papers.values(revision=papers.c.revision + 1))
        if (until := _more_time_until(it, values)) is not None:
            connection.execute(its_papers.where(papers.c.own_due_at <= until).values(own_due_at=None))
    return store.afresh(it)


def _locked(connection: Connection, it: Homework) -> Row[Any]:
    """As it is now. Any other change to it waits until this transaction ends."""
    connection.execute(update(homework).filter_by(id=it.id).values(title=homework.c.title))
    if row := connection.execute(select(homework).filter_by(id=it.id)).first():
        return row
    raise missing("homework")


def _times(it: Homework, change: HomeworkChange) -> dict[str, Any]:
    values: dict[str, Any] = {"due_at": as_stored(change.due)} if "due" in change.model_fields_set else {}
    if "closed" not in change.model_fields_set:
        return values
    if change.closed:
        return values | {"closed_at": func.coalesce(homework.c.closed_at, it.read_at)}
    if it.has_come(as_stored(change.due)):
        raise Refusal("due", "That time has passed, so the homework would not open.")
    return ({"due_at": None} if it.has_come(it.due_at) else {}) | values | {"closed_at": None}


def _more_time_until(it: Homework, values: dict[str, Any]) -> float | None:
    """If the class has been given more time, an extension that ends by then would only take some away."""
    due_at: float | None = values.get("due_at", it.due_at)
    if values.get("closed_at", it.closed_at) is not None or it.has_come(due_at):
        return None
    is_later = due_at != it.due_at and (due_at is None or it.due_at is None or due_at > it.due_at)
    return (due_at or it.read_at) if it.is_closed or is_later else None


def change_paper(
    store: HomeworkStore, of: Homework, token_or_number: str, change: PaperChange, stamp: str | None = None
) -> Paper:
    if of.is_read_by_assistant and (beyond := change.model_fields_set - _MARKING):
        raise Refusal(min(beyond), "An assistant can mark this paper. Only its lecturer can change this.", 403)
    for _ in range(MOST_ATTEMPTS):
        paper = store.named_paper(of, token_or_number)
        if change.revision not in (None, paper.row.revision):
            raise Refusal("revision", "This paper has changed since you opened it. Load it again, and look.", 409)
        unchanged = update(papers).filter_by(token=paper.entry.token, revision=paper.row.revision)
        values = _paper_columns(paper, change)
        require_as_shown(paper.entry, stamp, paper.row, values)
        values["revision"] = paper.row.revision + 1
        with store.engine.begin() as connection:
            is_saved = connection.execute(unchanged.values(values)).rowcount
            if is_saved and change.release:
                claims.release(connection, paper)
        if is_saved:
            return store.papers(of, paper.entry.number, 1)[0]
    raise contested()


def _paper_columns(paper: Paper, change: PaperChange) -> dict[str, Any]:
    given, values = change.model_fields_set, dict[str, Any]()
    if change.late:
        now = Answered.of(paper)
        values |= (now.with_late_accepted() if change.late == "accept" else now.without_late()).columns()
    if "due" in given:
        values["own_due_at"] = as_stored(change.due)
    if "adjustment" in given:
        values["adjustment"] = round(change.adjustment or 0, 2)
    if "note" in given:
        values["note"] = change.note or None
    if change.release:  # Whoever had the paper knows its token.
        values |= {"token": new_id(), "key_hash": None, "is_remembered": False}
    return values


def invite_assistant(store: HomeworkStore, to: Homework) -> str:
    """Gives the key, which stays the same until it is withdrawn."""
    with store.engine.begin() as connection:
        connection.execute(update(homework).filter_by(id=to.id, assistant_key=None).values(assistant_key=new_id()))
        key: str | None = connection.scalar(select(homework.c.assistant_key).filter_by(id=to.id))
    if key is None:
        raise missing("homework")
    return key


def withdraw_assistant(store: HomeworkStore, of: Homework) -> None:
    with store.engine.begin() as connection:
        connection.execute(update(homework).filter_by(id=of.id).values(assistant_key=None))
