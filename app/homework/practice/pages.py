"""Practice: endless problems, with no set-up. A problem is its address, so nothing is stored."""

from functools import lru_cache
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import RedirectResponse

from app.base.errors import Refusal
from app.homework.papers.answers_api import Answers
from app.homework.practice.flow import flow_so_far
from app.homework.problems.design import new_seed
from app.homework.problems.feedback import result_of
from app.homework.problems.generation import Generator
from app.homework.problems.kinds import KINDS, Conventions, KindName, Level, ProblemOptions
from app.homework.problems.marking import mark
from app.homework.problems.problem import Problem
from app.homework.problems.problem_run import run_in_question
from app.homework.showing.display import Shown
from app.homework.showing.hints import Hints
from app.http.caching import NEVER_CACHED
from app.http.dependencies import Root
from app.http.rendering import fragment, page
from app.lessons.api import TheLibrary

router = APIRouter(prefix="/practice")


def _kind(kind: str) -> KindName:
    for name in KINDS:
        if name == kind:
            return name
    raise Refusal("kind", "There is no such kind of problem.", 404)


def _conventions(request: Request) -> Conventions:
    """In an address that was typed, the + of −1/+1 arrives as a space."""
    asked = request.query_params.items()
    return Conventions.read({name: text.replace(" ", "+") for name, text in asked if name in Conventions.model_fields})


TheKind = Annotated[KindName, Depends(_kind)]
TheConventions = Annotated[Conventions, Depends(_conventions)]


@lru_cache(maxsize=256)
def generated(kind: KindName, seed: int, conventions: Conventions, level: Level = "standard") -> Problem:
    # No homework has a problem 0, so knowing its seed opens none of its papers here.
    generator = Generator(0, ProblemOptions(kind=kind, level=level), conventions)
    return Problem(generator.outline, generator.numbers(1, seed)[0])


def _problem(
    kind: TheKind, seed: Annotated[int, Path(ge=0, le=2**53)], conventions: TheConventions, level: Level = "standard"
) -> Problem:
    return generated(kind, seed, conventions, level)


async def _typed(request: Request) -> dict[str, str]:
    fields = await request.form(max_files=0)
    return Answers.read({"answers": {cell: text for cell, text in fields.items() if str(text).strip()}}).answers


TheProblem = Annotated[Problem, Depends(_problem)]


def _query(request: Request) -> str:
    return f"?{request.url.query}".rstrip("?")


@router.get("")
def index(request: Request) -> Response:
    return page(request, "homework/practice_index.html", kinds=KINDS)


@router.get("/{kind}")
def another(kind: TheKind, request: Request, root: Root) -> Response:
    address = f"{root}/practice/{kind}/{new_seed()}{_query(request)}"
    return RedirectResponse(address, headers=NEVER_CACHED)


@router.get("/{kind}/{seed}")
def show(
    problem: TheProblem,
    seed: int,
    conventions: TheConventions,
    library: TheLibrary,
    request: Request,
    level: Level = "standard",
) -> Response:
    lesson = next((one for one in library.lessons.values() if one.practice == problem.outline.kind), None)
    shown = Shown(problem, draws_own_line=True, flow=flow_so_far(problem, {}))
    context = {"shown": shown, "seed": seed, "conventions": conventions, "lesson": lesson}
    others = [(name, text) for name, text in request.query_params.items() if name != "level"]
    levels = {"easy": urlencode([*others, ("level", "easy")]), "standard": urlencode(others)}
    context |= {"hints": Hints(problem), "level": level, "levels": levels}
    return page(request, "homework/practice.html", **context, query=_query(request))


@router.post("/{kind}/{seed}/marks")
def check(
    problem: TheProblem, seed: int, typed: Annotated[dict[str, str], Depends(_typed)], request: Request
) -> Response:
    result = result_of([problem], typed, [mark(problem, typed)], shows_marks=True)
    work = urlencode([*request.query_params.items(), *typed.items()])
    context = {"shown": Shown(problem, typed, result), "seed": seed, "query": _query(request), "work": work}
    return fragment(request, "homework/practice_outcome.html", **context)


@router.post("/{kind}/{seed}/flow")
def flow(problem: TheProblem, typed: Annotated[dict[str, str], Depends(_typed)], request: Request) -> Response:
    """Beside the cells, the field `at` holds the id of the cell that the student is at, or a place in the figure."""
    figure = flow_so_far(problem, typed, typed.get("at", ""))
    if not figure:
        raise Refusal("kind", "This kind of problem has no network to draw.", 404)
    return fragment(request, "homework/practice_flow.html", flow=figure)


@router.get("/{kind}/{seed}/working")
def working(problem: TheProblem, request: Request) -> Response:
    return fragment(request, "homework/practice_working.html", shown=Shown(problem, with_key=True))


@router.get("/{kind}/{seed}/playground")
def open_in_the_playground(problem: TheProblem, request: Request, root: Root) -> Response:
    """The query also holds what was typed."""
    return RedirectResponse(f"{root}/runs/{run_in_question(problem, request.query_params)}")
