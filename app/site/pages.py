"""A site's own routes."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from app.base.errors import Refusal
from app.classroom.api import TheClasses
from app.http.dependencies import Content, OwnersKey, TheRuns
from app.http.rendering import page
from app.my_work.api import Mine
from app.my_work.keys import Bookmarks, bookmarks_of
from app.site.layout import ABSENT_SECTIONS
from app.site.work_file import Remembered, open_work_file, work_file

router = APIRouter()


class Restored(BaseModel):
    added: int
    already_here: int
    remembered: Remembered
    bookmarks: Bookmarks


@router.get("/open")
def waiting(request: Request) -> Response:
    """Shown in place of any page that cannot be drawn yet. Its script goes on to `at`, or else loads it again."""
    return page(request, "site/waiting.html")


@router.post("/work/saved")
def save_everything(remembered: Remembered, runs: TheRuns, key: OwnersKey) -> Response:
    return Response(work_file(runs, key, remembered), media_type="application/octet-stream")


@router.post("/work/opened")
def open_everything(content: Content, runs: TheRuns, classes: TheClasses, key: OwnersKey) -> Restored:
    return Restored(**open_work_file(content, runs, key)._asdict(), bookmarks=bookmarks_of(classes, key))


@router.delete("/work", status_code=204)
def delete_everything(mine: Mine) -> None:
    for own in mine.runs():
        mine.delete(own.place.run)


def needs_a_server(rest: str) -> Response:
    cause = "This page needs a Halfplane server. This copy runs in your browser, so it has no classes or homework."
    raise Refusal("path", cause, 404)


for section in ABSENT_SECTIONS:
    router.add_api_route(f"/{section}{{rest:path}}", needs_a_server)
