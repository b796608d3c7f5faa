"""Routes that take a run away, and bring one back."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from app.base.errors import Refusal
from app.data.dataset import Label
from app.exports import handouts, links, predicting, spreadsheets
from app.exports.model_code import model_code
from app.exports.notebook.writing import notebook_text
from app.exports.reading import read_run
from app.exports.schema import RunDocument
from app.exports.writing import document_text
from app.http.dependencies import Content, Key, Root, TheRuns
from app.playground.api import Created, created
from app.playground.training_api import AND_GATE
from app.runs.run import Run
from app.runs.setup import FileRow, PerRow, Strict
from app.storage.access import Runs

router = APIRouter(prefix="/runs", tags=["files"])

_DOCUMENT = {
    "schema": {"$ref": "#/components/schemas/RunDocument"},
    "example": {"format": 1, "setup": {"data": AND_GATE}},
}

_TEXT_TYPES = {"tex": "application/x-tex", "md": "text/markdown"}
_EITHER_TEXT: dict[int | str, dict[str, Any]] = {
    200: {"content": {media_type: {"schema": {"type": "string"}} for media_type in _TEXT_TYPES.values()}}
}

FirstStep = Annotated[int | None, Query(ge=1, le=2**53, description="Left out, the table ends at the present.")]


class Shared(BaseModel):
    url: str = Field(description="A path that opens this run on any Halfplane server.")
    epochs_kept: int | None = Field(description="If the curves had to be thinned to fit, how many points they keep.")
    left_out: links.LeftOut | None = Field(
        None, description="To fit, it lacks the last step's working and all that lay ahead, or the way back as well."
    )


class Inputs(Strict):
    x: PerRow[FileRow] = Field(
        description="Unscaled rows, in order or by name, with words as words and null for a gap."
    )


class Answers(BaseModel):
    outputs: list[list[float]]
    predictions: list[Label] | None = Field(None, description="For classes only.")


def download(
    runs: Runs, run_id: str, write: Callable[[Run], str], name: str, media_type: str, key: str | None = None
) -> Response:
    """The file's name holds none of the user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(runs.read(run_id, write, key), headers=headers, media_type=media_type)


def text_reply(media_type: str) -> dict[str, Any]:
    schema = {"type": "object" if media_type.endswith("json") else "string"}
    return {"response_class": Response, "responses": {200: {"content": {media_type: {"schema": schema}}}}}


@router.get("/{run_id}/export", response_model=RunDocument)
def export(run_id: str, runs: TheRuns, key: Key) -> Response:
    """The run document: all that it takes to carry on exactly, on any server. It holds no key.

    Without the run's key, it starts after the last erasure.
    """
    return download(runs, run_id, document_text, "halfplane-run.json", "application/json", key)


@router.post(
    "/import",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _DOCUMENT}}},
)
def import_run(content: Content, runs: TheRuns, root: Root) -> Created:
    """Open a run document as a new run."""
    return created(runs, read_run(content), root)


@router.get("/{run_id}/link", response_model_exclude_defaults=True)
def link(run_id: str, runs: TheRuns, root: Root) -> Shared:
    """A link that holds the run as it is now, from its last erasure on. One that is too large is refused with 409."""
    found = runs.read(run_id, links.link_to)
    if found is None:
        cause = f"This run does not fit in a link's {links.LONGEST_ID:,} characters. Export its document instead."
        raise Refusal("run", cause, 409)
    return Shared(url=f"{root}/runs/{found.run_id}", epochs_kept=found.epochs_kept, left_out=found.left_out)


@router.get("/{run_id}/points.csv", **text_reply("text/csv"))
def points(run_id: str, runs: TheRuns, key: Key) -> Response:
    """The points, unscaled."""
    return download(runs, run_id, spreadsheets.points_csv, "halfplane-points.csv", "text/csv", key)


@router.get("/{run_id}/steps.csv", **text_reply("text/csv"))
def steps(
    run_id: str,
    runs: TheRuns,
    key: Key,
    first: FirstStep = None,
    count: Annotated[int, Query(ge=1, le=spreadsheets.MOST_STEPS)] = spreadsheets.USUAL_STEPS,
) -> Response:
    """A row for each step, with the weights after it. A large network gets fewer steps."""
    return download(
        runs, run_id, lambda run: spreadsheets.steps_csv(run, first, count), "halfplane-steps.csv", "text/csv", key
    )


@router.get("/{run_id}/steps.{markup}", response_class=Response, responses=_EITHER_TEXT)
def typeset_steps(
    run_id: str,
    markup: handouts.Markup,
    runs: TheRuns,
    key: Key,
    first: FirstStep = None,
    count: Annotated[int, Query(ge=1, le=handouts.MOST_STEPS)] = handouts.USUAL_STEPS,
) -> Response:
    """The table of steps as the page shows it, in LaTeX or Markdown."""
    write = partial(handouts.steps_text, markup=markup, first=first, count=count)
    return download(runs, run_id, write, f"halfplane-steps.{markup}", _TEXT_TYPES[markup], key)


@router.get("/{run_id}/arithmetic.{markup}", response_class=Response, responses=_EITHER_TEXT)
def typeset_arithmetic(run_id: str, markup: handouts.Markup, runs: TheRuns, key: Key) -> Response:
    """The last step's working, in LaTeX or Markdown. If there is none, it is refused with 409."""
    write = partial(handouts.arithmetic_text, markup=markup)
    return download(runs, run_id, write, f"halfplane-arithmetic.{markup}", _TEXT_TYPES[markup], key)


@router.get("/{run_id}/curves.csv", **text_reply("text/csv"))
def curves(run_id: str, runs: TheRuns, key: Key) -> Response:
    """The history, a row for each epoch."""
    return download(runs, run_id, spreadsheets.curves_csv, "halfplane-curves.csv", "text/csv", key)


@router.get("/{run_id}/model.py", **text_reply("text/x-python"))
def model(run_id: str, runs: TheRuns, key: Key) -> Response:
    """The model as a Python file that needs only numpy, and whose `predict` gives the same answers."""
    return download(runs, run_id, lambda run: model_code(run.moment), "halfplane_model.py", "text/x-python", key)


@router.get("/{run_id}/notebook.ipynb", **text_reply("application/x-ipynb+json"))
def notebook(run_id: str, runs: TheRuns, key: Key) -> Response:
    """A notebook that repeats the run with numpy alone. When it has run, `layers` holds the trained weights."""
    return download(runs, run_id, notebook_text, "halfplane.ipynb", "application/x-ipynb+json", key)


@router.post("/{run_id}/predict", response_model_exclude_unset=True)
def predict(run_id: str, runs: TheRuns, inputs: Annotated[Inputs, Body(examples=[{"x": [[0.5, 1]]}])]) -> Answers:
    """The present model's answers for new rows. It changes nothing, and takes no key."""
    outputs, labels = runs.read(run_id, lambda run: predicting.predict(run.moment, inputs.x))
    answers = outputs.tolist()
    return Answers(outputs=answers) if labels is None else Answers(outputs=answers, predictions=labels)
