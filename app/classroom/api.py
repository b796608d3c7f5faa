"""Routes for classes. A class points at a run, so the routes for runs do the rest."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request
from fastapi.concurrency import run_in_threadpool

from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.classroom import models
from app.classroom.classes import Classes, Status
from app.classroom.codes import read_code
from app.classroom.invitation import Invitation, invitation_to
from app.classroom.roster import Attendee, Roster
from app.classroom.wall import Wall, in_time
from app.http.dependencies import Key, Root, owners_key
from app.storage.access import new_key


async def _classes(request: Request) -> Classes:
    classes: Classes = request.app.state.classes
    return classes


async def _code(code: Annotated[str, Path(description="Case, dashes and look-alikes make no difference.")]) -> str:
    return read_code(code)


router = APIRouter(prefix="/classes", tags=["classes"])
TheClasses = Annotated[Classes, Depends(_classes)]
Code = Annotated[str, Depends(_code)]


def _invitation(request: Request, code: Code, classes: TheClasses) -> Invitation:
    classes.status(code)
    return invitation_to(code, request.app.state.settings, f"{request.url.scheme}://{request.url.netloc}")


TheInvitation = Annotated[Invitation, Depends(_invitation)]


async def recent_status(code: str, classes: Classes) -> Status:
    return classes.recent(code) or await run_in_threadpool(classes.status, code)


def _own_or_new(key: str | None) -> str:
    return owners_key(key) if key else new_key()


def _described(student: Attendee) -> models.ClassStudent:
    return models.ClassStudent(id=student.id, nickname=student.nickname, run=student.run)


@router.post("", status_code=201)
def start_class(to: models.Destination, classes: TheClasses, key: Key, root: Root) -> models.StartedClass:
    """Start a class at a run. The key that you send, or else a new one, is the lecturer's."""
    lecturer = _own_or_new(key)
    state = models.ClassState.of(classes.start(lecturer, to.run, to.page), root)
    return models.StartedClass(**dict(state), key=None if key else lecturer)


@router.get("/{code}")
async def describe_class(code: Code, classes: TheClasses, root: Root) -> models.ClassState:
    """Where the class is. Followers ask about once a second, and the answer may be 0.2 s old."""
    return models.ClassState.of(await recent_status(code, classes), root)


@router.delete("/{code}", status_code=204)
def end_class(code: Code, classes: TheClasses, key: Key) -> None:
    """For the lecturer. The code stops working and the nicknames are deleted. Everyone keeps their runs."""
    classes.end(code, key)


@router.get("/{code}/invitation")
def invite(invitation: TheInvitation, root: Root) -> models.ClassInvitation:
    """What to put on the projector."""
    picture = f"{root}/join/{invitation.code}/qr.svg"
    return models.ClassInvitation(code=invitation.code, url=invitation.url, qr_code=picture, warning=invitation.warning)


@router.put("/{code}/run")
def move_class(code: Code, to: models.Destination, classes: TheClasses, key: Key, root: Root) -> models.ClassState:
    """For the lecturer. Take everyone who is following to another run."""
    return models.ClassState.of(classes.move(code, key, to.run, to.page), root)


@router.get("/{code}/wall")
def see_wall(code: Code, classes: TheClasses, key: Key) -> models.ClassWall:
    """For the lecturer. Every student, their copy, and whether they have solved the present task."""
    wall = Wall(classes, code, key)
    students = [
        models.WallStudent(id=seat.student, nickname=seat.nickname, run=seat.run, solved=wall.has_solved(seat))
        for seat in in_time(wall.seats, MAX_WORK_SECONDS / 2)
    ]
    if len(students) < len(wall.seats):
        raise Refusal("wall", "The students' work is still being checked. Try again.", 503)
    return models.ClassWall(lesson=wall.step.address if wall.step else None, students=students)


@router.put("/{code}/projector")
def show_student(code: Code, guest: models.Guest, classes: TheClasses, key: Key, root: Root) -> models.ClassState:
    """For the lecturer. Take the class to a student's copy."""
    return models.ClassState.of(Wall(classes, code, key).project(guest.student), root)


@router.delete("/{code}/projector")
def come_back(code: Code, classes: TheClasses, key: Key, root: Root) -> models.ClassState:
    """For the lecturer. Take the class back to where it was before any student's copy was shown."""
    return models.ClassState.of(classes.come_back(classes.led_by(code, key)), root)


@router.post("/{code}/students", status_code=201)
def join_class(code: Code, joining: models.Joining, classes: TheClasses, key: Key) -> models.JoinedStudent:
    """Join with the key that you send, or else a new one. Joining again with a key changes its nickname."""
    own = _own_or_new(key)
    student = _described(Roster(classes).join(code, own, joining.nickname))
    return models.JoinedStudent(**dict(student), key=None if key else own)


@router.get("/{code}/me")
def describe_student(code: Code, classes: TheClasses, key: Key) -> models.ClassStudent:
    """The student who joined with this key."""
    return _described(Roster(classes).student(code, key))


@router.put("/{code}/me/run")
def show_work(code: Code, work: models.Work, classes: TheClasses, key: Key) -> models.ClassStudent:
    """Say which copy you are working on. The wall follows it from then on."""
    return _described(Roster(classes).work_on(code, key, work.run, work.key))


@router.delete("/{code}/students/{student}", status_code=204)
def remove_student(code: Code, student: Annotated[int, Path(ge=0, le=2**53)], classes: TheClasses, key: Key) -> None:
    """For the lecturer, or for that student. Their nickname is deleted, and they keep their runs."""
    Roster(classes).remove(code, key, student)
