"""The routes of “Your data”: a file, typed points, or a formula."""

from secrets import token_hex
from typing import Annotated, get_args

import numpy as np
from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse

from app.base import numerals
from app.base.errors import Refusal
from app.data import formula
from app.data.tables.choices import Delimiter
from app.exports.reading import fields_of, run_of
from app.http.dependencies import Content, OwnersKey, TheRuns
from app.http.rendering import fragment
from app.importing.preview import ENCODINGS, PageChoices, preview_of
from app.importing.upload import TheUpload, as_lists
from app.lessons.api import TheLibrary
from app.playground import typed_points
from app.playground.action import PageAction
from app.playground.commands import Load
from app.plots.small_plane import CARD, small_plane
from app.plots.true_curve import true_curve
from app.plots.window import Window
from app.runs.entries import with_entries
from app.runs.run import Run
from app.runs.setup import Name, Setup, Strict
from app.storage.access import Submission

router = APIRouter(prefix="/importing")

_MOST_CELLS_SENT_BACK = 20_000


@router.post("/preview")
def preview(request: Request, upload: TheUpload, choices: Annotated[PageChoices, Query()]) -> Response:
    shown = preview_of(upload.content(), choices)
    data = shown.data(shown.reading) if shown.reading else None
    sent_back = as_lists(data) if data and data["x"].size <= _MOST_CELLS_SENT_BACK else None
    response = fragment(
        request,
        "importing/preview.html",
        preview=shown,
        separators=get_args(Delimiter),
        encodings=ENCODINGS,
        data=sent_back,
        visit=token_hex(12),  # So that a second try at `use` is known for a repeat.
    )
    if upload.keep(choices, None if sent_back else data):
        response.headers["X-Kept"] = "true"
    return response


@router.delete("/preview", status_code=204)
def forget(upload: TheUpload) -> None:
    upload.forget()


@router.post("/use/{run_id}/{visit}")
def use(
    run_id: str,
    visit: Name,
    upload: TheUpload,
    choices: Annotated[PageChoices, Query()],
    runs: TheRuns,
    library: TheLibrary,
    key: OwnersKey,
) -> Response:
    """As JSON, a file's points can be several times its size, and past the limit on a request."""
    if not (data := upload.data_for(choices)):
        shown = preview_of(upload.content(), choices)
        if not shown.reading:
            raise shown.refusal or AssertionError
        data = shown.data(shown.reading)
    action = PageAction(Load(changes={"data": as_lists(data)}), library, is_in_playground=True)
    response = runs.change_or_copy(
        run_id, key, visit, Submission(action, id=visit), lambda run: JSONResponse({"id": run.id}), action.needs_a_copy
    )
    upload.forget()
    return response


@router.post("/open")
def open_document(content: Content, runs: TheRuns, key: OwnersKey) -> Response:
    """Unlike the API's import, this gives the run to the browser's own key, and takes a bare set-up too."""
    fields = fields_of(content)
    return JSONResponse({"id": runs.create(_from_setup(fields) or run_of(fields), key).id}, 201)


def _from_setup(fields: object) -> Run | None:
    setup = fields.get("setup", fields) if isinstance(fields, dict) and "format" not in fields else None
    if not isinstance(setup, dict):
        return None
    # A request to /train is a set-up with its epochs.
    return Run.from_setup(Setup.read({name: value for name, value in setup.items() if name != "epochs"}))


@router.get("/points/{run_id}")
def points(run_id: str, request: Request, runs: TheRuns) -> Response:
    table = runs.read(run_id, lambda run: typed_points.table_of(with_entries(run)))
    limits = {"most_rows": typed_points.MOST_ROWS, "most_columns": typed_points.MOST_COLUMNS}
    return fragment(request, "importing/points.html", table=table or typed_points.BLANK, fits=bool(table), **limits)


class TypedFormula(Strict):
    formula: Name = ""
    points: Name = ""
    noise: Name = ""


@router.post("/formula")
def preview_formula(request: Request, typed: Annotated[TypedFormula, Form()]) -> Response:
    """What is wrong with it, or else a picture of its points and the `data` that gives them."""
    try:
        formula.formula_of(typed.formula)
        data = {"formula": typed.formula} | _amounts(typed)
        plan = Run.from_setup(Setup.read({"data": data})).plan
    except (formula.Mistake, Refusal) as fault:
        place = fault.place if isinstance(fault, formula.Mistake) else None
        name = fault.field.removeprefix("data.") if isinstance(fault, Refusal) else "formula"
        cause = fault.cause if name == "formula" else f"{name.capitalize()}: {fault.cause}"
        return fragment(request, "importing/formula_fault.html", text=typed.formula, place=place, cause=cause)
    picture = small_plane(plan, np.zeros(plan.network.size), (0, 1), CARD)._replace(fit="")
    curve = true_curve(plan, Window.onto(plan.dataset, (0, 1)))
    drawn = {"picture": picture, "curve": curve, "dataset": plan.dataset}
    return fragment(request, "importing/formula_picture.html", data=data, **drawn)


def _amounts(typed: TypedFormula) -> dict[str, object]:
    amounts: dict[str, object] = {}
    for name in ("points", "noise"):
        if text := getattr(typed, name).strip():
            try:
                number = numerals.parse(text)
            except ValueError as error:
                raise Refusal(name, str(error)) from None
            amounts[name] = int(number) if number.is_integer() else number
    return amounts
