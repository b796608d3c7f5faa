"""A student's pages."""


from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.base.errors import Refusal
from app.homework.answers import Answered
from app.homework.answers_api import TheAnswers
from app.homework.dependencies import TheStore, private
from app.homework.display import Shown
from app.homework.feedback import result_of
from app.homework.problem_run import run_in_question
from app.homework.records import Paper
from app.http.dependencies import OwnersKey, Root
from app.http.rendering import fragment, page

router = APIRouter(prefix="/homework")


def shown_problems(paper: Paper, shows_marks: bool, with_key: bool) -> list[Shown]:
    result = result_of(paper.problems, paper.answers, paper.entry.marked, shows_marks)
    set_aside = Answered.of(paper).set_aside
    return [
        Shown(problem, paper.answers, result, with_key, draws_own_line=shows_marks, set_aside=set_aside)
        for problem in paper.problems
    ]


@router.get("/mine")
def mine(request: Request, store: TheStore, key: OwnersKey) -> Response:
    """A part of My work."""
    homework, papers = store.of_key(key)
    return private(fragment(request, "homework/mine.html", homework=homework, papers=papers))


@router.get("/{homework_id}/papers/{token}")
def students_paper(homework_id: str, token: str, request: Request, store: TheStore) -> Response:
    paper = store.paper(homework_id, token)
    problems = shown_problems(paper, paper.entry.shows_marks, with_key=paper.homework.is_closed)
    context = {"homework": paper.homework, "entry": paper.entry, "revision": paper.row.revision, "problems": problems}
    return private(page(request, "homework/paper.html", **context))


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
    return private(fragment(request, "homework/remember.html", **context))


@router.get("/{homework_id}/papers/{token}/playground/{number}")
def open_in_the_playground(homework_id: str, token: str, number: int, store: TheStore, root: Root) -> Response:
    paper = store.paper(homework_id, token)
    if not paper.homework.is_closed:
        raise Refusal("homework", "A problem opens in the playground once the homework is closed.", 403)
    if not 1 <= number <= len(paper.problems):
        raise Refusal("number", "This paper has no such problem.", 404)
    return RedirectResponse(f"{root}/runs/{run_in_question(paper.problems[number - 1], paper.answers)}")
