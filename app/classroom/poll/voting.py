"""A student's one vote in a round. It is judged as it arrives, and the verdict is kept from them."""

from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field
from sqlalchemy import insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base import numerals
from app.base.errors import Refusal
from app.classroom.models import RunId
from app.classroom.poll.boundaries import boundary_of
from app.classroom.poll.rounds import BYTES_FOR_A_ROW, Answer, Poll, Round
from app.classroom.roster import Roster, not_in_class
from app.classroom.tables import rounds, votes
from app.lessons.stage import Stage, StepVerdict
from app.runs.commands import Look
from app.runs.entries import with_entries
from app.runs.run import Run
from app.runs.setup import Name, Number, Strict, Whole
from app.storage.access import holds_key

_AS_TYPED = BeforeValidator(
    lambda given: numerals.parse(given) if isinstance(given, str) else given, json_schema_input_type=float | str
)
# By a step's kind: the field that answers it, and what to say to anyone who gives another.
_FIELDS = {
    "choice": ("choice", "This question has choices. Give only `choice`, counted from 0."),
    "number": ("number", "This question asks for a number. Give only `number`."),
    "task": ("run", "This is a task. Give only `run`, your own copy of its figure."),
}


class Ballot(Strict):
    """Give one of `choice`, `number` and `run`, as the question asks."""

    choice: Whole | None = Field(None, description="Counted from 0.", examples=[1])
    number: Annotated[Number, _AS_TYPED] | None = Field(None, description="It may be text, such as `3/4`.")
    run: RunId | None = Field(None, description="For a task: your own copy of its figure, as it is now.")
    key: Name | None = Field(None, description="That run's key, if it is not the one that you joined with.")
    round: int | None = Field(
        None, strict=True, description="The `id` of the round that it is meant for, so that no later one counts it."
    )

    @property
    def value(self) -> float | None:
        return self.number if self.choice is None else self.choice


class Vote(NamedTuple):
    answer: Answer
    run: str | None


def vote_of(poll: Poll, asked: Round, student: int) -> Vote | None:
    with poll.classes.engine.connect() as connection:
        row = connection.execute(select(votes).filter_by(code=poll.code, round=asked.id, student=student)).first()
    return Vote(Answer(row.value, row.boundary, row.is_right), row.run) if row else None


def verdict_on(stage: Stage, value: float) -> StepVerdict | None:
    """What the lesson would say to a number, or to a choice counted from 0."""
    run = stage.start.fork()
    Look(changes={"answer": str(int(value) + 1) if stage.step.kind == "choice" else repr(value)}).apply(run)
    return stage.judge(run)


def cast(poll: Poll, key: str | None, ballot: Ballot) -> Round:
    """Gives the round that counted it. The same vote may come again, even after the round has ended."""
    student, kept = Roster(poll.classes).student(poll.code, key).id, poll.rounds()
    asked = next((one for one in reversed(kept) if ballot.round in (None, one.id)), None)
    if asked is None:
        raise _too_late()
    stage = poll.stage_of(asked)
    _check(ballot, asked)
    if asked.phase == "open" and _store(poll, asked, student, _judged(poll, stage, ballot, key)):
        return asked
    earlier = vote_of(poll, asked, student)
    if earlier is None:
        raise not_in_class() if poll.classes.status(poll.code).has_lost(student) else _too_late()
    if (earlier.answer.value, earlier.run) != (ballot.value, ballot.run):
        raise Refusal("vote", "You have already answered in this round, and your first answer stands.", 409)
    return asked


def _too_late() -> Refusal:
    return Refusal("round", "The round ended before your answer arrived, so it was not counted.", 409)


def _check(ballot: Ballot, asked: Round) -> None:
    field, cause = _FIELDS[asked.kind]
    if [name for name, _ in _FIELDS.values() if getattr(ballot, name) is not None] != [field]:
        raise Refusal(field, cause)
    if ballot.choice is not None and ballot.choice >= asked.choices:
        raise Refusal("choice", f"There are {asked.choices} choices, counted from 0 to {asked.choices - 1}.")


def _judged(poll: Poll, stage: Stage, ballot: Ballot, key: str | None) -> Vote:
    if ballot.value is not None:
        verdict = verdict_on(stage, ballot.value)
        return Vote(Answer(ballot.value + 0.0, "", bool(verdict and verdict.state == "solved")), None)
    library = poll.classes.library

    def judge(run: Run) -> Vote:
        if not holds_key(run.key_hash, ballot.key or key):
            raise Refusal("run", "Change the figure first. Only a copy of your own can be your answer.", 403)
        if library.step_of(run) is not stage.step:
            raise Refusal("run", "This run is not a copy of the step that the class is being asked.")
        return Vote(Answer(None, boundary_of(with_entries(run), stage), bool(library.is_solved(run))), run.id)

    return poll.classes.runs.read(ballot.run or "", judge)


def _store(poll: Poll, asked: Round, student: int, vote: Vote) -> bool:
    """False if the round has ended, or the student has voted or left."""
    poll.classes.runs.store.quota.claim(len(vote.answer.boundary))
    size = rounds.c.size + BYTES_FOR_A_ROW + len(vote.answer.boundary)
    row = {"code": poll.code, "round": asked.id, "student": student, "run": vote.run, **vote.answer._asdict()}
    try:
        with poll.classes.engine.begin() as connection:
            # This holds the round's row, so it cannot be revealed until the vote is in.
            while_open = update(rounds).filter_by(code=poll.code, id=asked.id, phase="open").values(size=size)
            if not connection.execute(while_open).rowcount:
                return False
            connection.execute(insert(votes), row)
    except IntegrityError:
        return False
    return True
