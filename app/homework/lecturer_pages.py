"""The lecturer's pages."""

from statistics import mean
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from app.base import offload
from app.classroom.invitation import reach_warning
from app.homework import report
from app.homework.answers import Answered
from app.homework.changes import HomeworkChange, change_homework
from app.homework.class_list import MOST_STUDENTS
from app.homework.dependencies import OwnHomework, TheStore, private, public_address
from app.homework.paper_pages import shown_problems
from app.homework.results import whole_result
from app.http.rendering import fragment, page

router = APIRouter(prefix="/homework")
Number = Annotated[int, Query(ge=1, le=MOST_STUDENTS)]


@router.get("/{homework_id}")
@router.get("/{homework_id}/marked")
@router.get("/{homework_id}/print")
def lecturers_page(homework_id: str, request: Request) -> Response:
    """An empty frame. A navigation cannot send the key, so the page then asks for its own address + /content."""
    view = request.url.path.rpartition("/")[2]
    content = f"/homework/{quote(homework_id, safe='')}{f'/{view}' if view in ('marked', 'print') else ''}/content"
    return page(request, "homework/lecturer.html", homework_id=homework_id, content=f"{content}?{request.url.query}")


@router.get("/{homework_id}/content")
def overview(homework: OwnHomework, request: Request, store: TheStore) -> Response:
    entries, address = store.entries(homework), public_address(request)
    offload.restart_if_large(cells=sum(entry.filled for entry in entries))
    scores = [entry.score for entry in entries if entry.has_started]
    origin = f"{request.url.scheme}://{request.url.netloc}"
    context = {
        "entries": entries,
        "started": len(scores),
        "average": mean(scores or [0]),
        "cells": report.hardest_cells(homework, entries),
        "slips": report.commonest_slips(entries),
        "warning": reach_warning(address, origin, request.app.state.settings),
    }
    return private(fragment(request, "homework/overview.html", homework=homework, **context))


@router.post("/{homework_id}/close")
def close(homework: OwnHomework, request: Request, store: TheStore) -> Response:
    return overview(change_homework(store, homework, HomeworkChange(closed=True)), request, store)


@router.get("/{homework_id}/marked/content")
def marked_paper(homework: OwnHomework, request: Request, store: TheStore, paper: Number = 1) -> Response:
    [found] = store.papers(homework, paper, 1)
    now = Answered.of(found)
    link = f"{public_address(request)}/homework/{homework.id}/papers/{found.entry.token}"
    context = {"entry": found.entry, "problems": shown_problems(now, whole_result(now), with_key=True), "link": link}
    return private(fragment(request, "homework/marked.html", homework=homework, count=store.count(homework), **context))
