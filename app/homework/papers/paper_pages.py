"""A student's pages."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.base.errors import Refusal
from app.homework.dependencies import TheStore, private
from app.homework.live_figures.figure_store import figure_id, standing_figure
from app.homework.papers.answers import Answered
from app.homework.papers.answers_api import TheAnswers
from app.homework.papers.results import PaperResult, students_result
from app.homework.problems.problem import Problem
from app.homework.problems.problem_run import run_in_question
from app.homework.showing.display import Shown
from app.homework.store import HomeworkStore
from app.http.dependencies import Key, OwnersKey, Root
from app.http.rendering import fragment, page

router = APIRouter(prefix="/homework")


def shown_problems(store: HomeworkStore, now: Answered, result: PaperResult, with_key: bool) -> list[Shown]:
    paper, draws_own_line = now.paper, with_key or now.paper.entry.shows_marks

    def shown(number: int, problem: Problem) -> Shown:
        has_figure = problem.outline.question and problem.outline.question.has_figure
        is_still = has_figure and (with_key or paper.entry.is_closed)
        return Shown(
            problem,
            now.answers,
            result,
            with_key,
            draws_own_line=draws_own_line,
            set_aside=now.set_aside,
            worth=paper.homework.worth[number - 1],
            figure_address=f"/runs/{figure_id(paper, number)}",
            figure=standing_figure(store.engine, paper, number) if is_still else None,
        )

    return [shown(number, problem) for number, problem in enumerate(paper.problems, 1)]


@router.get("/mine")
def mine(request: Request, store: TheStore, key: OwnersKey) -> Response:
    """A part of My work."""
    homework, papers = store.of_key(key)
    return private(fragment(request, "homework/mine.html", homework=homework, papers=papers))


@router.get("/{homework_id}/papers/{token}")
def students_paper(homework_id: str, token: str, request: Request, store: TheStore) -> Response:
    paper = store.paper(homework_id, token)
    now = Answered.of(paper)
    result = students_result(now)
    problems = shown_problems(store, now, result, with_key=paper.entry.shows_key)
    context = {"homework": paper.homework, "entry": paper.entry, "revision": paper.row.revision, "problems": problems}
    return private(page(request, "homework/paper.html", **context, result=result))


@router.put("/{homework_id}/papers/{token}/key-seen", status_code=204)
def note_key_seen(homework_id: str, token: str, store: TheStore, answers: TheAnswers, key: Key) -> None:
    """The page sends this once its solutions are on screen. A link's preview runs no script, so it sends nothing."""
    paper = store.paper(homework_id, token)
    if paper.entry.shows_key and not store.is_set_by(paper.homework, key):
        answers.note_key_seen(paper)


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
    if not paper.entry.shows_key:
        raise Refusal("homework", "A problem opens in the playground once the homework is closed.", 403)
    if not 1 <= number <= len(paper.problems) or paper.homework.outlines[number - 1].question:
        raise Refusal("number", "This paper has no such problem to open.", 404)
    return RedirectResponse(f"{root}/runs/{run_in_question(paper.problems[number - 1], paper.answers)}")
