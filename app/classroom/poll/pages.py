"""The poll on a lesson's page: the lecturer's count and results, and a student's ballot."""

from fastapi import APIRouter, Request, Response

from app.classroom.poll.api import ThePoll
from app.classroom.poll.histogram import in_full
from app.classroom.poll.results import Results
from app.classroom.poll.voting import verdict_on, vote_of
from app.classroom.roster import Roster
from app.http.caching import NEVER_CACHED
from app.http.dependencies import Key
from app.http.rendering import fragment

router = APIRouter(prefix="/classes/{code}/poll")


def _fresh(response: Response) -> Response:
    response.headers.update(NEVER_CACHED)
    return response


@router.get("")
def panel(request: Request, poll: ThePoll, key: Key) -> Response:
    student, kept = Roster(poll.classes).unless_lecturer(poll.code, key), poll.rounds()
    asked, stage = kept[-1], poll.stage_of(kept[-1])
    shown = {"asked": asked, "stage": stage, "results": Results(stage, kept), "in_full": in_full}
    if student is None:
        count = {"answers": poll.answers_in(asked), "students": len(poll.classes.status(poll.code).members)}
        return _fresh(fragment(request, "classroom/poll/lecturer.html", **shown, **count))
    vote = vote_of(poll, asked, student.id)
    value = vote.answer.value if vote else None
    verdict = verdict_on(stage, value) if value is not None and asked.phase == "answered" else None
    return _fresh(fragment(request, "classroom/poll/student.html", **shown, vote=vote, verdict=verdict))


@router.get("/count")
def count(request: Request, poll: ThePoll, key: Key) -> Response:
    students = len(poll.classes.led_by(poll.code, key).members)
    answers = poll.answers_in(poll.rounds()[-1])
    return _fresh(fragment(request, "classroom/poll/count.html", answers=answers, students=students))
