"""Homework's pages."""

from collections import Counter
from dataclasses import replace
from statistics import mean
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from app.base import offload
from app.base.errors import Refusal
from app.classroom.invitation import reach_warning
from app.homework import report
from app.homework.answers import Answered
from app.homework.answers_api import TheAnswers
from app.homework.api import (
    MOST_PROBLEMS,
    Design,
    NewHomework,
    OwnHomework,
    TheStore,
    new_seed,
    public_address,
    set_homework,
)
from app.homework.class_list import MOST_STUDENTS, read_class_list
from app.homework.display import Shown
from app.homework.feedback import result_of
from app.homework.form import TheForm, naming_the_field
from app.homework.kinds import KINDS, SIZE_TITLES, Conventions
from app.homework.problem import Problem
from app.homework.problem_run import run_in_question
from app.homework.store import Paper
from app.http.caching import NEVER_CACHED
from app.http.dependencies import Key, OwnersKey, Root
from app.http.rendering import fragment, page

# A browser's print preview copes with this many, and the server makes their keys in a few seconds.
PRINTED_AT_A_TIME = 200

router = APIRouter(prefix="/homework")
Number = Annotated[int, Query(ge=1, le=MOST_STUDENTS)]


def _private(response: Response) -> Response:
    response.headers.update(NEVER_CACHED)
    return response


def _shown(paper: Paper, shows_marks: bool, with_key: bool) -> list[Shown]:
    result = result_of(paper.problems, paper.answers, paper.entry.marked, shows_marks)
    set_aside = Answered.of(paper).set_aside
    return [
        Shown(problem, paper.answers, result, with_key, draws_own_line=shows_marks, set_aside=set_aside)
        for problem in paper.problems
    ]


@router.get("")
def form(request: Request) -> Response:
    context = {"kinds": KINDS, "size_titles": SIZE_TITLES, "conventions": Conventions(), "most": MOST_PROBLEMS}
    return _private(page(request, "homework/new.html", **context, seed=new_seed()))


@router.post("/sample")
def sample(sent: TheForm, request: Request, key: Key) -> Response:
    """The first student's paper, and how the list was read."""
    with naming_the_field():
        students = read_class_list(sent.names)
        outlines, [numbers] = sent.generate(1, key)
    problems = [Shown(Problem(*pair)) for pair in zip(outlines, numbers, strict=True)]
    repeated = [name for name, times in Counter(one.name for one in students if not one.id).items() if times > 1]
    context = {"title": sent.title, "students": students, "repeated": repeated, "problems": problems}
    return fragment(request, "homework/sample.html", **context)


@router.post("", status_code=201)
def set_from_the_form(sent: TheForm, store: TheStore, key: OwnersKey, root: Root) -> dict[str, str]:
    with naming_the_field():
        if not (students := read_class_list(sent.names)):
            raise Refusal("students", "Paste at least one name.")
        new = NewHomework(**{name: getattr(sent, name) for name in Design.model_fields}, students=students)
        return {"url": set_homework(new, store, key, root).url}


@router.get("/mine")
def mine(request: Request, store: TheStore, key: OwnersKey) -> Response:
    """A part of My work."""
    homework, papers = store.of_key(key)
    return _private(fragment(request, "homework/mine.html", homework=homework, papers=papers))


@router.get("/{homework_id}/papers/{token}")
def students_paper(homework_id: str, token: str, request: Request, store: TheStore) -> Response:
    paper = store.paper(homework_id, token)
    problems = _shown(paper, paper.homework.shows_marks, with_key=paper.homework.is_closed)
    context = {"homework": paper.homework, "entry": paper.entry, "revision": paper.row.revision, "problems": problems}
    return _private(page(request, "homework/paper.html", **context))


@router.get("/{homework_id}/papers/{token}/remembered")
@router.put("/{homework_id}/papers/{token}/remembered")
@router.delete("/{homework_id}/papers/{token}/remembered")
def remembering(
    homework_id: str, token: str, request: Request, store: TheStore, answers: TheAnswers, key: OwnersKey
) -> Response:
    """The box that lists a paper under this key's My work."""
    paper = store.paper(homework_id, token)
    if change := {"PUT": answers.remember, "DELETE": answers.forget}.get(request.method):
        change(paper, key)
    context = {"address": f"/homework/{homework_id}/papers/{token}", "remembered": answers.is_remembered(paper, key)}
    return _private(fragment(request, "homework/remember.html", **context))


@router.get("/{homework_id}/papers/{token}/playground/{number}")
def open_in_the_playground(homework_id: str, token: str, number: int, store: TheStore, root: Root) -> Response:
    paper = store.paper(homework_id, token)
    if not paper.homework.is_closed:
        raise Refusal("homework", "A problem opens in the playground once the homework is closed.", 403)
    if not 1 <= number <= len(paper.problems):
        raise Refusal("number", "This paper has no such problem.", 404)
    return RedirectResponse(f"{root}/runs/{run_in_question(paper.problems[number - 1], paper.answers)}")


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
    return _private(fragment(request, "homework/overview.html", homework=homework, **context))


@router.post("/{homework_id}/close")
def close(homework: OwnHomework, request: Request, store: TheStore) -> Response:
    store.close(homework)
    return overview(replace(homework, is_closed=True), request, store)


@router.get("/{homework_id}/marked/content")
def marked_paper(homework: OwnHomework, request: Request, store: TheStore, paper: Number = 1) -> Response:
    [found] = store.papers(homework, paper, 1)
    link = f"{public_address(request)}/homework/{homework.id}/papers/{found.entry.token}"
    context = {"entry": found.entry, "problems": _shown(found, shows_marks=True, with_key=True), "link": link}
    return _private(
        fragment(request, "homework/marked.html", homework=homework, count=store.count(homework), **context)
    )


@router.get("/{homework_id}/print/content")
def printed_papers(
    homework: OwnHomework,
    request: Request,
    store: TheStore,
    what: Literal["sheets", "key"] = "sheets",
    first: Number = 1,
) -> Response:
    papers = store.papers(homework, first, PRINTED_AT_A_TIME)
    offload.restart_if_large(cells=len(papers) * homework.out_of * 100)  # Showing a cell costs a hundred of a table's.
    sheets = [(paper.entry, [Shown(problem, with_key=what == "key") for problem in paper.problems]) for paper in papers]
    context = {"sheets": sheets, "what": what, "first": first, "count": store.count(homework)}
    return _private(fragment(request, "homework/print.html", homework=homework, at_a_time=PRINTED_AT_A_TIME, **context))
