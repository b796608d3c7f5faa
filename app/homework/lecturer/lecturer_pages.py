"""The pages of a lecturer and their assistant: the class, and one marked paper."""

from statistics import mean
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from app.base import offload
from app.classroom.invitation import reach_warning
from app.homework.class_list import MOST_STUDENTS
from app.homework.dependencies import HomeworkToMark, TheStore, private, public_address
from app.homework.lecturer import report
from app.homework.lecturer.stamps import stamps_of
from app.homework.papers import claims
from app.homework.papers.answers import Answered
from app.homework.papers.paper_pages import shown_problems
from app.homework.papers.results import whole_result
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
def overview(homework: HomeworkToMark, request: Request, store: TheStore) -> Response:
    entries, address = store.entries(homework), public_address(request)
    offload.restart_if_large(cells=sum(entry.filled for entry in entries))
    scores = [entry.score for entry in entries if entry.has_started]
    origin = f"{request.url.scheme}://{request.url.netloc}"
    context = {
        "entries": entries,
        "stamps": stamps_of(homework),
        "taken": claims.taken(store, homework),
        "public": f"{address}/homework/{homework.id}",
        "assistant_key": None if homework.is_read_by_assistant else store.assistant_key(homework),
        "started": len(scores),
        "average": mean(scores or [0]),
        "cells": report.hardest_cells(homework, entries),
        "slips": report.commonest_slips(entries),
        "warning": reach_warning(address, origin, request.app.state.settings),
    }
    return private(fragment(request, "homework/overview.html", homework=homework, **context))


@router.get("/{homework_id}/marked/content")
def marked_paper(homework: HomeworkToMark, request: Request, store: TheStore, paper: Number = 1) -> Response:
    [found] = store.papers(homework, paper, 1)
    now, entry = Answered.of(found), found.entry
    link = f"{public_address(request)}/homework/{homework.id}/papers/{entry.token}"
    context = {
        "entry": entry,
        "stamps": stamps_of(entry),
        "now": now,
        "problems": shown_problems(store, now, whole_result(now), with_key=True),
        "link": None if homework.is_read_by_assistant else link,
        "is_taken": paper in claims.taken(store, homework),
        "score_with_late": entry.score_for(now.with_late_accepted().marked),
    }
    return private(fragment(request, "homework/marked.html", homework=homework, count=store.count(homework), **context))
