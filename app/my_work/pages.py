"""My work. A navigation cannot send the key, so the page is a frame that asks for its lists afterwards."""

from time import monotonic
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.classroom.api import TheClasses
from app.classroom.codes import spelled
from app.classroom.thumbnail import Thumbnail, thumbnail_of
from app.http.caching import NEVER_CACHED
from app.http.dependencies import OwnersKey, Root, TheRuns
from app.http.rendering import fragment, page
from app.my_work.api import Mine, Offset
from app.my_work.belongings import LONGEST_NAME, OwnRun
from app.my_work.keys import Bookmarks, KeyStanding, bookmarks_of, hand_over, note_restored, standing_of
from app.runs.planning import Plan
from app.runs.setup import Strict
from app.storage.pruning import FROZEN_COPIES

router = APIRouter(prefix="/work")

_CARDS_AT_A_TIME = 24
_CLASSES_OFFERED = 4
_SECONDS = 2.0  # Large tables are slow to load. What does not fit waits for Show more.


class Card(NamedTuple):
    run: OwnRun
    plan: Plan
    picture: Thumbnail


class SavedKey(Strict):
    key: Annotated[str, Field(max_length=200, pattern=r"^[!-~]+$")]
    move: bool = False  # Whether it is to take over the work of the key that asks.


@router.get("")
def my_work(request: Request) -> Response:
    return page(request, "my_work/page.html")


@router.get("/runs")
def run_cards(request: Request, mine: Mine, runs: TheRuns, classes: TheClasses, offset: Offset = 0) -> Response:
    def card(own: OwnRun) -> Card:
        return runs.read(own.place.run, lambda run: Card(own, run.plan, thumbnail_of(run)))

    cards, deadline = [], monotonic() + _SECONDS
    for own in mine.runs(offset, _CARDS_AT_A_TIME):
        cards.append(card(own))
        offload.restart_if_slow()
        if has_passed(deadline):
            break
    more = max(mine.run_count() - offset - len(cards), 0)
    context = {
        "cards": cards,
        "offset": offset,
        "more": more,
        "lessons": classes.library.lessons,
        "number_of": classes.library.number_of,
    }
    return _private(fragment(request, "my_work/runs.html", **context, longest=LONGEST_NAME))


@router.get("/runs/{run_id}")
def open_run(run_id: str, classes: TheClasses, root: Root) -> Response:
    """On its lesson step's page, if it has one."""
    return RedirectResponse(root + classes.place_of(run_id).path, 303)


@router.get("/runs/{run_id}/name")
def run_name(run_id: str, request: Request, mine: Mine) -> Response:
    return _private(fragment(request, "my_work/run_name.html", name=mine.given_name(run_id)))


@router.delete("/runs/{run_id}")
def delete_card(run_id: str, mine: Mine) -> Response:
    try:
        mine.delete(run_id)
    except Refusal as refusal:
        if refusal.status != 404:  # Another tab, or an earlier try, may have deleted it.
            raise
    return Response()


@router.get("/classes")
def class_list(request: Request, mine: Mine) -> Response:
    return _private(fragment(request, "my_work/classes.html", classes=mine.classes(), spelled=spelled))


@router.get("/classes/led")
def led_classes(request: Request, mine: Mine) -> Response:
    """A part of the Share dialog."""
    codes = [spelled(own.status.code) for own in mine.classes() if not own.nickname]
    return _private(fragment(request, "my_work/led.html", codes=codes[:_CLASSES_OFFERED]))


@router.get("/frozen")
def frozen_copies(request: Request, mine: Mine) -> Response:
    return _private(fragment(request, "my_work/frozen.html", copies=mine.runs(kind=FROZEN_COPIES)))


@router.get("/key")
def present_key(runs: TheRuns, key: OwnersKey, response: Response) -> KeyStanding:
    _private(response)
    return standing_of(runs.store.engine, key)


@router.post("/key")
def restore_key(saved: SavedKey, classes: TheClasses, key: OwnersKey) -> Bookmarks:
    note_restored(classes.engine, saved.key)
    if saved.move:
        hand_over(classes.engine, key, saved.key)
    return bookmarks_of(classes, saved.key)


def _private(response: Response) -> Response:
    response.headers.update(NEVER_CACHED)
    return response
