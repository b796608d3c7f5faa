"""The lessons' pages: the list, a step, and a step's answer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from app.api.dependencies import Root, TheRuns
from app.api.lessons import TheLibrary
from app.lessons.actions import is_in_force, slider_values
from app.lessons.library import Library
from app.lessons.moves import Move
from app.lessons.stage import Stage
from app.runs.run import Run
from app.web.caching import NEVER_CACHED
from app.web.lesson_figures import FIGURES
from app.web.page_commands import COMMANDS
from app.web.panels import PANELS, Panel
from app.web.rendering import environment, fragment, page
from app.web.scene import Scene

# A panel is drawn from its run alone, so it finds its step through the application that this process serves.
_served: list[FastAPI] = []


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    _served.append(app)
    yield
    _served.remove(app)


def _stage_of(run: Run) -> Stage | None:
    library: Library = _served[-1].state.lessons
    return library.stage_of(run) if library.step_of(run) else None


def _move(request: Request, fields: dict[str, Any]) -> Move:
    """A text field sends what was typed as `text`."""
    named = {"answer" if name == "text" else name: value for name, value in fields.items()}
    return Move.read(named).within(request.app.state.lessons)


def _key(scene: Scene) -> object:
    stage = _stage_of(scene.run)
    return scene.now.parts, scene.run.timeline.last_edit.progress, scene.view, stage and stage.step.place()


def _question_key(scene: Scene) -> object:
    return scene.view.answer, scene.view.lesson


router = APIRouter(prefix="/lessons", lifespan=_lifespan)
COMMANDS["lesson"] = _move
PANELS |= {
    "lesson-question": Panel("lessons/question.html", _question_key),
    "lesson-verdict": Panel("lessons/verdict.html", _key, slow=True),
    "lesson-buttons": Panel("lessons/buttons.html", lambda scene: (scene.now.settings, scene.view.lesson)),
    "lesson-sliders": Panel("lessons/sliders.html", _key),
    **{f"lesson-{name}": Panel("lessons/figure.html", _key) for name in FIGURES},
}
environment.globals |= {
    "lesson_figures": FIGURES,
    "is_in_force": is_in_force,
    "slider_values": slider_values,
    "lesson_stage": _stage_of,
}


@router.get("")
def contents(request: Request, library: TheLibrary) -> Response:
    return page(request, "lessons/contents.html", lessons=list(library.lessons.values()))


@router.get("/{slug}")
def lesson(slug: str, request: Request, library: TheLibrary, runs: TheRuns, root: Root) -> Response:
    return step(slug, "1", request, library, runs, root)


@router.get("/{slug}/{number}")
def step(
    slug: str, number: str, request: Request, library: TheLibrary, runs: TheRuns, root: Root, run: str = ""
) -> Response:
    stage = library.stage(f"{slug}/{number}")

    def shown(figure: Run) -> Response:
        belongs_to = library.step_of(figure)
        if belongs_to is not stage.step:
            home = f"/lessons/{belongs_to.address}?run=" if belongs_to else "/runs/"
            return RedirectResponse(f"{root}{home}{figure.id}", 303)
        return page(
            request,
            "lessons/step.html",
            scene=Scene(figure),
            stage=stage,
            lesson=library.lesson(slug),
            lesson_number=list(library.lessons).index(slug) + 1,
            neighbours=library.neighbours(stage.step),
        )

    response = runs.read(run or stage.step.run_id, shown)
    response.headers.update(NEVER_CACHED)
    return response


@router.get("/{slug}/{number}/answer")
def answer(slug: str, number: str, request: Request, library: TheLibrary) -> Response:
    return fragment(request, "lessons/answer.html", stage=library.stage(f"{slug}/{number}"))
