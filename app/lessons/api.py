"""Routes for lessons. A step's figure is a run, so the routes for runs do the rest."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Path, Request
from pydantic import BaseModel, Field

from app.http.dependencies import Root, TheRuns
from app.lessons.commands import Move
from app.lessons.library import Library
from app.playground.api import Change
from app.runs.run import Run


async def _library(request: Request) -> Library:
    library: Library = request.app.state.lessons
    return library


router = APIRouter(tags=["lessons"])
TheLibrary = Annotated[Library, Depends(_library)]


class ListedLesson(BaseModel):
    slug: str
    title: str
    url: str = Field(description="Its page, as a path on this server.")
    summary: str
    steps: int = Field(description="How many it has. They count from 1.")
    number: int | None = Field(description="Null for a short lesson that stands before or between the numbered ones.")
    minutes: int | None = Field(description="About how long it takes.")
    optional: bool


class LessonStep(BaseModel):
    """Its texts are Markdown, with formulas in LaTeX."""

    title: str
    url: str
    run: str = Field(description="The id of its figure. Copy that run to work on the step.")
    text: str
    recap: str | None = Field(description="The lesson's, if this is one of the questions that close it.")
    question: str | None
    choices: list[str]
    sliders: list[str]
    buttons: list[str]
    answer: str | None = Field(description="Given only with `?answer=true`.")


class LessonVerdict(BaseModel):
    lesson: str = Field(examples=["gates/1"])
    solved: bool | None = Field(description="Null if the step asks nothing.")
    hint: str | None = Field(description="Markdown.")


def _verdict(library: Library, run: Run) -> LessonVerdict:
    stage = library.stage_of(run)
    verdict = stage.judge(run)
    return LessonVerdict(
        lesson=stage.step.address,
        solved=None if verdict is None else verdict.state == "solved",
        hint=verdict.hint.source if verdict and verdict.hint else None,
    )


@router.get("/lessons")
def list_lessons(library: TheLibrary, root: Root) -> list[ListedLesson]:
    """Every lesson, in order."""
    return [
        ListedLesson(
            slug=slug,
            title=one.title,
            url=f"{root}/lessons/{slug}",
            summary=one.summary,
            steps=len(one.steps),
            number=library.number_of(slug),
            minutes=one.minutes,
            optional=one.is_optional,
        )
        for slug, one in library.lessons.items()
    ]


@router.get("/lessons/{slug}/{number}")
def lesson_step(
    slug: Annotated[str, Path(examples=["gates"])],
    number: Annotated[int, Path(examples=[1])],
    library: TheLibrary,
    root: Root,
    answer: bool = False,
) -> LessonStep:
    """One step, with the figures in its text worked out."""
    stage = library.stage(f"{slug}/{number}")
    step, start = stage.step, stage.start
    return LessonStep(
        title=step.title,
        url=f"{root}/lessons/{step.address}",
        run=step.run_id,
        text=stage.filled(step.prose, start).source.strip(),
        recap=stage.filled(step.recap, start).source.strip() if step.recap else None,
        question=stage.filled(step.question, start).source.strip() or None,
        choices=[stage.filled(choice.text, start).source for choice in step.choices],
        sliders=[name for name in step.script.controls if name in step.script.sliders],
        buttons=list(step.script.buttons),
        answer=stage.filled(step.answer, stage.solved).source.strip() if answer else None,
    )


@router.get("/runs/{run_id}/lesson")
def lesson_verdict(run_id: str, runs: TheRuns, library: TheLibrary) -> LessonVerdict:
    """Whether a run has solved its lesson step, and a hint if not."""
    return runs.read(run_id, lambda run: _verdict(library, run))


@router.post("/runs/{run_id}/lesson")
def lesson_move(
    change: Change, move: Annotated[Move, Body(examples=[{"slider": "theta", "value": 0.75}])], library: TheLibrary
) -> LessonVerdict:
    """Use one of the step's own controls, or answer its question."""
    return change.presenting(move.within(library), lambda run: _verdict(library, run))
