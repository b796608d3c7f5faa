"""The playground's routes: the page, a command, and the present frame."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import Field

from app.base import crowding
from app.http.caching import NEVER_CACHED, etag, is_unchanged
from app.http.dependencies import Key, OwnersKey, Root, TheRuns
from app.http.lanes import streaming_lane
from app.http.rendering import page, render
from app.playground.action import PageAction
from app.playground.burst import BETWEEN_FRAMES, LONGEST, Burst
from app.playground.frames import PANELS, frame
from app.playground.hosting import command_from
from app.playground.options import hidden_parts
from app.playground.scene import Scene
from app.playground.tutor import TheTutor
from app.runs.commands import Step
from app.runs.entries import with_entries
from app.runs.seen import Seen
from app.runs.setup import Name, Positive, Strict, at_most
from app.runs.view import Page
from app.storage.access import WELCOME, Submission, holds_key

router = APIRouter()

_REST_SECONDS = 0.15  # Three times a burst in a crowd.
_WHOLE_FRAME_EVERY = 4  # Replies, in a crowd.


class Sent(Strict):
    command: dict[str, Any]
    id: Name | None = Field(None, description="A frame of Play has this. Other commands have a sender and a number.")
    sender: str | None = Field(None, max_length=32, description="One for each load of the page.")
    number: Positive = 1
    seen: str | None = Field(None, max_length=4000, description="The X-Seen of the picture on screen.")
    page: Page | None = None
    visit: Name = Field(description="Commands of one visit to a run share one copy of it.")
    gesture: Name | None = None
    playing: bool = Field(False, description="A frame of Play, which another will follow.")
    burst: int = Field(1, ge=1, le=LONGEST, description="How many frames of Play the reply may hold.")
    then: Step | None = Field(None, description="A frame of Play to take after this edit.")
    panels: Annotated[dict[Name, Name], at_most(100)] = Field(
        {}, description="The keys of the panels that the page holds."
    )


def _reply(scene: Scene, key: str | None, held: dict[str, str], root: str, burst: Burst | None = None) -> Response:
    run = scene.run
    if burst:
        lean = burst.rough and run.revision % _WHOLE_FRAME_EVERY != 0
        last, keys = frame(replace(scene, rough=burst.rough, is_playing=True), held | burst.keys, root, lean=lean)
        html, keys = BETWEEN_FRAMES.join([*burst.frames, last]), burst.keys | keys
    else:
        html, keys = frame(scene, held, root)
    headers = {
        "ETag": etag(run.revision),
        "X-Owner": str(holds_key(run.key_hash, key)).lower(),
        "X-Status": "blocked" if run.plan.obstacle else run.progress.status,
        "X-Arrived": str(run.arrived).lower(),
        "X-Seen": scene.seen,
        "X-Keys": ",".join(f"{name}:{key}" for name, key in keys.items()),
    }
    if burst:
        headers["X-Steps"] = ",".join(map(str, [*burst.starts, run.timeline.now.step]))
    if run.key_hash:
        headers["X-Run"] = run.id
    if run.overtaken:
        headers["X-Overtaken"] = "true"
    return Response(html, media_type="text/html", headers=headers | NEVER_CACHED)


@router.get("/")
def start(request: Request, runs: TheRuns) -> Response:
    return show(WELCOME, request, runs)


@router.get("/runs/{run_id}")
def show(run_id: str, request: Request, runs: TheRuns) -> Response:
    response = runs.read(run_id, lambda run: page(request, "playground/page.html", scene=Scene(with_entries(run))))
    response.headers.update(NEVER_CACHED)
    return response


async def play_gives_way(sent: Sent) -> AsyncIterator[None]:
    async with streaming_lane() if sent.playing else nullcontext():
        # Such as for its diagnosis, which at low priority would otherwise take seconds.
        if sent.playing and crowding.a_room_is_waiting():
            await asyncio.sleep(_REST_SECONDS)
        yield


@router.post("/runs/{run_id}/commands", dependencies=[Depends(play_gives_way, scope="function")])
def command(run_id: str, sent: Sent, runs: TheRuns, tutor: TheTutor, key: OwnersKey, root: Root) -> Response:
    asked, burst = command_from(sent.command, tutor), None
    if sent.playing and isinstance(asked, Step):
        burst = Burst(asked, sent.burst, sent.panels, root, rough=crowding.is_crowded())
    is_judged = not sent.playing or any(PANELS[name].judges for name in sent.panels.keys() & PANELS.keys())
    action = PageAction(asked, tutor, sent.page == "playground", is_judged, sent.then, burst)
    serial = (sent.sender, sent.number) if sent.sender else None
    seen = Seen.from_token(sent.seen) if sent.seen else None
    response = runs.change_or_copy(
        run_id,
        key,
        sent.visit,
        Submission(action, sent.id, sent.gesture, serial, seen, asked.replaces),
        lambda run: _reply(Scene(with_entries(run), tutor, is_playing=bool(sent.then)), key, sent.panels, root, burst),
        action.needs_a_copy,
    )
    response.headers["X-Worked"] = str(not asked.only_looks).lower()
    return response


@router.get("/runs/{run_id}/frame")
def present_frame(
    run_id: str,
    runs: TheRuns,
    tutor: TheTutor,
    key: Key,
    root: Root,
    held: Annotated[str, Query(alias="panels", max_length=4000)] = "",
    if_none_match: Annotated[str, Header()] = "",
) -> Response:
    """For followers and second tabs. The revision is the ETag, so asking again costs one small query."""
    if if_none_match and is_unchanged(if_none_match, runs.stamp(run_id)[0]):
        return Response(status_code=304, headers=NEVER_CACHED)
    keys = {name: key for name, _, key in (pair.partition(":") for pair in held.split(","))}
    return runs.read(run_id, lambda run: _reply(Scene(with_entries(run), tutor), key, keys, root), key)


@router.get("/hide.css")
async def hiding_styles(hide: Annotated[str, Query(max_length=1000)] = "") -> Response:
    """?hide= as a stylesheet, so that it also holds for panels drawn later, and panels need not know about it."""
    return Response(render("playground/hide.css", parts=hidden_parts(hide)), media_type="text/css")
