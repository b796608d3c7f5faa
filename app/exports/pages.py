"""The dialogs for taking results away."""

import re
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.base import numerals
from app.base.errors import Refusal
from app.data.rows import FileColumn
from app.exports import handouts, slides, spreadsheets
from app.exports.frozen import freeze
from app.exports.links import link_to
from app.exports.predicting import example_row, predict
from app.exports.recording import PARTS
from app.http.dependencies import OwnersKey, TheRuns
from app.http.rendering import fragment
from app.playground.options import HIDEABLE
from app.playground.scene import Scene
from app.runs.run import Run
from app.storage.store import FROZEN

router = APIRouter(prefix="/exports")


@router.get("/share/{run_id}")
def share(run_id: str, request: Request, runs: TheRuns) -> Response:
    def dialog(run: Run) -> Response:
        about = {"public_url": request.app.state.settings.public_url, "is_frozen": run.key_hash == FROZEN}
        return fragment(request, "exports/share.html", run=run, link=link_to(run), hideable=HIDEABLE, **about)

    return runs.read(run_id, dialog)


@router.post("/frozen/{run_id}")
def frozen_copy(run_id: str, request: Request, runs: TheRuns, key: OwnersKey) -> Response:
    frozen_id = runs.read(run_id, lambda run: freeze(run, key, runs.store))
    return fragment(
        request, "exports/frozen.html", frozen_id=frozen_id, public_url=request.app.state.settings.public_url
    )


@router.get("/export/{run_id}")
def export(run_id: str, request: Request, runs: TheRuns) -> Response:
    def dialog(run: Run) -> Response:
        return fragment(
            request,
            "exports/export.html",
            run=run,
            example=example_row(run.plan),
            has_arithmetic=Scene(run).arithmetic.work is not None,
            usual_steps={"csv": spreadsheets.USUAL_STEPS, "typeset": handouts.USUAL_STEPS},
            spans=slides.spans_of(run),
            course=slides.course_of(run),
            parts=PARTS,
        )

    return runs.read(run_id, dialog)


@router.post("/try/{run_id}")
def try_an_input(run_id: str, request: Request, runs: TheRuns, x: Annotated[list[str], Form()]) -> Response:
    """`x` is a box or a menu for each of the file's columns, or one box for a whole row."""

    def answer(run: Run) -> Response:
        columns = run.plan.file_columns
        typed = _cells(x[0]) if len(x) == 1 < len(columns) else x
        # A row of the wrong length is refused by `predict`.
        row = [_cell(text, columns[i] if i < len(columns) else FileColumn("")) for i, text in enumerate(typed)]
        outputs, labels = predict(run.moment, [row])
        return fragment(request, "exports/answer.html", plan=run.plan, outputs=outputs[0].tolist(), labels=labels)

    return runs.read(run_id, answer)


def _cells(row: str) -> list[str]:
    """Where semicolons or tabs part the numbers, a comma is a decimal mark."""
    row = numerals.in_ascii(row)
    return [cell for cell in re.split(r"[;\t]" if re.search(r"[;\t]", row) else r"[,\s]+", row) if cell.strip()]


def _cell(text: str, column: FileColumn) -> float | str:
    """A number is read as typed numbers are, or else as the file's were."""
    if column.words:
        return text
    try:
        return numerals.parse(text)
    except ValueError as error:
        with suppress(ValueError):
            return column.numbers(text)[0]
        raise Refusal("x", str(error) if text.strip() else "Type a number in each box.") from None
