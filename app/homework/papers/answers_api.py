"""The routes under /api/v1/homework that a student's open paper calls."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Response
from pydantic import BaseModel, BeforeValidator, Field, StrictBool

from app.base.errors import Refusal
from app.base.limits import MAX_ANSWERS
from app.homework.dependencies import TheStore
from app.homework.papers.answer_store import AnswerStore
from app.homework.papers.answers import Answered
from app.homework.papers.cell_history import Origin
from app.homework.papers.results import PaperResult, students_result
from app.homework.terms import as_moment
from app.http.caching import NEVER_CACHED, etag, is_unchanged
from app.http.dependencies import OwnersKey
from app.runs.setup import Positive, Strict, at_most

LONGEST_ANSWER = 80


def _as_typed(given: object) -> object:
    return "" if given is None else str(given) if type(given) in (int, float) else given


Text = Annotated[str, Field(max_length=LONGEST_ANSWER)]
Typed = Annotated[Text, BeforeValidator(_as_typed, json_schema_input_type=str | float | None)]
Sender = Annotated[str, Field(min_length=1, max_length=32)]


class Answers(Strict):
    answers: Annotated[dict[Text, Typed], Field(max_length=MAX_ANSWERS), at_most(MAX_ANSWERS)] = Field(
        description="By a cell's `id`. Empty text clears a cell, and one left out stays as it is."
    )


class ChangedAnswers(Answers):
    revision: int | None = Field(
        None,
        ge=0,
        description="The paper's, as you last saw it. An answer to a cell that has changed since is set aside. "
        "Without it, every answer replaces what is there.",
    )
    sender: Sender | None = Field(None, description="A random name. A sender's changes follow on from its own.")
    number: Positive = Field(1, description="A sender counts its changes, so that a late repeat does nothing.")
    replaces: Annotated[dict[Sender, Positive], Field(max_length=1000), at_most(1000)] = Field(
        {}, description="The numbers of other senders' unconfirmed changes that were typed over."
    )
    check: StrictBool | None = Field(
        None,
        description="With `tries`, whether to use a check of each problem that these answers belong to. "
        "By default a change without a `revision` does, and one with a `revision` does not.",
    )

    def origin(self) -> Origin | None:
        if self.revision is not None:
            return Origin(self.revision, self.sender, self.number, self.replaces)
        if self.sender or self.replaces:
            raise Refusal("revision", "A change with a sender must say which revision it was made on.")
        return None


class Checking(Strict):
    problem: Positive = Field(description="Its number on the paper, from 1.")


class AnswersState(PaperResult):
    revision: int
    closed: bool
    due: datetime | None = Field(None, description="This student's.")
    answers: dict[str, str]
    set_aside: dict[str, list[str]] = Field(
        description="For a cell, what was typed without sight of its answer. Answer it again to settle which counts."
    )


class Remembering(Strict):
    remembered: bool = Field(description="Whether the paper is listed under this key's My work.")


async def _answer_store(store: TheStore) -> AnswerStore:
    return AnswerStore(store)


TheAnswers = Annotated[AnswerStore, Depends(_answer_store)]
# A whole class calls these at every pause in its typing, so they are tried before all other routes.
router = APIRouter(prefix="/homework/{homework_id}/papers/{token}", tags=["homework"])


def _state(now: Answered) -> AnswersState:
    entry = now.paper.entry
    standing = {"revision": now.revision, "answers": now.answers, "set_aside": now.set_aside}
    return AnswersState(**dict(students_result(now)) | standing, closed=entry.is_closed, due=as_moment(entry.due_at))


def _reply(body: BaseModel, headers: dict[str, str] | None = None) -> Response:
    return Response(body.model_dump_json(exclude_none=True), headers=headers, media_type="application/json")


@router.put("/answers", response_model=AnswersState | PaperResult)
def save_answers(homework_id: str, token: str, sent: ChangedAnswers, answers: TheAnswers) -> Response:
    """Save what was typed. It is safe to send twice. With a `revision`, the reply is that of `GET`."""
    origin = sent.origin()
    saved = answers.save(
        homework_id, token, sent.answers, origin, checks=not origin if sent.check is None else sent.check
    )
    return _reply(_state(saved) if origin else students_result(saved))


@router.post("/checks", response_model=AnswersState)
def check_a_problem(homework_id: str, token: str, sent: Checking, answers: TheAnswers) -> Response:
    """Use one of the `tries` to see a problem's marks. It costs nothing if no answer has changed since the last."""
    return _reply(_state(answers.check(homework_id, token, sent.problem)))


@router.get("/answers", response_model=AnswersState)
def present_answers(
    homework_id: str, token: str, store: TheStore, if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """The answers as they stand. While the paper is open, the revision is the ETag."""
    paper = store.paper(homework_id, token)
    if paper.entry.is_closed:
        return _reply(_state(Answered.of(paper)), NEVER_CACHED)
    if is_unchanged(if_none_match, paper.row.revision):
        return Response(status_code=304, headers=NEVER_CACHED)
    return _reply(_state(Answered.of(paper)), NEVER_CACHED | {"ETag": etag(paper.row.revision)})


@router.get("/remembered")
def is_remembered(homework_id: str, token: str, store: TheStore, answers: TheAnswers, key: OwnersKey) -> Remembering:
    """Whether the paper is listed under this key's My work."""
    return Remembering(remembered=answers.is_remembered(store.paper(homework_id, token), key))


@router.put("/remembered")
def remember(
    homework_id: str, token: str, sent: Remembering, store: TheStore, answers: TheAnswers, key: OwnersKey
) -> Remembering:
    """List the paper under this key's My work, in place of any other key's, or take it off."""
    (answers.remember if sent.remembered else answers.forget)(store.paper(homework_id, token), key)
    return sent
