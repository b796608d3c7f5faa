"""Teach, its page for choosing steps, and Help."""

from fastapi import APIRouter, Request, Response

from app.guides.corrections import CORRECTIONS
from app.http.rendering import page
from app.lessons.api import TheLibrary

router = APIRouter()


@router.get("/teach")
def teach(request: Request, library: TheLibrary) -> Response:
    # A lecturer's own file may have replaced a built-in lesson with a shorter one.
    steps = {step.name: step for lesson in library.lessons.values() for step in lesson.steps}
    corrections = [(correction, steps[correction.step]) for correction in CORRECTIONS if correction.step in steps]
    return page(request, "guides/teach.html", corrections=corrections)


@router.get("/teach/steps")
def choose_steps(request: Request, library: TheLibrary) -> Response:
    return page(request, "guides/choose_steps.html", library=library, public_url=request.app.state.settings.public_url)


@router.get("/help")
def help_page(request: Request) -> Response:
    return page(request, "guides/help.html")
