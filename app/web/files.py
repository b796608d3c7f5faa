"""The dialogs for taking results away."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app import numerals
from app.api.dependencies import OwnersKey, TheRuns
from app.data.words import spelled_out
from app.errors import Refusal
from app.exports import handouts, spreadsheets
from app.exports.frozen import freeze
from app.exports.links import link_to
from app.exports.predicting import predict
from app.runs.run import Run
from app.web import slides
from app.web.options import HIDEABLE
from app.web.recording import PARTS
from app.web.rendering import fragment
from app.web.scene import Scene

router = APIRouter(prefix="/files")


@router.get("/share/{run_id}")
def share(run_id: str, request: Request, runs: TheRuns) -> Response:
    def dialog(run: Run) -> Response:
        public_url = request.app.state.settings.public_url
        return fragment(
            request, "files/share.html", run=run, link=link_to(run), hideable=HIDEABLE, public_url=public_url
        )

    return runs.read(run_id, dialog)


@router.post("/frozen/{run_id}")
def frozen_copy(run_id: str, request: Request, runs: TheRuns, key: OwnersKey) -> Response:
    frozen_id = runs.read(run_id, lambda run: freeze(run, key, runs.store))
    return fragment(request, "files/frozen.html", frozen_id=frozen_id, public_url=request.app.state.settings.public_url)


@router.get("/export/{run_id}")
def export(run_id: str, request: Request, runs: TheRuns) -> Response:
    def dialog(run: Run) -> Response:
        return fragment(
            request,
            "files/export.html",
            run=run,
            has_arithmetic=Scene(run).arithmetic.work is not None,
            usual_steps={"csv": spreadsheets.USUAL_STEPS, "typeset": handouts.USUAL_STEPS},
            spans=slides.spans_of(run),
            course=slides.course_of(run),
            parts=PARTS,
        )

    return runs.read(run_id, dialog)


@router.post("/try/{run_id}")
def try_an_input(run_id: str, request: Request, runs: TheRuns, x: Annotated[list[str], Form()]) -> Response:
    """`x` is a box for each column of numbers and a word's position for each of words, or one box for a whole row."""

    def answer(run: Run) -> Response:
        fields = run.plan.input_fields
        cells = _numbers(_cells(x[0]) if len(x) == 1 < len(fields) else x)
        outputs, labels = predict(run.moment, [spelled_out(fields, cells) if len(cells) == len(fields) else cells])
        return fragment(request, "files/answer.html", plan=run.plan, outputs=outputs[0].tolist(), labels=labels)

    return runs.read(run_id, answer)


def _cells(row: str) -> list[str]:
    """Where semicolons or tabs part the numbers, a comma is a decimal mark."""
    row = numerals.in_ascii(row)
    return [cell for cell in re.split(r"[;\t]" if re.search(r"[;\t]", row) else r"[,\s]+", row) if cell.strip()]


def _numbers(cells: list[str]) -> list[float]:
    if not all(map(str.strip, cells)):
        raise Refusal("x", "Type a number in each box.")
    try:
        return [numerals.parse(cell) for cell in cells]
    except ValueError as error:
        raise Refusal("x", str(error)) from None
