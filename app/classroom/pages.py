"""A class's pages: joining, the invitation and the wall. Changes go through the API's routes."""

from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from pydantic import Field

from app.base.errors import Refusal
from app.classroom import nicknames
from app.classroom.api import Code, TheClasses, TheInvitation, recent_status
from app.classroom.codes import read_code, spelled
from app.classroom.models import ClassState
from app.classroom.roster import MOST_STUDENTS
from app.classroom.tiles import redraw
from app.classroom.wall import Wall
from app.http.caching import NEVER_CACHED, is_unchanged
from app.http.dependencies import Key, Root
from app.http.rendering import fragment, page
from app.runs.setup import Name, Strict

router = APIRouter()


class Held(Strict):
    tiles: list[tuple[Name, Name]] = Field([], max_length=MOST_STUDENTS, description="[student, key], oldest first.")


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


@router.get("/classes/{code}/invitation")
def show_invitation(request: Request, invitation: TheInvitation) -> Response:
    return fragment(request, "classroom/invitation.html", invitation=invitation)


@router.get("/classes/{code}/wall")
def wall_page(code: Code, request: Request, classes: TheClasses) -> Response:
    """An empty frame. A navigation cannot send the key, so the page asks for its tiles afterwards."""
    return page(request, "classroom/wall_page.html", code=spelled(classes.status(code).code))


@router.post("/classes/{code}/tiles")
def tiles(code: Code, held: Held, request: Request, classes: TheClasses, key: Key) -> Response:
    """This only reads. It is a POST because a large class's keys would not fit in an address."""
    wall, keys = Wall(classes, code, key), dict(held.tiles)
    redrawing = redraw(wall, keys)
    gone = [student for student in keys.keys() - {str(seat.student) for seat in wall.seats} if student.isdecimal()]
    response = fragment(request, "classroom/tiles.html", wall=wall, tiles=redrawing.tiles, held=keys, gone=gone)
    response.headers.update(NEVER_CACHED | {"X-Whole": str(redrawing.is_whole).lower()})
    return response
