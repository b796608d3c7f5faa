"""The lessons' pages: the list, a step, and a step's answer."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.http.caching import NEVER_CACHED
from app.http.dependencies import Root, TheRuns
from app.http.rendering import fragment, page
from app.lessons.api import TheLibrary
from app.lessons.lesson import Lesson
from app.lessons.selection import Selection, TheSelection
from app.playground.scene import Scene
from app.plots.small_plane import TILE, SmallPlane, small_plane
from app.runs.entries import with_entries
from app.runs.run import Run

router = APIRouter(prefix="/lessons")


@router.get("")
def contents(request: Request, library: TheLibrary, selection: TheSelection) -> Response:
    if selection.steps or selection.missing:
        return page(request, "lessons/selection.html", selection=selection, lessons=library.lessons)

    def first_plane(lesson: Lesson) -> SmallPlane:
        run = library.stage(lesson.steps[0].address).start
        return small_plane(run.plan, run.progress.params, run.head.view.axes, TILE)

    return page(
        request,
        "lessons/contents.html",
        lessons=list(library.lessons.values()),
        number_of=library.number_of,
        mistakes=library.mistakes,
        first_plane=first_plane,
    )


@router.get("/{slug}")
def lesson(
    slug: str, request: Request, library: TheLibrary, runs: TheRuns, root: Root, selection: TheSelection
) -> Response:
    return step(slug, "1", request, library, runs, root, selection)


@router.get("/{slug}/{number}")
def step(
    slug: str,
    number: str,
    request: Request,
    library: TheLibrary,
    runs: TheRuns,
    root: Root,
    selection: TheSelection,
    run: str = "",
) -> Response:
    stage = library.stage(f"{slug}/{number}")
    if stage.step not in selection.steps:
        selection = Selection()

    def shown(figure: Run) -> Response:
        belongs_to = library.step_of(figure)
        if belongs_to is not stage.step:
            home = f"/lessons/{belongs_to.address}?run=" if belongs_to else "/runs/"
            return RedirectResponse(f"{root}{home}{figure.id}", 303)
        return page(
            request,
            "lessons/step.html",
            scene=Scene(with_entries(figure), library),
            stage=stage,
            lesson=library.lesson(slug),
            lesson_number=library.number_of(slug),
            selection=selection,
            neighbours=(selection if selection.steps else library).neighbours(stage.step),
            mistakes=[mistake for mistake in library.mistakes if mistake.place.file == stage.step.place().file],
        )

    response = runs.read(run or stage.step.run_id, shown)
    response.headers.update(NEVER_CACHED)
    return response


@router.get("/{slug}/{number}/answer")
def answer(slug: str, number: str, request: Request, library: TheLibrary) -> Response:
    return fragment(request, "lessons/answer.html", stage=library.stage(f"{slug}/{number}"))
