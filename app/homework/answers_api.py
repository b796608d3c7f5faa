"""The routes under /api/v1/homework that a student's open paper calls."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from app.base.errors import Refusal
from app.homework.answers import Answered, AnswerStore
from app.homework.cell_history import Origin
from app.homework.dependencies import TheStore
from app.homework.feedback import Result, result_of
from app.http.caching import NEVER_CACHED, etag, is_unchanged
from app.http.dependencies import OwnersKey
from app.runs.setup import Positive, Strict

LONGEST_ANSWER = 80


def _as_typed(given: object) -> object:
    return "" if given is None else str(given) if type(given) in (int, float) else given


Text = Annotated[str, Field(max_length=LONGEST_ANSWER)]
Typed = Annotated[Text, BeforeValidator(_as_typed, json_schema_input_type=str | float | None)]
Sender = Annotated[str, Field(min_length=1, max_length=32)]


class Answers(Strict):
    answers: dict[Text, Typed] = Field(
        max_length=2000, description="By a cell's `id`. Empty text clears a cell, and one left out stays as it is."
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
    replaces: dict[Sender, Positive] = Field(
        {}, max_length=1000, description="The numbers of other senders' unconfirmed changes that were typed over."
    )

    def origin(self) -> Origin | None:
        if self.revision is not None:
            return Origin(self.revision, self.sender, self.number, self.replaces)
        if self.sender or self.replaces:
            raise Refusal("revision", "A change with a sender must say which revision it was made on.")
        return None


class AnswersState(Result):
    revision: int
    closed: bool
    answers: dict[str, str]
    set_aside: dict[str, list[str]] = Field(
        description="For a cell, what was typed without sight of its answer. Answer it again to settle which counts."
    )


class Remembering(Strict):
    remembered: bool = Field(description="Whether the paper is listed under this key's My work.")


async def _answer_store(request: Request, store: TheStore) -> AnswerStore:
    return AnswerStore(store, request.app.state.runs.store.engine)


TheAnswers = Annotated[AnswerStore, Depends(_answer_store)]
# A whole class calls these at every pause in its typing, so they are tried before all other routes.
router = APIRouter(prefix="/homework/{homework_id}/papers/{token}", tags=["homework"])


def _result(now: Answered) -> Result:
    return result_of(now.paper.problems, now.answers, now.marked, now.paper.entry.shows_marks)


def _state(now: Answered) -> AnswersState:
    closed, result = now.paper.homework.is_closed, dict(_result(now))
    return AnswersState(**result, revision=now.revision, closed=closed, answers=now.answers, set_aside=now.set_aside)


def _reply(body: BaseModel, headers: dict[str, str] | None = None) -> Response:
    return Response(body.model_dump_json(exclude_none=True), headers=headers, media_type="application/json")


@router.put("/answers", response_model=AnswersState | Result)
def save_answers(homework_id: str, token: str, sent: ChangedAnswers, answers: TheAnswers) -> Response:
    """Save what was typed. It is safe to send twice. With a `revision`, the reply is that of `GET`."""
    origin = sent.origin()
    saved = answers.save(homework_id, token, sent.answers, origin)
    return _reply(_state(saved) if origin else _result(saved))


@router.get("/answers", response_model=AnswersState)
def present_answers(
    homework_id: str, token: str, store: TheStore, if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """The answers as they stand. While the homework is open, the revision is the ETag."""
    paper = store.paper(homework_id, token)
    if paper.homework.is_closed:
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
