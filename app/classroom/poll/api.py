"""Routes for a class's poll."""

from typing import Annotated, Self

from fastapi import APIRouter, Body, Depends
from pydantic import BaseModel, Field

from app.classroom.api import Code, TheClasses
from app.classroom.classes import Phase
from app.classroom.poll.results import counts_of, numbers_in
from app.classroom.poll.rounds import Poll, Round, Tally
from app.classroom.poll.voting import Ballot, Vote, cast, vote_of
from app.classroom.roster import Roster
from app.http.dependencies import Key
from app.runs.setup import Strict


async def _poll(code: Code, classes: TheClasses) -> Poll:
    return Poll(classes, code)


router = APIRouter(prefix="/classes/{code}/poll", tags=["classes"])
ThePoll = Annotated[Poll, Depends(_poll)]


class NoFields(Strict):
    """Send `{}`, or no body."""


Empty = Annotated[NoFields | None, Body()]


class PollRound(BaseModel):
    id: int = Field(description="No other round of this class has it.")
    number: int = Field(description="1 for the first time that the question is asked.")
    answers: int = Field(description="How many students have voted.")
    counts: list[int] | None = Field(
        description="One for each choice, or for each of `numbers`. For a task, those who solved it and those who did "
        "not. A student gets null until the round is revealed."
    )
    numbers: list[float] | None = Field(description="The different numbers that were given, in order.")

    @classmethod
    def of(cls, asked: Round, answers: int, tally: Tally | None) -> Self:
        counts = None if tally is None else counts_of(asked, tally)
        numbers = numbers_in(tally) if tally is not None and asked.kind == "number" else None
        return cls(id=asked.id, number=asked.number, answers=answers, counts=counts, numbers=numbers)


class OwnVote(BaseModel):
    choice: int | None
    number: float | None
    run: str | None
    right: bool | None = Field(description="Null until the lecturer shows the answer.")

    @classmethod
    def of(cls, asked: Round, vote: Vote) -> Self:
        value = vote.answer.value
        return cls(
            choice=int(value or 0) if asked.kind == "choice" else None,
            number=value if asked.kind == "number" else None,
            run=vote.run,
            right=vote.answer.is_right if asked.phase == "answered" else None,
        )


class PollState(PollRound):
    """The latest round."""

    lesson: str = Field(examples=["xor/2"])
    kind: str = Field(description="`choice`, `number` or `task`.")
    phase: Phase
    earlier: list[PollRound] = Field(description="Up to two rounds of the same question, oldest first.")
    vote: OwnVote | None = Field(description="A student's own, in this round.")


class CountedVote(BaseModel):
    round: int = Field(description="The `id` of the round that counted it.")


def _state(poll: Poll, key: str | None) -> PollState:
    student = Roster(poll.classes).unless_lecturer(poll.code, key)
    *earlier, latest = poll.rounds()
    tally = latest.tally if student else poll.tally_of(latest)
    vote = vote_of(poll, latest, student.id) if student else None
    return PollState(
        **dict(PollRound.of(latest, poll.answers_in(latest) if tally is None else tally.total(), tally)),
        lesson=latest.lesson,
        kind=latest.kind,
        phase=latest.phase,
        earlier=[PollRound.of(one, poll.answers_in(one), one.tally) for one in earlier],
        vote=OwnVote.of(latest, vote) if vote else None,
    )


@router.post("", status_code=201)
def ask_the_class(poll: ThePoll, key: Key, body: Empty = None) -> PollState:
    """For the lecturer. Open a round on the step that the class is at. If one is open there, it carries on."""
    poll.open(key)
    return _state(poll, key)


@router.get("")
def describe_poll(poll: ThePoll, key: Key) -> PollState:
    """For the lecturer or a student."""
    return _state(poll, key)


@router.put("/vote")
def vote(ballot: Ballot, poll: ThePoll, key: Key) -> CountedVote:
    """For a student, once in a round. Sending the same vote again is harmless, and a different one is refused."""
    return CountedVote(round=cast(poll, key, ballot).id)


@router.post("/reveal")
def reveal(poll: ThePoll, key: Key, body: Empty = None) -> PollState:
    """For the lecturer. End the round and show its tally, though not which answer is right."""
    poll.reveal(key)
    return _state(poll, key)


@router.post("/answer")
def show_answer(poll: ThePoll, key: Key, body: Empty = None) -> PollState:
    """For the lecturer. End the round if it is open, and tell each student whether they were right."""
    poll.show_answer(key)
    return _state(poll, key)


@router.delete("", status_code=204)
def end_poll(poll: ThePoll, key: Key) -> None:
    """For the lecturer. Take the poll off every screen, and delete its votes."""
    poll.end(key)
