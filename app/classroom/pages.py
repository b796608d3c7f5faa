"""A class's pages: joining, the invitation and the wall."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Header, Request, Response

from app.base.errors import Refusal
from app.classroom import nicknames
from app.classroom.api import Code, TheClasses, TheInvitation, recent_status
from app.classroom.codes import read_code, spelled
from app.classroom.models import ClassState
from app.classroom.roster import MOST_STUDENTS, Attendee, Roster
from app.classroom.tiles import read_held, redraw
from app.classroom.wall import Wall
from app.http.caching import NEVER_CACHED, is_unchanged
from app.http.dependencies import Key, OwnersKey, Root
from app.http.rendering import fragment, page
from app.runs.setup import Strict

router = APIRouter()
Typed = Annotated[str, Form(max_length=1000)]


class Entrance(Strict):
    """What a tab needs to take its seat in a class."""

    state: ClassState
    student: Attendee | None


def _joining_page(request: Request, code: str = "", problem: str = "") -> Response:
    return page(request, "classroom/join.html", code=code, problem=problem, longest=nicknames.LONGEST)


@router.get("/join")
def join(request: Request) -> Response:
    return _joining_page(request)


@router.get("/join/{typed}")
def join_with_code(typed: str, request: Request, classes: TheClasses) -> Response:
    """A wrong code leads to the same page, where it can be mended."""
    try:
        return _joining_page(request, spelled(classes.status(read_code(typed)).code))
    except Refusal as refusal:
        response = _joining_page(request, typed[:40], refusal.cause)
        response.status_code = refusal.status
        return response


@router.post("/join")
def join_from_the_form(
    classes: TheClasses, key: OwnersKey, root: Root, code: Typed = "", nickname: Typed = ""
) -> Entrance:
    code = read_code(code)
    student = Roster(classes).join(code, key, nickname)
    return Entrance(state=ClassState.of(classes.status(code), root), student=student)


@router.get("/classes/nickname")
def recognise(request: Request, classes: TheClasses, key: Key, code: str = "") -> Response:
    """Someone who scans the code again, after closing the tab, is still the same student."""
    with suppress(Refusal):
        nickname = Roster(classes).student(read_code(code), key).nickname
        known = fragment(request, "classroom/nickname.html", nickname=nickname, longest=nicknames.LONGEST)
        known.headers.update(NEVER_CACHED)
        return known
    return Response(status_code=204, headers=NEVER_CACHED)


@router.post("/classes/{code}/entrance")
def enter_again(
    code: Code, classes: TheClasses, key: Key, root: Root, leads: Annotated[bool, Form()] = False
) -> Entrance:
    status = classes.led_by(code, key) if leads else classes.status(code)
    return Entrance(state=ClassState.of(status, root), student=None if leads else Roster(classes).student(code, key))


@router.get("/join/{code}/qr.svg")
def qr_code(invitation: TheInvitation) -> Response:
    return Response(invitation.qr_code(), media_type="image/svg+xml")


@router.get("/classes/{code}/state")
async def state(
    code: Code, classes: TheClasses, root: Root, student: int = 0, if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """The API's answer, left out when the page has it already: a run's id can be thousands of characters."""
    status = await recent_status(code, classes)
    if student and status.has_lost(student):
        raise Refusal("student", "You have been taken off the class’s list. Your work is still yours.", 403)
    if is_unchanged(if_none_match, status.revision):
        return Response(status_code=304, headers=NEVER_CACHED)
    return Response(ClassState.of(status, root).model_dump_json(), media_type="application/json", headers=NEVER_CACHED)


@router.get("/classes/{code}/dialogs")
def lecturers_dialogs(request: Request, invitation: TheInvitation) -> Response:
    """The parts of the invitation and the wall that depend on which class a tab leads."""
    return fragment(request, "classroom/dialogs.html", invitation=invitation)


@router.get("/classes/{code}/wall")
def wall_page(code: Code, request: Request, classes: TheClasses) -> Response:
    """An empty frame. A navigation cannot send the key, so the page asks for its tiles afterwards."""
    return page(request, "classroom/wall_page.html", code=spelled(classes.status(code).code))


@router.post("/classes/{code}/tiles")
def tiles(
    code: Code,
    request: Request,
    classes: TheClasses,
    key: Key,
    held: Annotated[str, Form(max_length=32 * MOST_STUDENTS)] = "",
) -> Response:
    """This only reads. It is a POST because a large class's keys would not fit in an address."""
    wall, keys = Wall(classes, code, key), read_held(held)
    redrawing = redraw(wall, keys)
    response = fragment(request, "classroom/tiles.html", code=code, wall=wall, redrawing=redrawing, held=keys)
    response.headers.update(NEVER_CACHED | ({} if redrawing.is_whole else {"HX-Trigger": "behind"}))
    return response


@router.put("/classes/{code}/projector/{student}")
def project(code: Code, student: int, classes: TheClasses, key: Key, root: Root) -> ClassState:
    return ClassState.of(Wall(classes, code, key).project(student), root)
