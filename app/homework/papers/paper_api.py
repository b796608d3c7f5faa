"""The routes under /api/v1/homework that give a student their paper."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.homework.class_list import Line
from app.homework.dependencies import TheStore
from app.homework.papers import claims
from app.homework.papers.answers import Answered
from app.homework.papers.results import PaperResult, students_result
from app.homework.problems.problem import Problem, PublicOutline
from app.homework.problems.set_steps import blind_stage_of
from app.homework.terms import as_moment
from app.http.dependencies import OwnersKey, Root
from app.lessons.schema import SETTINGS, Script
from app.runs.setup import Strict

router = APIRouter(prefix="/homework", tags=["homework"])


class FigureControls(BaseModel):
    sliders: dict[str, tuple[float, float, float]] = Field(description="The lowest value, the highest and the step.")
    settings: list[str]
    buttons: list[str]

    @classmethod
    def of(cls, script: Script) -> "FigureControls":
        sliders = {name: script.sliders[name].range for name in script.controls if name in script.sliders}
        settings = [name for name in script.controls if name in SETTINGS]
        return cls(sliders=sliders, settings=settings, buttons=list(script.buttons))


class PaperProblem(PublicOutline, frozen=True):
    """A question has `text` in place of `setup`. A lesson's `text` and `choices` are HTML."""

    title: str
    setup: dict[str, Any] | None = Field(
        None, description="A complete set-up: the points, the starting layers, every convention."
    )
    text: str | None = None
    choices: list[str] | None = None
    tolerance: float | None = None
    figure: FigureControls | None = None

    @classmethod
    def of(cls, problem: Problem) -> "PaperProblem":
        fields = {name: getattr(problem.outline, name) for name in PublicOutline.model_fields}
        if not (question := problem.outline.question):
            return cls(**fields, title=problem.title, setup=problem.numbers.setup)
        script = blind_stage_of(question.step).step.script if question.step and question.has_figure else None
        return cls(
            **fields,
            title=problem.title,
            text=f"{question.introduction}\n\n{question.text}".strip(),
            choices=question.choices or None,
            tolerance=question.tolerance,
            figure=FigureControls.of(script) if script else None,
        )


class PaperState(BaseModel):
    title: str
    name: str
    closed: bool
    due: datetime | None = Field(None, description="This student's.")
    tries: int | None = None
    worth: list[int | float] = Field(description="Each problem's marks.")
    problems: list[PaperProblem]
    answers: dict[str, str] = Field(description="What the student has typed.")
    result: PaperResult


@router.get("/{homework_id}/papers/{token}", response_model_exclude_none=True)
def describe_paper(homework_id: str, token: str, store: TheStore) -> PaperState:
    """One student's problems, and what they have typed."""
    paper = store.paper(homework_id, token)
    return PaperState(
        title=paper.homework.title,
        name=paper.entry.name,
        closed=paper.entry.is_closed,
        due=as_moment(paper.entry.due_at),
        tries=paper.homework.tries,
        worth=paper.homework.worth,
        problems=[PaperProblem.of(problem) for problem in paper.problems],
        answers=paper.answers,
        result=students_result(Answered.of(paper)),
    )


class Claiming(Strict):
    id: Line = Field(description="The student's, as in the class list.")


class Claimed(BaseModel):
    name: str
    token: str
    url: str


@router.post("/{homework_id}/claim")
def claim_a_paper(homework_id: str, sent: Claiming, store: TheStore, key: OwnersKey, root: Root) -> Claimed:
    """With `class_link`. The first key to give an id has that paper, and gets it again each time that it asks."""
    row = claims.claim(store, store.with_class_link(homework_id), sent.id, key)
    return Claimed(name=row.name, token=row.token, url=f"{root}/homework/{homework_id}/papers/{row.token}")
