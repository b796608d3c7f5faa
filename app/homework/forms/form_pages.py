"""The form that sets homework."""

from contextlib import suppress
from itertools import zip_longest

from fastapi import APIRouter, Request, Response

from app.base.errors import Refusal
from app.homework.api import set_homework
from app.homework.dependencies import TheStore, private
from app.homework.forms.cards import offered_card
from app.homework.forms.form import TheForm, naming_the_field
from app.homework.forms.offer_pages import offer_or_cause
from app.homework.problems.design import MOST_PROBLEMS, new_seed
from app.homework.problems.kinds import KINDS, SIZE_TITLES, Conventions
from app.homework.problems.own_setups import free_marks
from app.homework.problems.problem import Problem
from app.homework.problems.questions import USUAL_TOLERANCE
from app.homework.roster.asking import roster_from
from app.homework.setting import NewHomework
from app.homework.showing.display import Shown
from app.http.dependencies import Key, OwnersKey, Root, TheRuns
from app.http.rendering import fragment, page
from app.lessons.api import TheLibrary

router = APIRouter(prefix="/homework")


@router.get("")
def form(
    request: Request, library: TheLibrary, runs: TheRuns, run: str = "", forward: bool = False, step: str = ""
) -> Response:
    """With `run`, that run's next steps are added as a problem. So is a lesson's `step`."""
    offer, cause = offer_or_cause(runs, run, forward) if run else (None, "")
    card = offered_card(offer) if offer else {"kind": "lesson", "step": step} if step else None
    own = {"library": library, "usual_tolerance": USUAL_TOLERANCE, "offered": card}
    context = {"kinds": KINDS, "size_titles": SIZE_TITLES, "conventions": Conventions(), "most": MOST_PROBLEMS}
    return private(page(request, "homework/new.html", **context, **own, not_offered=cause, seed=new_seed()))


@router.post("/sample")
def sample(sent: TheForm, request: Request, key: Key, library: TheLibrary) -> Response:
    """The first student's paper."""
    students = []
    with suppress(Refusal):  # The list's own preview says what is wrong with it.
        students = list(roster_from(sent.names, sent.roster_choices).students.values())
    with naming_the_field():
        outlines, [numbers] = sent.generate(1, key, library)
    parts = zip_longest(outlines, numbers, (sent.worth or [])[: len(outlines)])
    problems = [Shown(Problem(outline, its), worth=worth) for outline, its, worth in parts]
    context = {"title": sent.title, "students": students, "problems": problems, "free_marks": free_marks}
    return fragment(request, "homework/sample.html", **context)


@router.post("", status_code=201)
def set_from_the_form(
    sent: TheForm, store: TheStore, key: OwnersKey, root: Root, library: TheLibrary
) -> dict[str, str]:
    with naming_the_field():
        if not (roster := roster_from(sent.names, sent.roster_choices)).students:
            raise Refusal("students", "Paste at least one name.")
        fields = {name: getattr(sent, name) for name in NewHomework.model_fields.keys() & dict(sent)}
        new = NewHomework.read(fields | {"roster": sent.names, "roster_choices": roster.said})
        return {"url": set_homework(new, store, key, root, library).url}
