"""The dialogs for bringing data in and taking results away."""

import re
from typing import Annotated, get_args

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic_core import to_json

from app import numerals
from app.api.dependencies import OwnersKey, TheRuns
from app.api.tables import Content
from app.data.tables import Choices
from app.data.tables.choices import Encoding, Separator
from app.errors import Refusal
from app.exports.links import link_to
from app.exports.predicting import predict
from app.exports.reading import read_run
from app.exports.spreadsheets import USUAL_STEPS
from app.runs.run import Run
from app.web.files_preview import preview_of
from app.web.options import HIDEABLE
from app.web.rendering import fragment, render

router = APIRouter(prefix="/files")


@router.post("/preview")
def preview(content: Content, choices: Annotated[Choices, Query()]) -> Response:
    """The points come with the preview, so that using them does not read the file a second time."""
    shown = preview_of(content, choices)
    html = render("files/preview.html", preview=shown, separators=get_args(Separator), encodings=get_args(Encoding))
    return Response(to_json({"html": html, "data": shown.data}), media_type="application/json")


@router.post("/open")
def open_document(content: Content, runs: TheRuns, key: OwnersKey) -> Response:
    """Unlike the API's import, this gives the run to the browser's own key."""
    return JSONResponse({"id": runs.create(read_run(content), key).id}, 201)


@router.get("/share/{run_id}")
def share(run_id: str, request: Request, runs: TheRuns) -> Response:
    def dialog(run: Run) -> Response:
        public_url = request.app.state.settings.public_url
        return fragment(
            request, "files/share.html", run=run, link=link_to(run), hideable=HIDEABLE, public_url=public_url
        )

    return runs.read(run_id, dialog)


@router.get("/export/{run_id}")
def export(run_id: str, request: Request, runs: TheRuns) -> Response:
    return runs.read(run_id, lambda run: fragment(request, "files/export.html", run=run, usual_steps=USUAL_STEPS))


@router.post("/try/{run_id}")
def try_an_input(run_id: str, request: Request, runs: TheRuns, x: Annotated[list[str], Form()]) -> Response:
    """`x` is a box for each column, or one box that holds a whole row."""

    def answer(run: Run) -> Response:
        is_a_row = len(x) == 1 < len(run.plan.dataset.columns)
        outputs, labels = predict(run.moment, [_numbers(_cells(x[0]) if is_a_row else x)])
        return fragment(request, "files/answer.html", plan=run.plan, outputs=outputs[0].tolist(), labels=labels)

    return runs.read(run_id, answer)


def _cells(row: str) -> list[str]:
    """Where semicolons or tabs part the numbers, a comma is a decimal mark."""
    return [cell for cell in re.split(r"[;\t]" if re.search(r"[;\t]", row) else r"[,\s]+", row) if cell.strip()]


def _numbers(cells: list[str]) -> list[float]:
    if not all(map(str.strip, cells)):
        raise Refusal("x", "Type a number in each box.")
    try:
        return [numerals.parse(cell) for cell in cells]
    except ValueError as error:
        raise Refusal("x", str(error)) from None
