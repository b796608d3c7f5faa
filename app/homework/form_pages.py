"""The form that sets homework."""

from collections import Counter
from itertools import zip_longest

from fastapi import APIRouter, Request, Response

from app.base.errors import Refusal
from app.homework.api import set_homework
from app.homework.class_list import read_class_list
from app.homework.dependencies import TheStore, private
from app.homework.design import MOST_PROBLEMS, new_seed
from app.homework.display import Shown
from app.homework.form import TheForm, naming_the_field
from app.homework.kinds import KINDS, SIZE_TITLES, Conventions
from app.homework.problem import Problem
from app.homework.setting import NewHomework
from app.http.dependencies import Key, OwnersKey, Root
from app.http.rendering import fragment, page

router = APIRouter(prefix="/homework")


@router.get("")
def form(request: Request) -> Response:
    context = {"kinds": KINDS, "size_titles": SIZE_TITLES, "conventions": Conventions(), "most": MOST_PROBLEMS}
    return private(page(request, "homework/new.html", **context, seed=new_seed()))


@router.post("/sample")
def sample(sent: TheForm, request: Request, key: Key) -> Response:
    """The first student's paper, and how the list was read."""
    with naming_the_field():
        students = read_class_list(sent.names)
        outlines, [numbers] = sent.generate(1, key)
    parts = zip_longest(outlines, numbers, (sent.worth or [])[: len(outlines)])
    problems = [Shown(Problem(outline, its), worth=worth) for outline, its, worth in parts]
    repeated = [name for name, times in Counter(one.name for one in students if not one.id).items() if times > 1]
    context = {"title": sent.title, "students": students, "repeated": repeated, "problems": problems}
    return fragment(request, "homework/sample.html", **context)


@router.post("", status_code=201)
def set_from_the_form(sent: TheForm, store: TheStore, key: OwnersKey, root: Root) -> dict[str, str]:
    with naming_the_field():
        if not (students := read_class_list(sent.names)):
            raise Refusal("students", "Paste at least one name.")
        new = NewHomework(
            **{name: getattr(sent, name) for name in NewHomework.model_fields.keys() & dict(sent)}, students=students
        )
        return {"url": set_homework(new, store, key, root).url}
