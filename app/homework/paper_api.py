"""The route under /api/v1/homework that gives a student's paper."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.homework.dependencies import TheStore
from app.homework.feedback import Result, result_of
from app.homework.problem import Outline

router = APIRouter(prefix="/homework", tags=["homework"])


class PaperProblem(Outline, frozen=True):
    setup: dict[str, Any] = Field(description="A complete set-up: the points, the starting layers, every convention.")


class PaperState(BaseModel):
    title: str
    name: str
    closed: bool
    problems: list[PaperProblem]
    answers: dict[str, str] = Field(description="What the student has typed.")
    result: Result


@router.get("/{homework_id}/papers/{token}", response_model_exclude_none=True)
def describe_paper(homework_id: str, token: str, store: TheStore) -> PaperState:
    """One student's problems, and what they have typed."""
    paper = store.paper(homework_id, token)
    fields = PaperProblem.model_fields.keys() - {"setup"}
    problems = [
        PaperProblem(**{name: getattr(problem.outline, name) for name in fields}, setup=problem.numbers.setup)
        for problem in paper.problems
    ]
    return PaperState(
        title=paper.homework.title,
        name=paper.entry.name,
        closed=paper.entry.is_closed,
        problems=problems,
        answers=paper.answers,
        result=result_of(paper.problems, paper.answers, paper.entry.marked, paper.entry.shows_marks),
    )
